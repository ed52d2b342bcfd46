//! Bounds on the distance from the origin to a convex set (Gilbert, Johnson and Keerthi 1988).
//!
//! The lower bound is the set's least height along some unit axis, and the upper one the length of a convex
//! combination of its points. Both hold up to rounding however the iteration went, so it may stop at any time.

use arrayvec::ArrayVec;

use super::closest::{on_segment, on_triangle};
use crate::{Point, Vector};

/// A polytope takes about six steps, and a curved set gains a digit in three.
const MAX_STEPS: usize = 32;

/// The distance is from `lower` to `upper`. The set lies at least `lower` along the unit `axis`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DistanceBounds {
    pub lower: f64,
    pub upper: f64,
    pub axis: Vector,
}

/// Narrows the bounds until they are `is_enough`, or stall. `lowest` gives the set's lowest point along a unit
/// axis, of which `axis` is the first.
#[inline(always)]
pub(crate) fn distance_bounds(
    mut axis: Vector,
    lowest: impl Fn(&Vector) -> Vector,
    is_enough: impl Fn(f64, f64) -> bool,
) -> DistanceBounds {
    let mut bounds = DistanceBounds { lower: f64::NEG_INFINITY, upper: f64::INFINITY, axis };
    let mut simplex = ArrayVec::new();
    for _ in 0..MAX_STEPS {
        let point = lowest(&axis);
        if point.dot(&axis) > bounds.lower {
            (bounds.lower, bounds.axis) = (point.dot(&axis), axis);
        }
        if is_enough(bounds.lower, bounds.upper) {
            break;
        }
        simplex.push(Point::from(point));
        let nearest = reduce(&mut simplex).coords;
        let distance = nearest.norm();
        let has_gained = distance < bounds.upper;
        bounds.upper = bounds.upper.min(distance);
        if !has_gained || distance < 1e-100 || simplex.is_full() || is_enough(bounds.lower, distance) {
            break;
        }
        axis = nearest * (1.0 / distance);
    }
    bounds
}

/// The point of the simplex that is nearest to the origin. Only the corners that it needs are kept, which are all
/// four if the origin is inside.
fn reduce(simplex: &mut ArrayVec<Point, 4>) -> Point {
    let origin = Point::origin();
    let (corners, (nearest, weights)) = match simplex[..] {
        [a, b] => {
            let (nearest, parameter) = on_segment(&a, &b, &origin);
            ([a, b, b], (nearest, [1.0 - parameter, parameter, 0.0]))
        }
        [a, b, c] => ([a, b, c], on_triangle(&[a, b, c], &origin)),
        [a, b, c, newest] => {
            // Each corner's barycentric weight is the volume that the origin spans with the opposite face.
            let [p, q, r, s] = [a.coords, b.coords, c.coords, newest.coords];
            let (first, second) = (r.cross(&s), p.cross(&q));
            let volumes = [q.dot(&first), -p.dot(&first), s.dot(&second), -r.dot(&second)];
            let whole = volumes.iter().sum::<f64>();
            let mut best = (f64::INFINITY, [a, b, c], (origin, [0.0; 3]));
            for (face, volume) in [[b, c, newest], [a, c, newest], [a, b, newest]].into_iter().zip(volumes) {
                if volume * whole <= 0.0 {
                    let found = on_triangle(&face, &origin);
                    if found.0.coords.norm_squared() < best.0 {
                        best = (found.0.coords.norm_squared(), face, found);
                    }
                }
            }
            if best.0 == f64::INFINITY {
                let [i, j, k, l] = volumes.map(f64::abs);
                return Point::from((p * i + q * j + r * k + s * l) / (i + j + k + l));
            }
            (best.1, best.2)
        }
        _ => return simplex[0],
    };
    simplex.clear();
    for (corner, weight) in corners.into_iter().zip(weights) {
        if weight > 0.0 {
            simplex.push(corner);
        }
    }
    nearest
}
