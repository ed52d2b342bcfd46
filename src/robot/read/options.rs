use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Progress;

/// What [`Robot::read`](crate::robot::Robot::read) takes as the robot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RobotOptions {
    /// Take each link's visual shapes, and its collision shapes only if it has none.
    pub visual: bool,
    /// The folders of packages, which come before any search.
    pub packages: BTreeMap<String, PathBuf>,
    /// An SRDF, for the pairs of links to ignore and for named poses.
    pub srdf: Option<PathBuf>,
    /// Links whose shapes are left out.
    pub skip: Vec<String>,
    /// The plane that the robot stands on.
    pub mount: Option<Mount>,
    /// The axis that is up in glTF files. By default they are taken as stored, with a warning.
    pub gltf_up: Option<UpAxis>,
    /// Watches the work.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// The axis that is up in a mesh file. A link's frame has z up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UpAxis {
    /// The mesh is turned about x so that y becomes z, before it is scaled. Drake and RViz do so with glTF.
    Y,
    /// The mesh is taken as stored, as Coal takes it.
    Z,
}

/// A level plane that the base stands on. The base is the root link and those that are fixed to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mount {
    /// The plane's z in the root link's frame. 0 by default.
    pub plane: f64,
    /// The base needs no cover below this height above the plane. 0.01 by default.
    pub band: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for Mount {
    fn default() -> Self {
        Self { plane: 0.0, band: 0.01, _rest_default: () }
    }
}
