//! Packs a mesh into spheres: a flat set, or a tree.

mod cluster;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::geometry::tolerance::RADIUS_PADDING;
use crate::{Error, Mesh, Progress, Result, SphereTree};

/// The most spheres that a flat budget, or one sphere's children, may number.
pub const MAX_SPHERES: usize = 10_000_000;

/// The most levels below a root.
pub const MAX_DEPTH: usize = 32;

/// A way to choose the spheres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The smallest spheres around clusters of triangles. Very fast; covers the surface.
    #[default]
    Cluster,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Cluster];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
        }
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

/// How many spheres to make, and in what shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Budget {
    /// One level of at most this many spheres.
    Spheres(usize),
    /// A root and levels below it. A leaf that ends early repeats on the deeper levels.
    Tree {
        /// The most children of one sphere.
        branch: usize,
        /// The number of levels below the root.
        depth: usize,
    },
    /// A tree whose last level has the smallest sphere of each triangle. Only for [`Method::Cluster`].
    FullTree {
        /// The most children of one sphere.
        branch: usize,
    },
}

/// What [`pack`] makes.
#[derive(Clone, Debug)]
pub struct PackOptions {
    /// The method.
    pub method: Method,
    /// The number of spheres, or the tree's shape. 64 spheres by default.
    pub budget: Budget,
    /// The seed, for methods that use chance.
    pub seed: u64,
    /// Watches the work.
    pub progress: Progress,
}

impl Default for PackOptions {
    fn default() -> Self {
        Self {
            method: Method::default(),
            budget: Budget::Spheres(64),
            seed: 1,
            progress: Progress::default(),
        }
    }
}

impl PackOptions {
    /// Refuses what [`pack`] would for any mesh, so that a caller can fail before other long work.
    pub fn check(&self) -> Result<()> {
        let (branch, depth) = match self.budget {
            Budget::Spheres(count) => {
                ensure!(
                    (1..=MAX_SPHERES).contains(&count),
                    "the number of spheres must be from 1 to {MAX_SPHERES}, not {count}"
                );
                return Ok(());
            }
            Budget::Tree { branch, depth } => (branch, depth),
            Budget::FullTree { branch } => (branch, 0),
        };
        ensure!(
            (2..=MAX_SPHERES).contains(&branch),
            "the branching must be from 2 to {MAX_SPHERES}, not {branch}"
        );
        ensure!(depth <= MAX_DEPTH, "the depth must be at most {MAX_DEPTH}, not {depth}");
        Ok(())
    }
}

/// Packs `mesh` into spheres. Every level covers the surface, and in a tree every surface point has
/// a chain of spheres around it from the root to a leaf.
pub fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    options.check()?;
    match options.method {
        Method::Cluster => cluster::pack(mesh, options),
    }
}

/// What to add to a radius, for the rounding of cut corners and so that the proof is quick.
fn padding(mesh: &Mesh) -> f64 {
    let bounds = mesh.bounds();
    RADIUS_PADDING * bounds.diagonal() + 256.0 * f64::EPSILON * bounds.magnitude() + 1e-100
}
