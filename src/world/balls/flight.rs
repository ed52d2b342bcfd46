//! A ball between two of its events, and its time of impact with a wall or another ball.

use arrayvec::ArrayVec;

use super::Wall;
use crate::{Aabb, Point, Vector};

/// A ball that would never get deeper than this fraction of its radius only grazes, and is not deflected.
const GRAZING_DEPTH: f64 = 1e-11;

/// A straight path that slows evenly to rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    start: f64,
    from: Point,
    velocity: Vector,
    acceleration: Vector,
    duration: f64,
}

impl Flight {
    pub fn new(start: f64, from: Point, velocity: Vector, deceleration: f64) -> Self {
        match velocity.norm() {
            0.0 => {
                Self { start, from, velocity: Vector::zeros(), acceleration: Vector::zeros(), duration: 0.0 }
            }
            speed => {
                let acceleration = velocity / speed * -deceleration;
                Self { start, from, velocity, acceleration, duration: speed / deceleration }
            }
        }
    }

    /// When it comes to rest, unless it began so.
    pub fn end(&self) -> Option<f64> {
        (self.duration > 0.0).then(|| rounded_down(self.start, self.duration))
    }

    pub fn position(&self, time: f64) -> Point {
        let elapsed = (time - self.start).min(self.duration);
        self.from + (self.velocity + self.acceleration * (0.5 * elapsed)) * elapsed
    }

    pub fn velocity(&self, time: f64) -> Vector {
        let elapsed = time - self.start;
        if elapsed < self.duration {
            self.velocity * (1.0 - elapsed / self.duration)
        } else {
            Vector::zeros()
        }
    }

    /// A box around the rest of the flight of a ball of `radius`.
    fn swept_bounds(&self, now: f64, radius: f64) -> Aabb {
        Aabb::around([self.position(now), self.position(f64::INFINITY)]).grown(radius)
    }

    /// The first time from `now` at which a ball of `radius` touches `wall` while approaching.
    pub fn meets_wall(&self, now: f64, radius: f64, wall: &Wall) -> Option<f64> {
        let gap = |time: f64| wall.normal.dot(&(self.position(time) - wall.point)) - radius;
        let (closing, deceleration) =
            (-wall.normal.dot(&self.velocity(now)), wall.normal.dot(&self.acceleration));
        (closing > 0.0 && gap(f64::INFINITY) < -GRAZING_DEPTH * radius).then(|| {
            // The lesser root of the quadratic, in the form that does not cancel.
            let gap = gap(now).max(0.0);
            rounded_down(
                now,
                2.0 * gap / (closing + (closing * closing - 2.0 * deceleration * gap).max(0.0).sqrt()),
            )
        })
    }

    /// The first time from `now` at which two balls touch while approaching, before either comes to rest.
    pub fn meets(&self, other: &Self, now: f64, radii: [f64; 2]) -> Option<f64> {
        if !self.swept_bounds(now, radii[0]).overlaps(&other.swept_bounds(now, radii[1])) {
            return None;
        }
        let horizon = [self.end(), other.end()].into_iter().flatten().reduce(f64::min)? - now;
        let (offset, radius_sum) = (self.position(now) - other.position(now), radii[0] + radii[1]);
        let velocity = self.velocity(now) - other.velocity(now);
        let half_acceleration = (self.acceleration - other.acceleration) / 2.0;
        if offset.norm() - radius_sum > (velocity.norm() + half_acceleration.norm() * horizon) * horizon {
            return None;
        }
        let gap = |t: f64| (offset + (velocity + half_acceleration * t) * t).norm() - radius_sum;
        // The squared distance is a quartic, so it only falls or rises between the roots of this cubic.
        let slope = [
            offset.dot(&velocity),
            velocity.norm_squared() + 2.0 * offset.dot(&half_acceleration),
            3.0 * velocity.dot(&half_acceleration),
            2.0 * half_acceleration.norm_squared(),
        ];
        let (mut from, deepest) = (0.0f64, -GRAZING_DEPTH * radii[0].min(radii[1]));
        for to in sign_changes(&slope, horizon).into_iter().chain([horizon]) {
            if gap(to) < deepest && evaluate(&slope, from.midpoint(to)) < 0.0 {
                let wait = if gap(from) > 0.0 { bisect(from, to, |t| gap(t) > 0.0) } else { from };
                return Some(rounded_down(now, wait));
            }
            from = to;
        }
        None
    }
}

/// `now + wait`, never later: at a large `now`, rounding up would let balls overlap.
fn rounded_down(now: f64, wait: f64) -> f64 {
    let sum = now + wait;
    if sum - now > wait { sum.next_down() } else { sum }
}

/// The coefficients run from the constant up.
fn evaluate(polynomial: &[f64], t: f64) -> f64 {
    polynomial.iter().rev().fold(0.0, |sum, coefficient| sum * t + coefficient)
}

/// Where a polynomial of at most the third degree changes sign between 0 and `end`, in order. It does so
/// at most once between two such places of its derivative.
fn sign_changes(polynomial: &[f64], end: f64) -> ArrayVec<f64, 3> {
    let mut changes = ArrayVec::new();
    if polynomial.len() > 1 {
        let derivative: ArrayVec<f64, 3> = (1..polynomial.len()).map(|k| k as f64 * polynomial[k]).collect();
        let (mut from, is_positive) = (0.0, |t: f64| evaluate(polynomial, t) > 0.0);
        for to in sign_changes(&derivative, end).into_iter().chain([end]) {
            let before = is_positive(from);
            if before != is_positive(to) {
                changes.push(bisect(from, to, |t| is_positive(t) == before));
            }
            from = to;
        }
    }
    changes
}

/// The last number for which `holds` is true, given that it is at `from` and not at `to`. Numbers that
/// are not negative are in the order of their bits, so that 63 halvings radius_sum neighbours.
fn bisect(from: f64, to: f64, holds: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (from.to_bits(), to.to_bits());
    while low + 1 < high {
        let middle = low.midpoint(high);
        (low, high) = if holds(f64::from_bits(middle)) { (middle, high) } else { (low, middle) };
    }
    f64::from_bits(low)
}
