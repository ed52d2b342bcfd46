//! A robot's checker: how soon it is ready, and what a query costs as the scene grows.
//! `cargo bench --bench robot -- [URDF [SRDF [SCENE...]]]`.

mod support;

use std::f64::consts::TAU;

use cpu_time::ProcessTime;
use osculate::continuous::SweepOptions;
use osculate::nalgebra::Isometry3;
use osculate::robot::{
    Checker, CheckerOptions, CollisionShape, JointPath, Robot, RobotOptions, Scene, SceneObject,
};
use osculate::{Point, Pose, Result, Vector};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use support::best_time;

const CASES: usize = 2000;

/// Random poses, each with another that is a radian away unless a limit is nearer.
fn edges(robot: &Robot) -> Vec<[Vec<f64>; 2]> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let draw = |_| {
        let limits = || robot.joints().iter().map(|joint| joint.limits);
        let from = Vec::from_iter(limits().map(|[low, high]| rng.random_range(low..=high)));
        let step = Vec::from_iter(limits().map(|_| rng.random_range(-1.0..1.0)));
        let length = step.iter().map(|value: &f64| value * value).sum::<f64>().sqrt();
        let to = limits().enumerate().map(|(k, [low, high])| (from[k] + step[k] / length).clamp(low, high));
        [from.clone(), to.collect()]
    };
    (0..CASES).map(draw).collect()
}

/// The least CPU seconds that `work` takes on one thread, in `runs` runs.
fn cpu_seconds<T>(runs: usize, work: impl Fn() -> T + Sync) -> f64 {
    let once = |_| {
        let start = ProcessTime::now();
        best_time(1, 1, &work);
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

/// The microseconds for each case.
fn each<C: Sync, T>(cases: &[C], query: impl Fn(&C) -> T + Sync) -> f64 {
    let all = || cases.iter().for_each(|case| drop(std::hint::black_box(query(case))));
    cpu_seconds(5, all) * 1e6 / cases.len() as f64
}

fn row(name: &str, robot: &Robot, scene: &Scene) -> Result<()> {
    let new = || Checker::new(robot, scene, &CheckerOptions::default());
    let (checker, edges, options) = (new()?, edges(robot), SweepOptions::default());
    let starts = Vec::from_iter(edges.iter().filter(|[from, _]| matches!(checker.collide(from), Ok(None))));
    let paths = starts.iter().map(|[from, to]| JointPath::edge(from, to));
    let (free, hit): (Vec<_>, Vec<_>) =
        paths.partition(|path| matches!(checker.is_free(path, &options), Ok(true)));
    println!(
        "| {name} | {:.0} ms | {:.2} µs | {:.1} µs | {} | {:.1} µs | {:.1} µs | {:.1} µs |",
        cpu_seconds(2, new) * 1e3,
        each(&edges, |[from, _]| checker.collide(from)),
        each(&starts, |[from, _]| checker.distance(from)),
        free.len(),
        each(&free, |path| checker.sweep(path, &options)),
        each(&hit, |path| checker.sweep(path, &options)),
        each(&hit, |path| checker.is_free(path, &options)),
    );
    Ok(())
}

/// `count` boxes, balls and cylinders around a robot of this `reach`. Their whole volume stays the same.
fn clutter(count: usize, reach: f64) -> Result<Scene> {
    let (mut rng, mut scene) = (Xoshiro256PlusPlus::seed_from_u64(2), Scene::default());
    let size = 0.4 * reach / (count as f64).cbrt();
    for index in 0..count {
        let mut vector = || Vector::from_fn(|_, _| rng.random_range(-1.0..1.0));
        let place = vector().normalize() * reach * (0.85 + 0.35 * vector().x);
        let shape = match index % 3 {
            0 => CollisionShape::Box { size: Vector::new(1.5, 1.0, 0.3) * size },
            1 => CollisionShape::Sphere { radius: 0.5 * size },
            _ => CollisionShape::Cylinder { radius: 0.3 * size, length: 1.5 * size },
        };
        let pose = Isometry3::new(place, vector() * 3.0).try_into()?;
        scene.objects.push(SceneObject::new(format!("obstacle {index}"), shape, pose));
    }
    Ok(scene)
}

/// What a depth camera gives: points with 2 mm of noise on a table, a wall and a post.
fn cloud(count: usize, reach: f64) -> Scene {
    let (mut rng, mut scene) = (Xoshiro256PlusPlus::seed_from_u64(3), Scene::default());
    let points = (0..count).map(|index| {
        let [u, v]: [f64; 2] = [(); 2].map(|()| rng.random_range(-0.5..0.5));
        let point = match index % 5 {
            0 | 1 => Point::new(0.8 + u, 1.5 * v, 0.1),
            2 | 3 => Point::new(1.5 * u, 0.6, 0.5 + v),
            _ => Point::new(0.1 * (TAU * u).cos() - 0.5, 0.1 * (TAU * u).sin(), 0.5 + v),
        };
        point * reach + Vector::from_fn(|_, _| rng.random_range(-0.002..0.002))
    });
    let shape = CollisionShape::Points { points: points.collect(), radius: 0.005 };
    scene.objects.push(SceneObject::new("cloud", shape, Pose::identity()));
    scene
}

fn main() -> Result<()> {
    let mut files = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with("--")));
    if files.is_empty() {
        files.extend(["arm.urdf", "arm.srdf", "scene.json"].map(|name| format!("data/arm/{name}")));
    }
    let read =
        || Robot::read(&files[0], &RobotOptions { srdf: files.get(1).map(Into::into), ..Default::default() });
    let ready = || Checker::new(&read()?, &Scene::default(), &CheckerOptions::default());
    println!("From the files to a checker: {:.0} ms\n", cpu_seconds(3, ready) * 1e3);
    println!(
        "| Scene | Ready | Pose | Distance | Free edges in {CASES} | Free edge | First contact | Yes or no |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let robot = read()?;
    row("Empty", &robot, &Scene::default())?;
    for file in files.iter().skip(2) {
        row(file, &robot, &Scene::read(file)?)?;
    }
    let frames: Vec<_> =
        edges(&robot).iter().map(|[from, _]| robot.link_poses(from)).collect::<Result<_>>()?;
    let reach = frames.iter().flatten().map(|frame| frame.translation().norm()).fold(0.1, f64::max);
    for count in [10, 100, 1000] {
        row(&format!("{count} obstacles"), &robot, &clutter(count, reach)?)?;
    }
    row("A cloud of 100,000 points", &robot, &cloud(100_000, reach))
}
