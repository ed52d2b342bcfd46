//! The first step of a sequence that has a contact.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Frame, Sequence};
use crate::cloth::{CheckOptions, Contacts, Step, StepOptions, SweepOptions};
use crate::error::ensure;
use crate::{Error, Progress, Result};

/// What [`Sequence::first_tangle`] looks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TangleOptions {
    /// List the first contact alone.
    pub first: bool,
    /// Features that come within this distance are in contact. At 0 the answer is exact.
    pub thickness: f64,
    /// Also give the fraction of that step which is safe to take.
    pub safe_step: bool,
    /// See [`StepOptions::back_off`].
    pub back_off: f64,
    /// Watches the sweeps.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for TangleOptions {
    fn default() -> Self {
        let StepOptions { thickness, back_off, progress, .. } = StepOptions::default();
        Self { first: false, thickness, safe_step: false, back_off, progress, _rest_default: () }
    }
}

impl TangleOptions {
    /// Checks that the numbers are in range.
    pub fn check(&self) -> Result<()> {
        self.for_step(Progress::default()).check()
    }

    fn for_step(&self, progress: Progress) -> StepOptions {
        StepOptions { thickness: self.thickness, back_off: self.back_off, progress, ..Default::default() }
    }

    /// Reports the progress of one step as that of all.
    fn progress_in(&self, step: usize, steps: usize) -> Progress {
        let whole = self.progress.clone();
        Progress::new(move |stage, fraction| {
            match whole.report(stage, 100 * step + (100.0 * fraction) as usize, 100 * steps) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        })
    }
}

/// The first step with a contact, or the last step if none has any.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tangle {
    /// How many frames the sequence has.
    pub frames: usize,
    /// The frame that starts the step, or `None` if there is no contact.
    pub frame: Option<usize>,
    /// The names of the step's two frames.
    pub sources: [String; 2],
    /// Its contacts.
    #[serde(flatten)]
    pub contacts: Contacts,
    /// How much of it is safe, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safe_step: Option<Step>,
    /// Its two frames.
    #[serde(skip)]
    pub meshes: [Arc<Frame>; 2],
}

impl Sequence<'_> {
    /// Sweeps from each frame to the next, up to the first step with a contact. All must have the same faces.
    #[doc(alias = "time_of_impact")]
    pub fn first_tangle(&mut self, options: &TangleOptions) -> Result<Tangle> {
        options.check()?;
        let (frames, first, thickness) = (self.count, options.first, options.thickness);
        ensure!(frames > 1, "a sweep needs at least two frames");
        let (mut start, mut frame) = (self.frame(0)?, 0);
        loop {
            let end = self.frame(frame + 1)?;
            if let Some(change) = end.difference(&start) {
                return Err(Error::Invalid(format!("{change}; a sweep needs the same faces in each frame")));
            }
            let sweep = SweepOptions {
                first,
                thickness,
                progress: options.progress_in(frame, frames - 1),
                ..Default::default()
            };
            let contacts = self.reading(frame + 2, &start, |cloth| {
                cloth.sweep(start.positions(), end.positions(), &sweep)
            })?;
            if frame == 0 {
                let warning = self.cloth(&start)?.thickness_warning(thickness);
                self.warnings.extend(warning);
                self.warn_unless_free(&start, contacts.first_time == Some(0.0))?;
            }
            if contacts.first.is_some() || frame + 2 == frames {
                let (cloth, limits) = (self.cloth(&start)?, options.for_step(sweep.progress));
                let safe_step =
                    options.safe_step.then(|| cloth.safe_step(start.positions(), end.positions(), &limits));
                return Ok(Tangle {
                    frames,
                    frame: contacts.first.map(|_| frame),
                    sources: [start.name.clone(), end.name.clone()],
                    safe_step: safe_step.transpose()?,
                    contacts,
                    meshes: [start, end],
                });
            }
            (start, frame) = (end, frame + 1);
        }
    }

    /// A sweep does not show faces that intersect from the start, so the first frame is checked too.
    fn warn_unless_free(&mut self, start: &Arc<Frame>, may_have_seams: bool) -> Result<()> {
        let probe = CheckOptions { first: !may_have_seams, curves: false, ..CheckOptions::default() };
        let crossings = self.cloth(start)?.check(start.positions(), &probe)?;
        self.warn_of_seams(start, crossings.seam_pairs);
        if !crossings.is_free() {
            self.warnings.push(format!(
                "{} is not free to begin with, which a sweep does not show: see `cloth check`",
                start.name
            ));
        }
        Ok(())
    }
}
