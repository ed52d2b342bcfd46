//! Convex polygons in space, as slices of corners.

use super::Point;

/// Appends to `kept` the part of `polygon` where the affine function `side` is at most 0.
#[inline]
pub(crate) fn clip(polygon: &[Point], side: impl Fn(&Point) -> f64, kept: &mut Vec<Point>) {
    let Some(mut previous) = polygon.last() else { return };
    let mut previous_side = side(previous);
    for corner in polygon {
        let corner_side = side(corner);
        if (previous_side < 0.0 && corner_side > 0.0) || (previous_side > 0.0 && corner_side < 0.0) {
            kept.push(previous + (corner - previous) * (previous_side / (previous_side - corner_side)));
        }
        if corner_side <= 0.0 {
            kept.push(*corner);
        }
        (previous, previous_side) = (corner, corner_side);
    }
}

/// The triangles of a fan about the first corner.
pub(crate) fn fan(polygon: &[Point]) -> impl Iterator<Item = [Point; 3]> + '_ {
    polygon.windows(2).skip(1).map(|pair| [polygon[0], pair[0], pair[1]])
}
