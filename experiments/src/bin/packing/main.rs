//! How do the packing methods compare, where do the measures disagree, and which predicts false hits?

mod probes;
mod rankings;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::compare::plot::{Axis, Plot};
use osculate::formats::read_mesh;
use osculate::measure::{MeasureOptions, measure_level, sphere_protrusions};
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::{Mesh, Sphere};
use osculate_experiments::{CommonArgs, Result, Run, say};
use serde::Serialize;

use probes::Probes;

const SHAPES: [&str; 6] = ["figure", "rod", "box", "torus", "knot", "gear"];
const QUICK_SHAPES: [&str; 2] = ["torus", "rod"];

/// Packs shapes by every method, measures each packing in several ways, and tests it against random balls
#[derive(Parser)]
#[command(version)]
struct Args {
    /// Mesh files, or builtin:NAME; the view shows the first [default: six built-in shapes]
    meshes: Vec<PathBuf>,
    /// The budgets [default: 1,8,64,256]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    spheres: Vec<usize>,
    #[command(flatten)]
    common: CommonArgs,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    style: osculate_viewer::SphereTreeStyle,
}

/// Volumes are ratios to the solid's, and lengths are shares of the diagonal.
#[derive(Serialize)]
struct Row {
    mesh: String,
    budget: usize,
    method: Method,
    spheres: usize,
    volume_ratio: f64,
    excess: f64,
    missed: f64,
    sum_ratio: f64,
    worst_protrusion: f64,
    mean_protrusion: f64,
    /// This and the next two are for each true hit, by the probe's size.
    false_points: f64,
    false_small: f64,
    false_large: f64,
    /// The probes of all sizes that touch the solid and no sphere.
    misses: usize,
    seconds: f64,
    #[serde(skip)]
    false_counts: [usize; 3],
    #[serde(skip)]
    #[cfg_attr(not(feature = "viewer"), expect(dead_code, reason = "only the view needs it"))]
    packing: Vec<Sphere>,
}

/// A row for each method.
fn contest(name: &str, mesh: &Mesh, budget: usize, run: &Run) -> Result<Vec<Row>> {
    let (seed, effort) = (run.seed(), run.effort(PackOptions::default().effort, 1));
    let mut packings = Vec::new();
    for &method in Method::ALL {
        let options =
            PackOptions { method, budget: Budget::Spheres(budget), seed, effort, ..Default::default() };
        // A copy, so that each method pays for the hierarchy that it needs.
        let (fresh, started) = (Mesh::new(mesh.vertices().to_vec(), mesh.faces().to_vec())?, Instant::now());
        packings.push((method, pack(&fresh, &options)?.leaves().to_vec(), started.elapsed().as_secs_f64()));
    }
    let all = packings.iter().flat_map(|(_, spheres, _)| spheres);
    let probes = Probes::new(mesh, all, run.effort(200_000, 20_000), &mut run.generator());
    let options = MeasureOptions { seed, precision: run.effort(1e-3, 1e-2), ..Default::default() };
    let diagonal = mesh.bounds().diagonal();
    let row = |(method, packing, seconds): (Method, Vec<Sphere>, f64)| -> Result<Row> {
        let level = measure_level(mesh, &packing, &options)?;
        let protrusions = sphere_protrusions(mesh, &packing);
        let tally = probes.test(&packing);
        let [false_points, false_small, false_large] = tally.false_rates();
        Ok(Row {
            mesh: name.into(),
            budget,
            method,
            spheres: level.spheres,
            volume_ratio: level.volume_ratio.map_or(f64::NAN, |ratio| ratio.value),
            excess: level.excess.map_or(f64::NAN, |excess| excess.value),
            missed: level.missed.map_or(f64::NAN, |missed| missed.value),
            sum_ratio: level.sum_ratio.unwrap_or(f64::NAN),
            worst_protrusion: level.worst_protrusion / diagonal,
            mean_protrusion: protrusions.iter().sum::<f64>() / protrusions.len() as f64 / diagonal,
            false_points,
            false_small,
            false_large,
            misses: tally.misses,
            seconds,
            false_counts: tally.false_hits,
            packing,
        })
    };
    packings.into_iter().map(row).collect()
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("packing", &args.common)?;
    let builtin = run.effort(&SHAPES[..], &QUICK_SHAPES).iter().map(|name| format!("builtin:{name}").into());
    let sources: Vec<PathBuf> = if args.meshes.is_empty() { builtin.collect() } else { args.meshes };
    let mut budgets =
        if args.spheres.is_empty() { run.effort(vec![1, 8, 64, 256], vec![1, 8, 32]) } else { args.spheres };
    budgets.sort_unstable();
    budgets.dedup();
    for &count in &budgets {
        PackOptions { budget: Budget::Spheres(count), ..Default::default() }.check()?;
    }
    let meshes: Vec<(String, Mesh)> =
        sources.iter().map(|source| read_solid(source)).collect::<Result<_>>()?;

    let mut contests = Vec::new();
    for (name, mesh) in &meshes {
        for &budget in &budgets {
            contests.push(contest(name, mesh, budget, &run)?);
        }
    }
    let rows: Vec<&Row> = contests.iter().flatten().collect();
    run.table("results.csv", &rows)?;
    for row in rows.iter().filter(|row| row.mesh == "rod" && row.method == Method::Tight) {
        let wasted = 100.0 * (1.0 - 1.0 / row.volume_ratio);
        say(format_args!(
            "Around the rod, a budget of {} leaves {wasted:.1}% of the union empty.",
            row.budget
        ));
    }
    rankings::report(&contests, &run)?;
    plot(&rows, &budgets, &run)?;
    #[cfg(feature = "viewer")]
    run.show(|| view(&meshes[0], &contests[..budgets.len()], args.style))?;
    Ok(())
}

fn read_solid(source: &std::path::Path) -> Result<(String, Mesh)> {
    let mesh = read_mesh(source)?;
    mesh.volume().ok_or_else(|| format!("{}: a sheet has no volume to compare by", source.display()))?;
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    Ok((name.trim_start_matches("builtin:").into(), mesh))
}

fn plot(rows: &[&Row], budgets: &[usize], run: &Run) -> Result {
    let curve = |&method: &Method| {
        let point = |&budget: &usize| {
            let own = || rows.iter().filter(|row| row.method == method && row.budget == budget);
            let mean = |of: fn(&Row) -> f64| {
                (own().map(|row| of(row).ln()).sum::<f64>() / own().count() as f64).exp()
            };
            [mean(|row| row.spheres as f64), mean(|row| row.volume_ratio)]
        };
        (method.to_string(), budgets.iter().map(point).collect())
    };
    let (x, y) = (Axis::log("spheres"), Axis::log("volume ratio"));
    let curves = Method::ALL.iter().map(curve).collect();
    run.plot("plot.svg", &Plot { title: "Geometric means over the meshes".into(), x, y, curves })
}

/// A pane for each method, and a level for each budget.
#[cfg(feature = "viewer")]
fn view(
    (name, mesh): &(String, Mesh),
    contests: &[Vec<Row>],
    style: osculate_viewer::SphereTreeStyle,
) -> Result<osculate_viewer::SphereTreeView> {
    use osculate::{Level, SphereTree};

    let tree = |(index, method): (usize, &Method)| -> Result<_> {
        let level = |rows: &Vec<Row>| Level { spheres: rows[index].packing.clone(), parents: Vec::new() };
        Ok((method.to_string(), SphereTree::new(contests.iter().map(level).collect())?))
    };
    let trees = Method::ALL.iter().enumerate().map(tree).collect::<Result<_>>()?;
    Ok(osculate_viewer::SphereTreeView::new(name.clone(), mesh.clone(), trees, style))
}
