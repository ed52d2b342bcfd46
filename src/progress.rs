use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::{Error, Result};

type Observer = dyn Fn(&str, f64) -> ControlFlow<()> + Send + Sync;

/// Watches long work, and can stop it. The default watches nothing.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Observer>>);

impl Progress {
    /// Calls `observer`, from any thread, with the stage's name and the fraction of it that is done.
    /// If it breaks, the work ends with [`Error::Cancelled`].
    pub fn new(observer: impl Fn(&str, f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(observer)))
    }

    /// Tells the observer that `done` of the `total` steps of `stage` are done.
    pub fn report(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        match &self.0 {
            Some(observer) if observer(stage, done as f64 / total.max(1) as f64).is_break() => {
                Err(Error::Cancelled)
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").field("watched", &self.0.is_some()).finish()
    }
}
