//! `osculate robot`

mod measure;
mod outputs;
mod pack;
mod reading;
mod report;
#[cfg(feature = "viewer")]
mod view;

pub use reading::ViewArgs;

use crate::context::Context;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  osculate robot pack arm.urdf --spheres 60 -o arm-spheres.urdf
  osculate robot measure arm.urdf arm-spheres.urdf";

/// Cover a whole robot's links with spheres, or audit anyone's
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Pack(pack::Args),
    Measure(measure::Args),
}

pub fn run(args: &Args, context: &Context) -> Result {
    match &args.command {
        Command::Pack(args) => pack::run(args, context),
        Command::Measure(args) => measure::run(args, context),
    }
}
