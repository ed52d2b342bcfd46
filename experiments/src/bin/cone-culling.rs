//! How many tests, and how much time, does the front-facing test save as a sheet crumples?

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::cloth::{CheckOptions, Cloth, Culling, Facing, facing_direction, front_facing};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::{Mesh, Point, Vector, shapes};
use osculate_experiments::{CommonArgs, MeshArgs, Result, Run, say};
use rand::RngExt;
use serde::Serialize;

const WAYS: [Culling; 4] = [Culling::None, Culling::Fans, Culling::Cones, Culling::Auto];
/// By this frame the default has tried cones, and has kept or dropped them.
const SETTLING_ROUNDS: usize = 9;
const CRUMPLINGS: [f64; 6] = [0.0, 0.005, 0.01, 0.02, 0.04, 0.08];

/// Checks sheets from flat to crumpled, a spiral and any given frames with each way of culling
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
    /// Show or picture this scene alone: 0 to 5 are the sheets, 6 is the spiral, and the meshes follow
    #[arg(long, value_name = "N")]
    show_scene: Option<usize>,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    scene: String,
    culling: Culling,
    faces: usize,
    pairs: usize,
    /// The fraction of the faces that lie in cleared patches.
    cleared: Option<f64>,
    tests: usize,
    /// For a lone frame, with all that must be built.
    first_ms: f64,
    /// For a later frame of a sequence.
    later_ms: f64,
}

/// A unit sheet under twelve random waves, each of about `height`.
fn crumpled(run: &Run, height: f64) -> Result<Mesh> {
    let (mut rng, side) = (run.generator(), 160);
    let mut random = || Vector::from([(); 3].map(|()| rng.random_range(-1.0..1.0)));
    let waves: Vec<_> = (0..12).map(|_| (random() * 20.0, random().x * 3.0, random() * height)).collect();
    let bend = |p: &Point| {
        p + waves.iter().map(|(pace, phase, sway)| sway * (pace.dot(&p.coords) + phase).sin()).sum::<Vector>()
    };
    let flat = shapes::sheet(1.0, 1.0, side, side)?;
    Ok(flat.with_vertices(flat.vertices().iter().map(bend).collect())?)
}

/// A ramp that faces up all over, and sinks through its own first turn.
fn spiral() -> Result<Mesh> {
    let wind = |p: &Point| {
        let (angle, radius) = (9.0 * p.x, 0.4 + 0.2 * p.z + 0.03 * p.x);
        Point::new(radius * angle.cos(), 0.08 * (0.9 * angle).cos() + 0.03 * p.z * p.x, radius * angle.sin())
    };
    let flat = shapes::sheet(1.0, 1.0, 200, 10)?;
    Ok(flat.with_vertices(flat.vertices().iter().map(wind).collect())?)
}

fn measure(run: &Run, scene: &str, mesh: &Mesh) -> Result<Vec<Row>> {
    let timed = |cloth: &mut Cloth, culling| -> Result<_> {
        let started = Instant::now();
        let found =
            cloth.check(mesh.vertices(), &CheckOptions { culling, curves: false, ..Default::default() })?;
        Ok((found, 1e3 * started.elapsed().as_secs_f64()))
    };
    let mut cloths = vec![Cloth::new(mesh, &[])?; WAYS.len()];
    let patches = cloths[0].clone().cleared_patches(mesh.vertices())?;
    let (truth, _) = timed(&mut cloths[0], Culling::None)?;
    let mut rows = WAYS.map(|culling| Row {
        scene: scene.into(),
        culling,
        faces: patches.len(),
        pairs: truth.pairs.len(),
        cleared: (culling == Culling::Cones)
            .then(|| patches.iter().flatten().count() as f64 / patches.len() as f64),
        tests: 0,
        first_ms: f64::INFINITY,
        later_ms: f64::INFINITY,
    });
    // The ways take turns, each going first as often, and the least time counts: so neither an
    // interruption nor the state of the heap favours one.
    for round in 0..run.effort(24, SETTLING_ROUNDS + 3) {
        for way in (round..round + WAYS.len()).map(|turn| turn % WAYS.len()) {
            let (row, cloth) = (&mut rows[way], &mut cloths[way]);
            if round % 3 == 0 {
                row.first_ms = row.first_ms.min(timed(&mut Cloth::new(mesh, &[])?, row.culling)?.1);
            }
            let (found, milliseconds) = timed(cloth, row.culling)?;
            if found.pairs != truth.pairs {
                return Err(format!("{scene}: culling by {:?} changed the pairs", row.culling).into());
            }
            if round >= SETTLING_ROUNDS {
                (row.tests, row.later_ms) = (found.tests, row.later_ms.min(milliseconds));
            }
        }
    }
    Ok(rows.into())
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("cone-culling", &args.common)?;
    let sheets = CRUMPLINGS.iter().map(|&height| Ok((format!("waves of {height}"), crumpled(&run, height)?)));
    let (given, mut unfit) = args.meshes.read(&[], Ok)?;
    let given = given.into_iter().map(|own| Ok((own.name, own.mesh)));
    let scenes: Vec<(String, Mesh)> =
        sheets.chain([spiral().map(|mesh| ("spiral".into(), mesh))]).chain(given).collect::<Result<_>>()?;
    if let Some(scene) = args.show_scene.filter(|&scene| scene >= scenes.len()) {
        return Err(format!("there is no scene {scene} among {}, counted from 0", scenes.len()).into());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(run.threads().unwrap_or(1)).build()?;
    let mut measured = scenes.iter().map(|(name, mesh)| (name, pool.install(|| measure(&run, name, mesh))));
    let builtin = measured.by_ref().take(CRUMPLINGS.len() + 1);
    let mut rows: Vec<Vec<Row>> = builtin.map(|(_, own)| own).collect::<Result<_>>()?;
    rows.extend(measured.filter_map(|(name, own)| unfit.catch(name, own)));
    run.results(&Vec::from_iter(rows.iter().flatten()), "scene", &unfit)?;

    let losses = |time: fn(&Row) -> f64| rows.iter().filter(|ways| time(&ways[2]) > time(&ways[1])).count();
    say(format_args!(
        "Cones are slower than fans alone in {} of {} scenes for a lone frame, and in {} for a later one.",
        losses(|row| row.first_ms),
        rows.len(),
        losses(|row| row.later_ms),
    ));
    let (ramp, pairs) = (&scenes[CRUMPLINGS.len()].1, rows[CRUMPLINGS.len()][0].pairs);
    let all: Vec<u32> = (0..ramp.faces().len() as u32).collect();
    let verdict = |is_free| if is_free { "free" } else { "unknown" };
    say(format_args!(
        "The spiral has {pairs} pairs. The bare front-facing rule says \"{}\"; with the outline it says \"{}\".",
        verdict(facing_direction(ramp, &all)?.is_some()),
        verdict(front_facing(ramp, &all)? != Facing::Unknown),
    ));

    let plot = |name, y, value: fn(&Row) -> f64| {
        let curve = |way: usize| {
            let points =
                CRUMPLINGS.iter().zip(&rows).map(|(height, ways)| [100.0 * height, value(&ways[way])]);
            Curve::new(format!("{:?}", WAYS[way]).to_lowercase(), points)
        };
        let (x, curves) =
            (Axis::linear("height of the waves (% side)"), (0..WAYS.len()).map(curve).collect());
        run.plot(name, &Plot { x, y: Axis::linear(y), curves })
    };
    plot("plot.svg", "time for a later frame (ms)", |row| row.later_ms)?;
    plot("first.svg", "time for a lone frame (ms)", |row| row.first_ms)?;
    plot("tests.svg", "pairs tested for each face", |row| row.tests as f64 / row.faces as f64)?;
    #[cfg(feature = "viewer")]
    run.show(|| {
        let frames = osculate::cloth::Sequence::new(scenes.len(), |scene| {
            let (name, cloth) = scenes[scene].clone();
            Ok(osculate::cloth::Frame { name, cloth, obstacles: Vec::new() })
        });
        // The user's first mesh, or else a sheet that has both cleared patches and crossings.
        let telling =
            Some(CRUMPLINGS.len() + 1).filter(|&first| first < scenes.len()).unwrap_or(CRUMPLINGS.len() - 2);
        let only = args.show_scene.or(run.takes_screenshot().then_some(telling));
        Ok(osculate_viewer::ClothView::new("Cone culling".into(), frames).only(only))
    })?;
    Ok(())
}
