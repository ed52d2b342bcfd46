//! `osculate robot pack`

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use osculate::pack::Budget;
use osculate::robot::{RobotMeasures, RobotPackOptions, pack};
use serde::Serialize;

use super::outputs::{self, CuroboArgs};
use super::reading::{RobotArgs, parse_for_link};
use super::report;
use super::tasks::{PoseArgs, measure};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::text::number;

const EXAMPLES: &str = "\
Lengths are metres. `osculate robot measure --help` explains the measures.

Examples:
  osculate robot pack arm.urdf --srdf arm.srdf --spheres 80 -o arm-spheres.urdf -o curobo.yml
  osculate robot pack arm.urdf --srdf arm.srdf --spheres 80 --keep-free grasps.jsonl -o arm.yml
  osculate robot pack arm.urdf --srdf arm.srdf --max-blocked 0.05 -o arm.yml
  osculate robot pack arm.urdf --spheres 80 --link-spheres hand=20 --link-margin hand=0.005 -o arm.json
  osculate robot pack arm.urdf --max-protrusion 0.01 --mount-plane 0 --merge old.yml -o new.yml";

/// Cover each link with spheres, prove the cover, and write what a planner loads
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("budget").required(true).multiple(true))]
pub struct Args {
    /// The robot
    urdf: PathBuf,
    /// The most spheres for the whole robot
    #[arg(long, value_name = "N", group = "budget")]
    spheres: Option<usize>,
    /// Use few spheres that stick out of their link by at most D, in place of a budget
    #[arg(long, value_name = "D", group = "budget", conflicts_with_all = ["spheres", "max_blocked"])]
    max_protrusion: Option<f64>,
    /// Add spheres until they block at most this fraction of the free poses, from 0 to 1; --spheres is then a limit
    /// [default limit: 40 for each link]
    #[arg(long, value_name = "FRACTION", group = "budget")]
    max_blocked: Option<f64>,
    /// Fix a link's number of spheres; may be repeated
    #[arg(long, value_name = "LINK=N", value_parser = parse_for_link::<usize>)]
    link_spheres: Vec<(String, usize)>,
    /// Keep the shapes at least D inside the spheres; if D is negative, let them stick out by that much
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    margin: f64,
    /// Give a link its own margin; may be repeated
    #[arg(long, value_name = "LINK=D", value_parser = parse_for_link::<f64>)]
    link_margin: Vec<(String, f64)>,
    /// Aim only for the least waste or the fewest spheres, however many poses that blocks
    #[arg(long, conflicts_with = "max_blocked")]
    no_unblock: bool,
    /// From 1 to 9: each step about doubles the time, for a somewhat better fit
    #[arg(long, value_name = "N", default_value_t = RobotPackOptions::default().effort)]
    effort: u8,
    /// Write a .urdf (and an .srdf beside it), an .srdf, a cuRobo .yml, an .xrdf or .json by link; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    poses: PoseArgs,
    #[command(flatten)]
    curobo: CuroboArgs,
    #[command(flatten)]
    reading: RobotArgs,
}

#[derive(Serialize)]
struct Answer {
    robot: String,
    budget: Budget,
    margin: f64,
    effort: u8,
    seed: u64,
    seconds: f64,
    #[serde(flatten)]
    measures: RobotMeasures,
    outputs: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let given = args.max_protrusion.map(Budget::MaxProtrusion).or(args.spheres.map(Budget::Spheres));
    let mut options = RobotPackOptions {
        budget: given.unwrap_or(Budget::Spheres(1)),
        max_blocked: args.max_blocked,
        link_spheres: args.link_spheres.iter().cloned().collect(),
        margin: args.margin,
        link_margins: args.link_margin.iter().cloned().collect(),
        unblock: !args.no_unblock,
        effort: args.effort,
        seed: context.seed,
        ..RobotPackOptions::default()
    };
    options.check().map_err(Failure::call)?;
    let robot = args.reading.read(&args.urdf, context)?;
    let files = args.curobo.files(&args.output, &robot, None)?;
    let tests = args.poses.read(&robot, context)?;
    if options.unblock {
        (options.scene, options.keep_free) = (tests.scene.clone(), tests.keep_free.clone());
    }
    let budget = given.unwrap_or_else(|| options.default_limit(&robot));
    let started = Instant::now();
    let model = context
        .watch("packing", |progress| pack(&robot, &RobotPackOptions { budget, progress, ..options }))?;
    let seconds = started.elapsed().as_secs_f64();
    let outputs = outputs::write(&files, &model)?;
    let measures = measure(&robot, &model, &tests, context)?;
    let (robot, effort, seed) = (robot.name().into(), args.effort, context.seed);
    context.print(&Answer { robot, budget, margin: args.margin, effort, seed, seconds, measures, outputs })
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Packed {} in {} s.\n", report::name(&self.robot), number(self.seconds, 2))?;
        report::write(f, &self.measures)?;
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}
