//! The next contact of two bodies in a hierarchy of frames.

use std::ops::Range;

use super::Shape;
use crate::continuous::SweepOptions;
use crate::error::ensure;
use crate::geometry::tolerance::{FORECAST_STEPS, MAX_COORDINATE, SWEEP_DRIFT, SWEEP_TOLERANCE};
use crate::motion::{Frame, Frames};
use crate::{Error, Result, Sphere};

/// The first time within `times`, both ends included, at which two shapes meet. Each is fixed in its frame.
///
/// It keeps the promise of [`sweep`](crate::continuous::sweep): the time is never late, and the shapes
/// are within the tolerance of the clearance then. Nested screws make no screw, so it advances by the gap
/// over a bound on the speed, and fails if a long, close pass takes more than about four million steps.
pub fn forecast(
    frames: &Frames,
    bodies: [(Frame, Shape<'_>); 2],
    times: Range<f64>,
    options: &SweepOptions,
) -> Result<Option<f64>> {
    options.check()?;
    bodies.iter().try_for_each(|(_, shape)| shape.check())?;
    let latest = times.start.abs().max(times.end.abs());
    ensure!(
        times.start <= times.end && latest <= MAX_COORDINATE,
        "the times must be in order and within ±{MAX_COORDINATE:e}, not {times:?}"
    );
    let [(frame_a, a), (frame_b, b)] = bodies;
    let base = frames.common_ancestor(frame_a, frame_b)?;
    let [(speed_a, reach_a), (speed_b, reach_b)] = bodies.map(|(frame, shape)| {
        frames.speed_and_reach(frame, base, Sphere::new(shape.center(), shape.radius()), &times)
    });
    let speed = speed_a + speed_b;
    let rounding = SWEEP_DRIFT * (reach_a + reach_b + speed * latest + options.clearance);
    let (least, usual) = (16.0 * rounding, 2.0 * SWEEP_TOLERANCE * a.radius().min(b.radius()));
    let tolerance = options.tolerance.unwrap_or(usual.max(least));
    ensure!(
        tolerance >= least,
        "the tolerance {tolerance:e} is lost in rounding: it must be at least {least:e}"
    );
    let mut time = times.start;
    for _ in 0..FORECAST_STEPS {
        let gap = a.gap(&b.placed(&frames.pose_in(frame_a, frame_b, time)?)) - options.clearance;
        if gap <= 0.75 * tolerance {
            return Ok(Some(time));
        }
        time += (gap - 0.25 * tolerance) / speed;
        if time > times.end {
            return Ok(None);
        }
    }
    Err(Error::Invalid(format!(
        "the bodies stay apart until time {time}, but the rest takes too many steps: go on from there, or raise the tolerance"
    )))
}
