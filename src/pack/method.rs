use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A built-in way to choose the spheres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The least union volume that covers the surface and the solid.
    #[default]
    Tight,
    /// Hubbard's spheres on the medial axis, merged and then grown to cover the solid.
    Medial,
    /// The smallest spheres around clusters of triangles. Very fast; covers the surface.
    Cluster,
    /// A sphere around each occupied cell of a grid. Covers the solid.
    Octree,
    /// Disjoint spheres inside the solid, largest first. Covers nothing.
    Inner,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Tight, Self::Medial, Self::Cluster, Self::Octree, Self::Inner];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tight => "tight",
            Self::Medial => "medial",
            Self::Cluster => "cluster",
            Self::Octree => "octree",
            Self::Inner => "inner",
        }
    }

    /// Whether its spheres cover the surface, and its trees keep their invariant.
    pub fn covers_surface(self) -> bool {
        self != Self::Inner
    }

    /// Whether its spheres cover the solid too, if the mesh is closed or can be capped.
    pub fn covers_solid(self) -> bool {
        matches!(self, Self::Tight | Self::Medial | Self::Octree)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|method| method.name() == name).ok_or_else(|| {
            let known: Vec<&str> = Self::ALL.iter().map(|method| method.name()).collect();
            Error::Invalid(format!("there is no method `{name}`; there are: {}", known.join(", ")))
        })
    }
}
