//! The radical planes that bound power cells, and a vectorised filter for those that may cut a triangle.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use crate::geometry::lanes::{Vector8, set_bits};
use crate::{Point, Sphere, Vector};

/// The plane of equal power to two spheres, as the affine function that is the own power less the other's.
/// It is positive outside the own cell.
#[derive(Clone, Copy)]
pub(super) struct RadicalPlane {
    pub normal: Vector,
    pub offset: f64,
}

impl RadicalPlane {
    pub fn between(own: &Sphere, other: &Sphere) -> Self {
        let (arm, weights) =
            (other.center - own.center, other.radius * other.radius - own.radius * own.radius);
        Self { normal: arm * 2.0, offset: weights - arm.dot(&(other.center.coords + own.center.coords)) }
    }

    #[inline(always)]
    pub fn at(&self, point: &Point) -> f64 {
        self.normal.dot(&point.coords) + self.offset
    }
}

/// Planes in `f32` columns, each moved into its cell by more than the rounding for points within ±1.
pub(super) struct PlaneFilter {
    columns: [Vec<f32>; 4],
    level: Level,
}

impl PlaneFilter {
    pub fn new(planes: &[RadicalPlane]) -> Self {
        let entry = |RadicalPlane { normal, offset }: &RadicalPlane, k: usize| match k {
            3 => (offset + 1e-6 * (normal.abs().sum() + offset.abs()) + 1e-30) as f32,
            _ => normal[k] as f32,
        };
        let column = |k| planes.iter().map(|plane| entry(plane, k)).chain([0.0; 8]).collect();
        Self { columns: [0, 1, 2, 3].map(column), level: crate::simd::level() }
    }

    /// Offers `accept` the planes of `run` that may be positive at one of `points`, until it accepts one.
    #[inline]
    pub fn any_crossed<const N: usize>(
        &self,
        run: Range<usize>,
        points: &[Point; N],
        accept: impl FnMut(usize) -> bool,
    ) -> bool {
        dispatch!(self.level, simd => self.filter(simd, run, points, accept))
    }

    #[inline(always)]
    fn filter<S: Simd, const N: usize>(
        &self,
        simd: S,
        run: Range<usize>,
        points: &[Point; N],
        mut accept: impl FnMut(usize) -> bool,
    ) -> bool {
        let [x, y, z, offset] = &self.columns;
        for start in run.clone().step_by(8) {
            let normals = Vector8([
                f32x8::from_slice(simd, &x[start..start + 8]),
                f32x8::from_slice(simd, &y[start..start + 8]),
                f32x8::from_slice(simd, &z[start..start + 8]),
            ]);
            let (offsets, mut hits) = (f32x8::from_slice(simd, &offset[start..start + 8]), 0);
            for point in points {
                let point = Vector8::splat(simd, [point.x as f32, point.y as f32, point.z as f32]);
                hits |= (normals.dot(point) + offsets).simd_gt(0.0).to_bitmask();
            }
            if set_bits(hits & ((1 << (run.end - start).min(8)) - 1)).any(|lane| accept(start + lane)) {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn the_filter_misses_no_plane_that_a_scan_finds() {
        let mut rng = generator(9, 0);
        let mut point = || Point::from(rng.random::<[f64; 3]>()) - Vector::repeat(0.5);
        for case in 0..200 {
            let triangle = [point(), point(), point()];
            // Each plane passes within rounding of a corner, or well clear of it.
            let plane = |k: usize| {
                let normal = point().coords;
                RadicalPlane { normal, offset: [1e-12, -0.3][k % 2] - normal.dot(&triangle[k % 3].coords) }
            };
            let planes: Vec<RadicalPlane> = (0..21).map(plane).collect();
            let (mut filter, mut found, run) =
                (PlaneFilter::new(&planes), Vec::new(), case % 5..21 - case % 7);
            if case % 2 == 0 {
                filter.level = Level::baseline();
            }
            filter.any_crossed(run.clone(), &triangle, |plane| {
                found.push(plane as u32);
                false
            });
            let reaches = |k: &usize, least: f64| triangle.iter().any(|corner| planes[*k].at(corner) > least);
            assert!(run.clone().filter(|k| reaches(k, 0.0)).all(|k| found.contains(&(k as u32))));
            assert!(found.iter().all(|&k| run.contains(&(k as usize)) && reaches(&(k as usize), -1e-5)));
        }
    }
}
