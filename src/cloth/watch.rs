//! The progress of jobs on many threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::{Error, Progress, Result};

pub(super) struct Watch<'a> {
    progress: &'a Progress,
    stage: &'static str,
    jobs: usize,
    started: AtomicUsize,
    is_stopped: AtomicBool,
}

impl<'a> Watch<'a> {
    pub fn new(progress: &'a Progress, stage: &'static str, jobs: usize) -> Self {
        Self { progress, stage, jobs, started: AtomicUsize::new(0), is_stopped: AtomicBool::new(false) }
    }

    /// Does `job` unless the observer has asked to stop.
    pub fn run<T: Default>(&self, job: impl FnOnce() -> T) -> T {
        let done = self.started.fetch_add(1, Relaxed);
        if self.is_stopped.load(Relaxed) || self.progress.report(self.stage, done, self.jobs).is_err() {
            self.is_stopped.store(true, Relaxed);
            return T::default();
        }
        job()
    }

    /// `answer`, unless a job was left out.
    pub fn finish<T>(&self, answer: T) -> Result<T> {
        if self.is_stopped.load(Relaxed) { Err(Error::Cancelled) } else { Ok(answer) }
    }
}
