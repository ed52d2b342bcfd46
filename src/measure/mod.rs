//! How well spheres fit a mesh: Monte Carlo estimates with intervals, beside proven bounds.
//!
//! A hollow shell of spheres scores well on the classic volume ratio, so the measures are reported together.

mod baselines;
mod closed_form;
mod domain;
mod hull;
mod protrusion;
mod sphere_protrusions;
mod uncovered_area;
mod volumes;

pub use baselines::Baselines;
pub use closed_form::union_volume;
pub(crate) use protrusion::protrusion_tolerance;
use serde::{Deserialize, Serialize};
pub(crate) use sphere_protrusions::ProtrusionSearch;
#[doc(hidden)]
pub use sphere_protrusions::sphere_protrusions;

use crate::error::ensure;
use crate::mesh::{InsideGrid, MassProperties, SolidKind, VolumeMoments};
use crate::spheres::{Union, prove_union, worst_gap};
use crate::statistics::REPLICATES;
use crate::{Estimate, Mesh, Progress, Result, Sphere, SphereTree};

/// The most samples that one level may take.
pub const MAX_SAMPLES: u64 = 1 << 36;

/// How sample points are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sampling {
    /// Independent uniform points.
    Plain,
    /// Equal counts for equal cells, and in each a randomly shifted low-discrepancy sequence.
    #[default]
    #[serde(alias = "quasi-random")]
    QuasiRandom,
}

/// How [`measure`] samples.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MeasureOptions {
    /// Take this many samples for each level, rounded up to a multiple of 32, in place of `precision`.
    pub samples: Option<u64>,
    /// Sample until the volume ratio is known to this fraction of its value (of 1, if it is less), or to 268
    /// million samples.
    pub precision: f64,
    /// How points are placed.
    pub sampling: Sampling,
    /// The seed of the random points.
    pub seed: u64,
    /// Watches the work.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for MeasureOptions {
    fn default() -> Self {
        Self {
            samples: None,
            precision: 1e-3,
            sampling: Sampling::default(),
            seed: 1,
            progress: Progress::default(),
            _rest_default: (),
        }
    }
}

impl MeasureOptions {
    /// Refuses what [`measure`] would, so that a caller can fail before other long work.
    pub fn check(&self) -> Result<()> {
        let Self { samples, precision, .. } = self;
        ensure!(
            *precision > 0.0 && *precision < 1.0,
            "the precision must be above 0 and below 1, not {precision}"
        );
        ensure!(
            samples.is_none_or(|n| (1..=MAX_SAMPLES).contains(&n)),
            "the sample count must be from 1 to {MAX_SAMPLES}"
        );
        Ok(())
    }
}

/// The measures of a sphere tree against a mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measures {
    /// What "inside" means for the mesh.
    pub solid: SolidKind,
    /// The solid's volume; `None` for a sheet.
    pub volume: Option<f64>,
    /// The half width of that volume's 95% interval: 0 unless it had to be sampled.
    pub volume_error: Option<f64>,
    /// The solid's centroid and inertia tensor; `None` for a sheet.
    pub mass_properties: Option<MassProperties>,
    /// The diagonal of the mesh's bounding box, to judge lengths by.
    pub diagonal: f64,
    /// The volume ratios of simple bounding shapes; `None` for a sheet.
    pub baselines: Option<Baselines>,
    /// The measures of each level, from coarse to fine.
    pub levels: Vec<LevelMeasures>,
}

/// The measures of one set of spheres. Ratios are to the solid's volume, and `None` for a sheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LevelMeasures {
    /// The number of spheres.
    pub spheres: usize,
    /// The union's volume, overlaps counted once, as a ratio. It is `1 + excess - missed`.
    pub volume_ratio: Option<Estimate>,
    /// The union's volume outside the solid, as a ratio.
    pub excess: Option<Estimate>,
    /// The solid's volume outside the union, as a ratio.
    pub missed: Option<Estimate>,
    /// The plain sum of the spheres' volumes, as a ratio.
    pub sum_ratio: Option<f64>,
    /// The union's volume, in the mesh's units.
    pub union_volume: Estimate,
    /// The union's centroid and inertia tensor, from the same samples. `None` if they find no volume.
    pub union_mass_properties: Option<MassProperties>,
    /// The fraction of the surface's area outside the union.
    pub surface_uncovered: Estimate,
    /// Whether every point of the surface is covered. Exact.
    pub covers_surface: bool,
    /// Whether every point of the solid is too. `None` for a sheet or a soup.
    pub covers_solid: Option<bool>,
    /// The greatest distance from the surface to the union; 0 exactly when it is covered. Never too
    /// small, and at most 0.01% too large: growing every radius by it covers the surface.
    #[doc(alias = "Hausdorff distance")]
    pub worst_gap: f64,
    /// The greatest distance from the union to the mesh and its solid. Never too small, and at most
    /// 1%, or 0.01% of the diagonal, too large. For a soup it rests on the estimated inside.
    #[doc(alias = "Hausdorff distance")]
    pub worst_protrusion: f64,
    /// The number of points sampled for the volumes.
    pub samples: u64,
}

/// Measures each level of `tree`, and simple bounding shapes beside them.
pub fn measure(mesh: &Mesh, tree: &SphereTree, options: &MeasureOptions) -> Result<Measures> {
    let subject = MeasuredMesh::new(mesh, options)?;
    let moments = subject.solid_moments();
    let mut levels: Vec<LevelMeasures> = Vec::new();
    for (depth, level) in tree.levels().iter().enumerate() {
        let repeats = depth > 0 && level.spheres == tree.levels()[depth - 1].spheres;
        levels.push(if repeats {
            levels[depth - 1].clone()
        } else {
            subject.measure(&level.spheres, &moments)?
        });
    }
    let volume = mesh.volume().map(|volume| volume.value);
    Ok(Measures {
        solid: mesh.solid_kind(),
        volume,
        volume_error: mesh.volume().map(|volume| volume.half_width()),
        mass_properties: MassProperties::new(&mesh.bounds().center(), &moments),
        diagonal: mesh.bounds().diagonal(),
        baselines: volume.map(|volume| Baselines::new(mesh, volume)),
        levels,
    })
}

/// Measures one set of spheres, as [`measure`] does each level.
pub fn measure_level(mesh: &Mesh, spheres: &[Sphere], options: &MeasureOptions) -> Result<LevelMeasures> {
    crate::spheres::check_spheres(spheres)?;
    let subject = MeasuredMesh::new(mesh, options)?;
    subject.measure(spheres, &subject.solid_moments())
}

/// Only the volume ratio of [`measure_level`], without the cost of the proofs. `None` for a sheet.
pub fn volume_ratio(mesh: &Mesh, spheres: &[Sphere], options: &MeasureOptions) -> Result<Option<Estimate>> {
    crate::spheres::check_spheres(spheres)?;
    Ok(MeasuredMesh::new(mesh, options)?
        .sample_volumes(&Union::new(spheres), false)?
        .ratios
        .map(|ratios| ratios[0]))
}

/// Only the uncovered fraction and the worst gap of [`measure_level`], for spheres known to leave a gap.
pub(crate) fn gaps(
    mesh: &Mesh,
    union: &Union<'_>,
    seed: u64,
    progress: &Progress,
) -> Result<(Estimate, f64)> {
    const SAMPLES: u64 = 1 << 16;
    let options = MeasureOptions { samples: Some(SAMPLES), seed, ..MeasureOptions::default() };
    Ok((
        MeasuredMesh::new(mesh, &options)?.uncovered_fraction(union, SAMPLES),
        worst_gap(mesh, union, progress)?,
    ))
}

/// Only the worst protrusion of [`measure_level`].
pub(crate) fn worst_protrusion(mesh: &Mesh, spheres: &[Sphere], progress: &Progress) -> Result<f64> {
    MeasuredMesh::new(mesh, &few_samples(progress))?.worst_protrusion(&Union::new(spheres))
}

/// Whether no point of the spheres is farther than `limit` from the mesh and its solid. `true` is a proof,
/// except that the inside of a soup is an estimate.
pub(crate) fn protrudes_at_most(
    mesh: &Mesh,
    spheres: &[Sphere],
    limit: f64,
    progress: &Progress,
) -> Result<bool> {
    MeasuredMesh::new(mesh, &few_samples(progress))?.protrudes_at_most(&Union::new(spheres), limit)
}

/// Options for work that makes few inside tests, and so needs only a coarse grid.
fn few_samples(progress: &Progress) -> MeasureOptions {
    MeasureOptions { samples: Some(1 << 16), progress: progress.clone(), ..MeasureOptions::default() }
}

/// A mesh, prepared for measuring.
struct MeasuredMesh<'a> {
    mesh: &'a Mesh,
    /// See [`Solid::boundary`](crate::mesh::Solid::boundary).
    boundary: &'a Mesh,
    inside: InsideGrid<'a>,
    volume: Option<Estimate>,
    options: &'a MeasureOptions,
}

impl<'a> MeasuredMesh<'a> {
    fn new(mesh: &'a Mesh, options: &'a MeasureOptions) -> Result<Self> {
        options.check()?;
        options.progress.report("preparing the mesh", 0, 2)?;
        let inside = InsideGrid::new(mesh, options.samples.unwrap_or(1 << 21).min(1 << 30) as usize);
        options.progress.report("preparing the mesh", 1, 2)?;
        Ok(Self { mesh, boundary: mesh.solid().boundary(mesh), inside, volume: mesh.volume(), options })
    }

    fn solid_moments(&self) -> [VolumeMoments; REPLICATES] {
        self.mesh.solid().moments(self.mesh, &self.mesh.bounds().center())
    }

    fn measure(
        &self,
        spheres: &[Sphere],
        solid_moments: &[VolumeMoments; REPLICATES],
    ) -> Result<LevelMeasures> {
        let (union, progress) = (Union::new(spheres), &self.options.progress);
        let cover = prove_union(self.mesh, &union, progress)?;
        let volumes = self.sample_volumes(&union, cover.covers_solid == Some(true))?;
        let (surface_uncovered, worst_gap) = match cover.covers_surface {
            true => (Estimate::exact(0.0), 0.0),
            false => {
                (self.uncovered_fraction(&union, volumes.samples), worst_gap(self.mesh, &union, progress)?)
            }
        };
        let moments = std::array::from_fn(|replicate| solid_moments[replicate] + volumes.moments[replicate]);
        Ok(LevelMeasures {
            spheres: spheres.len(),
            volume_ratio: volumes.ratios.map(|ratios| ratios[0]),
            excess: volumes.ratios.map(|ratios| ratios[1]),
            missed: volumes.ratios.map(|ratios| ratios[2]),
            sum_ratio: self
                .volume
                .map(|volume| spheres.iter().map(Sphere::volume).sum::<f64>() / volume.value),
            union_volume: volumes.union,
            union_mass_properties: MassProperties::new(&self.origin(&union), &moments),
            surface_uncovered,
            covers_surface: cover.covers_surface,
            covers_solid: cover.covers_solid,
            worst_gap,
            worst_protrusion: self.worst_protrusion(&union)?,
            samples: volumes.samples,
        })
    }
}
