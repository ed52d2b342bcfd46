//! A robot's spheres in the files that planners load.

mod curobo;
mod json;
mod text;
mod urdf;
pub(super) mod xml;
mod yaml;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Robot, SphereModel};
use crate::formats::{check_output, ensure_not_input, write_atomic};
use crate::{Error, Result};

/// The kinds of file that hold a robot's spheres, or go with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ModelFormat {
    /// `.urdf`: the robot's own file, with spheres for its collision elements.
    Urdf,
    /// `.srdf`: the pairs of links to ignore, added to the robot's SRDF if it has one. Only written.
    Srdf,
    /// `.yml` or `.yaml`: a cuRobo configuration.
    Curobo,
    /// `.json`: spheres by link.
    Json,
}

impl ModelFormat {
    /// The format that the extension stands for.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "urdf" | "xacro" => Some(Self::Urdf),
            "srdf" => Some(Self::Srdf),
            "yml" | "yaml" => Some(Self::Curobo),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

/// What goes into a cuRobo configuration, beside the spheres.
#[derive(Clone, Debug, Default)]
pub struct ModelFileOptions {
    /// A configuration to put the spheres into, in place of a new one.
    pub merge: Option<PathBuf>,
    /// The tool frames of a new one. By default, the ends of the longest chains, those with no shape first.
    pub tool_frames: Vec<String>,
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::File { path: path.to_owned(), place: None, cause: cause.into() }
}

/// Reads a URDF of spheres, a cuRobo configuration or JSON by link, as the extension says.
pub fn read_model(path: impl AsRef<Path>) -> Result<SphereModel> {
    let path = path.as_ref();
    let mut model = match ModelFormat::from_path(path) {
        Some(ModelFormat::Urdf) => urdf::read(path)?,
        Some(ModelFormat::Curobo) => curobo::read(path)?,
        Some(ModelFormat::Json) => json::read(path)?,
        _ => return Err(refusal(path, "a robot's spheres are read from .urdf, .yml, .yaml or .json")),
    };
    model.links.retain(|_, spheres| !spheres.is_empty());
    if model.links.is_empty() { Err(refusal(path, "no link has a sphere")) } else { Ok(model) }
}

/// Fails now if [`write_model`] would, so that no long work is lost. Gives warnings about the place.
pub fn check_model_output(
    path: impl AsRef<Path>,
    robot: &Robot,
    options: &ModelFileOptions,
) -> Result<Vec<String>> {
    let path = path.as_ref();
    contents(path, robot, &SphereModel::default(), options)?;
    check_output(path)?;
    let folder = |file: &Path| std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
    let breaks_paths = robot.has_relative_paths
        && ModelFormat::from_path(path) == Some(ModelFormat::Urdf)
        && folder(path) != folder(&robot.urdf.file.path);
    let warning = || format!("{} keeps the URDF's relative paths, but is in another folder", path.display());
    Ok(Vec::from_iter(breaks_paths.then(warning)))
}

/// Writes the format that the extension says, whole or not at all, and never over a file of the robot.
pub fn write_model(
    path: impl AsRef<Path>,
    robot: &Robot,
    model: &SphereModel,
    options: &ModelFileOptions,
) -> Result<()> {
    let bytes = contents(path.as_ref(), robot, model, options)?;
    write_atomic(path, |out| out.write_all(&bytes))
}

fn contents(path: &Path, robot: &Robot, model: &SphereModel, options: &ModelFileOptions) -> Result<Vec<u8>> {
    ensure_not_input(path, robot.files().chain(options.merge.as_deref()))?;
    model.links.keys().try_for_each(|name| robot.find_link(name).map(drop))?;
    let spheres = model.by_link(robot)?;
    match (ModelFormat::from_path(path), &options.merge) {
        (Some(ModelFormat::Urdf), _) => urdf::write(robot, model),
        (Some(ModelFormat::Srdf), _) => urdf::write_srdf(robot, &spheres),
        (Some(ModelFormat::Curobo), Some(old)) => curobo::merge(old, robot, model),
        (Some(ModelFormat::Curobo), None) => curobo::write(robot, &spheres, &options.tool_frames),
        (Some(ModelFormat::Json), _) => Ok(json::write(model)),
        (None, _) => {
            Err(refusal(path, "a robot's spheres are written as .urdf, .srdf, .yml, .yaml or .json"))
        }
    }
}
