//! The volume where the winding number is positive: its integral, by the divergence theorem, less a
//! sampled correction for where it is neither 0 nor 1. Its moments are found in the same way.

use std::iter::Sum;
use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;

use super::soup::Soup;
use super::{Solid, SolidKind};
use crate::geometry::triangle;
use crate::mesh::{VolumeMoments, simplex_moments};
use crate::random::{generator, quasi_random};
use crate::statistics::{REPLICATES, mean_and_half_width};
use crate::{Aabb, Estimate, Mesh, Point, Vector};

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
            mean_and_half_width(&sums(&bounds, count, value).map(|sum| sum / count as f64 * bounds.volume()))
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

    /// Independent estimates of the moments about `origin`. They are equal if the volume is exact, and zero
    /// if there is none.
    pub fn moments(&self, mesh: &Mesh, origin: &Point) -> [VolumeMoments; REPLICATES] {
        if let Some(Soup::Welded(copy)) = self.soup.as_deref() {
            return copy.solid().moments(copy, origin);
        }
        let (bounds, Some(volume)) = (mesh.bounds(), mesh.volume()) else {
            return [VolumeMoments::zeros(); REPLICATES];
        };
        if self.kind == SolidKind::Soup {
            let mass = bounds.volume() / SOUP_SAMPLES as f64;
            let at = |point| simplex_moments([point - origin], mass * f64::from(self.contains(mesh, &point)));
            return sums(&bounds, SOUP_SAMPLES, &at);
        }
        let cone = |(index, &sign): (usize, &i8)| {
            let corners @ [a, b, c] = self.triangle(mesh, index);
            let volume = triangle::cone_volume(&corners, origin) * f64::from(sign);
            simplex_moments([Vector::zeros(), a - origin, b - origin, c - origin], volume)
        };
        let signed: VolumeMoments = self.signs.iter().enumerate().map(cone).sum();
        if volume == Estimate::exact(self.signed_volume) {
            return [signed; REPLICATES];
        }
        let area = bounds.extents().xy().product() / SAMPLES as f64;
        let surplus = |point: Point| {
            let (foot, mut sum) =
                (Point::new(point.x, point.y, bounds.min.z) - origin, VolumeMoments::zeros());
            self.for_each_surplus(mesh, point, |Range { start, end }, surplus| {
                sum += simplex_moments(
                    [start, end].map(|z| foot + Vector::z() * z),
                    surplus * (end - start) * area,
                );
            });
            sum
        };
        sums(&bounds, SAMPLES, &surplus).map(|surplus| signed - surplus)
    }

    /// Along the vertical line through `point`, the mean of the winding number less the solid's indicator.
    fn surplus(&self, mesh: &Mesh, point: Point) -> f64 {
        let mut sum = 0.0;
        self.for_each_surplus(mesh, point, |heights, surplus| sum += surplus * (heights.end - heights.start));
        sum / mesh.bounds().extents().z
    }

    /// Visits that difference on each stretch of the line, with its heights above the mesh's lowest point.
    fn for_each_surplus(&self, mesh: &Mesh, point: Point, mut visit: impl FnMut(Range<f64>, f64)) {
        let start = Point::new(point.x, point.y, mesh.bounds().min.z.next_down());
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
        let mut winding = 0;
        for pair in crossings.windows(2) {
            winding -= pair[0].1;
            visit(pair[0].0..pair[1].0, f64::from(winding - i32::from(winding > 0)));
        }
    }
}

/// For each replicate, the sum of `value` over `count` quasi-random points in `bounds`.
fn sums<T: Sum + Default + Send>(
    bounds: &Aabb,
    count: u64,
    value: &(dyn Fn(Point) -> T + Sync),
) -> [T; REPLICATES] {
    let mut sums: [T; REPLICATES] = std::array::from_fn(|_| T::default());
    sums.par_iter_mut().enumerate().for_each(|(replicate, sum)| {
        let shift = generator(0, replicate as u64).random();
        let at =
            |index| bounds.min + Vector::from(quasi_random(index, shift)).component_mul(&bounds.extents());
        *sum = (0..count).map(at).map(value).sum();
    });
    sums
}
