//! The files that a robot's spheres go to.

use std::path::{Path, PathBuf};

use osculate::formats::ensure_not_input;
use osculate::robot::{ModelFileOptions, ModelFormat, Robot, SphereModel, check_model_output, write_model};

use crate::failure::{Failure, Result};
use crate::output;

#[derive(clap::Args)]
#[command(next_help_heading = "Writing for cuRobo")]
pub struct CuroboArgs {
    /// Put the spheres into a copy of this configuration, in place of a new one
    #[arg(long, value_name = "YAML")]
    merge: Option<PathBuf>,
    /// A tool frame of a new configuration; may be repeated [default: the tip of the longest chain]
    #[arg(long, value_name = "LINK", conflicts_with = "merge")]
    tool_frame: Vec<String>,
}

pub struct Outputs {
    paths: Vec<PathBuf>,
    options: ModelFileOptions,
}

impl Outputs {
    /// Checks that each can be written. A URDF brings an SRDF of its name, unless one is asked for.
    pub fn new(asked: &[PathBuf], curobo: &CuroboArgs, robot: &Robot, input: Option<&Path>) -> Result<Self> {
        let find = |format| asked.iter().find(|path| ModelFormat::from_path(path) == Some(format));
        let options =
            ModelFileOptions { merge: curobo.merge.clone(), tool_frames: curobo.tool_frame.clone() };
        if find(ModelFormat::Curobo).is_none() && (options.merge.is_some() || !options.tool_frames.is_empty())
        {
            return Err(Failure::call("--merge and --tool-frame need a .yml file to write"));
        }
        let mut paths = asked.to_vec();
        if let (Some(urdf), None) = (find(ModelFormat::Urdf), find(ModelFormat::Srdf)) {
            let srdf = urdf.with_extension("srdf");
            // It was not asked for by name, and may hold the user's own work.
            if srdf.exists() {
                output::warn(format_args!("{} exists, and is replaced only if it is named", srdf.display()));
            } else {
                paths.push(srdf);
            }
        }
        for path in &paths {
            ensure_not_input(path, input)?;
            check_model_output(path, robot, &options)?.iter().for_each(output::warn);
        }
        Ok(Self { paths, options })
    }

    /// Returns the files written.
    pub fn write(&self, robot: &Robot, model: &SphereModel) -> Result<Vec<String>> {
        self.paths.iter().try_for_each(|path| write_model(path, robot, model, &self.options))?;
        Ok(self.paths.iter().map(|path| path.display().to_string()).collect())
    }
}
