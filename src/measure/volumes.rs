//! Monte Carlo volumes. The interval comes from independent replicates, as it must when the points
//! of one replicate depend on each other.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::RngExt;
use rayon::prelude::*;

use super::domain::Domain;
use super::{MeasuredMesh, Sampling};
use crate::mesh::{VolumeMoments, simplex_moments};
use crate::random::{generator, mix, quasi_random};
use crate::spheres::Union;
use crate::statistics::{REPLICATES, mean_and_half_width};
use crate::{Estimate, Point, Result, Vector};

/// Samples of one replicate: in the first round, and at most when sampling to a precision.
const FIRST_ROUND: u64 = 1 << 12;
const LAST_ROUND: u64 = 1 << 23;

/// Samples of one replicate between two reports of progress.
const BATCH: u64 = 1 << 17;

const MAX_CELLS: u64 = 512;

pub(super) struct Volumes {
    pub union: Estimate,
    /// The volume ratio, the excess and the missed volume.
    pub ratios: Option<[Estimate; 3]>,
    /// For each replicate, the union's moments less the solid's, about [`MeasuredMesh::origin`].
    pub moments: [VolumeMoments; REPLICATES],
    pub samples: u64,
}

/// How many of a replicate's points fell where.
#[derive(Clone, Copy, Default)]
struct Tally {
    union_only: u64,
    solid_only: u64,
    /// Of the first kind of point, less those of the second, each with a mass of 1.
    moments: VolumeMoments,
}

impl MeasuredMesh<'_> {
    /// What moments are taken about: a point near the mass, so that they do not cancel.
    pub(super) fn origin(&self, union: &Union<'_>) -> Point {
        if self.volume.is_some() { self.mesh.bounds().center() } else { union.spheres[0].center }
    }

    /// With `covers_solid` proven, nothing is missed.
    pub(super) fn sample_volumes(&self, union: &Union<'_>, covers_solid: bool) -> Result<Volumes> {
        let options = self.options;
        let mut target = options.samples.map_or(FIRST_ROUND, |samples| samples.div_ceil(REPLICATES as u64));
        let domain = self.domain(union, (target / 4).clamp(1, MAX_CELLS) as usize);
        let (mut tallies, mut taken) = ([Tally::default(); REPLICATES], 0);
        loop {
            let done = AtomicUsize::new(0);
            let batches = (target - taken).div_ceil(BATCH) as usize * REPLICATES;
            tallies.par_iter_mut().zip(0..REPLICATES).try_for_each(|(tally, replicate)| {
                (taken..target).step_by(BATCH as usize).try_for_each(|start| {
                    self.sample(union, &domain, replicate as u64, start..target.min(start + BATCH), tally);
                    options.progress.report("sampling volumes", done.fetch_add(1, Ordering::Relaxed), batches)
                })
            })?;
            taken = target;
            let (volumes, shortfall) = self.estimate(&tallies, domain.volume, taken, covers_solid);
            if options.samples.is_some() || shortfall <= 1.0 || taken >= LAST_ROUND {
                return Ok(volumes);
            }
            // The error falls as the square root of the count, or faster.
            target = ((taken as f64 * (shortfall * shortfall.sqrt()).clamp(1.5, 16.0)) as u64)
                .next_multiple_of(1024)
                .min(LAST_ROUND);
        }
    }

    fn sample(
        &self,
        union: &Union<'_>,
        domain: &Domain,
        replicate: u64,
        range: Range<u64>,
        tally: &mut Tally,
    ) {
        let (mut hint, origin) = (0, self.origin(union));
        let mut count = |cell: &Point, offset: [f64; 3]| {
            let point = cell + domain.edges * Vector::from(offset);
            let (in_union, in_solid) =
                (union.contains(&point, &mut hint), self.volume.is_some() && self.inside.contains(&point));
            if in_union != in_solid {
                *if in_union { &mut tally.union_only } else { &mut tally.solid_only } += 1;
                tally.moments += simplex_moments([point - origin], if in_union { 1.0 } else { -1.0 });
            }
        };
        let cells = domain.cells.len() as u64;
        match self.options.sampling {
            Sampling::Plain => {
                let mut rng = generator(self.options.seed, mix(replicate) ^ range.start);
                range.for_each(|_| count(&domain.cells[rng.random_range(0..cells) as usize], rng.random()));
            }
            // Sample i falls in cell i after a random first one, so that each is uniform in the domain.
            Sampling::QuasiRandom => {
                let mut rng = generator(self.options.seed, replicate);
                let first = rng.random_range(0..cells);
                for turn in 0..cells {
                    let (cell, shift) = (&domain.cells[((first + turn) % cells) as usize], rng.random());
                    let [start, end] =
                        [range.start, range.end].map(|samples| (samples + cells - 1 - turn) / cells);
                    (start..end).for_each(|index| count(cell, quasi_random(index, shift)));
                }
            }
        }
    }

    /// The estimates, and the sampling error as a multiple of the one asked for.
    fn estimate(
        &self,
        tallies: &[Tally; REPLICATES],
        domain: f64,
        taken: u64,
        covers_solid: bool,
    ) -> (Volumes, f64) {
        let weight = domain / taken as f64;
        let volume_of = |count: &dyn Fn(&Tally) -> f64| {
            let (mean, half_width) = mean_and_half_width(&tallies.map(|tally| count(&tally) * weight));
            // Replicates that all agree prove little: by the rule of three, a volume that is worth three
            // samples is missed by all of them one time in twenty.
            (mean, half_width.max(3.0 * weight / REPLICATES as f64))
        };
        let excess = volume_of(&|tally| tally.union_only as f64);
        let (missed, difference) = match covers_solid || self.volume.is_none() {
            true => ((0.0, 0.0), excess),
            false => (
                volume_of(&|tally| tally.solid_only as f64),
                volume_of(&|tally| tally.union_only as f64 - tally.solid_only as f64),
            ),
        };
        let (solid, solid_error) =
            self.volume.map_or((0.0, 0.0), |volume| (volume.value, volume.half_width()));
        let ratio = |base: f64, (mean, half_width): (f64, f64)| {
            Estimate::around(base + mean / solid, libm::hypot(half_width, mean / solid * solid_error) / solid)
        };
        let volumes = Volumes {
            union: Estimate::around(solid + difference.0, libm::hypot(difference.1, solid_error)),
            ratios: self.volume.map(|_| [ratio(1.0, difference), ratio(0.0, excess), ratio(0.0, missed)]),
            moments: tallies.map(|tally| tally.moments * weight),
            samples: taken * REPLICATES as u64,
        };
        let wanted = self.options.precision * volumes.union.value.max(solid);
        (volumes, if wanted > 0.0 { difference.1 / wanted } else { 0.0 })
    }
}
