//! Sweeps beside parry's nonlinear cast, and motions that make plain advancement crawl:
//! `cargo bench --bench sweep -- [A B]`.

mod support;

use std::f64::consts::TAU;

use osculate::continuous::{SweepOptions, sweep};
use osculate::motion::{Motion, Screw};
use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::{Mesh, Point, Pose, Result, Vector, shapes};
use parry3d_f64::query::{NonlinearRigidMotion, cast_shapes_nonlinear};
use parry3d_f64::shape::TriMesh;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use support::best_time;

const CASES: usize = 20;
const OPTIONS: SweepOptions = SweepOptions { tolerance: Some(1e-6), clearance: 0.0 };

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
        let place = vector().cross(&axis) * 0.4 - axis * 1.1;
        let start = Isometry3::from_parts(place.into(), UnitQuaternion::new(vector() * 3.0));
        Ok((start.try_into()?, Screw::about(&axis, &(place + vector() * 0.1).into(), angle, 2.2)?))
    };
    (0..CASES).map(draw).collect()
}

fn beside_parry(a: &Mesh, b: &Mesh) -> Result<()> {
    let (peer_a, peer_b, rest) =
        (TriMesh::try_from(a)?, TriMesh::try_from(b)?, Motion::still(Pose::identity()));
    println!(
        "| Angle | Hits | parry's hits | Ours | parry | Speed-up | With a clearance of 0.05 |\n|---|---|---|---|---|---|---|"
    );
    for angle in [0.0, 0.3, 2.0, 9.0] {
        let cases = screws(angle)?;
        let time = |options: &SweepOptions| {
            let hits = |&&(start, screw): &&(Pose, Screw)| {
                matches!(sweep(a.along(&Motion::screw(start, screw)), b.along(&rest), options), Ok(Some(_)))
            };
            let count = || cases.iter().filter(hits).count();
            (count(), best_time(1, 20, count) / CASES as f64)
        };
        let ((hits, ours), (_, wide)) = (time(&OPTIONS), time(&SweepOptions { clearance: 0.05, ..OPTIONS }));
        let peer_hit = |(start, screw): &&(Pose, Screw)| {
            let (motion, rest) = (screw.to_parry(start), NonlinearRigidMotion::identity());
            matches!(cast_shapes_nonlinear(&motion, &peer_a, &rest, &peer_b, 0.0, 1.0, true), Ok(Some(_)))
        };
        let (mut peer_hits, mut theirs) = (0, 0.0);
        for case in &cases {
            let mut hit = false;
            theirs += best_time(1, 1, || hit = peer_hit(&case)) / CASES as f64;
            peer_hits += usize::from(hit);
        }
        println!(
            "| {angle} | {hits} | {peer_hits} | {:.0} µs | {:.1} ms | {:.0}x | {:.0} µs |",
            ours * 1e6,
            theirs * 1e3,
            theirs / ours,
            wide * 1e6
        );
    }
    Ok(())
}

fn close_passes() -> Result<()> {
    let (gear, sphere) = (shapes::builtin("gear")?, shapes::builtin("sphere")?);
    let (block, sheet, rod) =
        (shapes::builtin("box")?, shapes::builtin("sheet")?, shapes::cuboid(Vector::x().add_scalar(0.01))?);
    let spin = |turns: f64| Screw::about(&Vector::y(), &Point::origin(), TAU * turns, 0.0);
    let slide = Screw::about(&Vector::x(), &Point::origin(), 0.0, 2.0)?;
    let roll = Screw::about(&Vector::z(), &Point::new(0.0, 1.0 + 1e-5, 0.0), TAU, 0.0)?;
    println!("\n| Motion, at a gap of 1e-5 | Hit | Time |\n|---|---|---|");
    for (name, a, screw, b) in [
        ("a box slides on a box", &block, slide, &block),
        ("a box turns 100 times on a box", &block, spin(100.0)?, &block),
        ("parallel rods slide", &rod, slide, &rod),
        ("a gear turns once on a sheet", &gear, spin(1.0)?, &sheet),
        ("a sphere turns once over a box", &sphere, roll, &block),
    ] {
        let [above, below] = [1e-5 - a.bounds().min.y, -b.bounds().max.y].map(|y| Pose::new(&[0.0, y, 0.0]));
        let (motion, rest) = (Motion::screw(above?, screw), Motion::still(below?));
        let run = || sweep(a.along(&motion), b.along(&rest), &OPTIONS);
        println!("| {name} | {} | {:.3} ms |", run()?.is_some(), best_time(1, 3, run) * 1e3);
    }
    Ok(())
}

fn main() -> Result<()> {
    let meshes = support::meshes(&["builtin:knot", "builtin:torus"]);
    beside_parry(&unit_sized(&meshes[0].1)?, &unit_sized(&meshes[meshes.len() - 1].1)?)?;
    close_passes()
}
