//! Exact orientation signs, for any finite coordinates.

use super::Point;
use super::exact::{Exact, cross, difference, dot};

/// Whether floating-point expansions of degree 3 in these values neither underflow nor overflow.
fn suits_expansions(values: impl IntoIterator<Item = f64>) -> bool {
    values.into_iter().all(|x| x == 0.0 || (1e-70..1e90).contains(&x.abs()))
}

#[inline]
fn sign(value: f64) -> i8 {
    i8::from(value > 0.0) - i8::from(value < 0.0)
}

/// 1 if `a`, `b`, `c` turn counter-clockwise, -1 if clockwise, 0 if they are on a line.
#[inline]
pub(crate) fn orient2d(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> i8 {
    let (left, right) = ((a[0] - c[0]) * (b[1] - c[1]), (a[1] - c[1]) * (b[0] - c[0]));
    // Shewchuk 1997, with a term for underflow.
    let error = 2.0 * f64::EPSILON * (left.abs() + right.abs()) + f64::MIN_POSITIVE;
    if (left - right).abs() > error { sign(left - right) } else { orient2d_exact([a, b, c]) }
}

#[cold]
fn orient2d_exact(points: [[f64; 2]; 3]) -> i8 {
    if suits_expansions(points.into_iter().flatten()) {
        let [a, b, c] = points.map(|[x, y]| robust::Coord { x, y });
        return sign(robust::orient2d(a, b, c));
    }
    let [a, b, c] = points.map(|[x, y]| Point::new(x, y, 0.0));
    cross::<Exact>(&difference(&b, &a), &difference(&c, &a))[2].sign()
}

/// The sign of `(b - a) x (c - a) . (d - a)`: 1 if `d` is on the side that the triangle faces.
#[inline]
pub(crate) fn orient3d(a: &Point, b: &Point, c: &Point, d: &Point) -> i8 {
    let (u, v, w) = (b - a, c - a, d - a);
    let products = [u.y * v.z, u.z * v.y, u.z * v.x, u.x * v.z, u.x * v.y, u.y * v.x];
    let minor = |k: usize| products[2 * k] - products[2 * k + 1];
    let size = |k: usize| products[2 * k].abs() + products[2 * k + 1].abs() + 1e-290;
    let volume = minor(0) * w.x + minor(1) * w.y + minor(2) * w.z;
    let permanent = size(0) * w.x.abs() + size(1) * w.y.abs() + size(2) * w.z.abs();
    if volume.abs() > 4.0 * f64::EPSILON * permanent + f64::MIN_POSITIVE {
        sign(volume)
    } else {
        orient3d_exact([a, b, c, d])
    }
}

#[cold]
fn orient3d_exact(points: [&Point; 4]) -> i8 {
    let [a, b, c, d] = points;
    if (0..3).any(|k| a[k] == b[k] && a[k] == c[k] && a[k] == d[k]) || d == a || d == b || d == c {
        return 0;
    }
    if suits_expansions(points.into_iter().flat_map(|p| [p.x, p.y, p.z])) {
        let [a, b, c, d] = points.map(|p| robust::Coord3D { x: p.x, y: p.y, z: p.z });
        return -sign(robust::orient3d(a, b, c, d));
    }
    dot::<Exact>(&cross(&difference(b, a), &difference(c, a)), &difference(d, a)).sign()
}

/// `point` seen along `axis`. Orientation in this view is the sign of a normal's `axis` component.
#[inline]
pub(crate) fn project(point: &Point, axis: usize) -> [f64; 2] {
    [point[(axis + 1) % 3], point[(axis + 2) % 3]]
}

/// An axis along which the triangle has area, and its orientation seen along it. `None` if the
/// corners are on a line.
pub(crate) fn viewing_axis([a, b, c]: &[Point; 3]) -> Option<(usize, i8)> {
    let best = (b - a).cross(&(c - a)).iamax();
    (0..3)
        .map(|k| (best + k) % 3)
        .map(|axis| (axis, orient2d(project(a, axis), project(b, axis), project(c, axis))))
        .find(|&(_, turn)| turn != 0)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn signs_equal_big_integer_arithmetic_at_every_scale() {
        let mut rng = generator(1, 0);
        for case in 0..4000 {
            let scale = [1.0, 0.1, 1e-110, 1e-200, 1e150][case % 5];
            let [a, b, c, d] = std::array::from_fn(|_| {
                Point::from([(); 3].map(|()| f64::from(rng.random_range(-2..3)) * scale + 0.7 * scale))
            });
            let normal = cross::<Exact>(&difference(&b, &a), &difference(&c, &a));
            assert_eq!(orient3d(&a, &b, &c, &d), dot(&normal, &difference(&d, &a)).sign());
            assert_eq!(orient2d(project(&a, 1), project(&b, 1), project(&c, 1)), normal[1].sign());
        }
    }
}
