//! The point of a triangle or parallelogram nearest to the origin, and an axis that separates them.
//!
//! Nothing here needs to be right for a test to be safe, since any axis is sound. A good one only
//! lets a search take long steps.

use crate::Vector;

#[derive(Clone, Copy, Debug)]
pub(super) struct Nearest {
    /// The point's coordinates along the sides from the first corner to the second and to the last.
    pub along: [f64; 2],
    pub distance: f64,
    /// A unit vector from the origin towards the polygon.
    pub axis: Vector,
    /// The least height of a corner along the axis: the distance, less what rounding cost.
    pub gap: f64,
}

impl Nearest {
    #[inline]
    pub fn of<const N: usize>(polygon: &[Vector; N]) -> Self {
        let places: [[f64; 2]; 4] =
            [[0.0, 0.0], [1.0, 0.0], [if N == 3 { 0.0 } else { 1.0 }, 1.0], [0.0, 1.0]];
        let sides: [Vector; N] = std::array::from_fn(|i| polygon[(i + 1) % N] - polygon[i]);
        let (mut along, mut point, mut least) = ([0.0; 2], polygon[0], f64::INFINITY);
        let mut longest = (0.0, sides[0]);
        for (i, side) in sides.iter().enumerate() {
            let (reach, length) = (-polygon[i].dot(side), side.norm_squared());
            let share = if reach <= 0.0 { 0.0 } else { (reach / length).min(1.0) };
            let candidate = polygon[i] + side * share;
            if candidate.norm_squared() < least {
                let (from, to) = (places[i], places[(i + 1) % N]);
                along = [0, 1].map(|k| from[k] + (to[k] - from[k]) * share);
                (point, least) = (candidate, candidate.norm_squared());
            }
            if length > longest.0 {
                longest = (length, *side);
            }
        }
        // A sliver's normal is noisy, which does no harm once it is square to the long side.
        let normal = square_to(&sides[N - 1].cross(&sides[0]), &longest.1);
        let mut direction = point;
        if let Some(inner) = interior(polygon, &normal, &longest.1) {
            let candidate = polygon[0] + sides[0] * inner[0] - sides[N - 1] * inner[1];
            if candidate.norm_squared() <= least {
                (along, least) = (inner, candidate.norm_squared());
                direction = normal * normal.dot(&polygon[0]).signum();
            }
        }
        let mut nearest = Self { along, distance: least.sqrt(), axis: Vector::z(), gap: f64::NEG_INFINITY };
        nearest.offer(polygon, &direction);
        if nearest.gap < nearest.distance * (1.0 - 1e-6) {
            nearest.repair(polygon, &sides, &point, &normal);
        }
        nearest
    }

    /// Close to contact, the direction of the nearest point is mostly rounding. Directions built
    /// from the sides are not.
    #[cold]
    fn repair(&mut self, polygon: &[Vector], sides: &[Vector], point: &Vector, normal: &Vector) {
        self.offer(polygon, normal);
        self.offer(polygon, &-normal);
        for side in sides {
            self.offer(polygon, &square_to(point, side));
            self.offer(polygon, &normal.cross(side));
        }
        if self.gap == f64::NEG_INFINITY {
            // The polygon is a point at the origin, or a segment through it.
            let side = sides.iter().find(|side| side.norm_squared() > 0.0).copied().unwrap_or(Vector::x());
            self.offer(polygon, &side.cross(&Vector::ith(side.iamin(), 1.0)));
        }
    }

    #[inline]
    fn offer(&mut self, polygon: &[Vector], direction: &Vector) {
        let length_squared = direction.norm_squared();
        if !(1e-290..1e290).contains(&length_squared) {
            return;
        }
        let axis = direction * (1.0 / length_squared.sqrt());
        let gap = polygon.iter().map(|corner| corner.dot(&axis)).fold(f64::INFINITY, f64::min);
        if gap > self.gap {
            (self.axis, self.gap) = (axis, gap);
        }
    }
}

/// `vector` less its part along `side`.
#[inline]
fn square_to(vector: &Vector, side: &Vector) -> Vector {
    vector - side * (vector.dot(side) / side.norm_squared().max(f64::MIN_POSITIVE))
}

/// The coordinates of the origin's foot on the plane, if it is within the polygon. Elimination
/// across and then along the longest side leaves a small residual even for a sliver.
#[inline]
fn interior<const N: usize>(polygon: &[Vector; N], normal: &Vector, longest: &Vector) -> Option<[f64; 2]> {
    let across = normal.cross(longest);
    let sides = [polygon[1] - polygon[0], polygon[N - 1] - polygon[0]];
    let (x, y) = (sides.map(|side| side.dot(longest)), sides.map(|side| side.dot(&across)));
    let (goal_x, goal_y) = (-polygon[0].dot(longest), -polygon[0].dot(&across));
    let (pivot, other) = if x[0].abs() >= x[1].abs() { (0, 1) } else { (1, 0) };
    let ratio = y[pivot] / x[pivot];
    let mut along = [0.0; 2];
    along[other] = (goal_y - ratio * goal_x) / (y[other] - ratio * x[other]);
    along[pivot] = (goal_x - x[other] * along[other]) / x[pivot];
    let [u, v] = along;
    (u >= 0.0 && v >= 0.0 && if N == 3 { u + v <= 1.0 } else { u <= 1.0 && v <= 1.0 }).then_some(along)
}
