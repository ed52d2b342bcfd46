//! The `osculate` command line.

mod cases;
mod commands;
mod context;
mod failure;
mod measure_table;
mod mesh_args;
mod output;
mod progress;
mod report_pictures;
mod sphere_files;
mod stopping;
mod text;
mod viewing;

use std::any::TypeId;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::context::{Context, SharedArgs};

/// It takes memory in huge pages. A short command otherwise spends a quarter of its time on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  osculate info bracket.stl
  osculate pack builtin:figure --branch 8 --depth 2 -o tree.json
  osculate measure builtin:figure tree.json

Exit status: 0 for an answer, 1 for bad input, 2 for a wrong call.";

/// Collisions of rigid meshes and cloth, with guarantees
#[derive(Parser)]
#[command(name = "osculate", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    shared: SharedArgs,
}

fn main() -> ExitCode {
    let matches = allow_negative_values(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match Context::new(&cli.shared).and_then(|context| cli.command.run(&context)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            output::error(&failure);
            failure.status()
        }
    }
}

/// Lets every option but a path take a value such as `-1e-3` or `-1,0,2`, which clap would read as flags.
fn allow_negative_values(command: clap::Command) -> clap::Command {
    command.mut_subcommands(allow_negative_values).mut_args(|arg| {
        let takes_one =
            arg.get_action().takes_values() && arg.get_num_args().is_none_or(|range| range == 1.into());
        let is_path = arg.get_value_parser().type_id() == TypeId::of::<PathBuf>();
        if takes_one && !is_path && !arg.is_positional() { arg.allow_hyphen_values(true) } else { arg }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_examples() {
        let cli = allow_negative_values(Cli::command());
        for command in cli.get_subcommands() {
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(examples.contains(&format!("osculate {}", command.get_name())), "{command}");
        }
        cli.debug_assert();
    }
}
