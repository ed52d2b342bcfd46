//! How long can a craft be steered past obstacles, when no hit goes unseen at any speed?

mod pilot;
mod scene;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::Parser;
use osculate_experiments::{CommonArgs, Result, Run, number_in, say};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use scene::{Game, Meshes};
use serde::Serialize;

/// Flies a craft past obstacles until it is hit: with no steering, with a scripted player, and with --view
/// by the arrow keys
#[derive(Parser)]
#[command(version)]
struct Args {
    /// End a scripted run after this long [default: 120]
    #[arg(long, allow_negative_numbers = true, value_parser = number_in(0.0..=3600.0))]
    seconds: Option<f64>,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    course: u32,
    player: &'static str,
    seconds: f64,
    passed: usize,
    speed: f64,
    hit: bool,
    /// Between the two meshes when the run ends: above 0, and within the sweep's tolerance.
    gap_at_hit: Option<f64>,
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("obstacles", &args.common)?;
    let (meshes, limit) = (Meshes::new()?, args.seconds.unwrap_or(run.effort(120.0, 30.0)));
    let start = |course: u32| {
        Game::new(&meshes, Xoshiro256PlusPlus::seed_from_u64(run.seed().wrapping_add(course.into())))
    };
    let mut rows = Vec::new();
    for course in 0..run.effort(8, 3) {
        for (player, steers) in [("idle", false), ("scripted", true)] {
            let mut game = start(course)?;
            while game.hit.is_none() && game.time < limit {
                if steers {
                    pilot::steer(&mut game)?;
                }
                game.step()?;
            }
            let (Game { time: seconds, passed, .. }, gap_at_hit) = (&game, game.gap_at_hit());
            rows.push(Row {
                course,
                player,
                seconds: *seconds,
                passed: *passed,
                speed: game.speed(),
                hit: game.hit.is_some(),
                gap_at_hit,
            });
        }
    }
    run.table("results.csv", &rows)?;
    let passed = |player| rows.iter().filter(|row| row.player == player).map(|row| row.passed).sum::<usize>();
    say(format_args!(
        "The scripted player passes {} obstacles in all, and an idle one {}.",
        passed("scripted"),
        passed("idle")
    ));
    #[cfg(feature = "viewer")]
    run.show(|| Ok(view::new(start(0)?, !run.opens_window())))?;
    Ok(())
}
