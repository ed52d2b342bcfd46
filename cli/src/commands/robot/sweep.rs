//! `osculate robot sweep`

use std::fmt;

use osculate::continuous::SweepOptions;
use osculate::robot::RobotContact;
use osculate::{Point, Pose};
use serde::Serialize;

use super::paths::{PathRows, WrittenPath};
use super::poses::WrittenPose;
use super::scene::SceneArgs;
use crate::cases::Cases;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::text::{number, triple};
use crate::viewing::PictureArgs;

const EXAMPLES: &str = r#"A path passes its poses at evenly spaced times from 0 to 1. Every tested pair keeps the clearance
before the reported time, and one is within the tolerance of it then. No hit is a proof. A line of
--cases gives the poses as `robot check` takes them, and may give the velocities or the base at each:
  {"path": [{"elbow": 0}, {"elbow": 1.2}, {"elbow": 1.2, "wrist": -0.4}]}
  {"path": ["ready", "folded"], "velocities": [{"turn": 2}, {}]}
  {"path": ["ready", "ready"], "base": [[0, 0, 0], [1, 0, 0, 0, 0, 0.6, 0.8]]}

Examples:
  osculate robot sweep arm.urdf --scene scene.json --pose lift=1,turn=-1 --pose lift=1,turn=1 --view
  osculate robot sweep panda.urdf --scene scene0001.yaml --cases paths.jsonl --spline"#;

/// Find the first contact along a path, never late, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The next pose of the path: one of the SRDF by name, a value for each of --joints, or JOINT=VALUE,...
    #[arg(long, conflicts_with = "cases", required_unless_present = "cases")]
    pose: Vec<String>,
    /// The base at each of those poses, or once for all: x,y,z or x,y,z,qx,qy,qz,qw
    #[arg(long, value_name = "POSE", conflicts_with = "cases")]
    base: Vec<Pose>,
    /// Follow the natural cubic spline through the poses, and not straight lines
    #[arg(long)]
    spline: bool,
    /// Stop within this distance of contact [default: 1e-5, or what rounding allows]
    #[arg(long, value_name = "D")]
    tolerance: Option<f64>,
    /// The distance that every tested pair must keep
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    clearance: f64,
    /// Say only whether there is a hit, which is quicker if there is
    #[arg(long)]
    yes_or_no: bool,
    /// Play the path in its scene, up to the contact, in a window
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Serialize)]
struct Answer<'a> {
    hit: bool,
    #[serde(flatten)]
    contact: Option<Contact<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<String>,
}

#[derive(Serialize)]
struct Contact<'a> {
    time: f64,
    pair: [&'a str; 2],
    points: [Point; 2],
    distance: f64,
    tolerance: f64,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let options = SweepOptions { tolerance: args.tolerance, clearance: args.clearance, ..Default::default() };
    options.check().map_err(Failure::call)?;
    let shows = args.picture.is_wanted(args.view)?;
    if shows && args.scene.cases.is_some() {
        return Err(Failure::call("a picture shows one path: give it with --pose, not with --cases"));
    }
    let path = args.pose.iter().cloned().map(WrittenPose::Text).collect();
    let from_flags = WrittenPath { path, velocities: None, base: args.base.clone() };
    let cases = Cases::new(args.scene.cases.as_deref(), from_flags)?;
    let (robot, checker) = args.scene.read(cases.iter().any(|case| !case.base.is_empty()), context)?;
    let mut reader = args.scene.pose_reader(&robot, &checker)?;
    let cases = cases.try_map(|written, line| PathRows::new(written, line, &mut reader))?;
    reader.warn_of_limits(|line| cases.place(line));
    cases.answer(context, |rows| {
        let path = rows.path(checker.width(), args.spline)?;
        if args.yes_or_no && !shows {
            return Ok(Answer {
                hit: !checker.is_free(&path, &options)?,
                contact: None,
                outputs: Vec::new(),
            });
        }
        let found = checker.sweep(&path, &options)?;
        #[cfg(feature = "viewer")]
        let outputs = match shows {
            true => {
                let mut view = osculate_viewer::RobotPathView::new(&robot, &checker, &path, found)?;
                args.picture.show(
                    &mut view,
                    &Vec::from_iter(robot.files().chain(args.scene.file())),
                    context,
                )?
            }
            false => Vec::new(),
        };
        #[cfg(not(feature = "viewer"))]
        let outputs = Vec::new();
        let described = |RobotContact { time, pair, points, distance, tolerance, .. }| {
            checker.names(pair).map(|pair| Contact { time, pair, points, distance, tolerance })
        };
        let contact = found.map(described).transpose()?;
        Ok(Answer { hit: contact.is_some(), contact, outputs })
    })
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Contact { time, pair: [a, b], points: [p, q], distance, tolerance }) = &self.contact {
            // Every digit, since a rounded time could be late.
            writeln!(f, "Contact at time {time}: `{a}` is {} from `{b}`.", number(*distance, 6))?;
            writeln!(f, "  points     {} and {}", triple(&p.coords), triple(&q.coords))?;
            writeln!(f, "  tolerance  {tolerance:.2e}")?;
        } else {
            writeln!(f, "{}", if self.hit { "Contact." } else { "No contact." })?;
        }
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}
