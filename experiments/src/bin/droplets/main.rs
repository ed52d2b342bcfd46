//! Do drops that merge and land keep their volume and momentum, and does any slip through thin ground?

mod scene;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::Parser;
use osculate::Vector;
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate_experiments::{CommonArgs, MeshArgs, Named, Result, Run, say};
use scene::{Drop, Rain};
use serde::Serialize;

/// Lets drops fall through air with drag, merge on contact and land on a sheet with no thickness, or on each
/// of your meshes, which is scaled to fit
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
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
    /// Drops whose centre has passed through the ground.
    tunnelled: usize,
    /// As a fraction of the first volume.
    volume_error: f64,
    /// What gravity and drag do not account for, over the volume: a speed.
    momentum_error: f64,
    mesh: String,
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

/// A row for about each tenth of a second, until the rain is over.
fn record(name: &str, mut rain: Rain<'_>, fps: u32) -> Result<Vec<Row>> {
    let ((volume, momentum), mut rows) = (totals(&rain), Vec::new());
    loop {
        let now = totals(&rain);
        rows.push(Row {
            time: rain.time,
            falling: rain.falling.len(),
            merges: rain.merges,
            landed: rain.landed.len(),
            tunnelled: rain.tunnelled,
            volume_error: (now.0 / volume - 1.0).abs(),
            momentum_error: (now.1 - momentum).norm() / volume,
            mesh: name.into(),
        });
        if rain.is_over() {
            break;
        }
        (0..fps.div_ceil(10)).try_for_each(|_| rain.step())?;
    }
    let Rain { tunnelled, unseen_by_steps, landed, .. } = rain;
    say(format_args!(
        "On {name:?}, {tunnelled} drops tunnel. A test at the end of each step would have missed {unseen_by_steps} of \
         the {} landings.",
        landed.len()
    ));
    Ok(rows)
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("droplets", &args.common)?;
    let (mut grounds, mut unfit) = args.meshes.read(&[], scene::as_ground)?;
    if !args.meshes.are_given() {
        grounds.push(Named { name: "wavy sheet".into(), mesh: scene::wavy_sheet()? });
    }
    let count = args.drops.unwrap_or(run.effort(3000, 500));
    let start = |ground| Rain::new(ground, count, 1.0 / f64::from(args.fps), &mut run.generator());
    let runs = grounds
        .iter()
        .filter_map(|Named { name, mesh }| unfit.catch(name, record(name, start(mesh), args.fps)));
    let rows = Vec::from_iter(runs.flatten());
    run.results(&rows, "mesh", &unfit)?;
    let first = rows.iter().take_while(|row| row.mesh == rows[0].mesh);
    let curve = |name, count: fn(&Row) -> usize| {
        Curve::new(name, first.clone().map(|row| [row.time, count(row) as f64]))
    };
    let curves = vec![
        curve("falling", |row| row.falling),
        curve("merged away", |row| row.merges),
        curve("landed", |row| row.landed),
    ];
    run.plot("plot.svg", &Plot { x: Axis::linear("time (s)"), y: Axis::linear("drops"), curves })?;
    #[cfg(feature = "viewer")]
    run.show(|| Ok(view::new(start(&grounds[0].mesh))))?;
    Ok(())
}
