//! `osculate robot`

mod check;
mod measure;
mod outputs;
mod pack;
mod paths;
mod poses;
mod reading;
mod report;
mod scene;
mod sweep;
mod tasks;
#[cfg(feature = "viewer")]
mod view;

pub use reading::ViewArgs;

use crate::context::Context;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  osculate robot pack arm.urdf --spheres 60 -o arm-spheres.urdf
  osculate robot measure arm.urdf arm-spheres.urdf
  osculate robot check arm.urdf --scene scene.json --pose lift=1,turn=-1 --distance
  osculate robot sweep arm.urdf --scene scene.json --cases paths.jsonl";

/// Cover a whole robot with spheres, audit anyone's, or check its poses and paths in a scene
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
    #[command(mut_args(hide_mount))]
    Check(check::Args),
    #[command(mut_args(hide_mount))]
    Sweep(sweep::Args),
}

/// A mounting plane concerns only the spheres.
fn hide_mount(arg: clap::Arg) -> clap::Arg {
    if arg.get_id().as_str().starts_with("mount_") { arg.hide(true) } else { arg }
}

pub fn run(args: &Args, context: &Context) -> Result {
    match &args.command {
        Command::Pack(args) => pack::run(args, context),
        Command::Measure(args) => measure::run(args, context),
        Command::Check(args) => check::run(args, context),
        Command::Sweep(args) => sweep::run(args, context),
    }
}
