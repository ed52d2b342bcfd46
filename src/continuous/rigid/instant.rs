//! The relative motion of two bodies at one time, and the steps that it allows.
//!
//! Seen from B, a point of A has the velocity D = (A's twist) - (B's twist), and the acceleration w × D + K,
//! where w is D's angular velocity and K is the rate at which D changes. Seen from A, both change sign. For two
//! screws K is their Lie bracket. It vanishes if either body is still, and the point then moves on a helix.
//!
//! So along a unit axis m that is fixed in B, the point's height after a time s is at least
//!
//! ```text
//! height + (m · D) s - (|m × w| |D⊥| + E) s² / 2,
//! ```
//!
//! where D⊥ is the part of D across w, and E bounds what K adds. A step goes to where the first of these
//! parabolas closes the gap along a separating axis (compare Zhang, Redon, Lee and Kim 2007).

use crate::motion::Screw;
use crate::{Point, Vector};

/// The relative motion of two bodies at one time.
pub(super) struct Instant<'a> {
    /// The relative twist D.
    pub relative: Screw,
    pub change: TwistChange<'a>,
}

/// What is known of K.
#[derive(Clone, Copy)]
pub(super) enum TwistChange<'a> {
    /// Each body follows one of the `screws`, and K is their `bracket`.
    Bracket { screws: [&'a Screw; 2], bracket: &'a Screw },
    /// Within the horizon, |K| is at most `linear` at the point of A that is now at D's anchor, and |w'| is at
    /// most `angular`.
    Bounded { linear: f64, angular: f64 },
}

/// An axis that separates a convex piece of A from one of B.
pub(super) struct SeparatingAxis<'a> {
    /// The placed corners of the two pieces.
    pub corners: [&'a [Point]; 2],
    /// A unit vector from the second to the first.
    pub axis: Vector,
    /// The gap that must remain along it.
    pub least_gap: f64,
}

impl Instant<'_> {
    /// The same bounds with time running backwards, for steps into the past. Only D changes sign.
    pub fn reversed(self) -> Self {
        let Screw { axis, velocity, .. } = self.relative;
        Self { relative: Screw { axis: -axis, velocity: -velocity, ..self.relative }, ..self }
    }

    /// Whether it can matter in which body an axis is fixed.
    #[inline]
    fn turns(&self) -> bool {
        match self.change {
            TwistChange::Bracket { screws: [a, b], .. } => a.angle > 0.0 || b.angle > 0.0,
            TwistChange::Bounded { .. } => true,
        }
    }

    /// E within `horizon`, for the points of the body `side` that are now within `extent` of `center`.
    #[inline]
    fn piece_acceleration(&self, side: usize, center: &Point, extent: impl Fn() -> f64, horizon: f64) -> f64 {
        match self.change {
            TwistChange::Bracket { bracket, .. } if bracket.is_still() => 0.0,
            TwistChange::Bracket { screws, bracket } => {
                let reach = extent() + screws[side].velocity_at(center).norm() * horizon;
                self.bracket_acceleration(bracket, center, reach, horizon)
            }
            TwistChange::Bounded { linear, angular } => {
                self.bounded_acceleration([linear, angular], center, extent(), horizon)
            }
        }
    }

    /// E within `horizon`, for the points of either body that are at some moment in a ball of the body `side`.
    /// That ball is now about `center`.
    pub fn contact_acceleration(&self, side: usize, center: &Point, radius: f64, horizon: f64) -> f64 {
        match self.change {
            TwistChange::Bracket { bracket, .. } if bracket.is_still() => 0.0,
            TwistChange::Bracket { screws, bracket } => {
                // Points keep their speed along their helices, which bounds where they are at any other moment.
                let speeds = screws.map(|screw| screw.velocity_at(center).norm());
                let radius = radius + speeds[side] * horizon;
                let speed = speeds[0].max(speeds[1]) + screws[0].angle.max(screws[1].angle) * radius;
                self.bracket_acceleration(bracket, center, radius + speed * horizon, horizon)
            }
            TwistChange::Bounded { linear, angular } => {
                let change = self.greatest_change([linear, angular], center, 0.0, horizon);
                let travel = (self.relative.velocity_at(center).norm() + change * horizon) * horizon;
                self.bounded_acceleration([linear, angular], center, radius + travel, horizon)
            }
        }
    }

    /// E for a point that stays within `reach` of `center`. Besides K itself, that is how far K can change D⊥
    /// and tilt w in that time.
    #[inline]
    fn bracket_acceleration(&self, bracket: &Screw, center: &Point, reach: f64, horizon: f64) -> f64 {
        let largest = |field: &Screw| field.velocity_at(center).norm() + field.angle * reach;
        largest(bracket) * (1.0 + self.relative.angle * horizon)
            + 2.0 * bracket.angle * horizon * largest(&self.relative)
    }

    /// A bound k on |K| at the points of either body that are now within `radius` of `center`. A point's speed
    /// changes by K alone, which bounds how far the anchor can get from those of B.
    #[inline]
    fn greatest_change(&self, [linear, angular]: [f64; 2], center: &Point, radius: f64, horizon: f64) -> f64 {
        let travel = (self.relative.velocity.norm() + linear * horizon) * horizon;
        linear + angular * ((center - self.relative.anchor).norm() + radius + travel)
    }

    /// E for those points. With w₀ the present w, a velocity v changes at w₀ × v + f, where f = (w - w₀) × v + K
    /// is at most F = k + |w'| h (|v₀| + k h) long. So v⊥ grows by F h at most, and E = F (1 + |w₀| h).
    #[inline]
    fn bounded_acceleration(&self, bounds: [f64; 2], center: &Point, radius: f64, horizon: f64) -> f64 {
        let change = self.greatest_change(bounds, center, radius, horizon);
        let speed = self.relative.velocity_at(center).norm() + self.relative.angle * radius;
        (change + bounds[1] * horizon * (speed + change * horizon)) * (1.0 + self.relative.angle * horizon)
    }

    /// How long, up to `horizon`, the piece of the body `side` keeps the gap. The axis is fixed in the other
    /// body, or changes in that body's frame at the rate `axis_rate`, which is perpendicular to it.
    #[inline]
    pub fn step_of(
        &self,
        side: usize,
        separating: &SeparatingAxis,
        axis_rate: Option<Vector>,
        horizon: f64,
    ) -> f64 {
        let &SeparatingAxis { corners, axis, least_gap } = separating;
        let (moving, fixed, sign) = (corners[side], corners[1 - side], if side == 0 { 1.0 } else { -1.0 });
        let (axis, origin) = (axis * sign, moving[0]);
        let extent = || moving.iter().map(|corner| (corner - origin).norm()).fold(0.0, f64::max);
        let extra = self.piece_acceleration(side, &origin, extent, horizon);
        let tilt_rate = axis.cross(&self.relative.angular_velocity()).norm();
        let top = fixed.iter().map(|corner| (corner - origin).dot(&axis)).fold(f64::NEG_INFINITY, f64::max);
        let mut step = horizon;
        for corner in moving {
            let velocity = self.relative.velocity_at(corner) * sign;
            let orbital_speed = self.relative.axis.cross(&velocity).norm();
            let (rate, acceleration) = (velocity.dot(&axis), tilt_rate * orbital_speed + extra);
            let Some(axis_rate) = axis_rate else {
                step = first_root((corner - origin).dot(&axis) - top - least_gap, rate, acceleration, step);
                continue;
            };
            // Along m + m' s, the gap gains the terms of the product rule, and the axis grows by |m'|² s² / 2.
            let turn = axis_rate.norm();
            let cubic = turn * horizon * (self.relative.angle * orbital_speed + extra);
            let acceleration =
                (acceleration + cubic + least_gap * turn * turn - 2.0 * axis_rate.dot(&velocity)).max(0.0);
            for offset in fixed.iter().map(|other| corner - other) {
                step = first_root(
                    offset.dot(&axis) - least_gap,
                    rate + offset.dot(&axis_rate),
                    acceleration,
                    step,
                );
            }
        }
        step
    }

    /// The longer of the steps with the axis fixed in either body.
    #[inline]
    pub fn step(&self, separating: &SeparatingAxis, horizon: f64) -> f64 {
        let step = self.step_of(0, separating, None, horizon);
        if step >= horizon || !self.turns() {
            step
        } else {
            step.max(self.step_of(1, separating, None, horizon))
        }
    }

    /// The step with an axis that rotates to stay perpendicular to the closest edge of each piece. A fixed axis
    /// allows only tiny steps to an edge that slides across another as it turns.
    pub fn edge_step(&self, separating: &SeparatingAxis, horizon: f64) -> f64 {
        let SeparatingAxis { corners, axis, .. } = separating;
        let (Some(first), Some(second)) = (lowest_edge(corners[0], axis), lowest_edge(corners[1], &-axis))
        else {
            return 0.0;
        };
        let across = axis.cross(&second);
        let rate = across * (self.relative.angular_velocity().cross(axis).dot(&first) / across.dot(&first));
        let turn = rate.norm();
        if turn.is_finite() { self.step_of(0, separating, Some(rate), horizon.min(0.5 / turn)) } else { 0.0 }
    }
}

/// The first time from 0 at which `gap + rate t - acceleration t² / 2` is not positive, or `limit` if that is earlier.
#[inline(always)]
fn first_root(gap: f64, rate: f64, acceleration: f64, limit: f64) -> f64 {
    if gap <= 0.0 {
        return 0.0;
    }
    if gap + (rate - 0.5 * acceleration * limit) * limit > 0.0 {
        return limit;
    }
    let root = (rate * rate + 2.0 * acceleration * gap).sqrt();
    limit.min(if rate < 0.0 { 2.0 * gap / (root - rate) } else { (root + rate) / acceleration })
}

/// The edge between the two corners that are lowest along `axis`.
fn lowest_edge(corners: &[Point], axis: &Vector) -> Option<Vector> {
    let height = |i: usize| (corners[i] - corners[0]).dot(axis);
    match corners {
        [a, b] => Some(b - a),
        [_, _, _] => {
            let highest = (0..3).max_by(|&i, &j| height(i).total_cmp(&height(j)))?;
            Some(corners[(highest + 1) % 3] - corners[(highest + 2) % 3])
        }
        _ => None,
    }
}
