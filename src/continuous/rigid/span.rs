//! The relative motion of two bodies that each follow one screw, and the steps that it allows.
//!
//! Seen from B, a point of A has the velocity D = (A's screw) - (B's screw), and the acceleration
//! w x D + K, where w is D's angular velocity and K the Lie bracket of the two screws. K vanishes if
//! either body is still, and the point then moves on a helix. Seen from A, both change sign.

use std::f64::consts::TAU;

use super::course::Margins;
use crate::motion::{Leg, Screw};
use crate::{Point, Pose, Vector};

#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    legs: [&'a Leg; 2],
    pub from: f64,
    pub to: f64,
    /// D.
    pub relative: Screw,
    /// K.
    bracket: Screw,
}

/// How an approach ended.
pub(super) enum Approach {
    Clear,
    Near(f64),
    /// Clear until this time, at which the axis no longer separates.
    Stalled(f64),
}

impl Approach {
    /// For axes that are as good as rounding allows, so that a stall is a contact.
    pub fn time(self) -> Option<f64> {
        match self {
            Self::Clear => None,
            Self::Near(time) | Self::Stalled(time) => Some(time),
        }
    }
}

/// The corners of a convex piece of A and one of B, and a unit vector from the second to the first.
pub(super) struct Parting<'a> {
    pub corners: [&'a [Point]; 2],
    pub axis: Vector,
    /// The gap to keep along the axis.
    pub keep: f64,
}

impl<'a> Span<'a> {
    pub fn new(legs: [&'a Leg; 2], from: f64) -> Self {
        let [a, b] = legs.map(|leg| &leg.screw);
        let anchor = Point::from(*legs[usize::from(a.is_still())].start.translation());
        let (spin_a, spin_b) = (a.angular_velocity(), b.angular_velocity());
        let (at_a, at_b) = (a.velocity_at(&anchor), b.velocity_at(&anchor));
        let (spin, velocity) = (spin_a - spin_b, at_a - at_b);
        let bracket =
            Screw::unchecked(spin.cross(&spin_b), anchor, spin.cross(&at_b) - spin_b.cross(&velocity));
        Self {
            legs,
            from,
            to: legs[0].to.min(legs[1].to),
            relative: Screw::unchecked(spin, anchor, velocity),
            bracket: if a.is_still() { Screw::STILL } else { bracket },
        }
    }

    /// A stretch of this span.
    pub fn within(&self, from: f64, to: f64) -> Self {
        Self { from, to, ..*self }
    }

    /// Whether the relative motion is itself a screw.
    pub fn is_screw(&self) -> bool {
        self.bracket.is_still()
    }

    /// Ends after one turn if the others only repeat it, to within `slack`.
    pub fn without_repeats(self, slack: f64) -> Self {
        let Screw { axis, angle, velocity, .. } = self.relative;
        let repeats = self.bracket.is_still() && axis.dot(&velocity).abs() <= slack;
        Self { to: if repeats { self.to.min(self.from + 1.001 * TAU / angle) } else { self.to }, ..self }
    }

    #[inline]
    pub fn poses(&self, time: f64) -> [Pose; 2] {
        [self.legs[0].pose_at(time), self.legs[1].pose_at(time)]
    }

    /// The speed of one body's point, which stays the same along its helix.
    pub fn speed(&self, side: usize, point: &Point) -> f64 {
        self.legs[side].screw.velocity_at(point).norm()
    }

    /// The faster of the two bodies' turns.
    pub fn top_turn(&self) -> f64 {
        self.legs[0].screw.angle.max(self.legs[1].screw.angle)
    }

    /// How far ahead to look at first. Bounds for two moving bodies loosen as they look further.
    pub fn first_horizon(&self) -> f64 {
        if self.bracket.is_still() { 1.0 } else { (0.5 / self.top_turn()).min(1.0) }
    }

    /// What K adds, within `horizon`, to the acceleration of a point that stays in the ball that
    /// `radius` gives about `center`.
    #[inline]
    pub fn wobble(&self, center: &Point, radius: impl FnOnce() -> f64, horizon: f64) -> f64 {
        if self.bracket.is_still() {
            return 0.0;
        }
        let radius = radius();
        let top = |field: &Screw| field.velocity_at(center).norm() + field.angle * radius;
        top(&self.bracket) * (1.0 + self.relative.angle * horizon)
            + 2.0 * self.bracket.angle * horizon * top(&self.relative)
    }

    /// How long, up to `horizon`, the pieces keep their gap along an axis that is fixed in the body
    /// other than `side`, or that drifts in that body's frame at the rate `drift`, square to itself.
    #[inline]
    pub fn step_of(&self, side: usize, parting: &Parting, drift: Option<Vector>, horizon: f64) -> f64 {
        let (moving, fixed) = (parting.corners[side], parting.corners[1 - side]);
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let (axis, origin) = (parting.axis * sign, moving[0]);
        let extent = || moving.iter().map(|corner| (corner - origin).norm()).fold(0.0, f64::max);
        let wobble = self.wobble(&origin, || extent() + self.speed(side, &origin) * horizon, horizon);
        let tilt = axis.cross(&self.relative.angular_velocity()).norm();
        let top = fixed.iter().map(|corner| (corner - origin).dot(&axis)).fold(f64::NEG_INFINITY, f64::max);
        let mut step = horizon;
        for corner in moving {
            let velocity = self.relative.velocity_at(corner) * sign;
            let around = self.relative.axis.cross(&velocity).norm();
            let (rate, bend) = (velocity.dot(&axis), tilt * around + wobble);
            let Some(drift) = drift else {
                step = safe_step((corner - origin).dot(&axis) - top - parting.keep, rate, bend, step);
                continue;
            };
            let turn = drift.norm();
            let bend =
                bend + turn * horizon * (self.relative.angle * around + wobble) + parting.keep * turn * turn;
            let bend = (bend - 2.0 * drift.dot(&velocity)).max(0.0);
            for arm in fixed.iter().map(|other| corner - other) {
                step = safe_step(arm.dot(&axis) - parting.keep, rate + arm.dot(&drift), bend, step);
            }
        }
        step
    }

    /// The longer step with the axis fixed in either body.
    #[inline]
    pub fn step(&self, parting: &Parting, horizon: f64) -> f64 {
        let step = self.step_of(0, parting, None, horizon);
        if step >= horizon || self.top_turn() == 0.0 {
            step
        } else {
            step.max(self.step_of(1, parting, None, horizon))
        }
    }

    /// The step with an axis that stays square to the nearest edge of each piece. An edge that slides
    /// across another as it turns would make a fixed axis crawl.
    fn edge_step(&self, parting: &Parting, horizon: f64) -> f64 {
        let Parting { corners, axis, .. } = parting;
        let (Some(first), Some(second)) = (lowest_edge(corners[0], axis), lowest_edge(corners[1], &-axis))
        else {
            return 0.0;
        };
        let across = axis.cross(&second);
        let drift = across * (self.relative.angular_velocity().cross(axis).dot(&first) / across.dot(&first));
        let turn = drift.norm();
        if turn.is_finite() { self.step_of(0, parting, Some(drift), horizon.min(0.5 / turn)) } else { 0.0 }
    }

    /// Steps from `time`, where the bodies have `poses`, towards `until`. Given the poses, a horizon
    /// and the count of steps so far, `probe` gives a safe step, or `None` if the bodies are near.
    #[inline]
    pub fn advance(
        &self,
        (mut time, mut poses): (f64, [Pose; 2]),
        until: f64,
        mut probe: impl FnMut(&[Pose; 2], f64, usize) -> Option<f64>,
    ) -> Approach {
        let (mut horizon, mut count) = (self.first_horizon(), 0);
        loop {
            let left = until - time;
            match probe(&poses, horizon.min(left), count) {
                None => return Approach::Near(time),
                Some(step) if step >= left => return Approach::Clear,
                Some(step) if time + step > time => (time, horizon) = (time + step, self.next_horizon(step)),
                Some(_) => return Approach::Stalled(time),
            }
            (poses, count) = (self.poses(time), count + 1);
        }
    }

    #[inline]
    pub fn next_horizon(&self, step: f64) -> f64 {
        if self.bracket.is_still() { 1.0 } else { 8.0 * step }
    }

    /// Advances two convex pieces, each given in its body's frame. `nearest` gives their distance
    /// once placed, and a unit vector from the second to the first.
    #[inline]
    pub fn approach<const M: usize, const N: usize>(
        &self,
        (first, second): (&[Point; M], &[Point; N]),
        start: (f64, [Pose; 2]),
        until: f64,
        margins: &Margins,
        nearest: impl Fn(&[Point; M], &[Point; N]) -> (f64, Vector),
    ) -> Approach {
        self.advance(start, until, |poses, horizon, count| {
            let first: [Point; M] = std::array::from_fn(|i| poses[0].place(&first[i]));
            let second: [Point; N] = std::array::from_fn(|i| poses[1].place(&second[i]));
            let (distance, axis) = nearest(&first, &second);
            (distance > margins.stop).then(|| {
                let parting = Parting { corners: [&first, &second], axis, keep: margins.aim };
                let step = self.step(&parting, horizon);
                if count >= 4 && step < horizon { step.max(self.edge_step(&parting, horizon)) } else { step }
            })
        })
    }
}

/// The distance between two points, and the direction from the second to the first.
#[inline]
pub(super) fn between_points([first]: &[Point; 1], [second]: &[Point; 1]) -> (f64, Vector) {
    let distance = (first - second).norm();
    (distance, (first - second) / distance)
}

/// The first time from 0 at which `gap + rate t - bend t² / 2` is not positive, or `limit` if that is earlier.
#[inline(always)]
fn safe_step(gap: f64, rate: f64, bend: f64, limit: f64) -> f64 {
    if gap <= 0.0 {
        return 0.0;
    }
    if gap + (rate - 0.5 * bend * limit) * limit > 0.0 {
        return limit;
    }
    let root = (rate * rate + 2.0 * bend * gap).sqrt();
    limit.min(if rate < 0.0 { 2.0 * gap / (root - rate) } else { (root + rate) / bend })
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
