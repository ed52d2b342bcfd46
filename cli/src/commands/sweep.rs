//! `osculate sweep`

use std::fmt;
use std::str::FromStr;

use osculate::continuous::{Contact, LeafContact, Start, SweepOptions, sweep, sweep_leaving};
use osculate::motion::{Motion, Screw};
use osculate::{Mesh, Point, Pose, Vector};
use serde::{Deserialize, Serialize};

use crate::cases::{BodyArgs, Cases, Poses};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::text::{number, triple};
use crate::viewing::PictureArgs;

const EXAMPLES: &str = r#"Time runs from 0 to 1. The bodies keep the clearance before the reported time, and are within the
tolerance of it at that time. A line of --cases gives each body a pose and at most one motion:
  {"a": [0, 3, 0], "a_to": [0, -3, 0, 0, 0.6, 0, 0.8]}
  {"a": [0, 3, 0], "a_path": [[0, 2, 0], [1, 0, 0]], "b_to": [0, 1, 0]}
  {"a": [3, 0, 0], "a_screw": {"axis": [0, 1, 0], "point": [2, 0, 0], "angle": 9.4, "slide": 0.5}}
  {"a": [0, 3, 0], "a_spin": {"travel": [0, -6, 0], "turn": [0, 0, 9.4], "center": [0.5, 0, 0]}}

A or B may be a sphere file, .json or .csv. Its leaves then stand for the body.

Examples:
  osculate sweep builtin:knot builtin:torus --a 0,4,0 --a-to 0,-4,0,0,0.6,0,0.8
  osculate sweep builtin:box builtin:torus --a 2,4,0 --a-screw 0,1,0,0,0,0,12.6,-5 --view
  osculate sweep builtin:box builtin:torus --a 1,4,0 --a-spin 0,-8,0,12.6,0,0
  osculate sweep builtin:box builtin:box --a 0,1,0 --a-to 3,1,0 --leave
  osculate sweep gripper.stl part.stl --cases moves.jsonl --clearance 0.002 --json
  osculate sweep gripper.json part.stl --a 0,0,1 --a-to 0,0,0"#;

/// Find the first contact of two moving meshes or sphere trees, never late
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Move A to this pose along the shortest screw; repeat it for a path, at evenly spaced times
    #[arg(long, value_name = "POSE", conflicts_with = "cases")]
    a_to: Vec<Pose>,
    /// Turn A about a line in the world and slide it along: axis x,y,z, point x,y,z, radians, slide
    #[arg(long, value_name = "SCREW", conflicts_with_all = ["cases", "a_to"])]
    a_screw: Option<Screw>,
    /// Move A straight while it spins: travel x,y,z, turn x,y,z (axis times radians), and perhaps the centre
    /// x,y,z in its own frame
    #[arg(long, value_name = "SPIN", conflicts_with_all = ["cases", "a_to", "a_screw"])]
    a_spin: Option<Spin>,
    /// The same as --a-to, for B
    #[arg(long, value_name = "POSE", conflicts_with = "cases")]
    b_to: Vec<Pose>,
    /// The same as --a-screw, for B
    #[arg(long, value_name = "SCREW", conflicts_with_all = ["cases", "b_to"])]
    b_screw: Option<Screw>,
    /// The same as --a-spin, for B
    #[arg(long, value_name = "SPIN", conflicts_with_all = ["cases", "b_to", "b_screw"])]
    b_spin: Option<Spin>,
    /// From pose to pose, move each body's origin straight while it turns, as FCL and parry do
    #[arg(long)]
    straight: bool,
    /// Stop within this distance of contact [default: a millionth of the smaller body's size, or what rounding allows]
    #[arg(long, value_name = "D")]
    tolerance: Option<f64>,
    /// The distance that the bodies must keep
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    clearance: f64,
    /// Let meshes that start within the tolerance lift off or slide: they are a hit only if they come closer
    #[arg(long)]
    leave: bool,
    /// Show the motion and the contact in a window
    #[arg(long, conflicts_with = "cases")]
    view: bool,
    #[command(flatten)]
    bodies: BodyArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fields {
    a: Pose,
    b: Pose,
    a_to: Option<Pose>,
    b_to: Option<Pose>,
    a_path: Option<Vec<Pose>>,
    b_path: Option<Vec<Pose>>,
    a_screw: Option<Screw>,
    b_screw: Option<Screw>,
    a_spin: Option<Spin>,
    b_spin: Option<Spin>,
}

/// Straight travel with spin.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Spin {
    travel: [f64; 3],
    turn: [f64; 3],
    center: [f64; 3],
}

impl FromStr for Spin {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let numbers: Option<Vec<f64>> = text.split(',').map(|field| field.trim().parse().ok()).collect();
        match numbers.unwrap_or_default().as_chunks() {
            (&[travel, turn], []) => Ok(Self { travel, turn, center: [0.0; 3] }),
            (&[travel, turn, center], []) => Ok(Self { travel, turn, center }),
            _ => Err("a spin has 6 numbers (travel x,y,z, turn x,y,z), or 9 with a centre"),
        }
    }
}

struct Case([Motion; 2]);

impl Case {
    fn new(fields: Fields, is_straight: bool) -> std::result::Result<Self, String> {
        let through = |poses: &[Pose]| match is_straight {
            true => Motion::straight_through(poses, &Point::origin()),
            false => Motion::through(poses),
        };
        let motion = |name: &str, start, to, path: Option<Vec<Pose>>, screw, spin| {
            let (field, motion) = match (to, path, screw, spin) {
                (None, None, None, None) => return Ok(Motion::still(start)),
                (None, None, Some(screw), None) => return Ok(Motion::screw(start, screw)),
                (Some(to), None, None, None) => ("to", through(&[start, to])),
                (None, Some(path), None, None) => ("path", through(&[vec![start], path].concat())),
                (None, None, None, Some(Spin { travel, turn, center })) => {
                    ("spin", Motion::spinning(start, &center.into(), &travel.into(), &turn.into()))
                }
                _ => {
                    return Err(format!(
                        "give only one of `{name}_to`, `{name}_path`, `{name}_screw` and `{name}_spin`"
                    ));
                }
            };
            motion.map_err(|error| format!("`{name}_{field}`: {error}"))
        };
        let Fields { a, b, a_to, b_to, a_path, b_path, a_screw, b_screw, a_spin, b_spin } = fields;
        Ok(Self([
            motion("a", a, a_to, a_path, a_screw, a_spin)?,
            motion("b", b, b_to, b_path, b_screw, b_spin)?,
        ]))
    }
}

#[derive(Serialize)]
struct Answer {
    hit: bool,
    #[serde(flatten)]
    contact: Option<Contact>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<String>,
}

#[derive(Serialize)]
struct LeafAnswer {
    hit: bool,
    #[serde(flatten)]
    contact: Option<LeafContact>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let options = SweepOptions { tolerance: args.tolerance, clearance: args.clearance, ..Default::default() };
    options.check().map_err(Failure::call)?;
    let shows = args.picture.is_wanted(args.view)?;
    if shows && args.bodies.has_cases() {
        return Err(Failure::call("a picture shows one case: give it with flags, not with --cases"));
    }
    if shows && args.bodies.has_spheres() {
        return Err(Failure::call("a picture shows two meshes, not sphere files"));
    }
    if args.leave && args.bodies.has_spheres() {
        return Err(Failure::call("--leave takes two meshes, not sphere files"));
    }
    let Poses { a, b } = args.bodies.poses();
    let [a_path, b_path] = [&args.a_to, &args.b_to].map(|path| (!path.is_empty()).then(|| path.clone()));
    let Args { a_screw, b_screw, a_spin, b_spin, .. } = *args;
    let fields = Fields { a, b, a_path, b_path, a_screw, b_screw, a_spin, b_spin, ..Fields::default() };
    let cases = args.bodies.cases(fields)?.try_map(|fields, _| Case::new(fields, args.straight))?;
    if args.bodies.has_spheres() {
        return run_on_spheres(args, &cases, &options, context);
    }
    let meshes = args.bodies.meshes(context)?;
    let sweep = if args.leave { sweep_leaving } else { sweep };
    cases.answer(context, |Case(motions)| {
        let contact = sweep(meshes[0].along(&motions[0]), meshes[1].along(&motions[1]), &options)?;
        let outputs = if shows { show(args, &meshes, motions, contact, context)? } else { Vec::new() };
        Ok(Answer { hit: contact.is_some(), contact, outputs })
    })
}

fn run_on_spheres(args: &Args, cases: &Cases<Case>, options: &SweepOptions, context: &Context) -> Result {
    let bodies = args.bodies.tree_and_body(context)?;
    cases.answer(context, |Case(motions)| {
        let [motion, other_motion] = bodies.ordered(motions.each_ref());
        let mut contact = bodies.tree.sweep(motion, bodies.other(), other_motion, options)?;
        if let Some(contact) = contact.as_mut().filter(|_| bodies.is_swapped) {
            contact.normal = Vector::zeros() - contact.normal;
            contact.indices.reverse();
        }
        Ok(LeafAnswer { hit: contact.is_some(), contact })
    })
}

#[cfg(feature = "viewer")]
fn show(
    args: &Args,
    meshes: &[Mesh; 2],
    motions: &[Motion; 2],
    contact: Option<Contact>,
    context: &Context,
) -> Result<Vec<String>> {
    let bodies = [0, 1].map(|side| meshes[side].along(&motions[side]));
    let mut view = osculate_viewer::SweepView::new("First contact".into(), bodies, contact);
    args.picture.show(&mut view, &[&args.bodies.mesh_a, &args.bodies.mesh_b], context)
}

#[cfg(not(feature = "viewer"))]
fn show(_: &Args, _: &[Mesh; 2], _: &[Motion; 2], _: Option<Contact>, _: &Context) -> Result<Vec<String>> {
    Ok(Vec::new())
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.contact {
            None => writeln!(f, "No contact.")?,
            Some(contact) => describe(f, contact)?,
        }
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}

impl fmt::Display for LeafAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(contact) = &self.contact else { return writeln!(f, "No contact.") };
        let [a, b] =
            contact.indices.map(|index| index.map_or("a cap".into(), |index| format!("index {index}")));
        writeln!(f, "Contact at time {}: {a} of A meets {b} of B.", contact.time)?;
        describe_place(f, &contact.point, &contact.normal, contact.tolerance)
    }
}

fn describe(f: &mut fmt::Formatter<'_>, contact: &Contact) -> fmt::Result {
    let [a, b] = contact.features;
    // Every digit, since a rounded time could be late.
    let (time, distance) = (contact.time, number(contact.distance, 6));
    match contact.start {
        Start::Apart if contact.through_hole => writeln!(
            f,
            "Contact at time {time}: one body is wholly inside the other, by way of a hole.\n\
             To follow it to the faces, give --interior sheet."
        )?,
        Start::Apart => writeln!(f, "Contact at time {time}: {a} of A is {distance} from {b} of B.")?,
        Start::Touching if time > 0.0 => writeln!(
            f,
            "Contact at time {time}: the bodies start touching, and {a} of A then meets {b} of B."
        )?,
        Start::Touching => writeln!(f, "Contact at time 0: {a} of A already touches or crosses {b} of B.")?,
        Start::AInsideB => writeln!(f, "Contact at time 0: A, or a part of it, starts inside B.")?,
        Start::BInsideA => writeln!(f, "Contact at time 0: B, or a part of it, starts inside A.")?,
    }
    describe_place(f, &contact.point, &contact.normal, contact.tolerance)
}

fn describe_place(f: &mut fmt::Formatter<'_>, point: &Point, normal: &Vector, tolerance: f64) -> fmt::Result {
    writeln!(f, "  point      {}", triple(&point.coords))?;
    writeln!(f, "  normal     {}", triple(normal))?;
    writeln!(f, "  tolerance  {tolerance:.2e}")
}
