//! Which vector parts two overlapping meshes, how long is it, and what does it cost?

mod proof;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::interference::{SeparateOptions, intersect, separate};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::proximity::collide;
use osculate::{Mesh, Pose, Vector};
use osculate_experiments::placing::{pushed_in, unit_sized};
use osculate_experiments::{CommonArgs, MeshArgs, Result, Run, median, pairs};
use parry3d_f64::shape::TriMesh;
use serde::Serialize;

const SHAPES: [&str; 4] = ["figure", "torus", "gear", "knot"];
const DEPTHS: [f64; 6] = [0.003, 0.01, 0.03, 0.1, 0.2, 0.3];
const METHODS: [&str; 4] = ["centre to centre", "loop normal", "refined", "parry's contact"];

/// parry's vector leaves its two triangles touching, so it is given this much more.
const PEER_MARGIN: f64 = 1e-6;

/// Pushes shapes of size 1 into each other, and parts them along the line of their centres, along the
/// loop normal, by the refined vector, and by parry's contact. Then proves the refined vector within ever
/// smaller gaps. Each of your meshes is scaled to that
/// size, and meets the next
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
    #[command(flatten)]
    common: CommonArgs,
}

struct Scene<'a> {
    meshes: [&'a Mesh; 2],
    peers: [TriMesh; 2],
}

/// What one method made of one pose.
struct Trial {
    /// Open curves give no loop normal, and so nothing to try.
    applies: bool,
    separated: bool,
    /// Over the refined vector's length.
    length: f64,
    seconds: f64,
}

#[derive(Serialize)]
struct Row {
    /// How far A is pushed past the first touch.
    depth: f64,
    method: &'static str,
    cases: usize,
    share_separated: Option<f64>,
    /// This and the next are over the refined length, among the vectors that separate.
    median_length: Option<f64>,
    worst_length: Option<f64>,
    median_ms: Option<f64>,
    meshes: String,
}

impl<'a> Scene<'a> {
    fn new(meshes: [&'a Mesh; 2]) -> Result<Self> {
        meshes.into_iter().for_each(Mesh::prepare);
        Ok(Self { peers: [TriMesh::try_from(meshes[0])?, TriMesh::try_from(meshes[1])?], meshes })
    }

    /// For each depth, the trials of each pose.
    fn cases(&self, run: &Run) -> Result<Vec<Vec<Vec<Trial>>>> {
        let mut rng = run.generator();
        let at_depth = |depth: f64| {
            let poses =
                (0..run.effort(15, 3)).map(|_| pushed_in(self.meshes[0], self.meshes[1], depth, &mut rng));
            poses.filter_map(|pose| pose.and_then(|pose| self.trials(pose)).transpose()).collect()
        };
        DEPTHS.into_iter().map(at_depth).collect()
    }

    /// A trial of each method, or `None` if A has passed through B.
    fn trials(&self, pose: Pose) -> Result<Option<Vec<Trial>>> {
        let (a, b) = (self.meshes[0].at(pose), self.meshes[1].at(Pose::identity()));
        if !collide(a, b) {
            return Ok(None);
        }
        let ours = |direction: Option<Vector>| -> Result<Vector> {
            Ok(separate(a, b, &SeparateOptions { direction, ..Default::default() })?.vector)
        };
        let theirs = || -> Result<Vector> {
            let [first, second] = [a, b].map(|body| (*body.pose.isometry()).into());
            let contact = parry3d_f64::query::contact(&first, &self.peers[0], &second, &self.peers[1], 0.0)?;
            Ok(contact
                .map_or(Vector::zeros(), |contact| (contact.normal1 * (contact.dist - PEER_MARGIN)).into()))
        };
        let along = |direction: Vector| {
            if direction == Vector::zeros() { Ok(direction) } else { ours(Some(direction)) }
        };
        let normal = intersect(a, b).loop_normal;
        let methods: [&dyn Fn() -> Result<Vector>; 4] =
            [&|| along(*pose.translation()), &|| along(normal), &|| ours(None), &theirs];
        let mut trials = Vec::new();
        for (index, method) in methods.into_iter().enumerate() {
            let start = Instant::now();
            let (vector, seconds) = (method()?, start.elapsed().as_secs_f64());
            let separated = !collide(a.mesh.at(pose.translated(&vector)?), b);
            let applies = METHODS[index] != "loop normal" || normal != Vector::zeros();
            trials.push(Trial { applies, separated, length: vector.norm(), seconds });
        }
        let refined = trials[2].length;
        trials.iter_mut().for_each(|trial| trial.length /= refined);
        Ok(Some(trials))
    }
}

fn row(meshes: &str, depth: f64, method: usize, cases: &[Vec<Trial>]) -> Row {
    let trials = || cases.iter().map(|trials| &trials[method]).filter(|trial| trial.applies);
    let lengths = || trials().filter(|trial| trial.separated).map(|trial| trial.length);
    let cases = trials().count();
    Row {
        depth,
        method: METHODS[method],
        cases,
        share_separated: (cases > 0).then(|| lengths().count() as f64 / cases as f64),
        median_length: median(lengths()),
        worst_length: lengths().reduce(f64::max),
        median_ms: median(trials().map(|trial| 1e3 * trial.seconds)),
        meshes: meshes.into(),
    }
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("separation", &args.common)?;
    let (meshes, mut unfit) = args.meshes.read(&SHAPES, unit_sized)?;
    let (mut rows, mut pooled, mut fit) = (Vec::new(), DEPTHS.map(|_| Vec::new()), Vec::new());
    for (name, pair) in pairs(&meshes) {
        let Some(cases) = unfit.catch(&name, Scene::new(pair).and_then(|scene| scene.cases(&run))) else {
            continue;
        };
        for ((depth, cases), pool) in DEPTHS.into_iter().zip(cases).zip(&mut pooled) {
            rows.extend((0..METHODS.len()).map(|method| row(&name, depth, method, &cases)));
            pool.extend(cases);
        }
        fit.push(pair);
    }
    let together =
        |method| DEPTHS.into_iter().zip(&pooled).map(move |(depth, cases)| row("all", depth, method, cases));
    // The built-in shapes stand for shapes at large, so their pairs are reported together.
    if !args.meshes.are_given() && !fit.is_empty() {
        rows = (0..METHODS.len()).flat_map(together).collect();
        rows.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    }
    run.results(&rows, "meshes", &unfit)?;
    let plot = |name: &str, y: Axis, value: fn(&Row) -> Option<f64>| {
        let curve = |method| {
            Curve::new(
                METHODS[method],
                together(method).filter_map(|row| Some([100.0 * row.depth, value(&row)?])),
            )
        };
        let (x, curves) =
            (Axis::log("depth past the first touch (% diagonal)"), (0..METHODS.len()).map(curve).collect());
        run.plot(name, &Plot { x, y, curves })
    };
    plot("plot.svg", Axis::linear("vectors that separate (%)"), |row| {
        row.share_separated.map(|share| 100.0 * share)
    })?;
    plot("length.svg", Axis::linear("median length (× refined)"), |row| row.median_length)?;
    plot("cost.svg", Axis::log("median time (ms)"), |row| row.median_ms)?;
    proof::report(&run, &fit)?;
    #[cfg(feature = "viewer")]
    run.show(|| {
        let [a, b] = fit[0];
        let pose = pushed_in(a, b, 0.15, &mut run.generator())?;
        Ok(osculate_viewer::SeparationView::new(
            a.at(pose),
            b.at(Pose::identity()),
            SeparateOptions::default(),
        ))
    })?;
    Ok(())
}
