//! The step limiter of a simulator.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::{Contact, SweepOptions};
use crate::cloth::pairs::Candidate;
use crate::cloth::tree::LEAST_GAP;
use crate::cloth::{Cloth, Positions};
use crate::error::ensure;
use crate::{Point, Progress, Result};

/// In a safe step, features keep this fraction of their distance if that is less than the thickness. One
/// rule for both sides of the thickness leaves a pair just outside it room to move.
pub(in crate::cloth) const KEPT_GAP: f64 = 0.9;

/// The distance below which features with these corners come no closer.
#[inline]
pub(in crate::cloth) fn least_gap(corners: &[Point; 4]) -> f64 {
    LEAST_GAP * corners.iter().fold(0.0, |largest, corner| corner.coords.amax().max(largest))
}

/// How [`Cloth::safe_step`] limits a step.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepOptions {
    /// The distance that features keep.
    pub thickness: f64,
    /// The fraction of the way to the first contact that is taken, by default 0.8. It is above 0 and below 1,
    /// or may be 1 with a thickness.
    pub back_off: f64,
    /// Watches the search.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for StepOptions {
    fn default() -> Self {
        Self { thickness: 0.0, back_off: 0.8, progress: Progress::default(), _rest_default: () }
    }
}

impl StepOptions {
    /// Checks that both numbers are in range.
    pub fn check(&self) -> Result<()> {
        let Self { thickness, back_off, .. } = *self;
        ensure!(
            back_off > 0.0 && back_off <= 1.0,
            "the back-off must be above 0 and at most 1, not {back_off:?}"
        );
        ensure!(
            back_off < 1.0 || thickness != 0.0,
            "a back-off of 1 needs a thickness, or the step would end in contact"
        );
        SweepOptions { thickness, ..SweepOptions::default() }.check()
    }
}

/// How much of a step is safe.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// 1 if nothing is in the way, and otherwise the back-off times the time of `limit`.
    pub fraction: f64,
    /// What is in the way.
    pub limit: Option<Contact>,
    /// How many pairs of features touch at the start. Neither side is the free one, so they limit nothing.
    pub touching: usize,
    /// How many pairs are at the least gap, and would still come closer. The fraction is 0 if and
    /// only if there is one, and `limit` is then such a pair.
    pub pressed: usize,
}

impl Cloth {
    /// The largest fraction of the step from `start` to `end` that is safe to take.
    ///
    /// Each two features keep the thickness, or nine tenths of the distance that they start with if that
    /// is less. So a near pair may separate or slide but come little closer, and leaves the step above zero.
    ///
    /// A pair that is pressed together step after step loses up to a tenth of its gap in each. At 1e-12 of its
    /// coordinates, well above the rounding of the caller's interpolation, the step is 0 until it stops closing.
    #[doc(alias = "collision_free_stepsize", alias = "max_step_size")]
    pub fn safe_step<'a>(
        &mut self,
        start: impl Into<Positions<'a>>,
        end: impl Into<Positions<'a>>,
        options: &StepOptions,
    ) -> Result<Step> {
        self.limit_step([&start.into(), &end.into()], options)
    }

    fn limit_step(&mut self, positions: [&Positions; 2], options: &StepOptions) -> Result<Step> {
        options.check()?;
        let (objects, thickness) = (&self.objects, options.thickness);
        self.sweeper.fit(objects, positions)?;
        let (paths, [touching, pressed]) = (self.sweeper.paths(), [0, 0].map(AtomicUsize::new));
        // A pair that is counted meets at once or is within the least gap, so the search offers it whatever the best
        // time is. It is followed to the end of the step, so that the counts do not depend on the threads.
        let time = |pair: &Candidate, _| {
            let corners = paths.corners(pair);
            if !pair.may_meet(&corners, 1.0, thickness) {
                return None;
            }
            let gap = pair.distance(&corners[0]);
            let time = pair.time(&corners, 1.0, thickness.min(KEPT_GAP * gap))?;
            let is_above_least_gap = gap > least_gap(&corners[0]);
            if is_above_least_gap && time > 0.0 {
                return Some(time);
            }
            if pair.time(&corners, 0.0, 0.0).is_some() {
                touching.fetch_add(1, Relaxed);
                return None;
            }
            // Where the gap is lost in rounding, only the exact test tells whether it closes.
            if time == 0.0 {
                pair.time(&corners, 1.0, 0.0)?;
            }
            // The exact test rounds an early time down to 0, and a clearance does not.
            let early =
                pair.time(&corners, 1.0, KEPT_GAP * gap).filter(|&time| is_above_least_gap && time > 0.0);
            pressed.fetch_add(usize::from(early.is_none()), Relaxed);
            Some(early.unwrap_or(0.0))
        };
        let limit = self.sweeper.first(objects, thickness, &options.progress, time)?;
        let limit = limit.map(|hit| Contact::new(objects, paths, &hit));
        let fraction = limit.map_or(1.0, |limit| options.back_off * limit.time);
        Ok(Step { fraction, limit, touching: touching.into_inner(), pressed: pressed.into_inner() })
    }
}
