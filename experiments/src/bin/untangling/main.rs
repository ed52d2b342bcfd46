//! How deep a tangle can be undone, by how long a move and in what time, beside contour minimisation?

mod tangles;

use std::process::ExitCode;

use clap::Parser;
use cpu_time::ProcessTime;
use osculate::Mesh;
use osculate::cloth::{CheckOptions, Cloth, UntangleMethod, UntangleOptions, Untangled};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate_experiments::{CommonArgs, MeshArgs, Result, Run, median, number_in, say};
use rand::Rng;
use serde::Serialize;

const METHODS: [(&str, UntangleMethod); 2] =
    [("ours", UntangleMethod::All), ("contours", UntangleMethod::Contours)];

/// A tangle counts as solved only if 99 edges in 100 keep their lengths to within this fraction.
const MOST_STRETCH: f64 = 0.25;

/// Untangles made tangles and any given meshes at several depths, with our method and with contour minimisation
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
    /// The depths of the tangles, in edges. Your own meshes are also tried as they are
    #[arg(long, value_name = "D,...", value_delimiter = ',', default_value = "0.5,1,2,4", value_parser = number_in(0.0..=16.0))]
    depths: Vec<f64>,
    /// The tangles of each kind at each depth [default: 5, or 1 with --quick]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    trials: Option<u16>,
    /// The tangle to show, at the greatest depth [default: your first mesh that crosses itself, or else layers]
    #[arg(long, value_name = "KIND", value_parser = tangles::MADE.map(|(name, _)| name))]
    show: Option<String>,
    #[command(flatten)]
    common: CommonArgs,
}

/// One method on one tangle.
#[derive(Serialize)]
struct Trial {
    tangle: String,
    depth: f64,
    method: &'static str,
    faces: usize,
    pairs_before: usize,
    pairs_after: usize,
    solved: bool,
    /// The root mean square of the vertices' moves, in edges.
    rms_move: f64,
    stretch_99: f64,
    cpu_seconds: f64,
}

/// One method on all tangles of one kind and depth. The move is the median of those that were solved.
#[derive(Serialize)]
struct Row {
    tangle: String,
    depth: f64,
    method: &'static str,
    trials: usize,
    solved: f64,
    rms_move: Option<f64>,
    cpu_seconds: Option<f64>,
}

impl Row {
    /// There is at least one trial.
    fn new(trials: &[&Trial]) -> Self {
        let (Trial { tangle, depth, method, .. }, solved) =
            (trials[0], || trials.iter().filter(|trial| trial.solved));
        Self {
            tangle: tangle.clone(),
            depth: *depth,
            method,
            trials: trials.len(),
            solved: solved().count() as f64 / trials.len() as f64,
            rms_move: median(solved().map(|trial| trial.rms_move)),
            cpu_seconds: median(trials.iter().map(|trial| trial.cpu_seconds)),
        }
    }
}

fn untangle(mesh: &Mesh, options: &UntangleOptions) -> Result<Untangled> {
    Ok(Cloth::new(mesh, &[])?.untangle(mesh.vertices(), options)?)
}

fn is_tangled(mesh: &Mesh) -> Result<bool> {
    let probe = CheckOptions { first: true, curves: false, ..Default::default() };
    Ok(!Cloth::new(mesh, &[])?.check(mesh.vertices(), &probe)?.is_free())
}

/// Both methods on the tangles that `make` gives, as many of each depth as its count. Free meshes are left out.
fn measure(
    run: &Run,
    name: &str,
    depths: &[(f64, u16)],
    make: impl Fn(&mut dyn Rng, f64) -> Result<Mesh>,
) -> Result<Vec<Trial>> {
    let (mut rng, mut trials) = (run.generator(), Vec::new());
    for depth in depths.iter().flat_map(|&(depth, count)| std::iter::repeat_n(depth, count.into())) {
        let mesh = make(&mut rng, depth)?;
        for (method, stages) in METHODS.into_iter().take(if is_tangled(&mesh)? { METHODS.len() } else { 0 }) {
            let started = ProcessTime::now();
            let done =
                untangle(&mesh, &UntangleOptions { method: stages, seed: run.seed(), ..Default::default() })?;
            trials.push(Trial {
                cpu_seconds: started.elapsed().as_secs_f64(),
                tangle: name.into(),
                depth,
                method,
                faces: mesh.faces().len(),
                pairs_before: done.pairs_before,
                pairs_after: done.pairs_after,
                solved: done.free && done.stretch_99 <= MOST_STRETCH,
                rms_move: done.rms_move / tangles::edge_length(&mesh),
                stretch_99: done.stretch_99,
            });
        }
    }
    Ok(trials)
}

/// A row for each method, for the trials at one depth.
fn summarise<'a>(trials: impl Iterator<Item = &'a Trial> + Clone) -> impl Iterator<Item = Row> {
    let own = move |(method, _)| Vec::from_iter(trials.clone().filter(|trial| trial.method == method));
    METHODS.into_iter().map(own).filter(|own| !own.is_empty()).map(|own| Row::new(&own))
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(mut args: Args) -> Result {
    let run = Run::start("untangling", &args.common)?;
    args.depths.sort_by(f64::total_cmp);
    args.depths.dedup();
    let count = args.trials.unwrap_or(run.effort(5, 1));
    let depths =
        Vec::from_iter(args.depths.iter().filter(|&&depth| depth > 0.0).map(|&depth| (depth, count)));
    let (given, mut unfit) = args.meshes.read(&[], Ok)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(run.threads().unwrap_or(1)).build()?;
    let mut trials = Vec::new();
    for (name, make) in tangles::MADE {
        trials.extend(pool.install(|| measure(&run, name, &depths, make))?);
    }
    let (made, own_depths) = (trials.len(), [&[(0.0, 1)], &depths[..]].concat());
    for own in &given {
        let disturbed = |rng: &mut dyn Rng, depth| tangles::disturbed(&own.mesh, rng, depth);
        let measured = pool.install(|| measure(&run, &own.name, &own_depths, disturbed));
        let measured = measured.and_then(|trials| match trials.is_empty() {
            true => Err("it does not cross itself at any of the depths".into()),
            false => Ok(trials),
        });
        trials.extend(unfit.catch(&own.name, measured).into_iter().flatten());
    }
    let groups = trials.chunk_by(|a, b| a.tangle == b.tangle && a.depth == b.depth);
    run.results(&Vec::from_iter(groups.flat_map(|group| summarise(group.iter()))), "tangle", &unfit)?;
    run.write_table("trials.csv", &trials)?;
    for row in summarise(trials.iter()) {
        let count = (row.solved * row.trials as f64).round();
        say(format_args!("{}: solved {count} of {} tangles.", row.method, row.trials));
    }
    plot(&run, &own_depths, [("", &trials[..made]), (", your meshes", &trials[made..])])?;
    #[cfg(feature = "viewer")]
    {
        let mut kept = None;
        let (run, kept) = (&run, &mut kept);
        run.show(move || {
            let (name, cloth) = shown(run, &args, &given)?;
            let untangled = untangle(&cloth, &UntangleOptions { keeps_history: true, ..Default::default() })?;
            let (frame, untangled) =
                kept.insert((osculate::cloth::Frame { name, cloth, obstacles: Vec::new() }, untangled));
            Ok(osculate_viewer::ClothView::of_untangling(frame, untangled))
        })?;
    }
    Ok(())
}

/// Each set of trials gets a curve for each method, dashed for the second.
fn plot(run: &Run, depths: &[(f64, u16)], sets: [(&str, &[Trial]); 2]) -> Result {
    let draw = |name, y, value: fn(&Row) -> Option<f64>| {
        let mut curves = Vec::new();
        for (set, (suffix, trials)) in sets.into_iter().enumerate().filter(|(_, set)| !set.1.is_empty()) {
            let at_depth =
                |&(depth, _): &(f64, u16)| summarise(trials.iter().filter(move |trial| trial.depth == depth));
            let rows = Vec::from_iter(depths.iter().flat_map(at_depth));
            for (color, (method, _)) in METHODS.into_iter().enumerate() {
                let points = rows
                    .iter()
                    .filter(|row| row.method == method)
                    .filter_map(|row| Some([row.depth, value(row)?]));
                curves.push(Curve {
                    color: Some(color),
                    is_dashed: set > 0,
                    ..Curve::new(format!("{method}{suffix}"), points)
                });
            }
        }
        run.plot(name, &Plot { x: Axis::linear("depth of the tangle (edges)"), y, curves })
    };
    draw("plot.svg", Axis::linear("tangles solved (%)"), |row| Some(100.0 * row.solved))?;
    draw("move.svg", Axis::linear("median move of those solved (edges)"), |row| row.rms_move)?;
    draw("time.svg", Axis::log("median CPU time (s)"), |row| row.cpu_seconds)
}

/// The name and the mesh of the tangle to show.
#[cfg(feature = "viewer")]
fn shown(run: &Run, args: &Args, given: &[osculate_experiments::Named]) -> Result<(String, Mesh)> {
    for own in given.iter().filter(|_| args.show.is_none()) {
        if is_tangled(&own.mesh)? {
            return Ok((own.name.clone(), own.mesh.clone()));
        }
    }
    let (name, make) = tangles::MADE
        .into_iter()
        .find(|(name, _)| args.show.as_deref() == Some(name))
        .unwrap_or(tangles::MADE[0]);
    Ok((name.into(), make(&mut run.generator(), args.depths.last().copied().unwrap_or(1.0))?))
}
