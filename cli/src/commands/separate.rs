//! `osculate separate`

use std::fmt;

use osculate::Vector;
use osculate::interference::{SeparateOptions, Separation, separate};
use osculate::mesh::SolidKind;
use serde::{Deserialize, Serialize};

use crate::cases::BodyArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::output;
use crate::text::{count, number, triple};
use crate::viewing::PictureArgs;

const EXAMPLES: &str = "\
Every vector is checked by the exact query. It is a local optimum, and comes with a lower bound
on the shortest one. --gap brings the two together. A line of --cases takes a, b and direction.

Examples:
  osculate separate builtin:knot builtin:gear --a 0.5,0,0
  osculate separate builtin:knot builtin:gear --a 0.5,0,0 --gap 0.01
  osculate separate crate.stl floor.stl --a 0,0,-0.02 --direction 0,0,1 --json
  osculate separate builtin:figure builtin:torus --view";

/// Find a short translation of A that ends its overlap with B
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Move A this way only, as far as the first place where it is free
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_direction)]
    direction: Option<Vector>,
    /// In how many directions, at most, to look for a shorter way out than the loops suggest
    #[arg(long, value_name = "N", default_value_t = SeparateOptions::default().probes)]
    probes: usize,
    /// Go on until the vector is proven within this fraction of the shortest, such as 0.01
    #[arg(long, value_name = "G", conflicts_with = "direction")]
    gap: Option<f64>,
    /// The most steps that this proof may take. A step is about a microsecond of work
    #[arg(long, value_name = "N", requires = "gap", default_value_t = SeparateOptions::default().budget)]
    budget: usize,
    /// Show the loops and the vector in a window, where A can be moved
    #[arg(long, conflicts_with = "cases")]
    view: bool,
    #[command(flatten)]
    bodies: BodyArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

fn parse_direction(text: &str) -> std::result::Result<Vector, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|field| field.trim().parse().ok()).collect();
    direction(&numbers.unwrap_or_default())
}

fn direction(numbers: &[f64]) -> std::result::Result<Vector, &'static str> {
    <[f64; 3]>::try_from(numbers).map(Vector::from).map_err(|_| "a direction has three numbers: x,y,z")
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    a: osculate::Pose,
    b: osculate::Pose,
    direction: Option<Vec<f64>>,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    separation: Separation,
    /// The pictures written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<String>,
    #[serde(skip)]
    is_directed: bool,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let &Args { probes, gap, budget, .. } = args;
    let options = SeparateOptions { direction: args.direction, probes, gap, budget, ..Default::default() };
    options.check().map_err(Failure::call)?;
    let poses = args.bodies.poses();
    let shows = args.picture.is_wanted(args.view)?;
    if shows && args.bodies.has_cases() {
        return Err(Failure::call("a picture shows one case: give --a and --b instead of --cases"));
    }
    let cases = args.bodies.cases(Case { a: poses.a, b: poses.b, direction: None })?;
    let meshes = args.bodies.meshes(context)?;
    for (mesh, path) in meshes.iter().zip([&args.bodies.mesh_a, &args.bodies.mesh_b]) {
        // A closed mesh's volume is sampled only where its parts overlap.
        if mesh.solid_kind() == SolidKind::Closed
            && mesh.volume().is_some_and(|volume| volume.low < volume.high)
        {
            output::warn(format!(
                "{} overlaps itself; the overlap volume counts such places once for each part",
                path.display()
            ));
        }
    }
    #[cfg(feature = "viewer")]
    let outputs = if shows { show(args, &meshes, &options, context)? } else { Vec::new() };
    #[cfg(not(feature = "viewer"))]
    let outputs = Vec::new();
    cases.answer(context, |case| {
        let own = case.direction.as_deref().map(direction).transpose();
        let direction = own.map_err(|cause| Failure::Input(cause.into()))?.or(options.direction);
        let separation =
            separate(meshes[0].at(case.a), meshes[1].at(case.b), &SeparateOptions { direction, ..options })?;
        Ok(Answer { separation, outputs: outputs.clone(), is_directed: direction.is_some() })
    })
}

#[cfg(feature = "viewer")]
fn show(
    args: &Args,
    meshes: &[osculate::Mesh; 2],
    options: &SeparateOptions,
    context: &Context,
) -> Result<Vec<String>> {
    let (bodies, poses) = (&args.bodies, args.bodies.poses());
    let mut view =
        osculate_viewer::SeparationView::new(meshes[0].at(poses.a), meshes[1].at(poses.b), options.clone());
    args.picture.show(&mut view, &[&bodies.mesh_a, &bodies.mesh_b], context)
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.separation {
            found if !found.colliding => writeln!(f, "Apart: no move is needed."),
            found if found.vector == Vector::zeros() => {
                writeln!(f, "Touching, with no overlap: no move is needed.")
            }
            _ => self.write_overlap(f),
        }?;
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}

impl Answer {
    fn write_overlap(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Separation { vector, lower_bound, proven, loop_vector, intersection, .. } = &self.separation;
        let (loops, open) = (intersection.loops.len(), intersection.open_curves.len());
        writeln!(f, "Colliding: move A by {}.", triple(vector))?;
        let kind = match proven {
            Some(true) => format!(
                "proven within {}% of the shortest",
                number(100.0 * (vector.norm() / lower_bound - 1.0), 2)
            ),
            Some(false) => "a local optimum: the proof ran out of work".into(),
            None if self.is_directed => "the first free place in that direction".into(),
            None => "a local optimum".into(),
        };
        writeln!(f, "  length             {}, {kind}", number(vector.norm(), 6))?;
        writeln!(f, "  lower bound        {}: no shorter move parts them", number(*lower_bound, 6))?;
        let plain = match loop_vector {
            Some(plain) => format!("{}, of length {}", triple(plain), number(plain.norm(), 6)),
            None if loops == 0 => "none: there is no loop".into(),
            None => "none: the loops cancel".into(),
        };
        writeln!(f, "  along loop normal  {plain}")?;
        writeln!(
            f,
            "  curves             {}, {}",
            count(loops, "loop", "loops"),
            count(open, "open curve", "open curves")
        )?;
        let volume = intersection.overlap_volume.map(|volume| number(volume, 6));
        writeln!(f, "  overlap volume     {}", volume.as_deref().unwrap_or("none: a mesh is not closed"))
    }
}
