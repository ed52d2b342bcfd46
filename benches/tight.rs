//! How the time of `tight` grows with spheres, triangles and threads: `cargo bench --bench tight`.

mod support;

use osculate::pack::{Budget, PackOptions, pack};
use osculate::{Mesh, Result, shapes};

fn seconds(mesh: &Mesh, count: usize, threads: usize) -> f64 {
    let options = PackOptions { budget: Budget::Spheres(count), ..PackOptions::default() };
    let runs = if count > 64 { 1 } else { 3 };
    support::best_time(threads, runs, || pack(&support::fresh(mesh), &options).expect("the mesh packs"))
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
    Ok(())
}
