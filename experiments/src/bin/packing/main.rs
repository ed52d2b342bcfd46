//! How do the packing methods compare, where do the measures disagree, and which predicts false hits?

mod rankings;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::compare::{QueryMeasures, Tally};
use osculate::measure::{MeasureOptions, measure_level, sphere_protrusions};
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::presentation::quantity::*;
use osculate::presentation::{Column, Table};
use osculate::{Mesh, Sphere};
use osculate_experiments::{CommonArgs, MeshArgs, Named, Result, Run, mean, say};
use serde::Serialize;

const SHAPES: [&str; 6] = ["figure", "rod", "box", "torus", "knot", "gear"];

/// Packs your meshes or six shapes by every method, measures each packing in several ways, and tests it against
/// random balls and a copy of itself. The view shows the first mesh
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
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
    /// For each true hit of a copy of the mesh, in any pose.
    false_body: f64,
    /// Against the probes of each size, and then the copy.
    #[serde(skip)]
    tallies: [Tally; 4],
    #[serde(skip)]
    #[cfg_attr(not(feature = "viewer"), expect(dead_code, reason = "only the view needs it"))]
    packing: Vec<Sphere>,
}

fn row(Named { name, mesh }: &Named, budget: usize, method: Method, run: &Run) -> Result<Row> {
    let seed = run.seed();
    let options = PackOptions { method, budget: Budget::Spheres(budget), seed, ..Default::default() };
    // A copy, so that each method pays for the hierarchy that it needs.
    let (fresh, started) = (mesh.with_vertices(mesh.vertices().to_vec())?, Instant::now());
    let (packing, seconds) = (pack(&fresh, &options)?.leaves().to_vec(), started.elapsed().as_secs_f64());
    let options = MeasureOptions { seed, precision: run.effort(5e-4, 4e-3), ..Default::default() };
    let (level, diagonal) = (measure_level(mesh, &packing, &options)?, mesh.bounds().diagonal());
    let queries = QueryMeasures::new(mesh, &packing, None, &options)?;
    let tallies = [queries.probes[0], queries.probes[1], queries.probes[2], queries.body];
    let [false_points, false_small, false_large, false_body] =
        tallies.map(|own| own.false_rate().unwrap_or(f64::NAN));
    Ok(Row {
        mesh: name.clone(),
        budget,
        method,
        spheres: level.spheres,
        volume_ratio: level.volume_ratio.map_or(f64::NAN, |ratio| ratio.value),
        excess: level.excess.map_or(f64::NAN, |excess| excess.value),
        missed: level.missed.map_or(f64::NAN, |missed| missed.value),
        sum_ratio: level.sum_ratio.unwrap_or(f64::NAN),
        worst_protrusion: level.worst_protrusion / diagonal,
        mean_protrusion: mean(sphere_protrusions(mesh, &packing).into_iter()) / diagonal,
        false_points,
        false_small,
        false_large,
        misses: queries.all_probes().misses,
        seconds,
        false_body,
        tallies,
        packing,
    })
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("packing", &args.common)?;
    let mut budgets =
        if args.spheres.is_empty() { run.effort(vec![1, 8, 64, 256], vec![1, 8, 64]) } else { args.spheres };
    budgets.sort_unstable();
    budgets.dedup();
    for &count in &budgets {
        PackOptions { budget: Budget::Spheres(count), ..Default::default() }.check()?;
    }
    let solid = |mesh: Mesh| Ok(mesh.volume().ok_or("a sheet has no volume to compare by").map(|_| mesh)?);
    let (meshes, mut unfit) = args.meshes.read(&SHAPES, solid)?;
    // A contest is one mesh at one budget, with a row for each method.
    let mut contests: Vec<Vec<Row>> = Vec::new();
    for mesh in &meshes {
        let contest = |&budget| Method::ALL.iter().map(|&method| row(mesh, budget, method, &run)).collect();
        let own: Result<Vec<Vec<Row>>> = budgets.iter().map(contest).collect();
        contests.extend(unfit.catch(&mesh.name, own).into_iter().flatten());
    }
    let rows: Vec<&Row> = contests.iter().flatten().collect();
    say(table(&rows));
    run.write_results(&rows, "mesh", &unfit)?;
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
    run.show(|| {
        let first = meshes.iter().find(|mesh| mesh.name == rows[0].mesh).ok_or("there is no mesh to show")?;
        view(first, &contests[..budgets.len()], args.style)
    })?;
    Ok(())
}

fn table(rows: &[&Row]) -> Table {
    let shown: [(Quantity, rankings::Measure); _] = [
        (EXCESS, |row| row.excess),
        (MISSED, |row| row.missed),
        (SUM_RATIO, |row| row.sum_ratio),
        (WORST_PROTRUSION, |row| row.worst_protrusion),
        (FALSE_POINTS, |row| row.false_points),
        (FALSE_BODY, |row| row.false_body),
    ];
    let names = [Column::text("mesh"), Column::new("budget"), Column::text("method"), SPHERES.column()];
    let cells = |row: &&Row| {
        let names =
            [row.mesh.clone(), row.budget.to_string(), row.method.to_string(), row.spheres.to_string()];
        names.into_iter().chain(shown.map(|(quantity, of)| quantity.number(of(row)))).collect()
    };
    Table::new(
        names.into_iter().chain(shown.map(|(quantity, _)| quantity.column())).collect(),
        rows.iter().map(cells),
    )
}

/// The excess of the methods that cover the surface, in geometric means over the meshes.
fn plot(rows: &[&Row], budgets: &[usize], run: &Run) -> Result {
    let curve = |&method: &Method| {
        let own = |budget| rows.iter().filter(move |row| row.method == method && row.budget == budget);
        let point = |&budget: &usize| {
            let geometric = |of: fn(&Row) -> f64| mean(own(budget).map(|row| of(row).ln())).exp();
            [geometric(|row| row.spheres as f64), geometric(|row| row.excess)]
        };
        let is_hollow = rows.iter().any(|row| row.method == method && row.missed > 0.0);
        let name = format!("{method}{}", if is_hollow { " (hollow)" } else { "" });
        Curve { name, is_dashed: is_hollow, ..Curve::of_method(method.name(), budgets.iter().map(point)) }
    };
    let curves = Method::ALL.iter().filter(|method| method.covers_surface()).map(curve).collect();
    run.plot("plot.svg", &Plot { x: Axis::log(&SPHERES.title()), y: Axis::log(&EXCESS.title()), curves })
}

/// A pane for each method, and a level for each budget.
#[cfg(feature = "viewer")]
fn view(
    Named { name, mesh }: &Named,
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
