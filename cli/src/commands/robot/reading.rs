//! The flags of every command that reads a robot.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use osculate::robot::{Mount, Robot, RobotOptions, UpAxis};

use crate::context::Context;
use crate::failure::Result;
use crate::output;

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Reading a robot")]
pub struct RobotArgs {
    /// An SRDF, for the pairs of links to ignore and for named poses
    #[arg(long, value_name = "FILE")]
    srdf: Option<PathBuf>,
    /// Take each link's visual shapes in place of its collision shapes
    #[arg(long)]
    visual: bool,
    /// The folder of a package:// name; may be repeated
    #[arg(long, value_name = "NAME=DIR", value_parser = parse_package)]
    package: Vec<(String, PathBuf)>,
    /// Leave out a link's shapes; may be repeated
    #[arg(long, value_name = "LINK")]
    skip: Vec<String>,
    /// The base stands on the plane at this height in the root link's frame, and needs no cover there
    #[arg(long, value_name = "Z")]
    mount_plane: Option<f64>,
    /// How far above that plane the base needs no cover [default: 0.01]
    #[arg(long, value_name = "D", requires = "mount_plane")]
    mount_band: Option<f64>,
    /// The axis that is up in glTF meshes [default: z, with a warning]
    #[arg(long, value_enum, value_name = "AXIS", ignore_case = true)]
    gltf_up: Option<Axis>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Axis {
    /// Turn them so that y becomes z, as Drake and RViz do
    Y,
    /// Take them as stored, as Coal does
    Z,
}

/// What `view` takes for a URDF.
#[derive(clap::Args, Default, PartialEq)]
pub struct ViewArgs {
    #[command(flatten)]
    pub(super) robot: RobotArgs,
    /// A pose of the SRDF by name, a value for each moving joint, or JOINT=VALUE,...
    #[arg(long)]
    pub(super) pose: Option<String>,
}

impl RobotArgs {
    #[cfg(feature = "viewer")]
    pub fn with_visual(&self) -> Self {
        Self { visual: true, ..self.clone() }
    }

    pub fn has_mount(&self) -> bool {
        self.mount_plane.is_some()
    }

    pub fn read(&self, urdf: &Path, context: &Context) -> Result<Robot> {
        let band = self.mount_band.unwrap_or(Mount::default().band);
        let robot = context.watch("reading the robot", |progress| {
            let options = RobotOptions {
                visual: self.visual,
                packages: self.package.iter().cloned().collect(),
                srdf: self.srdf.clone(),
                skip: self.skip.clone(),
                mount: self.mount_plane.map(|plane| Mount { plane, band, ..Default::default() }),
                gltf_up: self.gltf_up.map(|axis| if axis == Axis::Y { UpAxis::Y } else { UpAxis::Z }),
                progress,
                ..Default::default()
            };
            Robot::read(urdf, &options)
        })?;
        robot.warnings().iter().for_each(output::warn);
        Ok(robot)
    }
}

fn parse_package(text: &str) -> std::result::Result<(String, PathBuf), &'static str> {
    text.split_once('=').map(|(name, folder)| (name.into(), folder.into())).ok_or("expected NAME=DIR")
}

/// `LINK=VALUE`
pub fn parse_for_link<T: FromStr<Err: Display>>(text: &str) -> std::result::Result<(String, T), String> {
    let (link, value) = text.rsplit_once('=').ok_or("expected a link's name, `=` and a number")?;
    Ok((link.into(), value.parse().map_err(|error: T::Err| error.to_string())?))
}
