//! From a mesh to a sphere tree, some queries, a comparison and a plot. `docs/tutorial-rust.md` explains each step.
//!
//!     cargo run --release --no-default-features --example tutorial -- MESH

use osculate::compare::{CompareOptions, Comparison, Entry, Pictures};
use osculate::continuous::{SweepOptions, sweep};
use osculate::formats::{SphereFileOptions, read_mesh, write_spheres};
use osculate::interference::{SeparateOptions, separate};
use osculate::measure::{MeasureOptions, measure};
use osculate::motion::Motion;
use osculate::pack::{Budget, Method, PackOptions, pack, verify};
use osculate::proximity::{collide, distance};
use osculate::{Pose, Result};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or("data/figure.obj".into());
    let mesh = read_mesh(&path)?;
    println!("{} triangles, {:?}", mesh.faces().len(), mesh.solid_kind());

    let options = PackOptions { budget: Budget::Tree { branch: 8, depth: 2 }, ..Default::default() };
    let tree = pack(&mesh, &options)?;
    verify(&mesh, &tree, &options)?;
    write_spheres("tree.json", &tree, &SphereFileOptions::default())?;
    for level in measure(&mesh, &tree, &MeasureOptions::default())?.levels {
        if let Some(excess) = level.excess {
            println!("excess with {}: {:.3}", level.spheres, excess.value);
        }
    }

    let ring = read_mesh("builtin:torus")?;
    let (origin, above) = (Pose::identity(), Pose::new(&[0.0, 1.5, 0.0])?);
    println!("distance of the mesh: {:.4}", distance(mesh.at(above), ring.at(origin)).distance);
    println!("distance of the tree: {:.4}", tree.distance(&above, &ring, &origin).distance);

    let (fall, rest) = (Motion::between(above, Pose::new(&[0.0, -1.5, 0.0])?), Motion::still(origin));
    match sweep(mesh.along(&fall), ring.along(&rest), &SweepOptions::default())? {
        Some(contact) => println!("first contact at time {:.4}", contact.time),
        None => println!("no contact"),
    }

    let proof = SeparateOptions { gap: Some(0.01), ..Default::default() };
    let found = separate(mesh.at(origin), ring.at(origin), &proof)?;
    println!("depth from {:.4} to {:.4}", found.lower_bound, found.vector.norm());
    let moved = origin.translated(&found.vector)?;
    println!("colliding after the move: {}", collide(mesh.at(moved), ring.at(origin)));

    let entries = vec![Entry::Method(Method::Tight), Entry::Method(Method::Octree)];
    let options = CompareOptions { entries, spheres: vec![8, 32], ..Default::default() };
    let comparison = Comparison::open(&[&path], "lab", &options)?;
    comparison.run()?;
    let report = comparison.report();
    report.write("lab", &Pictures::default())?;
    println!("{report}");
    Ok(())
}
