//! The volume where the winding number is positive: its integral, by the divergence theorem, less a
//! sampled correction for where it is neither 0 nor 1.

use rand::RngExt;
use rayon::prelude::*;

use super::soup::Soup;
use super::{Solid, SolidKind};
use crate::geometry::triangle;
use crate::random::{generator, quasi_random};
use crate::statistics::{REPLICATES, mean_and_half_width};
use crate::{Estimate, Mesh, Point, Vector};

/// Lines, or points of a soup, in one replicate.
const SAMPLES: u64 = 1024;
const SOUP_SAMPLES: u64 = 8192;

/// A smaller fraction of the volume is the rounding of the crossings' heights, and no overlap.
const ROUNDING: f64 = 1e-12;

impl Solid {
    pub(in crate::mesh) fn volume(&self, mesh: &Mesh) -> Option<Estimate> {
        if let Some(Soup::Welded(copy)) = self.soup.as_deref() {
            return copy.volume();
        }
        let bounds = mesh.bounds();
        let sampled = |count: u64, value: &(dyn Fn(Point) -> f64 + Sync)| {
            let mut means = [0.0; REPLICATES];
            means.par_iter_mut().enumerate().for_each(|(replicate, mean)| {
                let shift = generator(0, replicate as u64).random();
                let at = |index| {
                    bounds.min + Vector::from(quasi_random(index, shift)).component_mul(&bounds.extents())
                };
                *mean = (0..count).map(at).map(value).sum::<f64>() / count as f64 * bounds.volume();
            });
            mean_and_half_width(&means)
        };
        // One query builds the trees, so that the threads do not each build them.
        self.contains(mesh, &bounds.center());
        let volume = match self.kind {
            SolidKind::Sheet => return None,
            SolidKind::Soup => {
                let (volume, half_width) =
                    sampled(SOUP_SAMPLES, &|point| f64::from(self.contains(mesh, &point)));
                Estimate::around(volume, half_width)
            }
            SolidKind::Closed | SolidKind::Capped => {
                match sampled(SAMPLES, &|point| self.surplus(mesh, point)) {
                    (surplus, _) if surplus.abs() <= ROUNDING * self.signed_volume => {
                        Estimate::exact(self.signed_volume)
                    }
                    (surplus, half_width) => Estimate::around(self.signed_volume - surplus, half_width),
                }
            }
        };
        (volume.value > 0.0).then_some(volume)
    }

    /// Along the vertical line through `point`, the mean of the winding number less the solid's indicator.
    fn surplus(&self, mesh: &Mesh, point: Point) -> f64 {
        let bounds = mesh.bounds();
        let start = Point::new(point.x, point.y, bounds.min.z.next_down());
        let mut crossings = Vec::new();
        self.for_each_crossing(mesh, &start, |index, step| {
            let corners = self.triangle(mesh, index);
            let normal = triangle::vector_area(&corners);
            let [low, high] = [f64::min, f64::max]
                .map(|pick| pick(corners[0].z, pick(corners[1].z, corners[2].z)) - start.z);
            crossings
                .push(((normal.dot(&(corners[0] - start)) / normal.z).max(low).min(high), i32::from(step)));
        });
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut winding, mut surplus) = (0, 0.0);
        for pair in crossings.windows(2) {
            winding -= pair[0].1;
            surplus += f64::from(winding - i32::from(winding > 0)) * (pair[1].0 - pair[0].0);
        }
        surplus / bounds.extents().z
    }
}
