//! `osculate robot measure`

use std::fmt;
use std::path::PathBuf;

use osculate::robot::{
    MAX_POSES, Robot, RobotMeasureOptions, RobotMeasures, SphereModel, grow_to_cover, measure, read_model,
};
use serde::Serialize;

use super::outputs::{self, CuroboArgs};
use super::reading::RobotArgs;
use super::report;
use crate::context::Context;
use crate::failure::Result;
use crate::output;

const EXAMPLES: &str = "\
The measures, in which spheres on links fixed to a link help to cover it:
  uncovered   the share of the link's surface that lies in no sphere
  worst gap   the greatest distance from that surface to the spheres
  protrusion  the greatest distance from the link's own spheres to its shapes
  waste       the volume of its spheres outside the shapes, overlaps counted once
  blocked     the share of poses free for the shapes in which spheres collide

Examples:
  osculate robot measure panda.urdf panda_spherized.urdf --srdf panda.srdf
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

#[derive(clap::Args)]
pub struct PoseArgs {
    /// The number of random poses that the blocked share is measured on
    #[arg(long, value_name = "N", default_value_t = RobotMeasureOptions::default().poses as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_POSES as i64))]
    poses: u32,
}

impl PoseArgs {
    pub fn measure(&self, robot: &Robot, model: &SphereModel, context: &Context) -> Result<RobotMeasures> {
        let (poses, seed) = (self.poses as usize, context.seed);
        let measures = context.watch("measuring", |progress| {
            measure(robot, model, &RobotMeasureOptions { poses, seed, progress, ..Default::default() })
        })?;
        measures.warnings.iter().for_each(output::warn);
        Ok(measures)
    }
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
    let measures = args.poses.measure(&robot, &model, context)?;
    let (mut grown, mut outputs) = (None, Vec::new());
    if args.grow {
        let model = context.watch("growing", |progress| grow_to_cover(&robot, &model, &progress))?;
        outputs = outputs::write(&files, &model)?;
        grown = Some(args.poses.measure(&robot, &model, context)?);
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
