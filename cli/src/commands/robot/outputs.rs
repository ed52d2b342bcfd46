//! The files that a robot's spheres go to.

use std::path::{Path, PathBuf};

use osculate::formats::ensure_not_input;
use osculate::robot::{CuroboRelease, ModelFileOptions, ModelFiles, ModelFormat, Robot, SphereModel};

use crate::failure::{Failure, Result};
use crate::output;

#[derive(clap::Args)]
#[command(next_help_heading = "Writing for cuRobo")]
pub struct CuroboArgs {
    /// Put the spheres into a copy of this configuration, in place of a new one
    #[arg(long, value_name = "YAML")]
    merge: Option<PathBuf>,
    /// A tool frame of a new configuration or an XRDF; may be repeated [default: the SRDF's, or the farthest tip]
    #[arg(long, value_name = "LINK", conflicts_with = "merge")]
    tool_frame: Vec<String>,
    /// The release of cuRobo that a new configuration is for; each refuses the other's [default: 0.8]
    #[arg(long, value_enum, value_name = "RELEASE", conflicts_with = "merge")]
    curobo: Option<Release>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Release {
    #[value(name = "0.7")]
    V0_7,
    #[value(name = "0.8")]
    V0_8,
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
            curobo: match self.curobo {
                Some(Release::V0_7) => CuroboRelease::V0_7,
                Some(Release::V0_8) | None => CuroboRelease::V0_8,
            },
            ..Default::default()
        };
        let has = |format| paths.iter().any(|path| ModelFormat::from_path(path) == Some(format));
        if !has(ModelFormat::Curobo) && self.merge.is_some() {
            return Err(Failure::call("--merge needs a .yml file to write"));
        }
        let is_described = self.curobo.is_some() || !self.tool_frame.is_empty();
        if is_described && !has(ModelFormat::Curobo) && !has(ModelFormat::Xrdf) {
            return Err(Failure::call("--tool-frame and --curobo need a .yml or .xrdf file to write"));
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
