//! Which vector parts two overlapping meshes, how long is it, and what does it cost?

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::compare::plot::{Axis, Plot};
use osculate::interference::{SeparateOptions, intersect, separate};
use osculate::proximity::collide;
use osculate::{Mesh, Pose, Vector};
use osculate_experiments::placing::{pushed_in, unit_shape};
use osculate_experiments::{CommonArgs, Result, Run, median};
use parry3d_f64::shape::TriMesh;
use serde::Serialize;

const PAIRS: [[&str; 2]; 3] = [["figure", "torus"], ["knot", "figure"], ["gear", "torus"]];
const METHODS: [&str; 4] = ["centre to centre", "loop normal", "refined", "parry's contact"];

/// parry's vector leaves its two triangles touching, so it is given this much more.
const PEER_MARGIN: f64 = 1e-6;

/// Pushes shapes of size 1 into each other, and parts them along the line of their centres, along the
/// loop normal, by the refined vector, and by parry's contact
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    common: CommonArgs,
}

struct Scene {
    meshes: [Mesh; 2],
    peers: [TriMesh; 2],
}

/// What one method made of one pose.
struct Trial {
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
    share_separated: f64,
    /// This and the next are over the refined length, among the vectors that separate.
    median_length: Option<f64>,
    worst_length: Option<f64>,
    median_ms: Option<f64>,
}

impl Scene {
    fn new([a, b]: [&str; 2]) -> Result<Self> {
        let meshes = [unit_shape(a)?, unit_shape(b)?];
        meshes.iter().for_each(Mesh::prepare);
        Ok(Self { peers: [TriMesh::try_from(&meshes[0])?, TriMesh::try_from(&meshes[1])?], meshes })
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
        for method in methods {
            let start = Instant::now();
            let (vector, seconds) = (method()?, start.elapsed().as_secs_f64());
            let separated = !collide(a.mesh.at(pose.translated(&vector)?), b);
            trials.push(Trial { separated, length: vector.norm(), seconds });
        }
        let refined = trials[2].length;
        trials.iter_mut().for_each(|trial| trial.length /= refined);
        Ok(Some(trials))
    }
}

fn row(depth: f64, method: usize, cases: &[Vec<Trial>]) -> Row {
    let trials = || cases.iter().map(|trials| &trials[method]);
    let lengths = || trials().filter(|trial| trial.separated).map(|trial| trial.length);
    Row {
        depth,
        method: METHODS[method],
        cases: cases.len(),
        share_separated: lengths().count() as f64 / cases.len().max(1) as f64,
        median_length: median(lengths()),
        worst_length: lengths().reduce(f64::max),
        median_ms: median(trials().map(|trial| 1e3 * trial.seconds)),
    }
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("separation", &args.common)?;
    let (depths, poses) = run.effort((&[0.003, 0.01, 0.03, 0.1, 0.2, 0.3][..], 20), (&[0.01, 0.1], 2));
    let scenes: Vec<Scene> = PAIRS.into_iter().map(Scene::new).collect::<Result<_>>()?;
    let (mut rng, mut rows) = (run.generator(), Vec::new());
    for &depth in depths {
        let mut cases = Vec::new();
        for scene in scenes.iter().cycle().take(poses * scenes.len()) {
            cases.extend(scene.trials(pushed_in(&scene.meshes[0], &scene.meshes[1], depth, &mut rng)?)?);
        }
        rows.extend((0..METHODS.len()).map(|method| row(depth, method, &cases)));
    }
    run.table("results.csv", &rows)?;
    let plot = |name: &str, title: &str, y: Axis, value: fn(&Row) -> Option<f64>| {
        let curve = |method: &str| {
            let own = rows.iter().filter(|row| row.method == method);
            (method.to_owned(), own.filter_map(|row| Some([row.depth, value(row)?])).collect())
        };
        let (x, curves) = (Axis::log("depth past the first touch / size"), METHODS.map(curve).into());
        run.plot(name, &Plot { title: title.into(), x, y, curves })
    };
    plot("plot.svg", "Vectors that separate", Axis::linear("share"), |row| Some(row.share_separated))?;
    plot("length.svg", "Length of those that do", Axis::linear("median / refined"), |row| row.median_length)?;
    plot("cost.svg", "Cost of a vector", Axis::log("median milliseconds"), |row| row.median_ms)?;
    #[cfg(feature = "viewer")]
    run.show(|| {
        let [a, b] = &scenes[0].meshes;
        let pose = pushed_in(a, b, 0.15, &mut run.generator())?;
        Ok(osculate_viewer::SeparationView::new(
            a.at(pose),
            b.at(Pose::identity()),
            SeparateOptions::default(),
        ))
    })?;
    Ok(())
}
