//! Who touches whom, how is each pushed, and where do they end?

#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::Parser;
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::world::{Body, PushOptions, PushRule, Pushed, push_apart, touching};
use osculate::{Mesh, Sphere};
use osculate_experiments::placing::{any_pose, unit_sized};
use osculate_experiments::{CommonArgs, MeshArgs, Result, Run, say};
use serde::Serialize;

const CIRCLES: [[f64; 4]; 3] = [[2.0, 2.0, 0.0, 2.0], [4.0, 4.0, 0.0, 2.0], [8.0, 2.0, 0.0, 2.0]];
const NAMES: [char; 3] = ['A', 'B', 'C'];
const SHAPES: [&str; 6] = ["gear", "figure", "torus", "box", "knot", "rod"];

/// Pushes three circles apart by two rules, and then untangles a pile of meshes: built-in shapes, or yours in turn,
/// each scaled to a diagonal of 1
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    shapes: MeshArgs,
    /// How many meshes are in the pile [default: 18, or one of each]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    meshes: Option<u32>,
    /// The most passes over the pile
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    passes: u32,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Serialize)]
struct CircleRow {
    rule: PushRule,
    circle: char,
    x: f64,
    y: f64,
    touches: String,
    push_x: f64,
    push_y: f64,
    new_x: f64,
    new_y: f64,
    then_touches: String,
}

#[derive(Serialize)]
struct PileRow {
    pass: u32,
    overlapping_before: usize,
    longest_move: f64,
    overlapping_after: usize,
}

fn circles(rule: PushRule) -> Result<Vec<CircleRow>> {
    let mut bodies = CIRCLES.map(|circle| Body::new(Sphere::from(circle)));
    let before = touching(&bodies)?;
    let pushed = push_apart(&mut bodies, &PushOptions { rule, passes: 1, ..Default::default() })?;
    let after = touching(&bodies)?;
    let row = |own: usize| {
        let partners = |pairs: &[[usize; 2]]| {
            pairs.iter().filter(|pair| pair.contains(&own)).map(|[a, b]| NAMES[a + b - own]).collect()
        };
        let (push, end) = (pushed.moves[own], bodies[own].shape.center());
        CircleRow {
            rule,
            circle: NAMES[own],
            x: CIRCLES[own][0],
            y: CIRCLES[own][1],
            touches: partners(&before),
            push_x: push.x,
            push_y: push.y,
            new_x: end.x,
            new_y: end.y,
            then_touches: partners(&after),
        }
    };
    Ok((0..CIRCLES.len()).map(row).collect())
}

/// The pile after so many passes. A pass builds on the earlier ones, so each count starts from the beginning.
fn after<'a>(start: &[Body<'a>], passes: usize) -> Result<(Vec<Body<'a>>, Pushed)> {
    let mut pile = start.to_vec();
    let pushed = push_apart(&mut pile, &PushOptions { passes, ..Default::default() })?;
    Ok((pile, pushed))
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("push-apart", &args.common)?;
    let mut rows = circles(PushRule::HalfDifference)?;
    rows.extend(circles(PushRule::Least)?);
    let (shapes, unfit) = args.shapes.read(&SHAPES, unit_sized)?;
    say("Three circles of radius 2, after one pass:");
    run.results(&rows, "mesh", &unfit)?;
    if shapes.is_empty() {
        return Err("no mesh is fit for the pile".into());
    }

    let meshes: Vec<Mesh> = shapes.into_iter().map(|shape| shape.mesh).collect();
    let (count, mut rng) =
        (args.meshes.unwrap_or(run.effort(18, 6).max(meshes.len() as u32)), run.generator());
    let reach = 0.12 * f64::from(count).cbrt();
    let body = |index: usize| Ok(Body::new(meshes[index % meshes.len()].at(any_pose(reach, &mut rng)?)));
    let start: Vec<Body<'_>> = (0..count as usize).map(body).collect::<Result<_>>()?;
    let (mut pile, mut rows, mut left) = (start.clone(), Vec::new(), touching(&start)?.len());
    let mut curve = vec![[0.0, left as f64]];
    for number in 1..=args.passes {
        let (next, pushed) = after(&start, number as usize)?;
        let moves = pile.iter().zip(&next).map(|(from, to)| (to.shape.center() - from.shape.center()).norm());
        let longest_move = moves.fold(0.0, f64::max);
        pile = next;
        let overlapping_before = std::mem::replace(&mut left, pushed.overlapping.len());
        rows.push(PileRow { pass: number, overlapping_before, longest_move, overlapping_after: left });
        curve.push([number.into(), left as f64]);
        if left == 0 {
            break;
        }
    }
    say(format_args!("\nA pile of {count} meshes, each with a diagonal of 1:"));
    run.table("pile.csv", &rows)?;
    match left {
        0 => say(format_args!("Nothing overlaps after pass {}.", rows.len())),
        _ => say(format_args!("Not untangled: the passes ran out with {left} pairs overlapping.")),
    }
    let (x, y, curves) =
        (Axis::linear("passes"), Axis::linear("pairs that overlap"), vec![Curve::new("least push", curve)]);
    run.plot("plot.svg", &Plot { x, y, curves })?;
    #[cfg(feature = "viewer")]
    run.show(|| view::new(&meshes, start, &pile))?;
    Ok(())
}
