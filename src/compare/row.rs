use serde::{Deserialize, Serialize};

use super::CoverGoal;
use crate::{Sphere, SphereTree};

/// The outcome of one [`Job`](super::Job), or of one level of its tree. A failed one has an `error` and no measures.
///
/// Volumes are ratios to the solid's, and `None` for a sheet. Lengths are fractions of the diagonal of the
/// mesh's bounding box. [`LevelMeasures`](crate::measure::LevelMeasures) defines the measures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The mesh's name.
    pub mesh: String,
    /// The method's name.
    pub method: String,
    /// The number of spheres asked for. For a level of a tree, the most that it may have.
    pub budget: usize,
    /// `None` for a method that takes no seed.
    pub seed: Option<u64>,
    /// The number of spheres given.
    pub spheres: Option<usize>,
    /// The volume ratio less 1.
    pub waste: Option<f64>,
    /// The half width of its 95% interval.
    pub waste_half_width: Option<f64>,
    /// The union's volume outside the solid.
    pub excess: Option<f64>,
    /// The solid's volume outside the union.
    pub missed: Option<f64>,
    /// The plain sum of the spheres' volumes.
    pub sum_ratio: Option<f64>,
    /// Whether the surface is covered.
    pub covers_surface: Option<bool>,
    /// Whether the solid is too. `None` for a sheet or a soup.
    pub covers_solid: Option<bool>,
    /// The fraction of the surface's area outside the union.
    pub surface_uncovered: Option<f64>,
    /// The greatest distance from the surface to the union.
    pub worst_gap_of_diagonal: Option<f64>,
    /// The greatest distance from the union to the mesh.
    pub worst_protrusion_of_diagonal: Option<f64>,
    /// Whether the spheres were grown to cover. The measures above are of the result.
    pub grown: bool,
    /// The waste before they were.
    pub ungrown_waste: Option<f64>,
    /// The worst gap before they were.
    pub ungrown_gap_of_diagonal: Option<f64>,
    /// The packing's wall-clock time, without growing or measuring. `None` for files, and above a tree's last level.
    pub seconds: Option<f64>,
    /// Its CPU time on all threads: of the command, or else of the whole process.
    pub cpu_seconds: Option<f64>,
    /// Why the job failed.
    pub error: Option<String>,
    /// The job's key. Above a tree's last level, `-LEVEL` follows it.
    pub key: String,
    /// The effort, for a method that takes one.
    pub effort: Option<u8>,
    /// The level, from 1 below the root, if trees are compared and the method makes them.
    pub level: Option<usize>,
    /// The random points that hit the spheres and not the solid, for each that hits the solid.
    pub false_points: Option<f64>,
    /// The same for balls whose radius is 2% of the diagonal.
    pub false_small: Option<f64>,
    /// The same for balls whose radius is 10% of the diagonal.
    pub false_large: Option<f64>,
    /// The same for random poses of the [other body](super::CompareOptions::against).
    pub false_body: Option<f64>,
    /// The fraction of the points and balls that hit the solid which the spheres miss.
    pub probe_misses: Option<f64>,
    /// The same for the other body.
    pub body_misses: Option<f64>,
    /// The mean time of [`SphereTree::collide`] with a point or a ball, on one thread.
    pub probe_seconds: Option<f64>,
    /// The same with the other body.
    pub body_seconds: Option<f64>,
    /// The spheres that were measured. A recorded row leaves them in a file: see
    /// [`Comparison::packing`](super::Comparison::packing).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packing: Vec<Sphere>,
    /// For a level of a tree, the tree down to it. It is kept in the same file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tree: Option<SphereTree>,
    /// A job gives one row, so a tree's last level carries those above it until they are reported.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) coarser: Vec<Row>,
}

impl Row {
    /// Whether the surface is covered, and the solid where that can be decided.
    pub fn covers(&self) -> bool {
        self.covers_solid.or(self.covers_surface) == Some(true)
    }

    pub(super) fn meets(&self, goal: CoverGoal) -> bool {
        if goal == CoverGoal::Solid { self.covers() } else { self.covers_surface == Some(true) }
    }

    /// The row of a job, from the rows of its levels. There must be one.
    pub(super) fn from_levels(mut levels: Vec<Self>) -> Self {
        let last = levels.pop().unwrap_or_default();
        Self { coarser: levels, ..last }
    }

    pub(super) fn into_levels(mut self) -> Vec<Self> {
        let mut levels = std::mem::take(&mut self.coarser);
        levels.push(self);
        levels
    }
}
