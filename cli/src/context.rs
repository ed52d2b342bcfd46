//! What every command is given.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

use osculate::Progress;
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::{output, progress};

/// Quick commands show no progress at all.
const QUIET_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(next_help_heading = "For every command")]
pub struct SharedArgs {
    /// Print JSON instead of a summary
    #[arg(long, global = true)]
    json: bool,
    /// The number of threads; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The seed of everything random
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub struct Context {
    pub seed: u64,
    pub json: bool,
    started: Instant,
}

impl Context {
    /// Also starts the threads.
    pub fn new(args: &SharedArgs) -> Result<Self> {
        if let Some(threads) = args.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
            pool.map_err(|error| Failure::Input(format!("could not start {threads} threads: {error}")))?;
        }
        Ok(Self { seed: args.seed, json: args.json, started: Instant::now() })
    }

    /// Runs `work`, and shows on a terminal that it goes on. It is called `stage` until it reports.
    pub fn watch<T>(&self, stage: &str, work: impl FnOnce(Progress) -> T) -> T {
        progress::watch(stage, self.started + QUIET_TIME, work)
    }

    /// Prints an answer: one line of JSON, or its readable form.
    pub fn print(&self, answer: &(impl Serialize + Display)) -> Result {
        self.print_rows(&[answer], answer)
    }

    /// Prints a line of JSON for each row, or one readable summary of them all.
    pub fn print_rows(&self, rows: &[impl Serialize], summary: &impl Display) -> Result {
        output::print(|out| {
            if !self.json {
                return write!(out, "{summary}");
            }
            // A writer of a known type takes JSON's many tiny pieces far faster.
            let mut out = BufWriter::with_capacity(1 << 16, out);
            for row in rows {
                serde_json::to_writer(&mut out, row)?;
                writeln!(out)?;
            }
            out.flush()
        })
    }
}
