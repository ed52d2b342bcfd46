//! What CAD meshes cost, as ratios to clean, aligned or smaller ones: `cargo bench --bench awkward -- [QUERY...]`.

mod support;

use osculate::cloth::{CheckOptions, Cloth};
use osculate::continuous::{SweepOptions, sweep};
use osculate::interference::{SeparateOptions, separate};
use osculate::measure::{MeasureOptions, measure};
use osculate::motion::{Motion, Screw};
use osculate::pack::{Budget, PackOptions, pack};
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Result, Sphere, SphereTree, Vector, shapes};
use support::{best_time, cad, fresh};

/// Each takes a mesh that is about 2 wide, and a direction across it. A second body is a copy, moved that way.
type Query = fn(&Mesh, Vector) -> Result<()>;

const QUERIES: [(&str, Query); 7] = [
    ("info", |mesh, _| ignore(Ok(mesh.info()))),
    ("distance", |mesh, across| {
        ignore(Ok(distance(mesh.at(moved(across * 2.1)?), mesh.at(Pose::identity()))))
    }),
    ("sweep", |mesh, across| {
        let screw = Screw::about(&across, &Point::origin(), 0.3, -2.0)?;
        let (approach, rest) = (Motion::screw(moved(across * 3.0)?, screw), Motion::still(Pose::identity()));
        ignore(sweep(mesh.along(&approach), mesh.along(&rest), &SweepOptions::default()))
    }),
    ("separate", |mesh, across| {
        ignore(separate(
            mesh.at(moved(across * 1.9)?),
            mesh.at(Pose::identity()),
            &SeparateOptions::default(),
        ))
    }),
    ("cloth check", |mesh, _| {
        ignore(Cloth::new(mesh, &[])?.check(mesh.vertices(), &CheckOptions::default()))
    }),
    ("measure", |mesh, _| {
        let ball = Sphere { center: mesh.bounds().center(), radius: 0.9 };
        ignore(measure(mesh, &SphereTree::flat(vec![ball])?, &MeasureOptions::default()))
    }),
    ("pack", |mesh, _| {
        ignore(pack(mesh, &PackOptions { budget: Budget::Spheres(32), ..Default::default() }))
    }),
];

fn ignore<T>(answer: Result<T>) -> Result<()> {
    std::hint::black_box(answer).map(drop)
}

fn moved(offset: Vector) -> Result<Pose> {
    Pose::identity().translated(&offset)
}

fn time(mut work: impl FnMut() -> Result<()> + Send) -> f64 {
    best_time(1, 3, || work().expect("the query is valid"))
}

fn cell(plain: f64, awkward: f64) -> String {
    format!("{:.1}x, {:.1} ms", awkward / plain, awkward * 1e3)
}

/// Every query on a mesh with nothing prepared, so that building its trees and its solid counts.
fn first_calls() -> Result<()> {
    let names: Vec<String> = std::env::args().skip(1).filter(|name| !name.starts_with("--")).collect();
    let queries = QUERIES.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|n| n == name));
    let aligned = |mesh: Result<Mesh>| mesh.map(|mesh| (mesh, Vector::x()));
    let turned = |mesh: Result<Mesh>| cad::turned(&mesh?).map(|mesh| (mesh, cad::turn() * Vector::x()));
    let ball = shapes::sphere(1.0, 4)?;
    let pairs = [
        ("Pipe, turned", [aligned(cad::pipe(1000))?, turned(cad::pipe(1000))?]),
        ("Pipe, 10x the sides", [aligned(cad::pipe(360))?, aligned(cad::pipe(3600))?]),
        ("Turned pipe, 10x the sides", [turned(cad::pipe(360))?, turned(cad::pipe(3600))?]),
        ("Cone, 10x the fan", [aligned(cad::cone(720))?, aligned(cad::cone(7200))?]),
        ("10x the shells", [aligned(cad::shells(20))?, aligned(cad::shells(200))?]),
        ("Ball, cracked", [aligned(Ok(ball.clone()))?, aligned(cad::cracked(&ball, 1e-5))?]),
    ];
    println!("| Query | {} |", pairs.each_ref().map(|pair| pair.0).join(" | "));
    println!("{}|", "|---".repeat(pairs.len() + 1));
    for (name, query) in queries {
        let cells = pairs.each_ref().map(|(_, pair)| {
            let [plain, awkward] =
                pair.each_ref().map(|(mesh, across)| time(|| query(&fresh(mesh), *across)));
            cell(plain, awkward)
        });
        println!("| `{name}` | {} |", cells.join(" | "));
    }
    Ok(())
}

/// A thousand near misses of two prepared balls of 20,480 faces.
fn near_misses(ball: &Mesh) -> Result<f64> {
    let directions = shapes::sphere(2.002, 4)?;
    let poses = directions.vertices()[..1000].iter().map(|p| moved(cad::turn() * p.coords));
    let poses: Vec<Pose> = poses.collect::<Result<_>>()?;
    ball.prepare();
    let hits = || poses.iter().filter(|&&pose| collide(ball.at(pose), ball.at(Pose::identity()))).count();
    Ok(time(|| ignore(Ok(hits()))))
}

/// Measures a row of spheres that covers a rod.
fn collinear_spheres(count: u32) -> Result<f64> {
    let along = |k: u32| Point::new(4.0 * f64::from(k) / f64::from(count - 1) - 2.0, 0.0, 0.0);
    let row = SphereTree::flat((0..count).map(|k| Sphere { center: along(k), radius: 0.06 }).collect())?;
    let rod = shapes::builtin("rod")?;
    Ok(time(|| ignore(measure(&rod, &row, &MeasureOptions::default()))))
}

fn main() -> Result<()> {
    first_calls()?;
    let ball = shapes::sphere(1.0, 5)?;
    let soup = near_misses(&cad::cracked(&ball, 1e-5)?)?;
    println!("\n1,000 near misses of two cracked balls: {}", cell(near_misses(&ball)?, soup));
    println!("Ten times the collinear spheres: {}", cell(collinear_spheres(200)?, collinear_spheres(2000)?));
    Ok(())
}
