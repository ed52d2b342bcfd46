//! A progress bar for long work, on a terminal only.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use osculate::Progress;

const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// The work's last report.
struct Status {
    stage: String,
    fraction: Option<f64>,
}

/// Runs `work` on this thread while another draws, from `show_at` on. The line is clear on return.
pub fn watch<T>(stage: &str, show_at: Instant, work: impl FnOnce(Progress) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(Progress::default());
    }
    let status = Arc::new(Mutex::new(Status { stage: stage.into(), fraction: None }));
    let reported = Arc::clone(&status);
    let progress = Progress::new(move |stage, fraction| {
        // Another report follows soon, so no worker waits for the lock.
        if let Ok(mut status) = reported.try_lock() {
            stage.clone_into(&mut status.stage);
            status.fraction = Some(fraction);
        }
        ControlFlow::Continue(())
    });
    thread::scope(|scope| {
        // Dropping the sender, even in a panic, ends the drawing.
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let bar = ProgressBar::new(STEPS);
            while done.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                if Instant::now() >= show_at
                    && let Ok(status) = status.lock()
                {
                    draw(&bar, &status);
                }
            }
            if Instant::now() >= show_at {
                bar.finish_and_clear();
            }
        });
        work(progress)
    })
}

fn draw(bar: &ProgressBar, status: &Status) {
    let template = match status.fraction {
        Some(_) => "{spinner} {msg:28} [{bar:28}] {percent:>3}% {elapsed}",
        None => "{spinner} {msg:28} {elapsed}",
    };
    bar.set_style(ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> "));
    bar.set_message(status.stage.clone());
    bar.update(|state| state.set_pos((status.fraction.unwrap_or(0.0) * STEPS as f64) as u64));
}
