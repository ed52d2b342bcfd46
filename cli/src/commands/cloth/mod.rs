//! `osculate cloth`

mod check;
mod check_summary;
mod inputs;
mod selection;
mod sweep;
mod untangle;
mod untangle_summary;

use crate::context::Context;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  osculate cloth check dress.obj
  osculate cloth sweep frame0.obj frame1.obj
  osculate cloth untangle dress.obj -o free.obj";

/// Find where cloth crosses itself and when it first will, and untangle it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Sweep(sweep::Args),
    Untangle(untangle::Args),
}

pub fn run(args: &Args, context: &Context) -> Result {
    match &args.command {
        Command::Check(args) => check::run(args, context),
        Command::Sweep(args) => sweep::run(args, context),
        Command::Untangle(args) => untangle::run(args, context),
    }
}
