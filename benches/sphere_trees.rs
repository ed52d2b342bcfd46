//! Queries on trees of 512 leaves, beside the exact ones on their meshes:
//! `cargo bench --bench sphere_trees -- [MESH...]`. Each mesh meets the next, both scaled to a diagonal of 1.

mod support;

use std::hint::black_box;

use cpu_time::ProcessTime;
use osculate::continuous::{SweepOptions, sweep};
use osculate::motion::Motion;
use osculate::pack::{Budget, PackOptions, pack};
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Result, SphereTree, Vector};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use support::contact::{pushed, touch, unit_size};

const TOUCHES: usize = 1000;
const POINTS: usize = 100_000;

/// How far past a first touch the bodies are pushed. The first two are the poses of the `interference` benchmark.
const DEPTHS: [f64; 4] = [0.01, -0.001, -0.01, -0.03];

/// Processor microseconds for each of `count` cases, the least of some runs.
fn micros<T>(count: usize, runs: usize, work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = ProcessTime::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    1e6 * (0..runs).map(once).fold(f64::INFINITY, f64::min) / count as f64
}

fn each<C, T>(cases: &[C], runs: usize, ask: impl Fn(&C) -> T) -> f64 {
    micros(cases.len(), runs, || cases.iter().for_each(|case| _ = black_box(ask(case))))
}

/// Prints the rows of `collide`, and gives the row of the other queries.
fn compare(name: &str, [a, b]: [&Mesh; 2], [first, second]: [&SphereTree; 2]) -> String {
    let (mut rng, rest) = (Xoshiro256PlusPlus::seed_from_u64(1), Pose::identity());
    let touches = Vec::from_iter((0..100 * TOUCHES).filter_map(|_| touch(a, b, &mut rng)).take(TOUCHES));
    let at_depth = |depth| Vec::from_iter(touches.iter().map(|pose| pushed(pose, depth)));
    let exact = |pose: &Pose| collide(a.at(*pose), b.at(rest));
    let by_trees = |pose: &Pose| first.collide(pose, second, &rest);
    for depth in DEPTHS {
        let poses = at_depth(depth);
        let count = |answers| poses.iter().filter(|pose| (exact(pose), by_trees(pose)) == answers).count();
        let (meshes, trees) = (each(&poses, 9, exact), each(&poses, 9, by_trees));
        let (false_hits, misses) = (count((false, true)), count((true, false)));
        println!(
            "| {name} | {depth} | {meshes:.1} µs | {trees:.2} µs | {:.1}x | {false_hits} of {} | {misses} |",
            meshes / trees,
            false_hits + count((false, false))
        );
    }
    let (apart, still, options) = (at_depth(-0.03), Motion::still(rest), SweepOptions::default());
    let motions =
        Vec::from_iter(apart.iter().take(200).map(|pose| Motion::between(pushed(pose, -0.5), rest)));
    let times = [
        each(&at_depth(-0.01), 3, |pose| first.collide(pose, b, &rest)),
        each(&apart, 3, |pose| distance(a.at(*pose), b.at(rest))),
        each(&apart, 3, |pose| first.distance(pose, second, &rest)),
        each(&apart, 3, |pose| first.distance(pose, b, &rest)),
        each(&motions, 1, |motion| sweep(a.along(motion), b.along(&still), &options)),
        each(&motions, 1, |motion| first.sweep(motion, second, &still, &options)),
        each(&motions, 1, |motion| first.sweep(motion, b, &still, &options)),
    ];
    let sides = a.bounds().extents() * 1.2;
    let point =
        |_| Point::from(Vector::from(rng.random::<[f64; 3]>()).add_scalar(-0.5).component_mul(&sides));
    let points = Vec::from_iter((0..POINTS).map(point));
    let fields = [
        micros(POINTS, 2, || a.signed_distance_each(&points)),
        micros(POINTS, 2, || first.signed_distance_each(&points)),
    ];
    let cells = times.iter().map(|time| format!("{time:.1}")).chain(fields.map(|time| format!("{time:.2}")));
    format!("| {name} | {} |", Vec::from_iter(cells).join(" | "))
}

fn main() -> Result<()> {
    let options =
        PackOptions { budget: Budget::Tree { branch: 8, depth: 3 }, effort: 2, ..Default::default() };
    let mut bodies = Vec::new();
    for (name, mesh) in support::meshes(&["builtin:figure", "builtin:knot", "builtin:gear"]) {
        let mesh = unit_size(&mesh);
        bodies.push((name, pack(&mesh, &options)?, mesh));
    }
    println!("| Meshes | Depth | Meshes' collide | Trees' | Speed-up | False hits | Misses |");
    println!("|---|---|---|---|---|---|---|");
    let pairs = bodies.iter().zip(bodies.iter().cycle().skip(1));
    let rows =
        Vec::from_iter(pairs.map(|(a, b)| compare(&format!("{}, {}", a.0, b.0), [&a.2, &b.2], [&a.1, &b.1])));
    println!(
        "\n| µs | Collide: tree, mesh | Distance: meshes | trees | tree, mesh | Sweep: meshes | trees | tree, mesh \
         | Signed distance: mesh | tree |\n|---|---|---|---|---|---|---|---|---|---|\n{}",
        rows.join("\n")
    );
    Ok(())
}
