//! Floating-point measures of one triangle.

use super::{Point, Sphere, Vector};

/// The normal, with the triangle's area as its length.
#[inline]
pub(crate) fn vector_area([a, b, c]: &[Point; 3]) -> Vector {
    (b - a).cross(&(c - a)) / 2.0
}

#[inline]
pub(crate) fn area(triangle: &[Point; 3]) -> f64 {
    vector_area(triangle).norm()
}

/// The area, and a little for the length, so that a degenerate triangle is sampled and covered too.
#[inline]
pub(crate) fn weight(triangle @ [a, b, c]: &[Point; 3]) -> f64 {
    area(triangle) + 3e-4 * ((b - a).norm_squared() + (c - b).norm_squared() + (a - c).norm_squared())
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

/// The area of the triangle's part within `sphere`. Seen from the middle of the disk that the sphere cuts from its
/// plane, each edge adds a triangle where it is within the disk, and a sector where it is not.
pub(crate) fn area_within(triangle: &[Point; 3], sphere: &Sphere) -> f64 {
    let Some(normal) = vector_area(triangle).try_normalize(0.0) else { return 0.0 };
    let height = (triangle[0] - sphere.center).dot(&normal);
    let (middle, squared) = (sphere.center + normal * height, sphere.radius.powi(2) - height * height);
    let sector =
        |from: Vector, to: Vector| squared * libm::atan2(from.cross(&to).dot(&normal), from.dot(&to));
    let of_edge = |k: usize| {
        let (start, along) = (triangle[k] - middle, triangle[(k + 1) % 3] - triangle[k]);
        let nearest = -start.dot(&along) / along.norm_squared();
        let half =
            ((squared - (start + along * nearest).norm_squared()).max(0.0) / along.norm_squared()).sqrt();
        let [entry, exit] = [nearest - half, nearest + half].map(|t| start + along * t.clamp(0.0, 1.0));
        sector(start, entry) + entry.cross(&exit).dot(&normal) + sector(exit, start + along)
    };
    if squared > 0.0 { (0..3).map(of_edge).sum::<f64>() / 2.0 } else { 0.0 }
}

/// The signed solid angle at `point`: positive behind the triangle (Van Oosterom and Strackee 1983).
pub(crate) fn solid_angle(triangle: &[Point; 3], point: &Point) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let [la, lb, lc] = [a, b, c].map(|arm| arm.norm());
    2.0 * libm::atan2(a.dot(&b.cross(&c)), la * lb * lc + a.dot(&b) * lc + b.dot(&c) * la + c.dot(&a) * lb)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::quasi_random;

    #[test]
    fn the_area_within_a_sphere_equals_a_count_of_points() {
        for case in 0..60 {
            let [a, b, c, center] =
                [0, 1, 2, 3].map(|k| Point::from(quasi_random(97 * case + k * k, [0; 3])));
            let (triangle, sphere) = ([a, b, c], Sphere::new(center, 0.1 + 0.015 * case as f64));
            let samples = (0..4000).map(|k| quasi_random(k, [0; 3]));
            let held = samples.filter(|&[u, v, _]| sphere.contains(&point_at(&triangle, u, v))).count();
            assert!(
                (area_within(&triangle, &sphere) / area(&triangle) - held as f64 / 4000.0).abs() < 0.01,
                "{case}"
            );
        }
    }
}
