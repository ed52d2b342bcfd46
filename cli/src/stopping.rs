//! Ctrl-C and `kill`, for work that must clean up after itself.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use osculate::Progress;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::failure::{Failure, Result};

/// The number of the signal that asked to stop, or 0.
pub struct Request(Arc<AtomicUsize>);

impl Request {
    /// From now on a first signal is only noted. A second Ctrl-C ends the process at once.
    pub fn listen() -> Result<Self> {
        let (noted, is_repeat) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        flag::register_conditional_default(SIGINT, is_repeat.clone())?;
        flag::register(SIGINT, is_repeat)?;
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, noted.clone(), signal as usize)?;
        }
        Ok(Self(noted))
    }

    /// `progress`, which also stops the work once a signal has come.
    pub fn heeded_by(&self, progress: Progress) -> Progress {
        const STEPS: usize = 1 << 20;
        let request = Self(self.0.clone());
        Progress::new(move |stage, fraction| {
            let shown = progress.report(stage, (fraction * STEPS as f64) as usize, STEPS);
            if shown.is_ok() && request.check().is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })
    }

    /// Fails if a signal has come.
    pub fn check(&self) -> Result {
        match self.0.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => Err(Failure::Stopped(signal as u8)),
        }
    }
}
