//! Simulation of simplicity (Edelsbrunner and Mücke 1990) for two bodies: exact signs, as if one body
//! were translated by (ε, ε², ε³) for an infinitely small ε.
//!
//! That is one real translation, so all signs agree with each other: no vertex lies on a face of the other
//! body, and no two edges meet. Each function takes a `perturbation`, which is 1 if its first argument
//! belongs to the body that moves, and -1 if its second does.

use super::Point;
use super::exact::exact_sign;
use super::predicates::{orient3d, project};

/// The `perturbation` for a first argument from body A, which is the one that moves, and from body B.
pub(crate) const PERTURBATIONS: [i8; 2] = [1, -1];

/// The sign of (ε, ε², ε³) · ((q - p) × (b - a)), which is that of the cross product's first component
/// that is not zero. It is 0 only if the edges are parallel.
#[cold]
fn leading_term([p, q]: [&Point; 2], [a, b]: [&Point; 2]) -> i8 {
    let component = |k: usize| {
        let [p, q, a, b] = [p, q, a, b].map(|point| project(point, k));
        // Faces along the axes are the usual ties, and need no big integers.
        if (p[0] == q[0] || a[1] == b[1]) && (p[1] == q[1] || a[0] == b[0]) {
            return 0;
        }
        exact_sign!(|N| (N::from(q[0]) - p[0].into()) * (N::from(b[1]) - a[1].into())
            - (N::from(q[1]) - p[1].into()) * (N::from(b[0]) - a[0].into()))
    };
    (0..3).map(component).find(|&sign| sign != 0).unwrap_or(0)
}

/// The side of the triangle's plane that `point` is on: 1 in front, and 0 only if the triangle has no area.
#[inline]
pub(crate) fn side(point: &Point, [a, b, c]: &[Point; 3], perturbation: i8) -> i8 {
    match orient3d(a, b, c, point) {
        0 => perturbation * leading_term([a, b], [a, c]),
        sign => sign,
    }
}

/// The sign of `orient3d(p, q, a, b)`, which tells on which side one edge passes the other.
#[inline]
fn orient_edges([p, q]: [&Point; 2], [a, b]: [&Point; 2], perturbation: i8) -> i8 {
    match orient3d(p, q, a, b) {
        0 => perturbation * leading_term([p, q], [a, b]),
        sign => sign,
    }
}

/// Whether a segment that crosses the triangle's plane, to the side `end`, passes through the triangle.
#[inline]
pub(crate) fn pierces(segment: [&Point; 2], end: i8, [a, b, c]: &[Point; 3], perturbation: i8) -> bool {
    [[a, b], [b, c], [c, a]].into_iter().all(|edge| orient_edges(segment, edge, perturbation) == end)
}

/// 1 if the segment passes through the triangle from behind, -1 if from the front, and otherwise 0.
#[inline]
pub(crate) fn crossing_number(segment: [&Point; 2], triangle: &[Point; 3], perturbation: i8) -> i8 {
    let [start, end] = segment.map(|point| side(point, triangle, perturbation));
    if start != end && pierces(segment, end, triangle, perturbation) { end } else { 0 }
}
