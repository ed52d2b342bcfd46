//! When will bodies that move in each other's frames first touch?

mod scene;
#[cfg(feature = "viewer")]
mod view;

use std::collections::HashMap;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::world::{Body, touching};
use osculate_experiments::{CommonArgs, Result, Run, number_in, say};
use scene::Orrery;
use serde::Serialize;

const STEPS: [f64; 2] = [0.001, 0.1];

/// Predicts the first contact of each two bodies in nested orbits, and checks it by stepping through time
#[derive(Parser)]
#[command(version)]
struct Args {
    /// How far ahead to look; the innermost planet's year is 5 [default: 60]
    #[arg(long, value_name = "TIME", allow_negative_numbers = true, value_parser = number_in(0.0..=10_000.0))]
    horizon: Option<f64>,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    first: &'static str,
    second: &'static str,
    predicted: Option<f64>,
    /// The first time that steps of 0.001 find them touching.
    fine_steps: Option<f64>,
    /// The same for steps of 0.1.
    coarse_steps: Option<f64>,
}

/// The first step at which each pair touches.
fn stepped(orrery: &Orrery, step: f64, horizon: f64) -> Result<HashMap<[usize; 2], f64>> {
    let mut first = HashMap::new();
    for time in (0..).map(|count| f64::from(count) * step).take_while(|&time| time <= horizon) {
        let bodies: Vec<_> = orrery.shapes_at(time)?.into_iter().map(Body::new).collect();
        for pair in touching(&bodies)? {
            first.entry(pair).or_insert(time);
        }
    }
    Ok(first)
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("orrery", &args.common)?;
    let (orrery, horizon) =
        (Orrery::new(&mut run.generator())?, args.horizon.unwrap_or(run.effort(60.0, 20.0)));
    let [fine, coarse] = STEPS.map(|step| stepped(&orrery, step, horizon));
    let (fine, coarse, started) = (fine?, coarse?, Instant::now());
    let row = |pair: [usize; 2]| {
        let [first, second] = pair.map(|index| orrery.orbs[index].name);
        let predicted = orrery.next_contact(pair, 0.0..=horizon)?;
        Ok(Row {
            first,
            second,
            predicted,
            fine_steps: fine.get(&pair).copied(),
            coarse_steps: coarse.get(&pair).copied(),
        })
    };
    let mut rows: Vec<Row> = orrery.pairs().map(row).collect::<Result<_>>()?;
    let (pairs, milliseconds) = (rows.len(), 1e3 * started.elapsed().as_secs_f64());
    let due = |row: &Row| row.predicted.unwrap_or(f64::INFINITY);
    rows.sort_by(|a, b| due(a).total_cmp(&due(b)));
    run.write_table("results.csv", &rows)?;
    rows.retain(|row| row.predicted.or(row.fine_steps).or(row.coarse_steps).is_some());
    for Row { first, second, predicted, fine_steps, coarse_steps } in &rows {
        let [predicted, fine, coarse] = [predicted, fine_steps, coarse_steps]
            .map(|time| time.map_or("never".into(), |time| format!("{time:.4}")));
        say(format_args!(
            "  {first} and {second}: predicted {predicted}, by fine steps {fine}, by coarse steps {coarse}"
        ));
    }
    say(format_args!(
        "Of {pairs} pairs, {} touch by time {horizon}. Predicting them all took {milliseconds:.1} ms.",
        rows.len()
    ));
    for (step, found) in STEPS.into_iter().zip([|row: &Row| row.fine_steps, |row: &Row| row.coarse_steps]) {
        let is_seen =
            |row: &&Row| found(row).zip(row.predicted).is_some_and(|(seen, time)| seen - time < 1.01 * step);
        say(format_args!(
            "Steps of {step} see {} of those first contacts.",
            rows.iter().filter(is_seen).count()
        ));
    }
    #[cfg(feature = "viewer")]
    run.show(|| view::new(&orrery))?;
    Ok(())
}
