//! The next contact of two bodies in a hierarchy of frames.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

use serde::Serialize;

use super::Shape;
use crate::continuous::advancement::{Margins, SweepOptions, advance};
use crate::continuous::entry::{Sweepable, first_entry};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::motion::{Frame, FrameTree};
use crate::{Mesh, Pose, Result, Sphere};

/// A forecast gives up after this many steps. Each covers the gap between the bodies at their top speed.
const FORECAST_STEPS: usize = 1 << 22;

/// How a [`forecast`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Forecast {
    /// The shapes stay apart.
    Apart,
    /// They meet.
    #[non_exhaustive]
    Contact {
        /// Never late. The shapes are within the tolerance of the clearance then.
        time: f64,
        /// The tolerance that was used: the one given, or the default, which rounding may raise.
        tolerance: f64,
    },
    /// A long, close pass took about four million steps. Another call can go on from here.
    #[non_exhaustive]
    Unfinished {
        /// The shapes are apart before this.
        time: f64,
    },
}

/// When, within `times`, two shapes first meet. Each is fixed in its frame.
///
/// It keeps the promise of [`sweep`](crate::continuous::sweep), also for a mesh that enters another by a hole.
/// A sphere meets the caps over such holes. Nested screws make no screw, so each step of the conservative
/// advancement is the gap over a bound on the speed.
#[doc(alias = "time_of_impact", alias = "conservative_advancement")]
pub fn forecast(
    frames: &FrameTree,
    bodies: [(Frame, Shape<'_>); 2],
    times: RangeInclusive<f64>,
    options: &SweepOptions,
) -> Result<Forecast> {
    options.check()?;
    bodies.iter().try_for_each(|(_, shape)| shape.check())?;
    let times = *times.start()..*times.end();
    let latest = times.start.abs().max(times.end.abs());
    ensure!(
        times.start <= times.end && latest <= MAX_COORDINATE,
        "the times must be in order and within ±{MAX_COORDINATE:e}, not from {:?} to {:?}",
        times.start,
        times.end
    );
    let [(frame_a, a), (frame_b, b)] = bodies;
    let base = frames.common_ancestor(frame_a, frame_b)?;
    let [(speed_a, reach_a), (speed_b, reach_b)] = bodies.map(|(frame, shape)| {
        frames.speed_and_reach(frame, base, Sphere::new(shape.center(), shape.radius()), &times)
    });
    let speed = speed_a + speed_b;
    let margins =
        Margins::new(options, reach_a + reach_b + speed * latest, [a, b].map(|shape| 2.0 * shape.radius()))?;
    let tolerance = margins.tolerance;
    if a.meets(&b.placed(&frames.pose_in(frame_a, frame_b, times.start)?), 0.0) {
        return Ok(Forecast::Contact { time: times.start, tolerance });
    }
    let seen_at = |time| Pose::unchecked(frames.relative_pose(frame_a, frame_b, base, time));
    let motion = NestedMotion {
        shapes: [a, b],
        seen_at: &seen_at,
        speed,
        steps: Cell::new(0),
        gave_up: Cell::new(None),
    };
    let mut first = motion.advance([a, b], times.clone(), &margins);
    if let (Shape::Mesh(a), Shape::Mesh(b)) = (a, b) {
        // The search for an entry gets as many steps again, up to where the faces are proven apart.
        let until = first.or(motion.gave_up.get()).unwrap_or(times.end);
        motion.steps.set(0);
        let entry = first_entry(&motion, [a.mesh, b.mesh], times.start..until, &margins);
        first = entry.map(|entry| entry.time).or(first);
    }
    Ok(match (first, motion.gave_up.get()) {
        (_, Some(time)) if first.is_none_or(|first| time <= first) => Forecast::Unfinished { time },
        (Some(time), _) => Forecast::Contact { time, tolerance },
        (None, _) => Forecast::Apart,
    })
}

/// Two shapes, as seen from the frame of the first.
struct NestedMotion<'a> {
    shapes: [Shape<'a>; 2],
    /// The pose of the second frame at a time.
    seen_at: &'a dyn Fn(f64) -> Pose,
    /// No point of one shape moves faster than this against any point of the other.
    speed: f64,
    steps: Cell<usize>,
    /// The earliest time at which an advancement ran out of steps.
    gave_up: Cell<Option<f64>>,
}

impl NestedMotion<'_> {
    /// The time of impact of the surfaces of two shapes in the two frames. `None` also if the steps run out.
    fn advance(&self, [a, b]: [Shape; 2], times: Range<f64>, margins: &Margins) -> Option<f64> {
        advance(times.start, times.end, |time| {
            if self.steps.replace(self.steps.get() + 1) >= FORECAST_STEPS {
                self.gave_up.update(|earlier| Some(earlier.map_or(time, |earlier| earlier.min(time))));
                return Some(f64::INFINITY);
            }
            let gap = a.surface_gap(&b.placed(&(self.seen_at)(time)));
            (gap > margins.contact()).then(|| (gap - margins.target()) / self.speed)
        })
    }

    /// Where a mesh stands in its frame.
    fn own_pose(&self, side: usize) -> Pose {
        if let Shape::Mesh(posed) = self.shapes[side] { posed.pose } else { Pose::identity() }
    }
}

impl Sweepable for NestedMotion<'_> {
    fn poses(&self, time: f64) -> [Pose; 2] {
        [self.own_pose(0), Pose::unchecked((self.seen_at)(time).isometry() * self.own_pose(1).isometry())]
    }

    fn time_of_impact(&self, meshes: [&Mesh; 2], times: Range<f64>, margins: &Margins) -> Option<f64> {
        self.advance([0, 1].map(|side| meshes[side].at(self.own_pose(side)).into()), times, margins)
    }
}
