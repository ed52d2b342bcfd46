//! Exact signs between two bodies, one of which is moved by (ε, ε², ε³) for an infinitely small ε.
//!
//! This symbolic perturbation is one real translation, so all signs agree with each other: no vertex
//! lies on a face of the other body, and no two edges meet.

use super::Point;
use super::exact::exact_sign;
use super::predicates::{orient3d, project};

/// The sign of the nudge's component along `(q - p) x (b - a)`: 0 only if the two are parallel.
#[cold]
fn lean([p, q]: [&Point; 2], [a, b]: [&Point; 2]) -> i8 {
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

/// The side of the triangle that `point` is on: 1 in front, and 0 only if the triangle has no area.
/// `nudge` is 1 if the point's body is the one moved, and -1 if the triangle's is.
#[inline]
pub(crate) fn side(point: &Point, [a, b, c]: &[Point; 3], nudge: i8) -> i8 {
    match orient3d(a, b, c, point) {
        0 => nudge * lean([a, b], [a, c]),
        sign => sign,
    }
}

/// The sign of `orient3d(p, q, a, b)`, where `nudge` is 1 if `p` and `q` are the ones moved.
#[inline]
pub(crate) fn twist([p, q]: [&Point; 2], [a, b]: [&Point; 2], nudge: i8) -> i8 {
    match orient3d(p, q, a, b) {
        0 => nudge * lean([p, q], [a, b]),
        sign => sign,
    }
}

/// Whether a segment that ends on side `end` of the triangle, and starts on the other, passes through it.
#[inline]
pub(crate) fn pierces(segment: [&Point; 2], end: i8, [a, b, c]: &[Point; 3], nudge: i8) -> bool {
    [[a, b], [b, c], [c, a]].into_iter().all(|edge| twist(segment, edge, nudge) == end)
}
