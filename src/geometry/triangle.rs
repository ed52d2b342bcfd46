//! Floating-point measures of one triangle.

use super::{Point, Vector};

/// The normal, with the triangle's area as its length.
#[inline]
pub(crate) fn vector_area([a, b, c]: &[Point; 3]) -> Vector {
    (b - a).cross(&(c - a)) / 2.0
}

#[inline]
pub(crate) fn area(triangle: &[Point; 3]) -> f64 {
    vector_area(triangle).norm()
}

#[inline]
pub(crate) fn centroid([a, b, c]: &[Point; 3]) -> Point {
    a + ((b - a) + (c - a)) / 3.0
}

/// The signed volume of the tetrahedron on `apex`: positive if the triangle faces away from it.
#[inline]
pub(crate) fn cone_volume(triangle: &[Point; 3], apex: &Point) -> f64 {
    vector_area(triangle).dot(&(triangle[0] - apex)) / 3.0
}

/// Maps the unit square onto the triangle, keeping a uniform density uniform.
#[inline]
pub(crate) fn point_at([a, b, c]: &[Point; 3], u: f64, v: f64) -> Point {
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    a + ((b - a) * u + (c - a) * v)
}

/// The least and the greatest height of the corners along `axis`, measured from `origin`.
#[inline(always)]
pub(crate) fn heights(corners: &[Point], origin: &Point, axis: &Vector) -> [f64; 2] {
    let first = (corners[0] - origin).dot(axis);
    // Plain comparisons compile to one instruction; `f64::min` also handles NaN.
    corners[1..].iter().map(|corner| (corner - origin).dot(axis)).fold([first; 2], |[low, high], height| {
        [if height < low { height } else { low }, if height > high { height } else { high }]
    })
}

/// The signed solid angle at `point`: positive behind the triangle (Van Oosterom and Strackee 1983).
pub(crate) fn solid_angle(triangle: &[Point; 3], point: &Point) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let [la, lb, lc] = [a, b, c].map(|arm| arm.norm());
    2.0 * libm::atan2(a.dot(&b.cross(&c)), la * lb * lc + a.dot(&b) * lc + b.dot(&c) * la + c.dot(&a) * lb)
}
