//! `osculate robot measure`

use std::fmt;
use std::path::PathBuf;

use osculate::robot::{RobotMeasures, grow_to_cover, read_model};
use serde::Serialize;

use super::outputs::{self, CuroboArgs};
use super::reading::RobotArgs;
use super::report;
use super::tasks::{PoseArgs, measure};
use crate::context::Context;
use crate::failure::Result;

const EXAMPLES: &str = "\
The measures, in which spheres on links fixed to a link help to cover it:
  uncovered   the fraction of the link's surface that lies in no sphere
  worst gap   the greatest distance from that surface to the spheres
  protrusion  the greatest distance from the link's own spheres to its shapes
  waste       the volume of its spheres outside the shapes, overlaps counted once
  blocked     the fraction of poses free for the shapes in which spheres collide

Examples:
  osculate robot measure panda.urdf panda_spherized.urdf --srdf panda.srdf
  osculate robot measure panda.urdf franka.yml --srdf panda.srdf --keep-free problems.jsonl
  osculate robot measure panda.urdf franka.yml --grow -o grown.yml --merge franka.yml";

/// Audit anyone's spheres against a robot's shapes, and grow them to cover
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The robot, with its true shapes
    urdf: PathBuf,
    /// Its spheres: a .urdf, a cuRobo .yml, an .xrdf or .json by link
    spheres: PathBuf,
    /// Also enlarge the spheres until they cover, and measure those
    #[arg(long)]
    grow: bool,
    /// Write the grown spheres, as .urdf, .srdf, .yml, .xrdf or .json; may be repeated
    #[arg(short, long, value_name = "FILE", requires = "grow")]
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
    seed: u64,
    #[serde(flatten)]
    measures: RobotMeasures,
    grown: Option<RobotMeasures>,
    outputs: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let model = read_model(&args.spheres)?;
    let robot = args.reading.read(&args.urdf, context)?;
    let files = args.curobo.files(&args.output, &robot, Some(&args.spheres))?;
    let options = args.poses.read(&robot, context)?;
    let measures = measure(&robot, &model, &options, context)?;
    let (mut grown, mut outputs) = (None, Vec::new());
    if args.grow {
        let model = context.watch("growing", |progress| grow_to_cover(&robot, &model, &progress))?;
        outputs = outputs::write(&files, &model)?;
        grown = Some(measure(&robot, &model, &options, context)?);
    }
    context.print(&Answer { robot: robot.name().into(), seed: context.seed, measures, grown, outputs })
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        report::write(f, &self.measures)?;
        if let Some(grown) = &self.grown {
            writeln!(f, "\nGrown to cover:\n")?;
            report::write(f, grown)?;
        }
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}
