//! Heaps pushed apart: `cargo bench --bench push_apart -- [MESH...]`. The meshes are scaled to a diagonal of 1.

mod support;

use osculate::nalgebra::Isometry3;
use osculate::world::{Body, PushOptions, push_apart, touching};
use osculate::{Result, Sphere, Vector};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use support::contact::unit_size;
use support::cpu_seconds;

const HEAP: usize = 1000;

fn heap(name: &str, mut bodies: Vec<Body>) -> Result<()> {
    let pairs = touching(&bodies)?.len();
    let (pushed, seconds) = cpu_seconds(|| push_apart(&mut bodies, &PushOptions::default()));
    let pushed = pushed?;
    let mean = pushed.moves.iter().map(|vector| vector.norm()).sum::<f64>() / bodies.len() as f64;
    println!(
        "| {name} | {pairs} | {} | {} | {seconds:.3} | {:.2} | {mean:.3} |",
        pushed.overlapping.len(),
        pushed.passes,
        1000.0 * seconds / pairs as f64
    );
    Ok(())
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("a thread can start");
    let mut meshes = support::meshes(&["builtin:figure", "builtin:knot", "builtin:gear", "builtin:torus"]);
    meshes.iter_mut().for_each(|(_, mesh)| *mesh = unit_size(mesh));
    println!("| Bodies | Pairs that overlap | Left | Passes | CPU s | For 1,000 pairs | Mean move |");
    println!("|---|---|---|---|---|---|---|");
    for side in [8.0, 6.0, 4.5, 3.0] {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut vector = |reach: f64| Vector::from_fn(|_, _| rng.random_range(-reach..reach));
        let mut body = |index: usize| {
            let pose = Isometry3::new(vector(side / 2.0), vector(3.0)).try_into()?;
            Ok(Body::new(meshes[index % meshes.len()].1.at(pose)))
        };
        heap(
            &format!("{HEAP} meshes in a cube of side {side}"),
            (0..HEAP).map(&mut body).collect::<Result<_>>()?,
        )?;
    }
    let in_row = |index: i32| Body::new(Sphere::from([f64::from(index), 0.0, 0.0, 1.0]));
    heap("30 spheres in a row", (0..30).map(in_row).collect())
}
