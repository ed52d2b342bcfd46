//! How the time of `tight` grows with spheres, triangles and threads, and what a refit and a tree cost:
//! `cargo bench --bench tight -- [MESH...]`.

mod support;

use std::f64::consts::FRAC_PI_2;

use osculate::measure::union_volume;
use osculate::nalgebra::Rotation3;
use osculate::pack::{Budget, PackOptions, RefitOptions, pack, refit};
use osculate::{Mesh, Result, SphereTree, Vector, shapes};

fn seconds(mesh: &Mesh, count: usize, threads: usize) -> f64 {
    let options = PackOptions { budget: Budget::Spheres(count), ..PackOptions::default() };
    let runs = if count > 64 { 1 } else { 3 };
    support::best_time(threads, runs, || pack(&support::fresh(mesh), &options).expect("the mesh packs"))
}

fn waste(mesh: &Mesh, tree: &SphereTree) -> Result<f64> {
    Ok(union_volume(tree.leaves())? - mesh.volume().map_or(0.0, |volume| volume.value))
}

/// Twists the mesh about its longest side, to a quarter turn in 20 frames. Gives the seconds of a refit and of a
/// fresh packing of the last frame, and the ratio of their wastes.
fn twist(mesh: &Mesh) -> Result<[f64; 3]> {
    let (middle, (axis, length)) = (mesh.bounds().center(), mesh.bounds().extents().argmax());
    let (mut tree, mut last, mut spent) = (pack(mesh, &PackOptions::default())?, mesh.clone(), 0.0);
    for frame in 1..=20 {
        let turn = |arm: Vector| {
            Rotation3::new(Vector::ith(axis, arm[axis] / length * FRAC_PI_2 * f64::from(frame) / 20.0)) * arm
        };
        let bent = mesh.with_vertices(mesh.vertices().iter().map(|p| middle + turn(p - middle)).collect())?;
        let carry = || refit(&tree, &last, &support::fresh(&bent), &RefitOptions::default());
        spent += support::best_time(1, 3, carry) / 20.0;
        (tree, last) = (carry()?, bent);
    }
    let fresh = pack(&last, &PackOptions::default())?;
    Ok([spent, seconds(&last, 64, 1), waste(&last, &tree)? / waste(&last, &fresh)?])
}

fn row(case: &str, first: f64, second: f64) {
    println!("| {case} | {first:.2} s | {second:.2} s | {:.2}x |", second / first);
}

fn main() -> Result<()> {
    println!("| Case | First | Second | Ratio |\n|---|---|---|---|");
    let (small, large) = (shapes::torus(1.0, 0.4, 100, 50)?, shapes::torus(1.0, 0.4, 1000, 500)?);
    row("Torus, 64 spheres: 10,000 and a million triangles", seconds(&small, 64, 1), seconds(&large, 64, 1));
    for (name, mesh) in support::meshes(&["builtin:figure"]) {
        let [few, many] = [64, 512].map(|count| seconds(&mesh, count, 1));
        row(&format!("{name}, 64 spheres: two threads and one"), seconds(&mesh, 64, 2), few);
        row(&format!("{name}, 512 spheres: two threads and one"), seconds(&mesh, 512, 2), many);
        row(&format!("{name}: 512 and 5,120 spheres"), many, seconds(&mesh, 5120, 1));
    }
    println!(
        "\n| Mesh | Refit of 64 spheres | Fresh packing | Waste over fresh | Leaves of 8 x 8 x 8, over flat |"
    );
    println!("|---|---|---|---|---|");
    for (name, mesh) in support::meshes(&["builtin:figure"]) {
        let [refit, fresh, ratio] = twist(&mesh)?;
        let [tree, flat] = [Budget::tree(8), Budget::Spheres(512)]
            .map(|budget| pack(&mesh, &PackOptions { budget, ..Default::default() }));
        let leaves = waste(&mesh, &tree?)? / waste(&mesh, &flat?)?;
        println!("| {name} | {:.1} ms | {:.0} ms | {ratio:.2} | {leaves:.2} |", refit * 1e3, fresh * 1e3);
    }
    Ok(())
}
