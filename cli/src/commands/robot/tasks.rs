//! What `robot pack` and `robot measure` share: the poses and scenes in which spheres are tested.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use osculate::robot::{self, MAX_POSES, Robot, RobotMeasureOptions, RobotMeasures, Scene, SphereModel, Task};
use serde::Deserialize;

use super::poses::{PoseReader, WrittenPose};
use crate::cases::Cases;
use crate::context::Context;
use crate::failure::Result;
use crate::output;

#[derive(clap::Args)]
pub struct PoseArgs {
    /// The number of random poses that the blocked fraction is measured on
    #[arg(long, value_name = "N", default_value_t = RobotMeasureOptions::default().poses as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_POSES as i64))]
    poses: u32,
    /// Obstacles around the robot in every pose that names no scene: our .json, or a MoveIt planning scene in YAML
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Poses that the spheres should leave free, one on each line: {"scene": "shelf.yaml", "q": {"elbow": 1.2}}.
    /// A scene's path is relative to this file. The poses of one scene make a task
    #[arg(long, value_name = "FILE")]
    keep_free: Option<PathBuf>,
}

/// A line of `--keep-free`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    scene: Option<PathBuf>,
    q: WrittenPose,
}

impl PoseArgs {
    /// Reads the scenes and the poses.
    pub fn read(&self, robot: &Robot, context: &Context) -> Result<RobotMeasureOptions> {
        let scene =
            context.watch("reading the scene", |_| self.scene.as_ref().map(Scene::read).transpose())?;
        let scene = scene.unwrap_or_default();
        let read = |file| context.watch("reading the scenes", |_| read_tasks(file, robot, &scene));
        let keep_free = self.keep_free.as_deref().map(read).transpose()?.unwrap_or_default();
        let mut warnings =
            Vec::from_iter(keep_free.iter().flat_map(|task| &task.scene.warnings).chain(&scene.warnings));
        warnings.sort_unstable();
        warnings.dedup();
        warnings.into_iter().for_each(output::warn);
        let (poses, seed) = (self.poses as usize, context.seed);
        Ok(RobotMeasureOptions { poses, scene, keep_free, seed, ..Default::default() })
    }
}

/// A task for each scene, in the order in which the file first names them.
fn read_tasks(file: &Path, robot: &Robot, default_scene: &Scene) -> Result<Vec<Task>> {
    let mut reader = PoseReader::new(robot, &[], robot.joint_values("")?)?;
    let (mut tasks, mut known) = (Vec::<Task>::new(), HashMap::new());
    let lines = Cases::read(file)?.try_map(|Line { scene, q }, line| {
        let path = scene.map(|scene| file.with_file_name("").join(scene));
        if !known.contains_key(&path) {
            let scene = path.as_ref().map(Scene::read).transpose().map_err(|error| error.to_string())?;
            known.insert(path.clone(), tasks.len());
            tasks.push(Task::new(scene.unwrap_or_else(|| default_scene.clone()), Vec::new()));
        }
        let mut pose = Vec::new();
        reader.push_pose((&q, None), line, &mut pose).map_err(|cause| format!("`q`: {cause}"))?;
        tasks[known[&path]].poses.push(pose);
        Ok(())
    })?;
    reader.warn_of_limits(|line| lines.place(line));
    Ok(tasks)
}

/// Measures `model`, and prints the warnings.
pub fn measure(
    robot: &Robot,
    model: &SphereModel,
    options: &RobotMeasureOptions,
    context: &Context,
) -> Result<RobotMeasures> {
    let measures = context.watch("measuring", |progress| {
        robot::measure(robot, model, &RobotMeasureOptions { progress, ..options.clone() })
    })?;
    measures.warnings.iter().for_each(output::warn);
    Ok(measures)
}
