//! The next contact of two bodies in a hierarchy of frames.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::Shape;
use crate::continuous::SweepOptions;
use crate::error::ensure;
use crate::geometry::tolerance::{COARSEST_TOLERANCE, MAX_COORDINATE, SWEEP_DRIFT, SWEEP_TOLERANCE};
use crate::motion::{Frame, FrameTree};
use crate::{Result, Sphere};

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
/// It keeps the promise of [`sweep`](crate::continuous::sweep), and as there, one mesh that is inside another
/// counts only at the start. Nested screws make no screw, so it advances by the gap over a bound on the speed.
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
    let rounding = SWEEP_DRIFT * (reach_a + reach_b + speed * latest + options.clearance);
    let (least, usual) = (16.0 * rounding, 2.0 * SWEEP_TOLERANCE * a.radius().min(b.radius()));
    ensure!(
        options.tolerance.is_some()
            || least <= 2.0 * COARSEST_TOLERANCE * (a.radius().max(b.radius()) + options.clearance),
        "rounding at these times and places allows no tolerance below {least:e}, which is coarse for these shapes: set one to accept it"
    );
    let tolerance = options.tolerance.unwrap_or(usual.max(least));
    ensure!(
        tolerance >= least,
        "the tolerance {tolerance:e} is lost in rounding: it must be at least {least:e}"
    );
    let (mut time, seen_at) =
        (times.start, |time| frames.pose_in(frame_a, frame_b, time).map(|pose| b.placed(&pose)));
    if a.meets(&seen_at(time)?, 0.0) {
        return Ok(Forecast::Contact { time });
    }
    for _ in 0..FORECAST_STEPS {
        let gap = a.surface_gap(&seen_at(time)?) - options.clearance;
        if gap <= 0.75 * tolerance {
            return Ok(Forecast::Contact { time });
        }
        time += (gap - 0.25 * tolerance) / speed;
        if time > times.end {
            return Ok(Forecast::Apart);
        }
    }
    Ok(Forecast::Unfinished { time })
}
