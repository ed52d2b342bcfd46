//! The relative motion of two bodies that each follow one screw, and the steps that it allows.
//!
//! Seen from B, a point of A has the velocity D = (A's twist) - (B's twist), and the acceleration w × D + K,
//! where w is D's angular velocity and K the Lie bracket of the two twists. K vanishes if either body is still,
//! and the point then moves on a helix. Seen from A, both change sign.
//!
//! So along a unit axis m that is fixed in B, the point's height after a time s is at least
//!
//! ```text
//! height + (m · D) s - (|m × w| |D⊥| + E) s² / 2,
//! ```
//!
//! where D⊥ is the part of D across w, and E bounds what K adds. A step goes to where the first of these
//! parabolas closes the gap along a separating axis (compare Zhang, Redon, Lee and Kim 2007).

use std::f64::consts::TAU;
use std::ops::Range;

use crate::continuous::advancement::{Margins, SweepOptions, advance};
use crate::motion::{Leg, Motion, Screw};
use crate::narrow::witness::Witness;
use crate::{Aabb, Point, Pose, Result, Vector};

/// After this many steps, two pieces are sliding along each other, and a rotating axis is tried too.
const STEPS_BEFORE_SLIDING: usize = 4;

/// The margins for two bodies on these motions. `bounds` hold each body, in its own frame.
pub(super) fn margins(motions: [&Motion; 2], bounds: [Aabb; 2], options: &SweepOptions) -> Result<Margins> {
    let [(first, first_angle), (second, second_angle)] = motions.map(Motion::reach_and_angle);
    let lengths = first + second + bounds[0].magnitude() + bounds[1].magnitude();
    Margins::new(
        options,
        lengths * (1.0 + first_angle + second_angle),
        bounds.map(|bounds| bounds.diagonal()),
    )
}

/// The spans of two motions, in order. A first contact is in one of them.
pub(super) fn spans<'a>(motions: [&'a Motion; 2], margins: &Margins) -> impl Iterator<Item = Span<'a>> {
    let starting = move |from: f64| Span::new(motions.map(|motion| motion.leg_at(from)), from);
    let spans =
        std::iter::successors(Some(starting(0.0)), move |span| (span.to < 1.0).then(|| starting(span.to)));
    spans.map(|span| span.without_repeats(margins.rounding / 8.0))
}

/// A stretch of time in which neither body's screw changes.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    legs: [&'a Leg; 2],
    pub from: f64,
    pub to: f64,
    /// The relative twist D.
    pub relative: Screw,
    /// The Lie bracket K.
    bracket: Screw,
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

impl<'a> Span<'a> {
    fn new(legs: [&'a Leg; 2], from: f64) -> Self {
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

    /// Ends after one turn if the others only repeat it, to within `slack`.
    fn without_repeats(self, slack: f64) -> Self {
        let Screw { axis, angle, velocity, .. } = self.relative;
        let repeats = self.is_screw() && axis.dot(&velocity).abs() <= slack;
        Self { to: if repeats { self.to.min(self.from + 1.001 * TAU / angle) } else { self.to }, ..self }
    }

    /// The same bounds with time running backwards, for steps into the past. Only D changes sign.
    pub fn reversed(&self) -> Self {
        let Screw { axis, velocity, .. } = self.relative;
        Self { relative: Screw { axis: -axis, velocity: -velocity, ..self.relative }, ..*self }
    }

    /// Whether the relative motion is itself a screw.
    #[inline]
    pub fn is_screw(&self) -> bool {
        self.bracket.is_still()
    }

    pub fn times(&self) -> Range<f64> {
        self.from..self.to
    }

    #[inline]
    pub fn poses(&self, time: f64) -> [Pose; 2] {
        [self.legs[0].pose_at(time), self.legs[1].pose_at(time)]
    }

    /// The speed of one body's point, which stays the same along its helix.
    pub fn speed(&self, side: usize, point: &Point) -> f64 {
        self.legs[side].screw.velocity_at(point).norm()
    }

    /// The greater of the two bodies' angular speeds.
    pub fn angular_speed(&self) -> f64 {
        self.legs[0].screw.angle.max(self.legs[1].screw.angle)
    }

    /// How far ahead to look at first. E grows with the horizon, so two moving bodies get half a radian.
    pub fn first_horizon(&self) -> f64 {
        if self.is_screw() { 1.0 } else { (0.5 / self.angular_speed()).min(1.0) }
    }

    /// E: what K adds, within `horizon`, to the acceleration of a point that stays within `reach` of `center`.
    /// Besides K itself, that is how far K can change D⊥ and tilt w in that time.
    #[inline]
    pub fn bracket_acceleration(&self, center: &Point, reach: impl FnOnce() -> f64, horizon: f64) -> f64 {
        if self.is_screw() {
            return 0.0;
        }
        let reach = reach();
        let largest = |field: &Screw| field.velocity_at(center).norm() + field.angle * reach;
        largest(&self.bracket) * (1.0 + self.relative.angle * horizon)
            + 2.0 * self.bracket.angle * horizon * largest(&self.relative)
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
        let reach = || extent() + self.speed(side, &origin) * horizon;
        let extra = self.bracket_acceleration(&origin, reach, horizon);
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
        if step >= horizon || self.angular_speed() == 0.0 {
            step
        } else {
            step.max(self.step_of(1, separating, None, horizon))
        }
    }

    /// The step with an axis that rotates to stay perpendicular to the closest edge of each piece. A fixed axis
    /// allows only tiny steps to an edge that slides across another as it turns.
    fn edge_step(&self, separating: &SeparatingAxis, horizon: f64) -> f64 {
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

    /// [`advance`], where `safe_step` is given the poses and how far ahead to look.
    #[inline]
    pub fn advance(
        &self,
        times: Range<f64>,
        mut safe_step: impl FnMut(&[Pose; 2], f64) -> Option<f64>,
    ) -> Option<f64> {
        let mut horizon = self.first_horizon();
        advance(times.start, times.end, |time| {
            let step = safe_step(&self.poses(time), horizon.min(times.end - time))?;
            horizon = if self.is_screw() { 1.0 } else { 8.0 * step };
            Some(step)
        })
    }

    /// The time of impact of a vertex, edge or triangle of A and one of B, each given in its body's frame.
    #[inline]
    pub fn features_meet<const M: usize, const N: usize>(
        &self,
        (first, second): (&[Point; M], &[Point; N]),
        times: Range<f64>,
        margins: &Margins,
    ) -> Option<f64> {
        let mut steps = 0;
        self.advance(times, |poses, horizon| {
            let (mut first, mut second) = (*first, *second);
            first.iter_mut().for_each(|corner| *corner = poses[0].place(corner));
            second.iter_mut().for_each(|corner| *corner = poses[1].place(corner));
            let Witness { distance, normal, .. } = Witness::new(&first, &second);
            steps += 1;
            (distance > margins.contact()).then(|| {
                let separating =
                    SeparatingAxis { corners: [&first, &second], axis: normal, least_gap: margins.target() };
                let step = self.step(&separating, horizon);
                let is_sliding = steps > STEPS_BEFORE_SLIDING && step < horizon;
                if is_sliding { step.max(self.edge_step(&separating, horizon)) } else { step }
            })
        })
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
