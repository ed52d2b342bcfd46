//! `osculate compare`

use std::fmt;
use std::path::PathBuf;

use osculate::compare::{CompareOptions, Comparison, CoverGoal, Entry, JobOptions, Report};
use osculate::pack::Method;
use serde::Serialize;

use super::pack::method_parser;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::report_pictures::ReportPictureArgs;
use crate::text::count;
use crate::{output, stopping};

const EXAMPLES: &str = "\
Run it again to resume: a job is repeated only if its mesh, its method or its options have changed.
A job that fails is a row with its error. The exit status is 1 only if all of them fail.

Examples:
  osculate compare builtin:figure builtin:rod --out lab
  osculate compare meshes/ --methods tight,medial --spheres 16,64 --seeds 5 --out lab
  osculate compare meshes/ --branch 8 --depth 3 --effort 1,4 --out lab
  osculate compare meshes/ --entry 'theirs=spheres/{mesh}-{n}.json' --grow --out lab
  osculate compare meshes/ --command 'mine=python3 pack.py {mesh} {n} {out}' --grow=surface \\
    --reference mine --out lab";

const ENTRY_HELP: &str = "Sphere files. In PATH, {mesh} is the mesh's name without its extension, and {n} the \
    budget; {seed}, {effort}, {branch} and {depth} are filled in too; may be repeated";

const COMMAND_HELP: &str = "A program to run and time, with no shell. In its arguments, {mesh} is the path of an \
    OBJ copy of the mesh and {out} the .json file to write, beside those of --entry; may be repeated";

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
    /// The built-in methods [default: those that cover]
    #[arg(long, alias = "method", value_name = "M,...", value_delimiter = ',', value_parser = method_parser())]
    methods: Vec<Method>,
    /// The method that the others are held against, which may be an --entry or a --command [default: the first]
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,
    /// The budgets [default: 8,64,512]
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_values_t = CompareOptions::default().spheres)]
    #[arg(hide_default_value = true)]
    spheres: Vec<usize>,
    /// Compare trees with at most this many children to a sphere, with a row for each level [default: 8]
    #[arg(long, value_name = "B", conflicts_with = "spheres")]
    branch: Option<usize>,
    /// Compare trees with this many levels below the root [default: as 512 leaves allow]
    #[arg(long, value_name = "D", conflicts_with = "spheres")]
    depth: Option<usize>,
    /// Run this many seeds, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = CompareOptions::default().seeds)]
    seeds: u64,
    /// One or more, from 1 to 9, as for `pack`
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_values_t = [JobOptions::default().effort])]
    effort: Vec<u8>,
    /// The other body in the count of false hits [default: a copy of each packing]
    #[arg(long, value_name = "MESH")]
    against: Option<PathBuf>,
    /// Sample until each volume ratio's 95% interval is within this fraction of its value
    #[arg(long, value_name = "FRACTION", default_value_t = JobOptions::default().precision)]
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
    /// Enlarge spheres about their centres until they cover the solid, or with --grow=surface the surface, and
    /// rank all that cover it
    #[arg(long, value_enum, value_name = "WHAT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "solid")]
    grow: Option<Grow>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Grow {
    Solid,
    Surface,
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
    /// The number that had run before.
    #[serde(skip)]
    kept: usize,
    #[serde(skip)]
    folder: PathBuf,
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
            reference: self.reference.clone(),
            spheres: self.spheres.clone(),
            branch: self.branch,
            depth: self.depth,
            efforts: self.effort.clone(),
            against: self.against.clone(),
            seed: context.seed,
            seeds: self.seeds,
            retry: self.retry,
            job: JobOptions {
                scale: self.reading.scale,
                interior: self.reading.interior(),
                cover: if *grow == Some(Grow::Surface) { CoverGoal::Surface } else { CoverGoal::Solid },
                grow: grow.is_some(),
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
    let stop = stopping::Request::listen()?;
    let outcome = context.watch("comparing", |progress| {
        let options = CompareOptions { progress: stop.heeded_by(progress), ..options };
        let comparison = Comparison::open(&args.meshes, &args.out, &options)?;
        comparison.warnings().iter().for_each(output::warn);
        osculate::Result::<_>::Ok((comparison.run()?, comparison))
    });
    stop.check()?;
    let (ran, comparison) = outcome?;
    let report = comparison.report();
    let pictures = args.pictures.draw(&comparison, &report, &stop, context);
    stop.check()?;
    let outputs = report.write(&args.out, &pictures)?.iter().map(|path| path.display().to_string()).collect();
    let all_failed = report.rows.iter().all(|row| row.error.is_some());
    // A tree's job has a row for each level, and only the last has the bare key.
    let kept = report.rows.iter().filter(|row| !row.key.contains('-')).count().saturating_sub(ran);
    context.print(&Answer { ran, kept, folder: args.out.clone(), outputs, report })?;
    if all_failed { Err(Failure::Input("every job failed".into())) } else { Ok(()) }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.report.to_string().replace("with `grow`", "with --grow or --grow=surface");
        write!(f, "{report}\nRan {}", count(self.ran, "job", "jobs"))?;
        match self.kept {
            0 => writeln!(f, ".")?,
            kept => writeln!(f, ", and kept {kept} from before.")?,
        }
        if self.report.rows.iter().any(|row| row.error.is_some()) {
            writeln!(f, "Pass --retry to run the failed jobs again.")?;
        }
        let (files, page) = (count(self.outputs.len(), "file", "files"), self.folder.join("report.html"));
        writeln!(f, "Wrote {files} of tables and figures. {} shows them all.", page.display())
    }
}
