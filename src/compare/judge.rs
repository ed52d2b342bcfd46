//! Measures what a method made, in the same way for every method.

use super::queries::QueryMeasures;
use super::{CoverGoal, JobOptions, Row};
use crate::measure::{MeasureOptions, measure_level};
use crate::mesh::Interior;
use crate::pack::grow_to_cover;
use crate::{Mesh, Progress, Result, Sphere};

/// A mesh, and how its packings are measured.
pub(super) struct Judge {
    pub mesh: Mesh,
    /// The other body, if it is not a copy of the mesh.
    pub other: Option<Mesh>,
    pub options: JobOptions,
    pub progress: Progress,
}

impl Judge {
    /// `blank` with the measures of `spheres`, which are first grown if that is wanted and they `may_grow`.
    pub fn row(&self, blank: Row, spheres: &[Sphere], may_grow: bool) -> Result<Row> {
        let mut row = self.with_fit(blank, spheres.to_vec())?;
        if self.options.grow && may_grow && !row.meets(self.options.cover) {
            let grown = match self.options.cover {
                CoverGoal::Solid => grow_to_cover(&self.mesh, spheres),
                CoverGoal::Surface => {
                    grow_to_cover(&self.mesh.clone().with_interior(Interior::Sheet), spheres)
                }
            };
            (row.ungrown_waste, row.ungrown_gap_of_diagonal) = (row.waste, row.worst_gap_of_diagonal);
            row = self.with_fit(Row { grown: true, ..row }, grown?)?;
        }
        self.with_queries(row)
    }

    /// `row` with the false hits and query times of its `packing`.
    pub fn with_queries(&self, row: Row) -> Result<Row> {
        let found =
            QueryMeasures::new(&self.mesh, &row.packing, self.other.as_ref(), &self.measure_options())?;
        let [false_points, false_small, false_large] = found.probes.map(|tally| tally.false_rate());
        Ok(Row {
            false_points,
            false_small,
            false_large,
            false_body: found.body.false_rate(),
            probe_misses: found.all_probes().miss_rate(),
            body_misses: found.body.miss_rate(),
            probe_seconds: Some(found.all_probes().seconds),
            body_seconds: Some(found.body.seconds),
            ..row
        })
    }

    fn with_fit(&self, row: Row, packing: Vec<Sphere>) -> Result<Row> {
        let level = measure_level(&self.mesh, &packing, &self.measure_options())?;
        let diagonal = self.mesh.bounds().diagonal();
        Ok(Row {
            spheres: Some(level.spheres),
            waste: level.volume_ratio.map(|ratio| ratio.value - 1.0),
            waste_half_width: level.volume_ratio.map(|ratio| ratio.half_width()),
            excess: level.excess.map(|excess| excess.value),
            missed: level.missed.map(|missed| missed.value),
            sum_ratio: level.sum_ratio,
            covers_surface: Some(level.covers_surface),
            covers_solid: level.covers_solid,
            surface_uncovered: Some(level.surface_uncovered.value),
            worst_gap_of_diagonal: Some(level.worst_gap / diagonal),
            worst_protrusion_of_diagonal: Some(level.worst_protrusion / diagonal),
            packing,
            ..row
        })
    }

    fn measure_options(&self) -> MeasureOptions {
        MeasureOptions {
            precision: self.options.precision,
            progress: self.progress.clone(),
            ..Default::default()
        }
    }
}
