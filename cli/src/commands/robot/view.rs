//! `osculate view`, for a URDF.

use std::path::{Path, PathBuf};

use osculate::robot::{SphereModel, read_model};
use osculate_viewer::RobotView;

use super::reading::ViewArgs;
use crate::context::Context;
use crate::failure::Result;
use crate::output;
use crate::viewing::PictureArgs;

impl ViewArgs {
    /// Returns the files written.
    pub fn show(
        &self,
        urdf: &Path,
        files: &[PathBuf],
        opacity: f32,
        picture: &PictureArgs,
        context: &Context,
    ) -> Result<Vec<String>> {
        let read = |path: &Path| -> Result<(String, SphereModel)> {
            Ok((path.file_name().unwrap_or_default().display().to_string(), read_model(path)?))
        };
        let mut models: Vec<_> = files.iter().map(|path| read(path)).collect::<Result<_>>()?;
        // A URDF that has only spheres is shown over its own visual shapes.
        let own = read(urdf).ok().filter(|(_, model)| files.is_empty() && model.warnings.is_empty());
        let visual = own.as_ref().and_then(|_| {
            let robot = self.robot.with_visual().read(urdf, context);
            robot.map_err(|failure| output::warn(format_args!("no visual shapes are shown: {failure}"))).ok()
        });
        models.extend(own);
        let robot = visual.map_or_else(|| self.robot.read(urdf, context), Ok)?;
        let values = robot.joint_values(self.pose.as_deref().unwrap_or_default())?;
        let mut view = context.watch("measuring", |_| RobotView::new(&robot, models, values, opacity))?;
        view.warnings().for_each(output::warn);
        let inputs: Vec<&Path> = robot.files().chain(files.iter().map(PathBuf::as_path)).collect();
        picture.show(&mut view, &inputs, context)
    }
}
