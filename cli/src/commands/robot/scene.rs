//! What `robot check` and `robot sweep` share: a robot in its scene.

use std::path::PathBuf;

use osculate::robot::{Checker, CheckerOptions, Robot, Scene};

use super::poses::PoseReader;
use super::reading::RobotArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::output;

#[derive(clap::Args)]
pub struct SceneArgs {
    /// The robot
    urdf: PathBuf,
    /// The obstacles: our .json, or a MoveIt planning scene in YAML [default: none]
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// The joints that a list of values is for [default: all that move, in the URDF's order]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    joints: Vec<String>,
    /// Answer many cases: a JSON object on each line; - for standard input
    #[arg(long, value_name = "FILE")]
    pub cases: Option<PathBuf>,
    #[command(flatten)]
    reading: RobotArgs,
}

impl SceneArgs {
    /// Reads the robot and the scene, and prepares them for queries.
    pub fn read(&self, moving_base: bool, context: &Context) -> Result<(Robot, Checker)> {
        if self.reading.has_mount() {
            return Err(Failure::call("--mount-plane is for spheres; put the table in the scene"));
        }
        let robot = self.reading.read(&self.urdf, context)?;
        let scene =
            context.watch("reading the scene", |_| self.scene.as_ref().map(Scene::read).transpose())?;
        let (scene, options) =
            (scene.unwrap_or_default(), CheckerOptions { moving_base, ..Default::default() });
        let checker = context.watch("preparing the shapes", |_| Checker::new(&robot, &scene, &options))?;
        scene.warnings.iter().chain(checker.warnings()).for_each(output::warn);
        Ok((robot, checker))
    }

    pub fn pose_reader<'a>(&self, robot: &'a Robot, checker: &Checker) -> Result<PoseReader<'a>> {
        PoseReader::new(robot, &self.joints, checker.rest())
    }
}
