//! `osculate compare`

use std::fmt;
use std::path::PathBuf;

use osculate::compare::{CompareOptions, Comparison, Entry, JobOptions, Report};
use osculate::pack::Method;
use serde::Serialize;

use super::pack::method_parser;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::output;
use crate::report_pictures::ReportPictureArgs;
use crate::text::count;

const EXAMPLES: &str = "\
Run it again to resume: a job is repeated only if its mesh, its method or its options have changed.
A job that fails is a row with its error. The exit status is 1 only if all of them fail.

Examples:
  osculate compare builtin:figure builtin:rod --out lab
  osculate compare meshes/ --methods tight,medial --spheres 16,64 --seeds 5 --out lab
  osculate compare meshes/ --entry 'theirs=spheres/{mesh}-{n}.json' --grow --out lab
  osculate compare meshes/ --command 'mine=python3 pack.py {mesh} {n} {out}' --grow --out lab";

const ENTRY_HELP: &str = "Sphere files. In PATH, {mesh} is the mesh's name without its extension, {n} the \
    budget and {seed} the seed; may be repeated";

const COMMAND_HELP: &str = "A program to run and time, with no shell. In its arguments, {mesh} is the path of an \
    OBJ copy of the mesh and {out} the .json file to write, beside {n} and {seed}; may be repeated";

/// clap prints `{n}` as a line break, unless an unseen style code parts it.
fn verbatim(help: &str) -> String {
    help.replace("{n}", "{\x1b[0mn}")
}

/// Compare packing methods over meshes, budgets and seeds, and write tables, plots and a report
#[derive(clap::Args)]
#[command(after_help = verbatim(EXAMPLES))]
pub struct Args {
    #[arg(required = true, value_name = "MESH", help = format!("{}, or a folder of meshes", mesh_help()))]
    meshes: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The built-in methods; the others are held against the first [default: those that cover]
    #[arg(long, alias = "method", value_name = "M,...", value_delimiter = ',', value_parser = method_parser())]
    methods: Vec<Method>,
    /// The budgets [default: 8,64,512]
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_values_t = CompareOptions::default().spheres)]
    #[arg(hide_default_value = true)]
    spheres: Vec<usize>,
    /// Run this many seeds, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = CompareOptions::default().seeds)]
    seeds: u64,
    /// From 1 to 9, as for `pack`
    #[arg(long, value_name = "N", default_value_t = JobOptions::default().effort)]
    effort: u8,
    /// Sample until each volume ratio's 95% interval is within this share of its value
    #[arg(long, value_name = "SHARE", default_value_t = JobOptions::default().precision)]
    precision: f64,
    /// Run the jobs that failed before again
    #[arg(long)]
    retry: bool,
    #[command(flatten)]
    pictures: ReportPictureArgs,
    #[command(flatten)]
    others: OtherMethods,
    #[command(flatten)]
    reading: MeshArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Other people's methods")]
struct OtherMethods {
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_files, help = verbatim(ENTRY_HELP))]
    entry: Vec<Entry>,
    #[arg(long, value_name = "NAME=WORDS", value_parser = parse_command, help = verbatim(COMMAND_HELP))]
    command: Vec<Entry>,
    /// Stop a command after this many seconds
    #[arg(long, value_name = "S", default_value_t = JobOptions::default().time_limit)]
    time_limit: f64,
    /// Enlarge spheres that leave gaps until they cover: each keeps its centre, and takes in its power
    /// cell's part of the mesh
    #[arg(long)]
    grow: bool,
}

fn parse_files(text: &str) -> std::result::Result<Entry, &'static str> {
    let (name, pattern) =
        text.split_once('=').ok_or("expected NAME=PATH, such as theirs=dir/{mesh}-{n}.json")?;
    Ok(Entry::Files { name: name.into(), pattern: pattern.into() })
}

fn parse_command(text: &str) -> std::result::Result<Entry, &'static str> {
    let (name, words) =
        text.split_once('=').ok_or("expected NAME=WORDS, such as 'mine=./pack {mesh} {n} {out}'")?;
    Ok(Entry::Command { name: name.into(), arguments: shlex::split(words).ok_or("a quote is not closed")? })
}

#[derive(Serialize)]
struct Answer {
    /// The number of jobs that this call ran.
    ran: usize,
    outputs: Vec<String>,
    #[serde(flatten)]
    report: Report,
}

impl Args {
    fn options(&self, context: &Context) -> CompareOptions {
        let OtherMethods { entry, command, time_limit, grow } = &self.others;
        let ours = match self.methods[..] {
            [] => CompareOptions::default().entries,
            _ => self.methods.iter().copied().map(Entry::Method).collect(),
        };
        CompareOptions {
            entries: [&ours[..], entry, command].concat(),
            spheres: self.spheres.clone(),
            seed: context.seed,
            seeds: self.seeds,
            retry: self.retry,
            job: JobOptions {
                scale: self.reading.scale,
                interior: self.reading.interior(),
                effort: self.effort,
                grow: *grow,
                precision: self.precision,
                time_limit: *time_limit,
                ..Default::default()
            },
            ..CompareOptions::default()
        }
    }
}

pub fn run(args: &Args, context: &Context) -> Result {
    let options = args.options(context);
    options.check().map_err(Failure::call)?;
    let (ran, comparison) = context.watch("comparing", |progress| {
        let comparison = Comparison::open(&args.meshes, &args.out, &CompareOptions { progress, ..options })?;
        comparison.warnings().iter().for_each(output::warn);
        osculate::Result::<_>::Ok((comparison.run()?, comparison))
    })?;
    let report = comparison.report();
    let pictures = args.pictures.draw(&comparison, &report, context);
    let outputs = report.write(&args.out, &pictures)?.iter().map(|path| path.display().to_string()).collect();
    let all_failed = report.rows.iter().all(|row| row.error.is_some());
    context.print(&Answer { ran, outputs, report })?;
    if all_failed { Err(Failure::Input("every job failed".into())) } else { Ok(()) }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nRan {}", self.report, count(self.ran, "job", "jobs"))?;
        match self.report.rows.len().saturating_sub(self.ran) {
            0 => writeln!(f, ".")?,
            kept => writeln!(f, ", and kept {} from before.", count(kept, "row", "rows"))?,
        }
        if self.report.rows.iter().any(|row| row.error.is_some()) {
            writeln!(f, "Pass --retry to run the failed jobs again.")?;
        }
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}
