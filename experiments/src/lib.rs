//! What every experiment shares: its flags, its table, and the files that it writes.
//!
//! It serves this package's binaries alone, and its interface changes with them.

mod inputs;
pub mod placing;
mod run;
mod table;

use std::io::Write;
use std::ops::RangeInclusive;
use std::process::ExitCode;

pub use inputs::{MeshArgs, Named, Unfit, pairs};
use osculate::presentation::visible;
pub use run::{CommonArgs, Run};

/// The result of a step of an experiment. Any error ends it with one line and exit status 1.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Parses the command line and runs `experiment`.
pub fn main<Args: clap::Parser>(experiment: impl FnOnce(Args) -> Result) -> ExitCode {
    match experiment(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(std::io::stderr(), "error: {}", visible(&error.to_string())).ok();
            ExitCode::FAILURE
        }
    }
}

/// Prints a line. Unlike `println!`, it does not panic if the reader has left.
pub fn say(line: impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{line}").ok();
}

fn warn(message: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "warning: {}", visible(&message.to_string())).ok();
}

/// The mean of the values, which is NaN if there are none.
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Reads a flag's number, and refuses one outside `range`.
pub fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> std::result::Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// The middle value, or the greater of the two in the middle. `None` if there are none.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
