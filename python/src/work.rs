//! Runs the library on its own threads, while the caller lets go of the GIL and listens for Ctrl-C.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use osculate::{Error, Progress, Result};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::exception;

const SIGNAL_PERIOD: Duration = Duration::from_millis(50);
const MAX_THREADS: usize = 1024;

struct Pool {
    /// A forked child has none of its parent's threads, and must start its own.
    process: u32,
    threads: Arc<ThreadPool>,
}

/// Only locked while the GIL is held, so never across a fork.
static POOL: Mutex<Option<Pool>> = Mutex::new(None);

/// The pool, which is started anew if `count` is given. A count of 0 is one thread for each core.
fn pool(_: Python<'_>, count: Option<usize>) -> PyResult<Arc<ThreadPool>> {
    let (mut pool, process) = (POOL.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    let inherited = pool.take_if(|pool| pool.process != process);
    let count = count.or(inherited.as_ref().map(|pool| pool.threads.current_num_threads()));
    std::mem::forget(inherited);
    if let (Some(pool), None) = (&*pool, count) {
        return Ok(pool.threads.clone());
    }
    let threads = ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).build();
    let threads = threads.map_err(|error| PyRuntimeError::new_err(format!("no threads: {error}")))?;
    Ok(pool.insert(Pool { process, threads: Arc::new(threads) }).threads.clone())
}

#[pyfunction]
pub fn set_threads(py: Python<'_>, count: Option<i64>) -> PyResult<()> {
    if count.is_some_and(|count| !(1..=MAX_THREADS as i64).contains(&count)) {
        return Err(PyValueError::new_err(format!("the number of threads must be from 1 to {MAX_THREADS}")));
    }
    pool(py, Some(count.unwrap_or(0) as usize)).map(drop)
}

/// Ctrl-C returns at once. The work owns its inputs, and ends at its next report of progress.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    run_checked(py, || Ok(()), Duration::ZERO, work)
}

/// [`run`], which also stops if `check` fails, and then gives the work up to `grace` to clean up.
pub fn run_checked<T: Send + 'static>(
    py: Python<'_>,
    check: impl Fn() -> PyResult<()>,
    grace: Duration,
    work: impl FnOnce(Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (stopped, (sender, mut receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let flag = stopped.clone();
    let progress = Progress::new(move |_, _| match flag.load(Ordering::Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    });
    let threads = pool(py, None)?;
    threads.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(progress)))));
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(SIGNAL_PERIOD)) {
            Ok(Ok(outcome)) => return outcome.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {
                if let Err(signal) = py.check_signals().and_then(|()| check()) {
                    stopped.store(true, Ordering::Relaxed);
                    py.detach(move || drop(receiver.recv_timeout(grace)));
                    // One long sweep makes no report, and later calls must not queue behind it.
                    pool(py, Some(threads.current_num_threads()))?;
                    return Err(signal);
                }
            }
            _ => return Err(PyRuntimeError::new_err("a fault in osculate ended the call: please report it")),
        }
    }
}

/// Answers cases on all threads. Of several that fail, the first is named.
pub fn each<T: Send>(
    count: usize,
    progress: &Progress,
    answer: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let named = |case| {
        progress.report("answering", case, count)?;
        answer(case).map_err(|error| match error {
            Error::Invalid(cause) if count > 1 => Error::Invalid(format!("case {case}: {cause}")),
            error => error,
        })
    };
    (0..count).into_par_iter().map(named).collect::<Vec<_>>().into_iter().collect()
}
