//! `osculate robot sweep`

use std::fmt;

use osculate::continuous::SweepOptions;
use osculate::robot::JointPath;
use osculate::{Point, Pose};
use serde::{Deserialize, Serialize};

use super::poses::{PoseReader, WrittenPose};
use super::scene::SceneArgs;
use crate::cases::Cases;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::text::{number, triple};

const EXAMPLES: &str = r#"A path passes its poses at evenly spaced times from 0 to 1. Every tested pair keeps the clearance
before the reported time, and one is within the tolerance of it then. No hit is a proof. A line of
--cases gives the poses as `robot check` takes them, and may give the velocities or the base at each:
  {"path": [{"elbow": 0}, {"elbow": 1.2}, {"elbow": 1.2, "wrist": -0.4}]}
  {"path": ["ready", "folded"], "velocities": [{"turn": 2}, {}]}
  {"path": ["ready", "ready"], "base": [[0, 0, 0], [1, 0, 0, 0, 0, 0.6, 0.8]]}

Examples:
  osculate robot sweep arm.urdf --scene scene.json --pose lift=1,turn=-1 --pose lift=1,turn=1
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
    #[command(flatten)]
    scene: SceneArgs,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    path: Vec<WrittenPose>,
    velocities: Option<Vec<WrittenPose>>,
    #[serde(default)]
    base: Vec<Pose>,
}

/// Rows of the checker's width.
struct Case {
    poses: Vec<f64>,
    velocities: Option<Vec<f64>>,
}

impl Case {
    fn new(fields: Fields, line: usize, reader: &mut PoseReader) -> std::result::Result<Self, String> {
        let Fields { path, velocities, base } = fields;
        let (count, mut poses) = (path.len(), Vec::new());
        if count == 0 {
            return Err("`path`: a path needs at least one pose".into());
        }
        if base.len() > 1 && base.len() != count {
            return Err(format!(
                "`base`: give one pose, or one for each of the path's {count}, not {}",
                base.len()
            ));
        }
        for (index, pose) in path.iter().enumerate() {
            let field = || if line == 0 { "--pose".into() } else { format!("`path[{index}]`") };
            let pushed = reader.push_pose((pose, base.get(index).or(base.first())), line, &mut poses);
            pushed.map_err(|cause| format!("{}: {cause}", field()))?;
        }
        let Some(written) = velocities else { return Ok(Self { poses, velocities: None }) };
        if written.len() != count {
            return Err(format!("`velocities`: the path has {count} poses, not {}", written.len()));
        }
        let mut rows = Vec::new();
        for (index, at_pose) in written.iter().enumerate() {
            reader
                .push_velocities(at_pose, &mut rows)
                .map_err(|cause| format!("`velocities[{index}]`: {cause}"))?;
        }
        Ok(Self { poses, velocities: Some(rows) })
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    hit: bool,
    #[serde(flatten)]
    contact: Option<Contact<'a>>,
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
    let path = args.pose.iter().cloned().map(WrittenPose::Text).collect();
    let cases =
        Cases::new(args.scene.cases.as_deref(), Fields { path, velocities: None, base: args.base.clone() })?;
    let (robot, checker) = args.scene.read(cases.iter().any(|case| !case.base.is_empty()), context)?;
    let mut reader = args.scene.pose_reader(&robot, &checker)?;
    let cases = cases.try_map(|fields, line| Case::new(fields, line, &mut reader))?;
    reader.warn_of_limits(|line| cases.place(line));
    cases.answer(context, |Case { poses, velocities }| {
        let path = match velocities {
            Some(velocities) => JointPath::cubic(poses, velocities, checker.width())?,
            None if args.spline => JointPath::spline(poses, checker.width())?,
            None => JointPath::straight(poses, checker.width())?,
        };
        if args.yes_or_no {
            return Ok(Answer { hit: !checker.is_free(&path, &options)?, contact: None });
        }
        let contact = checker.sweep(&path, &options)?.map(|found| Contact {
            time: found.time,
            pair: found.items.map(|item| checker.name(item)),
            points: found.points,
            distance: found.distance,
            tolerance: found.tolerance,
        });
        Ok(Answer { hit: contact.is_some(), contact })
    })
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Contact { time, pair: [a, b], points: [p, q], distance, tolerance }) = &self.contact else {
            return writeln!(f, "{}", if self.hit { "Contact." } else { "No contact." });
        };
        // Every digit, since a rounded time could be late.
        writeln!(f, "Contact at time {time}: `{a}` is {} from `{b}`.", number(*distance, 6))?;
        writeln!(f, "  points     {} and {}", triple(&p.coords), triple(&q.coords))?;
        writeln!(f, "  tolerance  {tolerance:.2e}")
    }
}
