//! Vertices in `f32`, within ±1. Each rounding is monotonic, so AABBs that touch still do.

use rayon::prelude::*;

use crate::cloth::objects::Objects;
use crate::{Point, Vector};

/// Fewer vertices than this are not worth a second thread.
const GRAIN: usize = 8192;

pub(in crate::cloth) type Rounded = [f32; 3];

/// Fills `points` with the `frames`, and gives `margin` in their scale.
pub(super) fn round(objects: &Objects, frames: &[&[Point]], margin: f64, points: &mut [Vec<Rounded>]) -> f32 {
    // The origin is the cloth's median, since `f32` is finest there. An obstacle may be a vast floor, and a vertex may
    // have flown far off.
    let cloth = objects.cloth();
    let sample = cloth.iter().step_by(cloth.len().div_ceil(64)).map(|face| frames[0][face[0] as usize]);
    let mut sample: Vec<Point> = sample.collect();
    let middle = sample.len() / 2;
    let origin = Point::from(
        [0, 1, 2].map(|k: usize| sample.select_nth_unstable_by(middle, |p, q| p[k].total_cmp(&q[k])).1[k]),
    );
    let mut reach = Vector::repeat(1e-150);
    for point in frames.iter().copied().flatten() {
        reach = reach.zip_map(&(point - origin).abs(), greater);
    }
    let scale = 1.0 / (reach.max() + margin);
    let local = |point: &Point| {
        let arm = (point - origin) * scale;
        [arm.x as f32, arm.y as f32, arm.z as f32]
    };
    for (frame, points) in frames.iter().zip(points) {
        frame.par_iter().with_min_len(GRAIN).map(local).collect_into_vec(points);
    }
    if margin > 0.0 { (margin * scale) as f32 + f32::MIN_POSITIVE } else { 0.0 }
}

/// A face's box, which overlaps that of any face within `margin`.
#[inline(always)]
pub(super) fn bounds(points: &[Rounded], [a, b, c]: [u32; 3], margin: f32) -> [Rounded; 2] {
    let (a, b, c) = (points[a as usize], points[b as usize], points[c as usize]);
    let (mut min, mut max) = (a, a);
    for k in 0..3 {
        (min[k], max[k]) = (lesser(lesser(a[k], b[k]), c[k]), greater(greater(a[k], b[k]), c[k]));
        if margin > 0.0 {
            max[k] += margin + 4.0 * f32::EPSILON * (max[k].abs() + margin);
        }
    }
    [min, max]
}

/// Plain comparisons compile to one instruction; `min` and `max` also handle NaN.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
