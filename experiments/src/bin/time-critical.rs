//! How good is the answer of a collision test that is stopped early, with each method's spheres?

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::proximity::{Allowance, CoveredMesh, Detection, Verdict, collide};
use osculate::{Mesh, Pose};
use osculate_experiments::placing::{pushed_in, unit_sized};
use osculate_experiments::{CommonArgs, MeshArgs, Result, Run, mean, median, pairs, say};
use rand::RngExt;
use serde::Serialize;

const SHAPES: [&str; 2] = ["figure", "torus"];

/// Budgets double from 1 to this.
const MOST_TESTS: u64 = 8192;

/// Stops the test of two shapes near contact after more and more tests, and counts the right answers. An
/// undecided test counts as a collision. Each of your meshes is scaled to a diagonal of 1, and meets the next
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    method: Method,
    budget: u64,
    cases: usize,
    accuracy: f64,
    /// The fraction of the cases that are apart, but not yet known to be.
    false_alarms: f64,
    /// Collisions that were called apart.
    missed: usize,
    share_certain: f64,
    median_microseconds: Option<f64>,
    meshes: String,
}

fn row(meshes: &str, method: Method, budget: u64, [a, b]: &[CoveredMesh; 2], cases: &[(Pose, bool)]) -> Row {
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
        meshes: meshes.into(),
    }
}

/// Both meshes under the trees of each method that covers.
type Bodies<'a> = Vec<(Method, [CoveredMesh<'a>; 2])>;

fn contest<'a>(name: &str, [a, b]: [&'a Mesh; 2], run: &Run) -> Result<(Vec<Row>, Bodies<'a>)> {
    let mut rng = run.generator();
    let case = |_| -> Result<(Pose, bool)> {
        let pose = pushed_in(a, b, rng.random_range(-0.15..0.05), &mut rng)?;
        Ok((pose, collide(a.at(pose), b.at(Pose::identity()))))
    };
    let cases: Vec<(Pose, bool)> = (0..run.effort(1000, 200)).map(case).collect::<Result<_>>()?;
    let (mut rows, mut all) = (Vec::new(), Vec::new());
    for &method in Method::ALL.iter().filter(|method| method.covers_surface()) {
        let (budget, effort) =
            (Budget::Tree { branch: 8, depth: 3 }, run.effort(PackOptions::default().effort, 1));
        let options = PackOptions { method, budget, effort, seed: run.seed(), ..Default::default() };
        let covered = |mesh| CoveredMesh::new(mesh, &pack(mesh, &options)?);
        let bodies = [covered(a)?, covered(b)?];
        rows.extend(budgets().map(|budget| row(name, method, budget, &bodies, &cases)));
        all.push((method, bodies));
    }
    Ok((rows, all))
}

fn budgets() -> impl Iterator<Item = u64> {
    (0..=MOST_TESTS.ilog2()).map(|power| 1 << power)
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("time-critical", &args.common)?;
    let (meshes, mut unfit) = args.meshes.read(&SHAPES, unit_sized)?;
    let (mut rows, mut first) = (Vec::new(), None);
    for (name, pair) in pairs(&meshes) {
        if let Some((own, bodies)) = unfit.catch(&name, contest(&name, pair, &run)) {
            rows.extend(own);
            first.get_or_insert((pair, bodies));
        }
    }
    run.results(&rows, "meshes", &unfit)?;
    let curve = |&method: &Method| {
        let accuracy = |budget| {
            mean(
                rows.iter()
                    .filter(|row| (row.method, row.budget) == (method, budget))
                    .map(|row| 100.0 * row.accuracy),
            )
        };
        let needed = budgets().find(|&budget| accuracy(budget) >= 90.0);
        let needed = needed.map_or(format!("over {MOST_TESTS}"), |budget| budget.to_string());
        say(format_args!("With the trees of {method}, nine answers in ten are right after {needed} tests."));
        Curve::of_method(method.name(), budgets().map(|budget| [budget as f64, accuracy(budget)]))
    };
    let curves = Method::ALL.iter().filter(|method| method.covers_surface()).map(curve).collect();
    run.plot(
        "plot.svg",
        &Plot { x: Axis::log("budget of tests"), y: Axis::linear("right answers (%)"), curves },
    )?;
    #[cfg(feature = "viewer")]
    run.show(|| {
        let (([a, b], bodies), rest) = (first.as_ref().ok_or("there is no pair to show")?, Pose::identity());
        let pose = pushed_in(a, b, 0.01, &mut run.generator())?;
        let detections =
            bodies.iter().map(|(method, [a, b])| (method.to_string(), Detection::new(a, pose, b, rest)));
        Ok(osculate_viewer::DetectionView::new([a.at(pose), b.at(rest)], detections.collect()))
    })?;
    Ok(())
}
