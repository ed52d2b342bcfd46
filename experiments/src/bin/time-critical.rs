//! How good is the answer of a collision test that is stopped early, with each method's spheres?

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::compare::plot::{Axis, Plot};
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::proximity::{Allowance, CoveredMesh, Detection, Verdict, collide};
use osculate::{Mesh, Pose};
use osculate_experiments::placing::{pushed_in, unit_shape};
use osculate_experiments::{CommonArgs, Result, Run, median, say};
use rand::RngExt;
use serde::Serialize;

const SHAPES: [&str; 2] = ["figure", "torus"];

/// Budgets double from 1 to this.
const MOST_TESTS: u64 = 8192;

/// Stops the test of two shapes near contact after more and more tests, and counts the right answers. An
/// undecided test counts as a collision
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    method: Method,
    budget: u64,
    cases: usize,
    accuracy: f64,
    /// The share of the cases that are apart, but not yet known to be.
    false_alarms: f64,
    /// Collisions that were called apart.
    missed: usize,
    share_certain: f64,
    median_microseconds: Option<f64>,
}

fn row(method: Method, budget: u64, [a, b]: &[CoveredMesh; 2], cases: &[(Pose, bool)]) -> Row {
    let allowance = Allowance { tests: Some(budget), ..Default::default() };
    let mut seconds = Vec::new();
    let judge = |&(pose, truth): &(Pose, bool)| {
        let start = Instant::now();
        let verdict = Detection::new(a, pose, b, Pose::identity()).refine(&allowance);
        seconds.push(start.elapsed().as_secs_f64());
        (verdict, truth)
    };
    let verdicts: Vec<(Verdict, bool)> = cases.iter().map(judge).collect();
    let count =
        |holds: fn(Verdict, bool) -> bool| verdicts.iter().filter(|case| holds(case.0, case.1)).count();
    let share = |holds| count(holds) as f64 / cases.len() as f64;
    Row {
        method,
        budget,
        cases: cases.len(),
        accuracy: share(|verdict, truth| (verdict != Verdict::Apart) == truth),
        false_alarms: count(|verdict, truth| verdict != Verdict::Apart && !truth) as f64
            / count(|_, truth| !truth).max(1) as f64,
        missed: count(|verdict, truth| verdict == Verdict::Apart && truth),
        share_certain: share(|verdict, _| verdict != Verdict::Undecided),
        median_microseconds: median(seconds.iter().map(|seconds| 1e6 * seconds)),
    }
}

fn covered<'a>(mesh: &'a Mesh, options: &PackOptions) -> Result<CoveredMesh<'a>> {
    Ok(CoveredMesh::new(mesh, &pack(mesh, options)?)?)
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("time-critical", &args.common)?;
    let (poses, budget) =
        run.effort((1000, Budget::Tree { branch: 8, depth: 3 }), (60, Budget::Tree { branch: 4, depth: 2 }));
    let effort = run.effort(PackOptions::default().effort, 1);
    let (a, b, mut rng) = (unit_shape(SHAPES[0])?, unit_shape(SHAPES[1])?, run.generator());
    let mut case = || -> Result<(Pose, bool)> {
        let pose = pushed_in(&a, &b, rng.random_range(-0.15..0.05), &mut rng)?;
        Ok((pose, collide(a.at(pose), b.at(Pose::identity()))))
    };
    let cases: Vec<(Pose, bool)> = (0..poses).map(|_| case()).collect::<Result<_>>()?;
    let (mut rows, mut curves, mut trees) = (Vec::new(), Vec::new(), Vec::new());
    for &method in Method::ALL {
        let options = PackOptions { method, budget, effort, seed: run.seed(), ..Default::default() };
        let bodies = match covered(&a, &options).and_then(|first| Ok([first, covered(&b, &options)?])) {
            Ok(bodies) => bodies,
            Err(cause) => {
                say(format_args!("Skipped {method}: {cause}."));
                continue;
            }
        };
        let own: Vec<Row> =
            (0..=MOST_TESTS.ilog2()).map(|power| row(method, 1 << power, &bodies, &cases)).collect();
        curves.push((method.to_string(), own.iter().map(|row| [row.budget as f64, row.accuracy]).collect()));
        rows.extend(own);
        trees.push((method, bodies));
    }
    run.table("results.csv", &rows)?;
    let (x, y) = (Axis::log("budget of tests"), Axis::linear("share of right answers"));
    run.plot("plot.svg", &Plot { title: "Accuracy of a test that is stopped early".into(), x, y, curves })?;
    #[cfg(feature = "viewer")]
    run.show(|| {
        let (pose, trees) = (pushed_in(&a, &b, 0.01, &mut run.generator())?, trees.iter());
        let detections =
            trees.map(|(method, [a, b])| (method.to_string(), Detection::new(a, pose, b, Pose::identity())));
        Ok(osculate_viewer::DetectionView::new([a.at(pose), b.at(Pose::identity())], detections.collect()))
    })?;
    Ok(())
}
