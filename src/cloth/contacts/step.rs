//! The step limiter of a simulator.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::search::{Candidate, Paths};
use super::{Contact, SweepOptions};
use crate::Result;
use crate::cloth::{Cloth, Positions};
use crate::error::ensure;
use crate::geometry::tolerance::KEPT_GAP;

/// How [`Cloth::safe_step`] limits a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepOptions {
    /// The distance that features keep.
    pub thickness: f64,
    /// The share of the way to the first contact that is taken: above 0 and at most 1. By default 0.8.
    pub back_off: f64,
}

impl Default for StepOptions {
    fn default() -> Self {
        Self { thickness: 0.0, back_off: 0.8 }
    }
}

impl StepOptions {
    /// Checks that both numbers are in range.
    pub fn check(&self) -> Result<()> {
        let Self { thickness, back_off } = *self;
        ensure!(
            back_off > 0.0 && back_off <= 1.0,
            "the back-off must be above 0 and at most 1, not {back_off}"
        );
        SweepOptions { thickness, first: true }.check()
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
    /// How many pairs of features touch at the start. They have no side to keep to, and limit nothing.
    pub touching: usize,
}

impl Cloth {
    /// The largest share of the step from `start` to `end` that is safe to take.
    ///
    /// Each two features keep the thickness, or nine tenths of the distance that they start with if that
    /// is less. So a near pair may part or slide but come little closer, and no pair holds the step at zero.
    pub fn safe_step<'a>(
        &mut self,
        start: impl Into<Positions<'a>>,
        end: impl Into<Positions<'a>>,
        options: &StepOptions,
    ) -> Result<Step> {
        options.check()?;
        let (objects, thickness) = (&self.objects, options.thickness);
        let (start, end) = (objects.place(&start.into())?, objects.place(&end.into())?);
        let paths = Paths { start: &start, end: &end };
        self.sweeper.fit(objects, paths, thickness);
        let touching = AtomicUsize::new(0);
        let time = |candidate: &Candidate| {
            let gap = candidate.kind().distance(&paths.corners(candidate)[0]);
            let time = paths.time(candidate, 1.0, thickness.min(KEPT_GAP * gap))?;
            if time > 0.0 {
                Some(time)
            } else if paths.time(candidate, 0.0, 0.0).is_some() {
                touching.fetch_add(1, Relaxed);
                None
            } else {
                // The gap is lost in rounding, so only the exact test can keep it open.
                paths.time(candidate, 1.0, 0.0)
            }
        };
        let limit =
            self.sweeper.first(objects, paths, thickness, time).map(|hit| Contact::new(objects, paths, &hit));
        let fraction = limit.map_or(1.0, |limit| options.back_off * limit.time);
        Ok(Step { fraction, limit, touching: touching.into_inner() })
    }
}
