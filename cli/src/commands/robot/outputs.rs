//! The files that a robot's spheres go to.

use std::path::{Path, PathBuf};

use osculate::formats::ensure_not_input;
use osculate::robot::{ModelFileOptions, ModelFiles, ModelFormat, Robot, SphereModel};

use crate::failure::{Failure, Result};
use crate::output;

#[derive(clap::Args)]
#[command(next_help_heading = "Writing for cuRobo")]
pub struct CuroboArgs {
    /// Put the spheres into a copy of this configuration, in place of a new one
    #[arg(long, value_name = "YAML")]
    merge: Option<PathBuf>,
    /// A tool frame of a new configuration; may be repeated [default: the SRDF's, or the farthest tip]
    #[arg(long, value_name = "LINK", conflicts_with = "merge")]
    tool_frame: Vec<String>,
}

impl CuroboArgs {
    /// Checks that each of the `paths` can be written, and is not the `input`.
    pub fn files<'a>(
        &self,
        paths: &[PathBuf],
        robot: &'a Robot,
        input: Option<&Path>,
    ) -> Result<ModelFiles<'a>> {
        let options = ModelFileOptions {
            merge: self.merge.clone(),
            tool_frames: self.tool_frame.clone(),
            ..Default::default()
        };
        let has_curobo = paths.iter().any(|path| ModelFormat::from_path(path) == Some(ModelFormat::Curobo));
        if !has_curobo && (options.merge.is_some() || !options.tool_frames.is_empty()) {
            return Err(Failure::call("--merge and --tool-frame need a .yml file to write"));
        }
        paths.iter().try_for_each(|path| ensure_not_input(path, input))?;
        Ok(ModelFiles::new(robot, paths, &options)?)
    }
}

/// Returns the files written.
pub fn write(files: &ModelFiles<'_>, model: &SphereModel) -> Result<Vec<String>> {
    let written = files.write(model)?;
    written.warnings.iter().for_each(output::warn);
    Ok(written.paths.iter().map(|path| path.display().to_string()).collect())
}
