//! Can a small solver assemble non-convex parts on the library's contacts, and what becomes of them as convex hulls?

mod scenes;
mod solver;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::Parser;
use cpu_time::ProcessTime;
use osculate::interference::{SeparateOptions, separate};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::{Mesh, Pose};
use osculate_experiments::placing::unit_sized;
use osculate_experiments::{CommonArgs, MeshArgs, Result, Run, say};
use serde::Serialize;

use crate::scenes::{Scene, on_hulls};
use crate::solver::{Body, STEP, World};

const SHAPES: [&str; 4] = ["gear", "torus", "knot", "figure"];
const STEPS_PER_FRAME: usize = 4;

/// The deepest overlap that a frame may have. The peg is 1 long.
const TOLERANCE: f64 = 1e-3;

/// Drops a peg into its hole, hangs a chain of rings, and piles meshes in a tray: built-in shapes, or yours in turn,
/// each scaled to a diagonal of 1. Then it does the same with their convex hulls
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    shapes: MeshArgs,
    /// How many meshes are in the pile [default: 9, or one of each]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    meshes: Option<u32>,
    /// How many frames to run, at 60 a second [default: 240]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    duration: Option<u32>,
    /// The scene of the plot and the view
    #[arg(long, value_enum, default_value = "chain")]
    scene: Scene,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct Row {
    scene: Scene,
    shapes: &'static str,
    succeeded: bool,
    lowest_centroid: f64,
    deepest_overlap: f64,
    frames_over_tolerance: usize,
    contacts_per_step: f64,
    lasting_ids: f64,
    cpu_ms_per_step: f64,
}

/// The longest of the translations that part each pair. The exact query checks each, so no overlap is deeper.
fn deepest_overlap(world: &World) -> Result<f64> {
    world.pairs().into_iter().try_fold(0.0, |deepest: f64, pair| {
        let [a, b] = pair.map(|index| world.bodies[index].posed());
        Ok(deepest.max(separate(a, b, &SeparateOptions::default())?.vector.norm()))
    })
}

fn lowest_centroid(world: &World) -> f64 {
    let free = world.bodies.iter().filter(|body| body.is_free());
    free.map(|body| body.pose.translation().y).fold(f64::INFINITY, f64::min)
}

/// The scene's row, and the height of its lowest centroid against time.
fn simulate(scene: Scene, shapes: &'static str, mut world: World, frames: u32) -> Result<(Row, Curve)> {
    let (mut overlaps, mut heights) = (Vec::new(), vec![[0.0, lowest_centroid(&world)]]);
    let (mut contacts, mut lasting, mut seconds) = (0, 0, 0.0);
    for frame in 1..=frames {
        let start = ProcessTime::now();
        for _ in 0..STEPS_PER_FRAME {
            world.step()?;
            contacts += world.joints.len();
            lasting += world.joints.iter().filter(|joint| joint.has_lasted).count();
        }
        seconds += start.elapsed().as_secs_f64();
        overlaps.push(deepest_overlap(&world)?);
        heights.push([f64::from(frame) * STEPS_PER_FRAME as f64 * STEP, lowest_centroid(&world)]);
    }
    let steps = f64::from(frames) * STEPS_PER_FRAME as f64;
    let row = Row {
        scene,
        shapes,
        succeeded: scene.has_succeeded(lowest_centroid(&world)),
        lowest_centroid: lowest_centroid(&world),
        deepest_overlap: overlaps.iter().copied().fold(0.0, f64::max),
        frames_over_tolerance: overlaps.iter().filter(|&&depth| depth > TOLERANCE).count(),
        contacts_per_step: contacts as f64 / steps,
        lasting_ids: lasting as f64 / contacts.max(1) as f64,
        cpu_ms_per_step: 1e3 * seconds / steps,
    };
    Ok((row, Curve::new(shapes, heights)))
}

/// A mesh of the pile, unless it cannot be a free body.
fn with_mass(mesh: Mesh) -> Result<Mesh> {
    let mesh = unit_sized(mesh)?;
    Body::free(&mesh, Pose::identity()).map(|_| mesh)
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("assembly", &args.common)?;
    let (shapes, unfit) = args.shapes.read(&SHAPES, with_mass)?;
    if shapes.is_empty() {
        return run.results(&Vec::<Row>::new(), "shapes", &unfit);
    }
    let count = args.meshes.map_or(run.effort(9, 3).max(shapes.len()), |count| count as usize);
    let meshes = Vec::from_iter(shapes.iter().cycle().take(count).map(|shape| &shape.mesh));
    let worlds = |scene: Scene| -> Result<[World; 2]> {
        let world = scene.world(&meshes, &mut run.generator())?;
        Ok([world.clone(), on_hulls(world)?])
    };
    let (mut rows, mut curves) = (Vec::new(), Vec::new());
    for scene in [Scene::Peg, Scene::Chain, Scene::Pile] {
        for (shapes, world) in ["meshes", "hulls"].into_iter().zip(worlds(scene)?) {
            let (row, curve) = simulate(scene, shapes, world, args.duration.unwrap_or(run.effort(240, 60)))?;
            rows.push(row);
            curves.extend((scene == args.scene).then_some(curve));
        }
    }
    say(format_args!("Each frame is checked by the exact query, with a tolerance of {TOLERANCE}."));
    run.results(&rows, "shapes", &unfit)?;
    let (x, y) = (Axis::linear("seconds"), Axis::linear("height of the lowest centroid"));
    run.plot("plot.svg", &Plot { x, y, curves })?;
    #[cfg(feature = "viewer")]
    run.show(|| Ok(view::new(worlds(args.scene)?)))?;
    Ok(())
}
