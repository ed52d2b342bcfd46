//! Convex polygons in space, as slices of corners.

use super::{Aabb, Point};

/// Appends to `kept` the part of `polygon` where the affine function `side` is at most 0.
#[inline]
pub(crate) fn clip(polygon: &[Point], side: impl Fn(&Point) -> f64, kept: &mut Vec<Point>) {
    // A corner on the plane is kept already, and needs no copy.
    let crossing = |from: &Point, to: &Point, [start, end]: [f64; 2]| {
        (start != 0.0 && end != 0.0).then(|| from + (to - from) * (start / (start - end)))
    };
    clip_with(polygon, side, crossing, kept);
}

/// Sutherland-Hodgman clipping for corners of any type: appends to `kept` the corners whose `side` is at
/// most 0. For each edge with just one such end, `crossing` is given the ends and their sides, and makes
/// the new corner.
#[inline]
pub(crate) fn clip_with<Corner: Clone>(
    polygon: &[Corner],
    side: impl Fn(&Corner) -> f64,
    crossing: impl Fn(&Corner, &Corner, [f64; 2]) -> Option<Corner>,
    kept: &mut impl Extend<Corner>,
) {
    let Some(mut from) = polygon.last() else { return };
    let mut start = side(from);
    for to in polygon {
        let end = side(to);
        if (start > 0.0) != (end > 0.0)
            && let Some(corner) = crossing(from, to, [start, end])
        {
            kept.extend([corner]);
        }
        if end <= 0.0 {
            kept.extend([to.clone()]);
        }
        (from, start) = (to, end);
    }
}

/// The halves on either side of the middle of the longest side of the polygon's AABB, and a bound on how far
/// rounding has moved their new corners.
pub(crate) fn bisect(polygon: &[Point]) -> ([Vec<Point>; 2], f64) {
    let bounds = Aabb::around(polygon.iter().copied());
    let (axis, length) = bounds.extents().argmax();
    let halves = [1.0, -1.0].map(|side| {
        let mut half = Vec::new();
        clip(polygon, |corner| side * (corner[axis] - bounds.center()[axis]), &mut half);
        half
    });
    // The error of the step along an edge follows the polygon's size, and that of the sum its coordinates.
    (halves, f64::EPSILON * (bounds.magnitude() + 4.0 * length))
}

/// The triangles of a fan about the first corner.
pub(crate) fn fan<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 3]> + '_ {
    corners.array_windows().skip(1).map(|&[b, c]| [corners[0], b, c])
}
