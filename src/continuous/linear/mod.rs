//! Vertex-face and edge-edge tests for corners that move on straight lines.
//!
//! The features touch when their Minkowski difference, a moving triangle or parallelogram, holds the origin.
//! [`search`] advances in time on floating-point proofs, by the coplanarity [`cubic`] and by separating axes of
//! that [`polygon`]. What they cannot settle goes to [`exact`] arithmetic.

mod cubic;
mod exact;
mod polygon;
mod polynomial;
mod roots;
mod search;

use serde::{Deserialize, Serialize};

use self::polygon::MovingPolygon;
use self::search::Outcome;
use super::features::{EDGE_EDGE, VERTEX_FACE};
use super::{FeatureHit, FeaturePair};
use crate::error::ensure;
use crate::{Point, Result};

/// How long before a linear contact its normal is sought, as fractions of the step.
const NORMAL_LOOK_BACK: [f64; 2] = [1e-9, 1e-6];

/// The sizes, in the input's units, of linear queries that floating point takes as they are. Products
/// of six such lengths neither overflow nor underflow.
const FILTER_RANGE: std::ops::Range<f64> = 1e-35..1e35;

/// What counts as a hit on linear paths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinearOptions {
    /// Contacts after this time, from 0 to 1, are ignored.
    pub until: f64,
    /// The distance that the features must keep, such as a cloth's thickness. At 0 the test is exact.
    pub clearance: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for LinearOptions {
    fn default() -> Self {
        Self { until: 1.0, clearance: 0.0, _rest_default: () }
    }
}

impl LinearOptions {
    /// Checks that both numbers are in range.
    #[inline]
    pub fn check(&self) -> Result<()> {
        let Self { until, clearance, .. } = *self;
        ensure!((0.0..=1.0).contains(&until), "until must be from 0 to 1, not {until}");
        ensure!(
            (0.0..f64::INFINITY).contains(&clearance),
            "clearance must be finite and at least 0, not {clearance}"
        );
        Ok(())
    }
}

impl FeaturePair {
    /// The first contact while the corners move on straight lines from `start` to `end`.
    ///
    /// With no clearance the answer is exact for any finite corners: there is a hit if and only if
    /// the features touch, and its time is never late and at most 1e-6 early.
    ///
    /// With a clearance it is conservative: the features are further apart than that before the
    /// returned time, and within 1.0001 times that at it, up to rounding. A search that has
    /// not ended after 2²⁰ steps reports a hit where it stands, which may be earlier.
    ///
    /// ```
    /// use osculate::Point;
    /// use osculate::continuous::{FeaturePair, LinearOptions};
    ///
    /// let with_vertex_at = |z| [[0.2, 0.2, z], [0., 0., 0.], [1., 0., 0.], [0., 1., 0.]].map(Point::from);
    /// let (start, end) = (with_vertex_at(1.0), with_vertex_at(-3.0));
    /// let hit = FeaturePair::VertexFace.linear(&start, &end, &LinearOptions::default())?.unwrap();
    /// assert!(0.25 - 1e-6 <= hit.time && hit.time <= 0.25);
    /// # Ok::<(), osculate::Error>(())
    /// ```
    #[inline]
    pub fn linear(
        self,
        start: &[Point; 4],
        end: &[Point; 4],
        options: &LinearOptions,
    ) -> Result<Option<FeatureHit>> {
        Ok(self.linear_time(start, end, options)?.map(|time| self.linear_hit(start, end, time)))
    }

    /// The time of [`FeaturePair::linear`] alone, which is cheaper on a hit.
    #[inline]
    pub fn linear_time(
        self,
        start: &[Point; 4],
        end: &[Point; 4],
        options: &LinearOptions,
    ) -> Result<Option<f64>> {
        options.check()?;
        let finite = |corners: &[Point; 4]| {
            corners.iter().fold(true, |all, p| all & p.x.is_finite() & p.y.is_finite() & p.z.is_finite())
        };
        ensure!(finite(start) & finite(end), "a corner has a coordinate that is not a finite number");
        Ok(self.linear_time_unchecked(start, end, options))
    }

    /// For callers that have checked the options, and that the corners are finite.
    #[inline]
    pub(crate) fn linear_time_unchecked(
        self,
        start: &[Point; 4],
        end: &[Point; 4],
        options: &LinearOptions,
    ) -> Option<f64> {
        match self {
            Self::VertexFace => first_time(&VERTEX_FACE, start, end, options),
            Self::EdgeEdge => first_time(&EDGE_EDGE, start, end, options),
        }
    }

    /// The weights, point and normal of a contact found at `time`.
    pub(crate) fn linear_hit(self, start: &[Point; 4], end: &[Point; 4], time: f64) -> FeatureHit {
        let at = |from: &[Point; 4], to: &[Point; 4], time: f64| -> [Point; 4] {
            std::array::from_fn(|i| from[i].lerp(&to[i], time))
        };
        let ([from, to], _) = normalized(start, end);
        let witness = self.witness(&at(&from, &to, time));
        // At contact no axis separates, but one did a moment before.
        let before =
            NORMAL_LOOK_BACK.iter().map(|back| self.witness(&at(&from, &to, (time - back).max(0.0))));
        let separated =
            std::iter::once(witness).chain(before).find(|witness| witness.gap > 16.0 * f64::EPSILON);
        let normal = separated.map(|witness| witness.normal).unwrap_or_else(|| {
            let [early, late] = [from, to].map(|corners| self.points(&corners, &witness)).map(|[a, b]| a - b);
            if witness.normal.dot(&(late - early)) > 0.0 { -witness.normal } else { witness.normal }
        });
        self.hit(&at(start, end, time), time, &witness, normal)
    }
}

/// The corners as seen from the first one, times the power of two that makes them about 1 across.
/// Also gives that power.
fn normalized(start: &[Point; 4], end: &[Point; 4]) -> ([[Point; 4]; 2], i32) {
    let largest = |frames: &[[Point; 4]; 2]| -> f64 {
        frames.as_flattened().iter().fold(0.0, |most, p| p.coords.amax().max(most))
    };
    let relative = |factor: f64| [start, end].map(|c| c.map(|p| Point::from(p * factor - c[0] * factor)));
    let halve = largest(&relative(1.0)).is_infinite();
    let frames = relative(if halve { 0.5 } else { 1.0 });
    let power = -libm::frexp(largest(&frames)).1;
    let [first, second] = [power / 2, power - power / 2].map(|half| libm::scalbn(1.0, half));
    (frames.map(|corners| corners.map(|p| p * first * second)), power - i32::from(halve))
}

fn first_time<const N: usize>(
    pairs: &[(usize, usize); N],
    start: &[Point; 4],
    end: &[Point; 4],
    options: &LinearOptions,
) -> Option<f64> {
    let polygon = MovingPolygon::new(pairs, start, end, options.clearance)?;
    if options.clearance > 0.0 {
        return match FILTER_RANGE.contains(&polygon.size()) {
            true => search::with_clearance(&polygon, start, end, options),
            false => rescaled_with_clearance(pairs, start, end, options),
        };
    }
    let outcome = match polygon.size() < FILTER_RANGE.end {
        true => search::touching(&polygon, start, end, options.until),
        false => Outcome::Unsure { from: 0.0 },
    };
    match outcome {
        Outcome::Miss => None,
        Outcome::Hit(time) => Some(time),
        Outcome::Unsure { from } => exact::first_time(pairs, start, end, from, options.until),
    }
}

/// A wider clearance covers the rounding of the change of frame.
#[cold]
fn rescaled_with_clearance<const N: usize>(
    pairs: &[(usize, usize); N],
    start: &[Point; 4],
    end: &[Point; 4],
    options: &LinearOptions,
) -> Option<f64> {
    let ([start, end], power) = normalized(start, end);
    let clearance = libm::scalbn(options.clearance, power).min(8.0) + 8.0 * f64::EPSILON;
    let polygon = MovingPolygon::new(pairs, &start, &end, clearance)?;
    search::with_clearance(&polygon, &start, &end, &LinearOptions { clearance, ..*options })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Vector;
    use crate::random::generator;

    #[test]
    fn the_filters_agree_with_exact_arithmetic_alone() {
        let mut rng = generator(5, 0);
        for case in 0..6000 {
            // Grid points tie often. Skewing and shifting them turns the ties into near misses.
            let mut skew = nalgebra::Matrix3::identity();
            if case % 3 > 0 {
                skew = skew.map(|_| rng.random_range(-1.0..1.0));
            }
            let shift = Vector::repeat([0.0, 0.0, 1e3][case % 3]);
            let flatness = [1.0, 0.0, 1e-9, 1e-14, 1.0][case % 5];
            let mut corner = || {
                let [x, y, z] = [(); 3].map(|()| f64::from(rng.random_range(-2..3)));
                skew * Point::new(x, y, z * flatness) + shift
            };
            let [start, end] = [(); 2].map(|()| [(); 4].map(|()| corner()));
            let options = LinearOptions {
                until: [1.0, 0.5, 1.0, 0.3, 1.0, 0.0, 1.0][case % 7],
                clearance: 0.0,
                ..Default::default()
            };
            let (pair, pairs) = match case % 2 {
                0 => (FeaturePair::VertexFace, &VERTEX_FACE[..]),
                _ => (FeaturePair::EdgeEdge, &EDGE_EDGE[..]),
            };
            let fast = pair.linear_time_unchecked(&start, &end, &options);
            let slow = exact::first_time(pairs, &start, &end, 0.0, options.until);
            assert_eq!(fast.is_some(), slow.is_some(), "case {case}");
            if let (Some(fast), Some(slow)) = (fast, slow) {
                assert!(slow - 1e-6 <= fast && fast <= slow + 1e-9, "case {case}: {fast} and {slow}");
            }
        }
    }
}
