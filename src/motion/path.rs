use super::Screw;
use crate::error::ensure;
use crate::{Point, Pose, Result};

/// Where a body is at each time from 0 to 1: at rest, on one screw, or on a chain of screws.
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
    pub from: f64,
    pub to: f64,
}

impl Leg {
    #[inline]
    pub fn pose_at(&self, time: f64) -> Pose {
        self.screw.carry(&self.start, time - self.from)
    }
}

impl Motion {
    /// At rest.
    pub fn still(pose: Pose) -> Self {
        Self::screw(pose, Screw::STILL)
    }

    /// From `start` along `screw`.
    pub fn screw(start: Pose, screw: Screw) -> Self {
        Self { legs: vec![Leg { start, screw, from: 0.0, to: 1.0 }] }
    }

    /// Along [`Screw::between`] the two poses.
    pub fn between(from: Pose, to: Pose) -> Self {
        Self::screw(from, Screw::between(&from, &to))
    }

    /// Through `poses` at evenly spaced times, along [`Screw::between`] each and the next.
    pub fn through(poses: &[Pose]) -> Result<Self> {
        ensure!(!poses.is_empty(), "a path needs at least one pose");
        if let [only] = poses {
            return Ok(Self::still(*only));
        }
        let count = (poses.len() - 1) as f64;
        let legs = poses.windows(2).enumerate().map(|(index, ends)| {
            let screw = Screw::between(&ends[0], &ends[1]);
            Leg {
                start: ends[0],
                screw: Screw { angle: screw.angle * count, velocity: screw.velocity * count, ..screw },
                from: index as f64 / count,
                to: (index + 1) as f64 / count,
            }
        });
        Ok(Self { legs: legs.collect() })
    }

    /// The pose at `time`. Before 0 and after 1 the body stays at that end.
    pub fn pose_at(&self, time: f64) -> Pose {
        let time = if time > 0.0 { time.min(1.0) } else { 0.0 };
        self.leg_at(time).pose_at(time)
    }

    /// The screw that moves the body at `time`, at the pace of the whole motion. At a corner of a
    /// path it is the later one.
    pub fn screw_at(&self, time: f64) -> Screw {
        self.leg_at(time).screw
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
            (length.max(origin.coords.amax() + travel + lever), angle.max(screw.angle))
        })
    }

    /// The motion of a frame that is fixed in the body, with its origin at `origin`.
    pub(crate) fn centered_on(&self, origin: &Point) -> Self {
        let centered =
            |leg: &Leg| Leg { start: leg.start.shifted(&(leg.start.rotation() * origin.coords)), ..*leg };
        Self { legs: self.legs.iter().map(centered).collect() }
    }
}
