use nalgebra::Isometry3;

use super::Screw;
use super::product::{Chain, Rate, ScrewProduct, translation};
use crate::error::ensure;
use crate::{Point, Pose, Result, Vector};

/// Where a body is at each time from 0 to 1: at rest, on one screw, in straight travel with spin, or on
/// a chain of those.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// There is at least one.
    legs: Vec<Leg>,
}

/// One screw of a motion. Its twist is per unit of the whole motion's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    pub start: Pose,
    pub screw: Screw,
    /// The velocity at which the screw's own axis is carried along. With one, the leg is a product of two screws.
    pub drift: Vector,
    pub from: f64,
    pub to: f64,
}

impl Leg {
    #[inline]
    pub fn pose_at(&self, time: f64) -> Pose {
        self.turned_at(time).shifted(&(self.drift * (time - self.from)))
    }

    /// The pose without the drift.
    #[inline]
    pub fn turned_at(&self, time: f64) -> Pose {
        self.screw.carry(&self.start, time - self.from)
    }

    pub fn is_screw(&self) -> bool {
        self.drift == Vector::zeros()
    }
}

impl ScrewProduct for [&Leg; 2] {
    fn follow(&self, time: f64, chain: &mut Chain) {
        let [a, b] = self;
        let [turned_a, turned_b] = self.map(|leg| *leg.turned_at(time).isometry());
        chain.enter(&turned_a);
        chain.follow(&a.screw, Rate::steady(1.0));
        chain.enter(&Isometry3::from(a.drift * (time - a.from) - b.drift * (time - b.from)));
        chain.follow(&translation(a.drift - b.drift), Rate::steady(1.0));
        chain.follow(&b.screw, Rate::steady(-1.0));
        chain.enter(&turned_b.inverse());
    }

    fn angular_speed(&self) -> f64 {
        self[0].screw.angle + self[1].screw.angle
    }
}

impl Motion {
    /// At rest.
    pub fn still(pose: Pose) -> Self {
        Self::screw(pose, Screw::STILL)
    }

    /// From `start` along `screw`.
    pub fn screw(start: Pose, screw: Screw) -> Self {
        Self { legs: vec![Leg { start, screw, drift: Vector::zeros(), from: 0.0, to: 1.0 }] }
    }

    /// Along [`Screw::between`] the two poses.
    pub fn between(from: Pose, to: Pose) -> Self {
        Self::screw(from, Screw::between(&from, &to))
    }

    /// Straight travel with spin, the usual motion of FCL and parry. The point `center`, in the body's frame,
    /// moves by `travel` at a steady speed. The body turns about it by `turn`, whose direction is the axis in
    /// the world and whose length is the angle.
    #[doc(alias("NonlinearRigidMotion", "InterpMotion"))]
    pub fn spinning(start: Pose, center: &Point, travel: &Vector, turn: &Vector) -> Result<Self> {
        let whole = Screw::from_velocity(travel, turn, &start.place(center))?;
        let (screw, drift) = without_drift(whole);
        Ok(Self { legs: vec![Leg { start, screw, drift, from: 0.0, to: 1.0 }] })
    }

    /// Through `poses` at evenly spaced times, along [`Screw::between`] each and the next.
    pub fn through(poses: &[Pose]) -> Result<Self> {
        Self::chained(poses, |from, to| Ok((Screw::between(from, to), Vector::zeros())))
    }

    /// Through `poses` at evenly spaced times, [`spinning`](Self::spinning) about `center` by the least turn
    /// from each to the next.
    pub fn straight_through(poses: &[Pose], center: &Point) -> Result<Self> {
        Self::chained(poses, |from, to| {
            let (turn, start) = (Screw::between(from, to).angular_velocity(), from.place(center));
            Screw::from_velocity(&(to.place(center) - start), &turn, &start).map(without_drift)
        })
    }

    /// `join` gives the screw and the drift that lead from one pose to the next in a unit of time.
    fn chained(poses: &[Pose], join: impl Fn(&Pose, &Pose) -> Result<(Screw, Vector)>) -> Result<Self> {
        ensure!(!poses.is_empty(), "a path needs at least one pose");
        if let [only] = poses {
            return Ok(Self::still(*only));
        }
        let count = (poses.len() - 1) as f64;
        let legs = poses.windows(2).enumerate().map(|(index, ends)| {
            let (screw, drift) = join(&ends[0], &ends[1])?;
            Ok(Leg {
                start: ends[0],
                screw: Screw { angle: screw.angle * count, velocity: screw.velocity * count, ..screw },
                drift: drift * count,
                from: index as f64 / count,
                to: (index + 1) as f64 / count,
            })
        });
        Ok(Self { legs: legs.collect::<Result<_>>()? })
    }

    /// The pose at `time`. Before 0 and after 1 the body stays at that end.
    pub fn pose_at(&self, time: f64) -> Pose {
        let time = if time > 0.0 { time.min(1.0) } else { 0.0 };
        self.leg_at(time).pose_at(time)
    }

    /// The screw that moves the body at `time`, at the pace of the whole motion. At a corner of a
    /// path it is the later one. In straight travel with spin it holds for that instant only.
    pub fn screw_at(&self, time: f64) -> Screw {
        let Leg { screw, drift, from, .. } = self.leg_at(time);
        let elapsed = if time > 0.0 { time.min(1.0) - from } else { 0.0 };
        Screw { anchor: screw.anchor + drift * elapsed, velocity: screw.velocity + drift, ..*screw }
    }

    pub(crate) fn leg_at(&self, time: f64) -> &Leg {
        &self.legs[self.legs.partition_point(|leg| leg.to <= time).min(self.legs.len() - 1)]
    }

    /// What the rounding of a pose follows: the largest length that goes into the place of the body's origin,
    /// and the greatest angular speed.
    pub(crate) fn reach_and_angle(&self) -> (f64, f64) {
        self.legs.iter().fold((0.0, 0.0), |(length, angle): (f64, f64), leg| {
            let (screw, origin) = (&leg.screw, Point::from(*leg.start.translation()));
            let velocity = screw.velocity_at(&origin);
            // However fast it turns, the origin stays on its cylinder about the axis.
            let travel = screw.axis.dot(&velocity).abs() + velocity.norm() * (2.0 / screw.angle).min(1.0);
            let lever = (origin - screw.anchor).norm() * screw.angle.min(1.0);
            let reach = origin.coords.amax() + travel + lever + leg.drift.norm() * (leg.to - leg.from);
            (length.max(reach), angle.max(screw.angle))
        })
    }

    pub(crate) fn has_only_screws(&self) -> bool {
        self.legs.iter().all(Leg::is_screw)
    }

    /// The motion of a frame that is fixed in the body, with its origin at `origin`.
    pub(crate) fn centered_on(&self, origin: &Point) -> Self {
        let centered =
            |leg: &Leg| Leg { start: leg.start.shifted(&(leg.start.rotation() * origin.coords)), ..*leg };
        Self { legs: self.legs.iter().map(centered).collect() }
    }
}

/// A twist as a turn about its anchor, and the anchor's velocity. A translation stays whole.
fn without_drift(twist: Screw) -> (Screw, Vector) {
    match twist.angle > 0.0 {
        true => (Screw { velocity: Vector::zeros(), ..twist }, twist.velocity),
        false => (twist, Vector::zeros()),
    }
}
