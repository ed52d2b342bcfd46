//! Do drops that merge and land keep their volume and momentum, and does any slip through thin ground?

mod scene;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::Parser;
use osculate::Vector;
use osculate::compare::plot::{Axis, Plot};
use osculate_experiments::{CommonArgs, Result, Run, say};
use scene::{Drop, Rain};
use serde::Serialize;

/// Lets drops fall through air with drag, merge on contact and land on a sheet with no thickness
#[derive(Parser)]
#[command(version)]
struct Args {
    /// How many drops there are at first [default: 3000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=30_000))]
    drops: Option<u32>,
    /// Steps in a second
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    fps: u32,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    time: f64,
    falling: usize,
    merges: usize,
    landed: usize,
    /// Drops with the ground above their centre.
    tunnelled: usize,
    /// As a share of the first volume.
    volume_error: f64,
    /// What gravity and drag do not account for, over the volume: a speed.
    momentum_error: f64,
}

fn all<'a>(rain: &'a Rain<'_>) -> impl Iterator<Item = &'a Drop> {
    rain.falling.iter().chain(&rain.landed)
}

fn totals(rain: &Rain<'_>) -> (f64, Vector) {
    (
        all(rain).map(|drop| drop.sphere.volume()).sum(),
        all(rain).map(Drop::momentum).sum::<Vector>() - rain.impulse,
    )
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("droplets", &args.common)?;
    let (ground, count) = (scene::ground()?, args.drops.unwrap_or(run.effort(3000, 500)));
    let start = Rain::new(&ground, count, 1.0 / f64::from(args.fps), &mut run.generator());
    let (mut rain, (volume, momentum), mut rows) = (start.clone(), totals(&start), Vec::new());
    loop {
        let now = totals(&rain);
        let is_under = |drop: &&Drop| ground.cast_ray(&drop.sphere.center, &Vector::y()).is_some();
        rows.push(Row {
            time: rain.time,
            falling: rain.falling.len(),
            merges: rain.merges,
            landed: rain.landed.len(),
            tunnelled: all(&rain).filter(is_under).count(),
            volume_error: (now.0 / volume - 1.0).abs(),
            momentum_error: (now.1 - momentum).norm() / volume,
        });
        if rain.is_over() {
            break;
        }
        // A row for about each tenth of a second.
        (0..args.fps.div_ceil(10)).try_for_each(|_| rain.step())?;
    }
    run.table("results.csv", &rows)?;
    say(format_args!(
        "A test at the end of each step would have missed {} of the {} landings.",
        rain.unseen_by_steps,
        rain.landed.len()
    ));
    let curve = |name: &str, count: fn(&Row) -> usize| {
        (name.into(), rows.iter().map(|row| [row.time, count(row) as f64]).collect())
    };
    let curves = vec![
        curve("falling", |row| row.falling),
        curve("merged away", |row| row.merges),
        curve("landed", |row| row.landed),
    ];
    let (x, y) = (Axis::linear("seconds"), Axis::linear("drops"));
    run.plot("plot.svg", &Plot { title: "What becomes of the drops".into(), x, y, curves })?;
    #[cfg(feature = "viewer")]
    run.show(|| Ok(view::new(start)))?;
    Ok(())
}
