//! Can a game of billiards be the same at any frame rate, with no overlap and no energy from nowhere?

mod scene;
#[cfg(feature = "viewer")]
mod view;

use std::f64::consts::TAU;
use std::process::ExitCode;

use clap::Parser;
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::world::{BallEvent, BallEventKind, Balls};
use osculate_experiments::{CommonArgs, Result, Run, number_in, say};
use rand::RngExt;
use rayon::prelude::*;
use scene::{HALF_LENGTH, HALF_WIDTH, RADIUS, Shot, TOP_SPEED, energy, overlap, rack};
use serde::Serialize;

/// Plays one shot from event to event, and then checks many random breaks for overlap and for rising energy
#[derive(Parser)]
#[command(version)]
struct Args {
    /// The shot's direction in radians, anticlockwise from above; 0 is straight at the rack
    #[arg(long, default_value_t = 0.01, allow_negative_numbers = true, value_parser = number_in(-TAU..=TAU))]
    angle: f64,
    /// The shot's speed, in metres a second
    #[arg(long, default_value_t = 6.0, allow_negative_numbers = true, value_parser = number_in(0.0..=TOP_SPEED))]
    speed: f64,
    /// The speed at which two balls part, over the speed at which they met
    #[arg(long, default_value_t = 0.95, allow_negative_numbers = true, value_parser = number_in(0.0..=1.0))]
    restitution: f64,
    /// How many times a second to look at the table
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    fps: u32,
    /// How many random breaks to check [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    breaks: Option<u32>,
    #[command(flatten)]
    common: CommonArgs,
}

/// An event with the state after it, or a final position.
#[derive(Serialize)]
struct Row {
    what: &'static str,
    time: f64,
    ball: usize,
    /// The other ball, or the cushion.
    other: Option<usize>,
    x: f64,
    z: f64,
    energy: f64,
}

#[derive(Default, Serialize)]
struct Checks {
    breaks: u32,
    events: usize,
    jams: usize,
    /// In radii.
    worst_overlap: f64,
    /// From one look to the next, as a fraction of the energy.
    worst_energy_rise: f64,
}

/// Runs to rest, with a look at each event and at each frame.
fn watch(balls: &mut Balls, fps: u32, mut look: impl FnMut(&Balls, Option<BallEvent>)) {
    let mut frame = 1.0;
    while !balls.at_rest() {
        let event = balls.advance(frame / f64::from(fps));
        frame += if event.is_none() { 1.0 } else { 0.0 };
        look(balls, event);
    }
}

fn row(balls: &Balls, what: &'static str, ball: usize, other: Option<usize>) -> Option<Row> {
    let center = balls.balls().nth(ball)?.sphere.center;
    Some(Row { what, time: balls.time(), ball, other, x: center.x, z: center.z, energy: energy(balls) })
}

fn record(mut balls: Balls, shot: Shot, fps: u32) -> Result<Vec<Row>> {
    shot.play(&mut balls)?;
    let mut rows = Vec::from_iter(row(&balls, "shot", 0, None));
    watch(&mut balls, fps, |balls, event| {
        rows.extend(event.and_then(|event| match event.kind {
            BallEventKind::Ball(other) => row(balls, "ball", event.ball, Some(other)),
            BallEventKind::Wall(cushion) => row(balls, "cushion", event.ball, Some(cushion)),
            BallEventKind::Stop => row(balls, "stop", event.ball, None),
            _ => None,
        }));
    });
    rows.extend((0..balls.balls().len()).flat_map(|ball| row(&balls, "final", ball, None)));
    Ok(rows)
}

fn check_breaks(run: &Run, args: &Args) -> Result<Checks> {
    let mut rng = run.generator();
    let draw = |_| {
        let aside = rng.random_range(-0.9..0.9) * HALF_WIDTH;
        let angle = (aside + rng.random_range(-1.9..1.9) * RADIUS).atan2(HALF_LENGTH);
        (aside, Shot { angle, speed: rng.random_range(1.0..TOP_SPEED) })
    };
    let shots: Vec<_> = (0..args.breaks.unwrap_or(run.effort(1000, 50))).map(draw).collect();
    let check = |&(aside, shot): &(f64, Shot)| {
        let (mut balls, mut checks) =
            (rack(aside, args.restitution)?, Checks { breaks: 1, ..Checks::default() });
        shot.play(&mut balls)?;
        let mut before = energy(&balls);
        watch(&mut balls, args.fps, |balls, event| {
            checks.events += usize::from(event.is_some());
            checks.jams += usize::from(event.is_some_and(|event| event.jammed));
            checks.worst_overlap = checks.worst_overlap.max(overlap(balls));
            checks.worst_energy_rise = checks.worst_energy_rise.max(energy(balls) / before - 1.0);
            before = energy(balls);
        });
        Ok(checks)
    };
    shots.par_iter().map(check).try_reduce(Checks::default, |a, b| {
        Ok(Checks {
            breaks: a.breaks + b.breaks,
            events: a.events + b.events,
            jams: a.jams + b.jams,
            worst_overlap: a.worst_overlap.max(b.worst_overlap),
            worst_energy_rise: a.worst_energy_rise.max(b.worst_energy_rise),
        })
    })
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("billiards", &args.common)?;
    let (balls, shot) = (rack(0.0, args.restitution)?, Shot { angle: args.angle, speed: args.speed });
    let rows = record(balls.clone(), shot, args.fps)?;
    let count = |what| rows.iter().filter(|row| row.what == what).count();
    say(format_args!(
        "The shot makes {} contacts of two balls and {} with a cushion. All is at rest after {:.3} s.",
        count("ball"),
        count("cushion"),
        rows.last().map_or(0.0, |row| row.time)
    ));
    run.write_table("results.csv", &rows)?;
    let curves = vec![Curve::new("after each event", rows.iter().map(|row| [row.time, row.energy]))];
    let (x, y) = (Axis::linear("time (s)"), Axis::linear("energy of the balls (J)"));
    run.plot("plot.svg", &Plot { x, y, curves })?;
    run.table("breaks.csv", &[check_breaks(&run, &args)?])?;
    #[cfg(feature = "viewer")]
    run.show(|| view::new(balls, shot, !run.opens_window()))?;
    Ok(())
}
