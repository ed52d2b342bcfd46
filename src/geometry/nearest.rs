//! The nearest points of segments and triangles, in floating point. Degenerate ones are handled.

use super::triangle::closest_on_segment;
use super::{Point, Vector};

/// A point on each segment, as near each other as any.
#[inline]
pub(crate) fn on_segments([p, q]: [&Point; 2], [a, b]: [&Point; 2]) -> [Point; 2] {
    let (first, second) = (q - p, b - a);
    // Cross products keep their accuracy for nearly parallel segments, where dot products cancel.
    let normal = first.cross(&second);
    let (reach, full) = ((a - p).cross(&second).dot(&normal), normal.norm_squared());
    let share = if reach <= 0.0 { 0.0 } else { (reach / full).min(1.0) };
    let on_second = closest_on_segment(&(p + first * share), a, b);
    [closest_on_segment(&on_second, p, q), on_second]
}

/// The foot of `point` on the triangle's plane, if that is strictly within the triangle.
#[inline]
fn foot([a, b, c]: &[Point; 3], normal: &Vector, point: &Point) -> Option<Point> {
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(&(point - from)).dot(normal));
    let within = weights.iter().all(|&weight| weight > 0.0);
    within.then(|| a + ((b - a) * weights[1] + (c - a) * weights[2]) / (weights[0] + weights[1] + weights[2]))
}

/// The least and the greatest height of the corners along `axis`, measured from `origin`.
#[inline(always)]
pub(crate) fn span([a, b, c]: &[Point; 3], origin: &Point, axis: &Vector) -> [f64; 2] {
    let (a, b, c) = ((a - origin).dot(axis), (b - origin).dot(axis), (c - origin).dot(axis));
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    [if c < low { c } else { low }, if c > high { c } else { high }]
}

/// The nearest points of two triangles that do not cross, if their squared distance is below `limit`.
pub(crate) fn on_triangles(first: &[Point; 3], second: &[Point; 3], limit: f64) -> Option<[Point; 2]> {
    let (mut least, mut best) = (f64::INFINITY, [first[0], second[0]]);
    // Takes a candidate, and says whether the slab between the triangles along it settles the matter.
    let mut settles = |[p, q]: [Point; 2]| {
        let (axis, squared) = (q - p, (q - p).norm_squared());
        if squared >= least {
            return false;
        }
        (least, best) = (squared, [p, q]);
        let slab = span(second, &p, &axis)[0] - span(first, &p, &axis)[1];
        slab >= squared * (1.0 - 4.0 * f64::EPSILON) || (slab > 0.0 && slab * slab >= limit * squared)
    };
    let normal = |[a, b, c]: &[Point; 3]| (b - a).cross(&(c - a));
    let settled = (0..9).any(|k| {
        let (i, j) = (k / 3, k % 3);
        settles(on_segments([&first[i], &first[(i + 1) % 3]], [&second[j], &second[(j + 1) % 3]]))
    });
    if !settled {
        let normals = [normal(first), normal(second)];
        for (p, q) in first.iter().zip(second) {
            foot(second, &normals[1], p).map(|foot| settles([*p, foot]));
            foot(first, &normals[0], q).map(|foot| settles([foot, *q]));
        }
    }
    (least < limit).then_some(best)
}

/// A point of two triangles that are known to meet, up to rounding.
pub(crate) fn common_point(first: &[Point; 3], second: &[Point; 3]) -> Point {
    let touching = on_triangles(first, second, f64::INFINITY).unwrap_or([first[0], second[0]]);
    let piercings = [(first, second), (second, first)].into_iter().flat_map(|(edges, face)| {
        let normal = (face[1] - face[0]).cross(&(face[2] - face[0]));
        (0..3).filter_map(move |k| {
            let (p, q) = (edges[k], edges[(k + 1) % 3]);
            let share = normal.dot(&(face[0] - p)) / normal.dot(&(q - p));
            let point = (0.0..=1.0).contains(&share).then(|| p + (q - p) * share)?;
            Some([point, foot(face, &normal, &point)?])
        })
    });
    let gap = |[p, q]: &[Point; 2]| (q - p).norm_squared();
    piercings.fold(touching, |best, next| if gap(&next) < gap(&best) { next } else { best })[0]
}
