//! Queries along a trajectory and against a threshold, beside the same from cold:
//! `cargo bench --bench trajectories -- [MESH...]`. Each mesh meets the next, both scaled to a diagonal of 1.

mod support;

use std::hint::black_box;

use cpu_time::ThreadTime;
use osculate::interference::{SeparateOptions, Tracker, signed_distance};
use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::proximity::{distance, within};
use osculate::{Mesh, Pose, Result};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use support::contact::{DIRECTIONS, direction, touch, unit_size};

const PATHS: usize = 4;
const STEPS: usize = 100;

/// Paths on which A slides and turns by `step` in each step, while it is steered to keep the signed distance `gap`.
fn paths(a: &Mesh, b: &Mesh, gap: f64, step: f64) -> Result<Vec<Pose>> {
    let (mut rng, mut poses) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    while poses.len() < PATHS * STEPS {
        let Some(mut pose) = touch(a, b, &mut rng) else { continue };
        pose = pose.translated(&(pose.translation().normalize() * gap))?;
        let [way, axis] = [(); 2].map(|()| direction(rng.random_range(0..DIRECTIONS)));
        let mut tracker = Tracker::new(a, b);
        for _ in 0..STEPS {
            let found = tracker.signed_distance(pose, Pose::identity(), &SeparateOptions::default())?;
            let shift = way * step + found.normal * (gap - found.distance).clamp(-4.0 * step, 4.0 * step);
            // The body's radius is a half, so this turn moves its rim by the step.
            let turned = UnitQuaternion::new(axis * (2.0 * step)) * pose.isometry().rotation;
            pose = Isometry3::from_parts((pose.translation() + shift).into(), turned).try_into()?;
            poses.push(pose);
        }
    }
    Ok(poses)
}

/// The mean microseconds of processor time for a pose, and the answers.
fn timed<T>(poses: &[Pose], ask: impl FnMut(&Pose) -> Result<T>) -> Result<(f64, Vec<T>)> {
    let start = ThreadTime::now();
    let answers = black_box(poses.iter().map(ask).collect::<Result<_>>()?);
    Ok((1e6 * start.elapsed().as_secs_f64() / poses.len() as f64, answers))
}

fn main() -> Result<()> {
    let meshes = support::meshes(&["builtin:figure", "builtin:knot", "builtin:gear"]);
    let meshes = Vec::from_iter(meshes.iter().map(|(_, mesh)| unit_size(mesh)));
    let (still, options) = (Pose::identity(), SeparateOptions::default());
    println!(
        "| Signed distance | Step | From cold | Tracked | Speed-up | Worst ratio of answers | `within` half | `within` twice |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (gap, step) in [0.05, 0.005, -0.005, -0.05].into_iter().flat_map(|gap| [(gap, 1e-4), (gap, 1e-3)]) {
        let (mut times, mut worst) = ([0.0; 4], 1.0f64);
        for (a, b) in meshes.iter().zip(meshes.iter().cycle().skip(1)) {
            let (poses, mut tracker) = (paths(a, b, gap, step)?, Tracker::new(a, b));
            let cold = timed(&poses, |&pose| signed_distance(a.at(pose), b.at(still), &options))?;
            let warm = timed(&poses, |&pose| tracker.signed_distance(pose, still, &options))?;
            let least = Vec::from_iter(poses.iter().map(|&pose| distance(a.at(pose), b.at(still)).distance));
            let threshold = |factor: f64| {
                let mut limits = least.iter().map(|least| factor * least);
                timed(&poses, |&pose| within(a.at(pose), b.at(still), limits.next().unwrap_or(0.0)))
            };
            for (sum, time) in times.iter_mut().zip([cold.0, warm.0, threshold(0.5)?.0, threshold(2.0)?.0]) {
                *sum += time / meshes.len() as f64;
            }
            worst = cold
                .1
                .iter()
                .zip(&warm.1)
                .map(|(cold, warm)| warm.distance / cold.distance)
                .fold(worst, f64::max);
        }
        let [cold, warm, half, twice] = times;
        let thresholds = if gap > 0.0 { format!("{half:.1} µs | {twice:.1} µs") } else { " | ".into() };
        println!(
            "| {gap} | {step} | {cold:.0} µs | {warm:.1} µs | {:.1}x | {worst:.3} | {thresholds} |",
            cold / warm
        );
    }
    Ok(())
}
