//! How many of a planner's paths really collide when it samples its edges, and what does a proof cost?

mod problems;
mod rrt;
mod validator;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use cpu_time::ThreadTime;
use osculate::pack::Budget;
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::robot::{self, Checker, ModelFiles, Robot, RobotOptions, RobotPackOptions, Scene};
use osculate_experiments::{CommonArgs, Result, Run, Unfit, mean, median, number_in};
use problems::Problem;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Serialize;
use validator::{Validator, samples_are_free};

const ARM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/arm");
const METHODS: [&str; 3] = ["sampled spheres", "sampled meshes", "sweep"];
/// The samples for each radian with which a returned path is searched for a pose that collides.
const AUDIT: f64 = 2000.0;

/// Solves planning problems by RRT-Connect with sampled spheres, sampled meshes and the sweep, and searches each
/// returned path for a pose that collides
#[derive(Parser)]
#[command(version)]
struct Args {
    /// The robot [default: data/arm, in its scene]
    #[arg(requires = "scenes")]
    urdf: Option<PathBuf>,
    /// Scenes, or folders of MotionBenchMaker's. A sceneN.yaml has its problem in requestN.yaml; any other gets
    /// random ones
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// An SRDF, for the pairs of links to ignore
    #[arg(long, value_name = "FILE")]
    srdf: Option<PathBuf>,
    /// The spheres to sample, in any format of `robot measure` [default: 64 of ours, which cover]
    #[arg(long, value_name = "FILE")]
    spheres: Option<PathBuf>,
    /// The samples for each radian of an edge
    #[arg(long, value_name = "N", default_value_t = 32.0, value_parser = number_in(0.1..=1000.0))]
    resolution: f64,
    /// The random poses after which the planner gives up
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    samples: usize,
    #[command(flatten)]
    common: CommonArgs,
}

/// One method on one problem.
#[derive(Serialize)]
struct Row {
    problem: String,
    method: &'static str,
    /// Whether the method finds the start and the goal free.
    ends_free: bool,
    solved: bool,
    /// Whether the true shapes collide in some pose of the returned path.
    collides: bool,
    cpu_ms: f64,
    /// In radians.
    length: Option<f64>,
    #[serde(skip)]
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    path: rrt::Path,
}

#[derive(Serialize)]
struct Summary {
    method: &'static str,
    problems: usize,
    ends_free: usize,
    solved: usize,
    colliding: usize,
    /// Over the problems that it solved.
    median_ms: Option<f64>,
    mean_ms: Option<f64>,
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(mut args: Args) -> Result {
    let run = Run::start("planning", &args.common)?;
    let urdf = args.urdf.take().unwrap_or_else(|| {
        args.srdf.get_or_insert(format!("{ARM}/arm.srdf").into());
        args.scenes.push(format!("{ARM}/scene.json").into());
        format!("{ARM}/arm.urdf").into()
    });
    let robot = Robot::read(urdf, &RobotOptions { srdf: args.srdf.clone(), ..Default::default() })?;
    let (mut problems, mut unfit, mut rng) = (Vec::new(), Unfit::default(), run.generator());
    for source in &args.scenes {
        for file in problems::scene_files(source)? {
            let read = problems::read(&file, &robot, run.effort(500, 60), &mut rng);
            problems.extend(unfit.catch(&file.display().to_string(), read).into_iter().flatten());
        }
    }
    let checker = |robot: &Robot| Checker::new(robot, &Scene::default(), &Default::default());
    let (spheres, exact) = (checker(&of_spheres(&robot, &args, &run)?)?, checker(&robot)?);
    let mut validators =
        [(spheres, Some(args.resolution)), (exact.clone(), Some(args.resolution)), (exact, None)]
            .map(|(checker, resolution)| Validator { checker, resolution });
    let mut rows = Vec::new();
    for (problem, number) in problems.iter().zip(0..) {
        let rng = Xoshiro256PlusPlus::seed_from_u64(run.seed().wrapping_add(number));
        rows.extend(unfit.catch(&problem.name, solve(problem, &mut validators, args.samples, &rng)));
    }
    let rows = rows.into_flattened();
    run.table("summary.csv", &METHODS.map(|method| summary(method, &rows)))?;
    run.write_results(&rows, "problem", &unfit)?;
    let (x, y) = (Axis::log("planning time (CPU ms)"), Axis::linear("solved, and free (%)"));
    run.plot("plot.svg", &Plot { x, y, curves: METHODS.map(|method| curve(method, &rows)).into() })?;
    #[cfg(feature = "viewer")]
    run.show(|| view(&robot, &problems, &rows))?;
    Ok(())
}

/// The robot with spheres for its shapes, as a planner would load it.
fn of_spheres(robot: &Robot, args: &Args, run: &Run) -> Result<Robot> {
    let options = RobotPackOptions { budget: Budget::Spheres(64), seed: run.seed(), ..Default::default() };
    let model = args.spheres.as_ref().map_or_else(|| robot::pack(robot, &options), robot::read_model)?;
    let folder = tempfile::tempdir()?;
    let [urdf, srdf] = ["spheres.urdf", "spheres.srdf"].map(|name| folder.path().join(name));
    ModelFiles::new(robot, &[&urdf, &srdf], &Default::default())?.write(&model)?;
    Ok(Robot::read(urdf, &RobotOptions { srdf: Some(srdf), ..Default::default() })?)
}

/// Every method draws the same samples.
fn solve(
    problem: &Problem,
    validators: &mut [Validator; 3],
    samples: usize,
    rng: &Xoshiro256PlusPlus,
) -> Result<[Row; 3]> {
    validators.iter_mut().try_for_each(|validator| validator.checker.set_scene(&problem.scene))?;
    let row = |index: usize| -> Result<Row> {
        let (validator, Problem { ends, limits, .. }) = (&validators[index], problem);
        let started = ThreadTime::now();
        let ends_free = validator.allows_pose(&ends[0])? && validator.allows_pose(&ends[1])?;
        let path =
            if ends_free { rrt::plan(ends, limits, validator, samples, &mut rng.clone())? } else { None };
        let (cpu_ms, solved) = (1e3 * started.elapsed().as_secs_f64(), path.is_some());
        let path = path.unwrap_or_default();
        let mut collides = solved && !validators[2].allows_pose(&ends[0])?;
        for edge in path.windows(2) {
            collides |= !samples_are_free(&validators[2].checker, [&edge[0], &edge[1]], AUDIT)?;
        }
        let length = solved.then(|| path.windows(2).map(|edge| rrt::distance(&edge[0], &edge[1])).sum());
        let (problem, method) = (problem.name.clone(), METHODS[index]);
        Ok(Row { problem, method, ends_free, solved, collides, cpu_ms, length, path })
    };
    Ok([row(0)?, row(1)?, row(2)?])
}

fn summary(method: &'static str, rows: &[Row]) -> Summary {
    let own = || rows.iter().filter(|row| row.method == method);
    let times = || own().filter(|row| row.solved).map(|row| row.cpu_ms);
    Summary {
        method,
        problems: own().count(),
        ends_free: own().filter(|row| row.ends_free).count(),
        solved: times().count(),
        colliding: own().filter(|row| row.collides).count(),
        median_ms: median(times()),
        mean_ms: times().next().map(|_| mean(times())),
    }
}

/// The fraction of the problems that have a free path by each time, at up to a dozen of those times.
fn curve(method: &str, rows: &[Row]) -> Curve {
    let good = rows.iter().filter(|row| row.method == method && row.solved && !row.collides);
    let mut times = Vec::from_iter(good.map(|row| row.cpu_ms));
    times.sort_by(f64::total_cmp);
    let point = |(index, &time): (usize, &f64)| {
        [time, 100.0 * ((index + 1) * METHODS.len()) as f64 / rows.len() as f64]
    };
    Curve::new(
        method,
        times.iter().enumerate().rev().step_by(times.len().div_ceil(12).max(1)).rev().map(point),
    )
}

/// The first returned path that collides, or else the first of all.
#[cfg(feature = "viewer")]
fn view(robot: &Robot, problems: &[Problem], rows: &[Row]) -> Result<osculate_viewer::RobotPathView> {
    let row =
        rows.iter().filter(|row| row.solved).min_by_key(|row| !row.collides).ok_or("no problem is solved")?;
    let problem =
        problems.iter().find(|problem| problem.name == row.problem).ok_or("no problem is solved")?;
    let (checker, poses) = (Checker::new(robot, &problem.scene, &Default::default())?, row.path.concat());
    let path = robot::JointPath::straight(&poses, checker.width())?;
    let contact = checker.sweep(&path, &Default::default())?;
    Ok(osculate_viewer::RobotPathView::new(robot, &checker, &path, contact)?)
}
