use serde::{Deserialize, Serialize};

use crate::Sphere;

/// The outcome of one [`Job`](super::Job). A failed one has an `error` and no measures.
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
    /// The number of spheres asked for.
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
    /// The packing's wall-clock time, without growing or measuring. `None` for files.
    pub seconds: Option<f64>,
    /// Its CPU time on all threads: of the command, or else of the whole process.
    pub cpu_seconds: Option<f64>,
    /// Why the job failed.
    pub error: Option<String>,
    /// The job's key.
    pub key: String,
    /// The spheres that were measured. A recorded row leaves them in a file: see
    /// [`Comparison::packing`](super::Comparison::packing).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packing: Vec<Sphere>,
}

impl Row {
    /// Whether the surface is covered, and the solid where that can be decided.
    pub fn covers(&self) -> bool {
        self.covers_solid.or(self.covers_surface) == Some(true)
    }
}
