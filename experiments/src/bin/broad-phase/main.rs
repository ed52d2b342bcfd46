//! What does it cost to find the pairs among many moving bodies, and then to test each pair?

mod finders;
mod narrow;
mod scene;
#[cfg(feature = "viewer")]
mod view;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::ExitCode;

use clap::Parser;
use cpu_time::ThreadTime;
use finders::{Finder, Method};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate_experiments::{CommonArgs, Result, Run, median, say};
use scene::{Battle, Sizes};
use serde::Serialize;

/// All pairs are tried in as many frames of a round as this many tests allow.
const BEARABLE_TESTS: usize = 50_000_000;

/// Finds the pairs among craft and lasers by trying all, with a grid and with parry's Bvh; then compares
/// stand-ins for a mesh by their false hits and cost
#[derive(Parser)]
#[command(version)]
struct Args {
    /// The numbers of bodies [default: 1000,10000,100000]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(2..=10_000_000))]
    bodies: Vec<u32>,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    sizes: Sizes,
    method: Method,
    bodies: usize,
    frames: usize,
    /// In the first frame.
    pairs: usize,
    /// Whether every frame's pairs are the grid's.
    same_pairs: bool,
    /// The median CPU time of a frame.
    milliseconds: f64,
    times_the_grid: f64,
}

/// A frame's CPU seconds, and the number and a hash of its pairs.
type Frame = (f64, (usize, u64));

fn play(method: Method, mut battle: Battle, frames: usize) -> Result<Vec<Frame>> {
    let mut finder = Finder::new(method, &battle);
    let frame = |_| {
        battle.step();
        let started = ThreadTime::now();
        let pairs = finder.pairs(&battle)?;
        let (seconds, mut pairs) = (started.elapsed().as_secs_f64(), pairs.to_vec());
        pairs.sort_unstable();
        Ok((seconds, (pairs.len(), BuildHasherDefault::<DefaultHasher>::new().hash_one(&pairs))))
    };
    (0..frames).map(frame).collect()
}

fn compare(run: &Run, sizes: Sizes, counts: &[u32]) -> Result<Vec<Row>> {
    let battles: Vec<_> =
        counts.iter().map(|&count| Battle::new(count as usize, sizes, &mut run.generator())).collect();
    let (frames, rounds) = run.effort((10, 6), (4, 1));
    let mut jobs = Vec::new();
    // The closest competitors run next to each other, so that they find the machine in the same state.
    for method in [Method::Grid].into_iter().chain(Method::PARRY).chain([Method::AllPairs]) {
        for battle in &battles {
            let bearable = (2 * BEARABLE_TESTS / battle.boxes.len().pow(2)).min(frames);
            jobs.push((
                method,
                battle,
                if method == Method::AllPairs { bearable } else { frames },
                f64::INFINITY,
                vec![],
            ));
        }
    }
    jobs.retain(|job| job.2 > 0);
    // The best of some rounds counts, so that a busy spell of the machine does not fall on one method.
    for _ in 0..rounds {
        for (method, battle, frames, best, played) in &mut jobs {
            *played = play(*method, Battle::clone(battle), *frames)?;
            *best = best.min(median(played.iter().map(|frame| frame.0)).unwrap_or(f64::INFINITY));
        }
    }
    let rows = jobs.iter().flat_map(|&(method, battle, frames, best, ref played)| {
        jobs.iter().find(|grid| std::ptr::eq(grid.1, battle)).map(|(.., grid_best, grid_played)| Row {
            sizes,
            method,
            bodies: battle.boxes.len(),
            frames,
            pairs: played[0].1.0,
            same_pairs: played.iter().zip(grid_played).all(|(own, grid)| own.1 == grid.1),
            milliseconds: 1e3 * best,
            times_the_grid: best / grid_best,
        })
    });
    Ok(rows.collect())
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(Args { mut bodies, common }: Args) -> Result {
    let run = Run::start("broad-phase", &common)?;
    if bodies.is_empty() {
        bodies = run.effort(vec![1000, 10_000, 100_000], vec![1000, 10_000]);
    }
    bodies.sort_unstable();
    bodies.dedup();
    let mut rows = compare(&run, Sizes::Alike, &bodies)?;
    rows.extend(compare(&run, Sizes::Thousandfold, &bodies)?);
    run.table("results.csv", &rows)?;
    if rows.iter().any(|row| !row.same_pairs) {
        return Err("the methods disagree on the pairs".into());
    }
    for own in rows.chunk_by(|a, b| a.sizes == b.sizes) {
        let parry = own.iter().filter(|row| Method::PARRY.contains(&row.method));
        let (least, sizes) =
            (parry.map(|row| row.times_the_grid).fold(f64::INFINITY, f64::min), own[0].sizes.name());
        say(format_args!("With sizes {sizes} the grid is at least {least:.1} times as fast as parry's Bvh."));
    }
    let series = || rows.chunk_by(|a, b| (a.sizes, a.method) == (b.sizes, b.method));
    for own in series().filter(|own| own.len() > 1 && own[0].method == Method::Grid) {
        let steps = own.windows(2).map(|two| {
            format!(
                "{:.1} times from {} to {} bodies",
                two[1].milliseconds / two[0].milliseconds,
                two[0].bodies,
                two[1].bodies
            )
        });
        say(format_args!(
            "With sizes {} its cost grows {}.",
            own[0].sizes.name(),
            steps.collect::<Vec<_>>().join(", ")
        ));
    }
    for (name, sizes) in [("plot.svg", Sizes::Alike), ("thousandfold.svg", Sizes::Thousandfold)] {
        let curves = series().filter(|own| own[0].sizes == sizes).map(|own| {
            Curve::new(
                <&str>::from(own[0].method),
                own.iter().map(|row| [row.bodies as f64, row.milliseconds]),
            )
        });
        let (x, y) = (Axis::log("bodies"), Axis::log("time to find the pairs (ms)"));
        run.plot(name, &Plot { x, y, curves: curves.collect() })?;
    }
    run.table("narrow.csv", &narrow::rows(&run)?)?;
    #[cfg(feature = "viewer")]
    run.show(|| view::new(bodies[0] as usize, &run))?;
    Ok(())
}
