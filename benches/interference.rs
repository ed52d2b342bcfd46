//! Collide, distance and separate, beside parry: `cargo bench --bench interference -- [MESH...]`.
//! Each mesh meets the next, both scaled to a diagonal of 1.

mod support;

use osculate::interference::{SeparateOptions, separate};
use osculate::nalgebra::Isometry3;
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Pose, Vector};
use parry3d_f64::query;
use parry3d_f64::shape::TriMesh;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use support::best_time;
use support::contact::{DIRECTIONS, direction, pushed, touch, unit_size};

const TOUCHES: usize = 30;
const OVERLAPS: usize = 12;

/// The shortest free move in the search's directions, in steps of 2% of `length`, if it is shorter.
fn searched(a: &Mesh, b: &Mesh, pose: &Pose, length: f64) -> f64 {
    let is_free = |vector: Vector| {
        pose.translated(&vector).is_ok_and(|moved| !collide(a.at(moved), b.at(Pose::identity())))
    };
    let exit = |line: Vector| {
        let step = (1..=50).find(|&step| is_free(line * (length * f64::from(step) / 50.0)))?;
        let mut range = [step - 1, step].map(|step| length * f64::from(step) / 50.0);
        for _ in 0..8 {
            let middle = (range[0] + range[1]) / 2.0;
            range[usize::from(is_free(line * middle))] = middle;
        }
        Some(range[1])
    };
    (0..DIRECTIONS).into_par_iter().filter_map(|index| exit(direction(index))).reduce(|| length, f64::min)
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

fn main() {
    println!(
        "| Meshes | Collide | parry's | Distance | parry's | Separate, median | Length, p90 | Length, worst | Bound, median |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let meshes = support::meshes(&["builtin:figure", "builtin:knot", "builtin:gear"]);
    for ((first, a), (second, b)) in meshes.iter().zip(meshes.iter().cycle().skip(1)) {
        let (a, b, mut rng) = (unit_size(a), unit_size(b), Xoshiro256PlusPlus::seed_from_u64(1));
        let [peer_a, peer_b] = [&a, &b].map(|mesh| TriMesh::try_from(mesh).expect("parry takes the mesh"));
        let touches: Vec<Pose> =
            (0..100 * TOUCHES).filter_map(|_| touch(&a, &b, &mut rng)).take(TOUCHES).collect();
        let near: Vec<Pose> = [-0.001, 0.01]
            .iter()
            .flat_map(|&depth| touches.iter().map(move |pose| pushed(pose, depth)))
            .collect();
        let (apart, still, origin) =
            (&near[..touches.len()], b.at(Pose::identity()), Isometry3::<f64>::identity().into());
        let each = |poses: &[Pose], runs: usize, ask: &(dyn Fn(&Pose) -> bool + Sync)| {
            1e6 * best_time(1, runs, || poses.iter().filter(|pose| ask(pose)).count()) / poses.len() as f64
        };
        let times = [
            each(&near, 30, &|pose| collide(a.at(*pose), still)),
            each(&near, 3, &|pose| {
                query::intersection_test(&(*pose.isometry()).into(), &peer_a, &origin, &peer_b).is_ok()
            }),
            each(apart, 30, &|pose| distance(a.at(*pose), still).colliding),
            each(apart, 1, &|pose| {
                query::distance(&(*pose.isometry()).into(), &peer_a, &origin, &peer_b).is_ok()
            }),
        ];

        let (mut costs, mut lengths, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
        for (pose, depth) in
            touches.iter().take(OVERLAPS).flat_map(|pose| [0.01, 0.08, 0.3].map(|depth| (pose, depth)))
        {
            let pose = pushed(pose, depth);
            let ask =
                || separate(a.at(pose), still, &SeparateOptions::default()).expect("the defaults are valid");
            let found = ask();
            if found.vector != Vector::zeros() {
                costs.push(1e3 * best_time(1, 2, ask));
                lengths.push(found.vector.norm() / searched(&a, &b, &pose, found.vector.norm()));
                bounds.push(found.lower_bound / found.vector.norm());
            }
        }
        println!(
            "| {first}, {second} | {} | {:.1} ms | {:.3} | {:.3} | {:.2} |",
            times.map(|time| format!("{time:.1} µs")).join(" | "),
            quantile(&mut costs, 0.5),
            quantile(&mut lengths, 0.9),
            quantile(&mut lengths, 1.0),
            quantile(&mut bounds, 0.5),
        );
    }
}
