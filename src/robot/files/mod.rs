//! A robot's spheres in the files that planners load.

mod curobo;
pub(super) mod findings;
mod json;
mod outputs;
pub(super) mod text;
mod urdf;
pub(super) mod xml;
mod xml_edits;
mod yaml;

use std::path::Path;

pub use curobo::CuroboRelease;
pub use outputs::{ModelFileOptions, ModelFiles, WrittenFiles};
use serde::{Deserialize, Serialize};

use super::SphereModel;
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
    /// `.xrdf`: what cuRobo and cuMotion load beside the URDF.
    Xrdf,
}

impl ModelFormat {
    /// The format that the extension stands for.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "urdf" | "xacro" => Some(Self::Urdf),
            "srdf" => Some(Self::Srdf),
            "yml" | "yaml" => Some(Self::Curobo),
            "xrdf" => Some(Self::Xrdf),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::File { path: path.to_owned(), place: None, cause: cause.into() }
}

/// Reads a URDF of spheres, a cuRobo configuration, an XRDF or JSON by link, as the extension says.
pub fn read_model(path: impl AsRef<Path>) -> Result<SphereModel> {
    let path = path.as_ref();
    let mut model = match ModelFormat::from_path(path) {
        Some(ModelFormat::Urdf) => urdf::read(path)?,
        Some(format @ (ModelFormat::Curobo | ModelFormat::Xrdf)) => {
            curobo::read(path, format == ModelFormat::Xrdf)?
        }
        Some(ModelFormat::Json) => json::read(path)?,
        _ => return Err(refusal(path, "a robot's spheres are read from .urdf, .yml, .yaml, .xrdf or .json")),
    };
    model.links.retain(|_, spheres| !spheres.is_empty());
    if model.links.is_empty() { Err(refusal(path, "no link has a sphere")) } else { Ok(model) }
}
