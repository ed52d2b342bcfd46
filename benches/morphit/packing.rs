//! `tight` beside morphit, on one thread: `cargo run --release --bin packing-beside-morphit -p
//! osculate-morphit-bench -- [MESH...]`.

mod peer;
#[path = "../support/mod.rs"]
mod support;

use osculate::measure::union_volume;
use osculate::pack::{Budget, PackOptions, grow_to_cover, pack};
use osculate::{Result, Sphere};

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("a thread can start");
    println!(
        "| Mesh | Spheres | Effort | Volume ratio | Time | morphit, grown | Its time | Time over its time |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (name, mesh) in support::meshes(&["builtin:figure", "builtin:gear"]) {
        let volume = mesh.volume().map_or(f64::NAN, |volume| volume.value);
        let ratio = |spheres: &[Sphere]| union_volume(spheres).map(|union| union / volume);
        for (count, efforts) in [(8, &[4][..]), (64, &[4, 1]), (512, &[4])] {
            let (spheres, theirs) = peer::morphit(&mesh, count);
            let grown = ratio(&grow_to_cover(&mesh, &spheres)?)?;
            for &effort in efforts {
                let options =
                    PackOptions { budget: Budget::Spheres(count), effort, ..PackOptions::default() };
                let (tree, ours) = support::cpu_seconds(|| pack(&support::fresh(&mesh), &options));
                println!(
                    "| {name} | {count} | {effort} | {:.3} | {ours:.3} s | {grown:.3} | {theirs:.2} s | {:.3} |",
                    ratio(tree?.leaves())?,
                    ours / theirs
                );
            }
        }
    }
    Ok(())
}
