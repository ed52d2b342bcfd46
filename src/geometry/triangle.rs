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

#[inline]
pub(crate) fn closest_on_segment(point: &Point, from: &Point, to: &Point) -> Point {
    let along = to - from;
    let (reach, length_squared) = (along.dot(&(point - from)), along.norm_squared());
    if reach <= 0.0 {
        *from
    } else if reach >= length_squared {
        *to
    } else {
        from + along * (reach / length_squared)
    }
}

/// The triangle's point nearest to `point`. The triangle may be degenerate.
#[inline]
pub(crate) fn closest_point(triangle: &[Point; 3], point: &Point) -> Point {
    let [a, b, c] = triangle;
    let normal = (b - a).cross(&(c - a));
    let edges = [(b, c), (c, a), (a, b)];
    let weights = edges.map(|(from, to)| (to - from).cross(&(point - from)).dot(&normal));
    if weights.iter().all(|&weight| weight > 0.0) {
        // A blend of the corners stays on the triangle even if a sliver's normal is noise.
        return a + ((b - a) * weights[1] + (c - a) * weights[2]) / (weights[0] + weights[1] + weights[2]);
    }
    let mut best = (f64::INFINITY, *a);
    for ((from, to), weight) in edges.into_iter().zip(weights) {
        if weight <= 0.0 {
            let candidate = closest_on_segment(point, from, to);
            let distance = (candidate - point).norm_squared();
            if distance < best.0 {
                best = (distance, candidate);
            }
        }
    }
    best.1
}

/// The signed solid angle at `point`: positive behind the triangle (Van Oosterom and Strackee 1983).
pub(crate) fn solid_angle(triangle: &[Point; 3], point: &Point) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let [la, lb, lc] = [a, b, c].map(|arm| arm.norm());
    2.0 * libm::atan2(a.dot(&b.cross(&c)), la * lb * lc + a.dot(&b) * lc + b.dot(&c) * la + c.dot(&a) * lb)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn no_corner_leads_nearer_than_the_closest_point() {
        let mut rng = generator(3, 0);
        for _ in 0..5000 {
            let [a, b, c, point] =
                [(); 4].map(|()| Point::from([(); 3].map(|()| f64::from(rng.random_range(0..4)))));
            let closest = closest_point(&[a, b, c], &point);
            assert!([a, b, c].iter().all(|corner| (corner - closest).dot(&(point - closest)) < 1e-12));
            let parts = area(&[a, b, closest]) + area(&[b, c, closest]) + area(&[c, a, closest]);
            assert!((parts - area(&[a, b, c])).abs() < 1e-12);
        }
    }
}
