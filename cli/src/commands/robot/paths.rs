//! A robot's paths as users write them.

use osculate::Pose;
use osculate::robot::JointPath;
use serde::Deserialize;

use super::poses::{PoseReader, WrittenPose};

/// A path before it is matched with a robot.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenPath {
    pub path: Vec<WrittenPose>,
    pub velocities: Option<Vec<WrittenPose>>,
    #[serde(default)]
    pub base: Vec<Pose>,
}

/// Rows of the checker's width.
pub struct PathRows {
    poses: Vec<f64>,
    velocities: Option<Vec<f64>>,
}

impl PathRows {
    pub fn new(written: WrittenPath, line: usize, reader: &mut PoseReader) -> Result<Self, String> {
        let WrittenPath { path, velocities, base } = written;
        let (count, mut poses) = (path.len(), Vec::new());
        if count == 0 {
            return Err("`path`: a path needs at least one pose".into());
        }
        if base.len() > 1 && base.len() != count {
            return Err(format!(
                "`base`: give one pose, or one for each of the path's {count}, not {}",
                base.len()
            ));
        }
        for (index, pose) in path.iter().enumerate() {
            let field = || if line == 0 { "--pose".into() } else { format!("`path[{index}]`") };
            let pushed = reader.push_pose((pose, base.get(index).or(base.first())), line, &mut poses);
            pushed.map_err(|cause| format!("{}: {cause}", field()))?;
        }
        let Some(written) = velocities else { return Ok(Self { poses, velocities: None }) };
        if written.len() != count {
            return Err(format!("`velocities`: the path has {count} poses, not {}", written.len()));
        }
        let mut rows = Vec::new();
        for (index, at_pose) in written.iter().enumerate() {
            reader
                .push_velocities(at_pose, &mut rows)
                .map_err(|cause| format!("`velocities[{index}]`: {cause}"))?;
        }
        Ok(Self { poses, velocities: Some(rows) })
    }

    /// Cubic if there are velocities or a `spline` is asked for, and otherwise straight.
    pub fn path(&self, width: usize, spline: bool) -> osculate::Result<JointPath<'_>> {
        match &self.velocities {
            Some(velocities) => JointPath::cubic(&self.poses, velocities, width),
            None if spline => JointPath::spline(&self.poses, width),
            None => JointPath::straight(&self.poses, width),
        }
    }
}
