//! The fraction of the surface's area that lies in no sphere, by Monte Carlo.

use rand::RngExt;
use rayon::prelude::*;

use super::{MeasuredMesh, Sampling};
use crate::Estimate;
use crate::geometry::triangle;
use crate::random::{WeightedChoice, generator};
use crate::spheres::Union;
use crate::statistics::{REPLICATES, mean_and_half_width};

/// Samples of one replicate, unless a count is asked for.
const MAX_SAMPLES: u64 = 1 << 14;

impl MeasuredMesh<'_> {
    /// For a union that is known to leave something out.
    pub(super) fn uncovered_fraction(&self, union: &Union<'_>, volume_samples: u64) -> Estimate {
        let count = volume_samples / REPLICATES as u64;
        let count = if self.options.samples.is_some() { count } else { count.min(MAX_SAMPLES) };
        let order = self.mesh.bvh().order();
        let by_area =
            WeightedChoice::new(order.iter().map(|&face| triangle::area(&self.mesh.triangle(face as usize))));
        let mut fractions = [0.0; REPLICATES];
        fractions.par_iter_mut().enumerate().for_each(|(replicate, fraction)| {
            let (mut rng, mut hint) = (generator(!self.options.seed, replicate as u64), 0);
            let is_uncovered = |index: &u64| {
                let [along, u, v]: [f64; 3] = rng.random();
                let along = match self.options.sampling {
                    Sampling::Plain => along,
                    Sampling::QuasiRandom => (*index as f64 + along) / count as f64,
                };
                let face = order[by_area.pick(along)];
                !union.contains(&triangle::point_at(&self.mesh.triangle(face as usize), u, v), &mut hint)
            };
            *fraction = (0..count).filter(is_uncovered).count() as f64 / count as f64;
        });
        let (mean, half_width) = mean_and_half_width(&fractions);
        let estimate = Estimate::around(mean, half_width.max(3.0 / (count as f64 * REPLICATES as f64)));
        Estimate { high: estimate.high.min(1.0), ..estimate }
    }
}
