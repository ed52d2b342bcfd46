//! Sweeps beside parry's nonlinear cast, and motions that make plain advancement crawl:
//! `cargo bench --bench sweep -- [A B] [--no-parry]`.

mod support;

use std::f64::consts::TAU;

use osculate::continuous::{SweepOptions, sweep, sweep_trees};
use osculate::motion::{Motion, Screw};
use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::proximity::CoveredMesh;
use osculate::{Mesh, Point, Pose, Result, Vector, shapes};
use parry3d_f64::query::{NonlinearRigidMotion, cast_shapes_nonlinear};
use parry3d_f64::shape::TriMesh;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use support::best_time;

const CASES: usize = 100;
const ANGLES: [f64; 4] = [0.0, 0.3, 2.0, 9.0];
/// parry starts no further case of a row after this long.
const PEER_SECONDS: f64 = 10.0;
fn options() -> SweepOptions {
    SweepOptions { tolerance: Some(1e-6), ..Default::default() }
}

/// Centred, with a diagonal of 1.
fn unit_sized(mesh: &Mesh) -> Result<Mesh> {
    let bounds = mesh.bounds();
    let vertices = mesh.vertices().iter().map(|p| Point::from((p - bounds.center()) / bounds.diagonal()));
    Mesh::new(vertices.collect(), mesh.faces().to_vec())
}

/// Screws that start clear of a body at the origin, and drill past it or into it.
fn screws(angle: f64) -> Result<Vec<(Pose, Screw)>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut vector = || Vector::from_fn(|_, _| rng.random_range(-1.0..1.0));
    let draw = |_| {
        let axis = vector().normalize();
        let place = vector().cross(&axis) * 0.6 - axis * 1.1;
        let start = Isometry3::from_parts(place.into(), UnitQuaternion::new(vector() * 3.0));
        Ok((start.try_into()?, Screw::about(&axis, &(place + vector() * 0.1).into(), angle, 2.2)?))
    };
    (0..CASES).map(draw).collect()
}

/// The number of hits, and the seconds for each case.
fn time(a: &Mesh, b: &Mesh, cases: &[(Pose, Screw)], options: &SweepOptions) -> (usize, f64) {
    let rest = Motion::still(Pose::identity());
    let hits = |&&(start, screw): &&(Pose, Screw)| {
        matches!(sweep(a.along(&Motion::screw(start, screw)), b.along(&rest), options), Ok(Some(_)))
    };
    let count = || cases.iter().filter(hits).count();
    (count(), best_time(1, 10, count) / cases.len() as f64)
}

fn alone(a: &Mesh, b: &Mesh) -> Result<()> {
    let budget = Budget::Tree { branch: 8, depth: 2 };
    let packing = PackOptions { method: Method::Cluster, budget, ..PackOptions::default() };
    let (tree_a, tree_b) =
        (CoveredMesh::new(a, &pack(a, &packing)?)?, CoveredMesh::new(b, &pack(b, &packing)?)?);
    let rest = Motion::still(Pose::identity());
    println!(
        "| Angle | Hits in {CASES} | Sweep | With a clearance of 0.05 | Trees of 64 spheres |\n|---|---|---|---|---|"
    );
    for angle in ANGLES {
        let cases = screws(angle)?;
        let (hits, plain) = time(a, b, &cases, &options());
        let (_, wide) = time(a, b, &cases, &SweepOptions { clearance: 0.05, ..options() });
        let bound = |&(start, screw): &_| {
            sweep_trees((&tree_a, &Motion::screw(start, screw)), (&tree_b, &rest), &options())
        };
        let trees = best_time(1, 10, || cases.iter().map(bound).collect::<Vec<_>>()) / CASES as f64;
        println!(
            "| {angle} | {hits} | {:.0} µs | {:.0} µs | {:.0} µs |",
            plain * 1e6,
            wide * 1e6,
            trees * 1e6
        );
    }
    Ok(())
}

fn beside_parry(a: &Mesh, b: &Mesh) -> Result<()> {
    let (peer_a, peer_b) = (TriMesh::try_from(a)?, TriMesh::try_from(b)?);
    println!("\n| Angle | Cases | Ours | parry | Speed-up |\n|---|---|---|---|---|");
    for angle in ANGLES {
        let (cases, mut done, mut spent) = (screws(angle)?, 0, 0.0);
        while done < CASES && spent < PEER_SECONDS {
            let (motion, rest) = (cases[done].1.to_parry(&cases[done].0), NonlinearRigidMotion::identity());
            spent +=
                best_time(1, 1, || cast_shapes_nonlinear(&motion, &peer_a, &rest, &peer_b, 0.0, 1.0, true));
            done += 1;
        }
        let (ours, theirs) = (time(a, b, &cases[..done], &options()).1, spent / done as f64);
        println!(
            "| {angle} | {done} | {:.0} µs | {:.0} ms | {:.0}x |",
            ours * 1e6,
            theirs * 1e3,
            theirs / ours
        );
    }
    Ok(())
}

fn close_passes() -> Result<()> {
    let (gear, sphere) = (shapes::builtin("gear")?, shapes::builtin("sphere")?);
    let (block, sheet, rod) =
        (shapes::builtin("box")?, shapes::builtin("sheet")?, shapes::cuboid(Vector::x().add_scalar(0.01))?);
    let spin = |turns: f64, slide| Screw::about(&Vector::y(), &Point::origin(), TAU * turns, slide);
    let slide = Screw::about(&Vector::x(), &Point::origin(), 0.0, 2.0)?;
    let roll = Screw::about(&Vector::z(), &Point::new(0.0, 1.0 + 1e-5, 0.0), TAU, 0.0)?;
    println!("\n| Motion, at a gap of 1e-5 | Hit | Time |\n|---|---|---|");
    for (name, a, screw, b) in [
        ("a box slides on a box", &block, slide, &block),
        ("a box turns 100 times on a box, rising", &block, spin(100.0, 1e-5)?, &block),
        ("parallel rods slide", &rod, slide, &rod),
        ("a gear turns 100 times on a sheet", &gear, spin(100.0, 0.0)?, &sheet),
        ("a sphere turns once over a box", &sphere, roll, &block),
    ] {
        let [above, below] = [1e-5 - a.bounds().min.y, -b.bounds().max.y].map(|y| Pose::new(&[0.0, y, 0.0]));
        let (motion, rest) = (Motion::screw(above?, screw), Motion::still(below?));
        let run = || sweep(a.along(&motion), b.along(&rest), &options());
        println!("| {name} | {} | {:.3} ms |", run()?.is_some(), best_time(1, 3, run) * 1e3);
    }
    Ok(())
}

fn main() -> Result<()> {
    let meshes = support::meshes(&["builtin:knot", "builtin:torus"]);
    let (a, b) = (unit_sized(&meshes[0].1)?, unit_sized(&meshes[meshes.len() - 1].1)?);
    alone(&a, &b)?;
    close_passes()?;
    if std::env::args().any(|argument| argument == "--no-parry") { Ok(()) } else { beside_parry(&a, &b) }
}
