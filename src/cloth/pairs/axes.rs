//! Separating axis tests in `f32`, on eight pairs of features at a time.
//!
//! The differences between the points of two features form a triangle or a parallelogram, whose corners move on
//! lines. If all lie beyond the margin on one side of a fixed axis at both ends of a window, they do throughout.
//! Any axis is safe, so the axes need no error bound. Two are tried: the direction between the closest points at
//! the start, and the normal of the polygon, which is the same but more accurate where the features nearly touch.
//! For features that turn, a third axis moves from that direction to the one at the end.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::cloth::tree::{Rounded, WIDTH, Window};
use crate::geometry::lanes::{Vector8, set_bits};

/// The error of a height along a unit axis, as a fraction of the corners' largest coordinate. In units of 2⁻²⁴,
/// each component of a difference has 4 from the vertices and the subtraction, 4 from the interpolation and 6 from
/// the dot product. Three components make that 25, a mean of two heights 29, and this is 32.
const HEIGHT_ERROR: f32 = 16.0 * f32::EPSILON;

/// Added to the length of an axis, for squares that underflow.
const LEAST_LENGTH: f32 = 1e-17;

/// Keeps the `pairs` that no axis separates. `N` is 3 for a vertex and a face, and 4 for two edges.
#[inline(always)]
pub(super) fn retain_near<S: Simd, T: Copy, const N: usize, const TIMES: usize>(
    simd: S,
    points: &[Vec<Rounded>],
    window: Window,
    pairs: &mut Vec<([u32; 4], T)>,
) {
    let (count, mut kept) = (pairs.len(), 0);
    let Some(&last) = pairs.last() else { return };
    pairs.resize(count.next_multiple_of(WIDTH), last);
    for first in (0..count).step_by(WIDTH) {
        let mut corners = [[[[0.0; WIDTH]; 3]; 4]; TIMES];
        for (corners, points) in corners.iter_mut().zip(points) {
            for (lane, (vertices, _)) in pairs[first..first + WIDTH].iter().enumerate() {
                for ([x, y, z], &vertex) in corners.iter_mut().zip(vertices) {
                    [x[lane], y[lane], z[lane]] = points[vertex as usize];
                }
            }
        }
        let used = (1 << (count - first).min(WIDTH)) - 1;
        for lane in set_bits(used & !separated::<S, N, TIMES>(simd, &corners, window)) {
            pairs[kept] = pairs[first + lane];
            kept += 1;
        }
    }
    pairs.truncate(kept);
}

#[inline(always)]
fn separated<S: Simd, const N: usize, const TIMES: usize>(
    simd: S,
    corners: &[[[[f32; WIDTH]; 3]; 4]; TIMES],
    window: Window,
) -> u64 {
    let zero = f32x8::splat(simd, 0.0);
    let (mut polygon, mut magnitude) = ([[Vector8([zero; 3]); TIMES]; N], zero);
    for (time, corners) in corners.iter().enumerate() {
        let sides = if N == 3 { [(0, 1), (0, 2), (0, 3), (0, 0)] } else { [(0, 2), (1, 2), (1, 3), (0, 3)] };
        for (moments, (first, second)) in polygon.iter_mut().zip(sides) {
            moments[time] = Vector8::load(simd, &corners[first]) - Vector8::load(simd, &corners[second]);
        }
        for coordinates in corners.as_flattened() {
            magnitude = magnitude.max(f32x8::load_array_ref(simd, coordinates).abs());
        }
    }
    for moments in &mut polygon {
        *moments = window.cut(*moments);
    }
    let (reach, [nearest, normal]) = (magnitude * HEIGHT_ERROR + window.margin, axes(&polygon, 0));
    let apart = beyond(&polygon, nearest, reach) | beyond(&polygon, normal, reach);
    if TIMES == 1 || apart == 0xff {
        return apart;
    }
    apart | beyond_turning(&polygon, [nearest, axes(&polygon, TIMES - 1)[0]], reach)
}

/// The polygon's point that is closest to the origin, or its rim's if it is a triangle, and its normal.
#[inline(always)]
fn axes<S: Simd, const N: usize, const TIMES: usize>(
    polygon: &[[Vector8<S>; TIMES]; N],
    time: usize,
) -> [Vector8<S>; 2] {
    let (a, b, c) = (polygon[0][time], polygon[1][time], polygon[N - 1][time]);
    let (u, v) = (b - a, c - a);
    let normal = u.cross(v);
    if N == 3 {
        return [shorter(shorter(on_segment(a, u), on_segment(a, v)), on_segment(b, c - b)), normal];
    }
    // Where the lines are closest, then projected back and forth, as for segments in `f64`.
    let guess = a + u * clamped(v.cross(a).dot(normal) / normal.dot(normal));
    [on_segment(a + v * clamped(-guess.dot(v) / v.dot(v)), u), normal]
}

#[inline(always)]
fn clamped<S: Simd>(parameter: f32x8<S>) -> f32x8<S> {
    parameter.max(0.0).min(1.0)
}

/// The point of a segment that is closest to the origin.
#[inline(always)]
fn on_segment<S: Simd>(from: Vector8<S>, along: Vector8<S>) -> Vector8<S> {
    from + along * clamped(-from.dot(along) / along.dot(along))
}

#[inline(always)]
fn shorter<S: Simd>(a: Vector8<S>, b: Vector8<S>) -> Vector8<S> {
    let is_first = a.dot(a).simd_lt(b.dot(b));
    Vector8([is_first.select(a[0], b[0]), is_first.select(a[1], b[1]), is_first.select(a[2], b[2])])
}

/// The lanes in which all corners are further than `reach` to one side along `axis`. An axis that is not a number
/// makes every height so, and separates nothing.
#[inline(always)]
fn beyond<S: Simd, const N: usize, const TIMES: usize>(
    polygon: &[[Vector8<S>; TIMES]; N],
    axis: Vector8<S>,
    reach: f32x8<S>,
) -> u64 {
    let first = polygon[0][0].dot(axis);
    let (mut low, mut high) = (first, first);
    for corner in &polygon.as_flattened()[1..] {
        let height = corner.dot(axis);
        (low, high) = (low.min(height), high.max(height));
    }
    low.max(-high).simd_gt(reach * (axis.norm() + LEAST_LENGTH)).to_bitmask()
}

/// The same for an axis that is interpolated between two unit vectors, and so is never longer than 1. A corner's height
/// along it is a quadratic in time, and no less than the least of its three Bernstein coefficients.
#[inline(always)]
fn beyond_turning<S: Simd, const N: usize, const TIMES: usize>(
    polygon: &[[Vector8<S>; TIMES]; N],
    [first, last]: [Vector8<S>; 2],
    reach: f32x8<S>,
) -> u64 {
    let one = f32x8::splat(reach.simd, 1.0);
    let (first, last) =
        (first * (one / (first.norm() + LEAST_LENGTH)), last * (one / (last.norm() + LEAST_LENGTH)));
    let mut lanes = 0xff;
    for moments in polygon {
        let (start, end) = (moments[0], moments[TIMES - 1]);
        let middle = (start.dot(last) + end.dot(first)) * 0.5;
        lanes &= (start.dot(first).simd_gt(reach) & middle.simd_gt(reach) & end.dot(last).simd_gt(reach))
            .to_bitmask();
    }
    lanes
}
