//! The floating-point searches for the time of impact. Each advances only over times that are proven clear.

use super::LinearOptions;
use super::cubic::{Cubic, Roots};
use super::polygon::MovingPolygon;
use crate::Point;
use crate::geometry::tolerance::{CLEARANCE_SLACK, LINEAR_EARLINESS};

/// After this many steps, a linear test with a clearance reports a hit where it stands. Features that
/// turn need about the square root of their size over their spare distance.
const CLEARANCE_STEPS: usize = 1 << 20;

/// How many spans of time a linear test tries in floating point before exact arithmetic takes over.
const FILTER_STEPS: usize = 64;

pub(super) enum Outcome {
    Miss,
    Hit(f64),
    /// There is no contact before `from`, and floating point can tell no more.
    Unsure {
        from: f64,
    },
}

/// Looks for the first time at which the polygon holds the origin.
#[inline(always)]
pub(super) fn touching<const N: usize>(
    polygon: &MovingPolygon<N>,
    start: &[Point; 4],
    end: &[Point; 4],
    until: f64,
) -> Outcome {
    let cubic = Cubic::new::<N>(start, end);
    let clear_from = |time| polygon.clear_along(&polygon.witness(time).normal, time, until);
    // All before `from` is clear. The span up to `to` doubles after a proof and halves without one.
    let (mut from, mut to) = (0.0, until);
    for _ in 0..FILTER_STEPS {
        let span = to - from;
        let (clear, next_span) = match cubic.roots(from, to) {
            Roots::None => (Some(to), 2.0 * span),
            Roots::One if let Some((low, high)) = cubic.bracket(from, to) => {
                match polygon.surrounds_origin(low, high) {
                    Some(false) => (Some(to), 2.0 * span),
                    Some(true) if high - low < LINEAR_EARLINESS => return Outcome::Hit(low),
                    _ => match clear_from(low) {
                        Some(time) if time >= high => (Some(time.max(to)), 2.0 * span),
                        _ => return Outcome::Unsure { from: low },
                    },
                }
            }
            _ => (clear_from(from), 0.5 * span),
        };
        match clear {
            Some(time) if time >= until => return Outcome::Miss,
            Some(time) => from = time,
            None => break,
        }
        to = until.min(from + next_span);
    }
    Outcome::Unsure { from }
}

/// Advances until the polygon is about the clearance from the origin, or no step can be proven.
#[inline]
pub(super) fn with_clearance<const N: usize>(
    polygon: &MovingPolygon<N>,
    start: &[Point; 4],
    end: &[Point; 4],
    &LinearOptions { until, clearance, .. }: &LinearOptions,
) -> Option<f64> {
    if Cubic::new::<N>(start, end).keeps_clear(clearance, until) {
        return None;
    }
    let (mut time, mut stride) = (0.0, 0.0_f64);
    let mut witness = polygon.witness(time);
    for step in 0..CLEARANCE_STEPS {
        if witness.distance <= clearance * (1.0 + CLEARANCE_SLACK) {
            break;
        }
        let Some(mut next) = polygon.clear_along(&witness.normal, time, until) else { break };
        let mut ahead = None;
        // Most searches end in a few steps. One that goes on is sliding, and needs a turning axis.
        if step >= 3 && next < until {
            stride = stride.max(2.0 * (next - time));
            let to = until.min(time + stride);
            let there = polygon.witness(to);
            if polygon.clear_between((time, &witness.normal), (to, &there.normal)) {
                (next, ahead, stride) = (to, Some(there), 1.5 * stride);
            } else {
                stride *= 0.5;
            }
        }
        if next >= until {
            return None;
        }
        time = next;
        witness = ahead.unwrap_or_else(|| polygon.witness(time));
    }
    Some(time)
}
