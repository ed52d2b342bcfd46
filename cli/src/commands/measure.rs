//! `osculate measure`

use std::fmt;
use std::path::PathBuf;

use osculate::formats::SphereFormat;
use osculate::measure::{MeasureOptions, Measures, Sampling, measure};
use serde::Serialize;

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::{measure_table, output, sphere_files};

const EXAMPLES: &str = "\
The measures:
  volume ratio      the volume of the spheres' union over the mesh's: 1 + excess - missed
  excess            the part of the union that is outside the mesh
  missed            the part of the mesh that is outside the union
  sum of volumes    the spheres' volumes added up, so that overlaps count many times
  surface, solid    whether every point of it lies in a sphere
  uncovered         the fraction of the surface's area that lies in no sphere
  worst gap         the greatest distance from the surface to the spheres
  worst protrusion  the greatest distance from the spheres to the mesh
  centroid, inertia of the mesh's solid and of the spheres' union, at density 1

Examples:
  osculate measure bunny.obj tree.json
  osculate measure bunny.obj medial.sph --level 2 --precision 1e-4
  osculate measure link.stl spheres.csv --scale 0.001 --json";

/// Measure how well spheres fit a mesh, and decide exactly whether they cover it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = mesh_help())]
    mesh: PathBuf,
    /// A sphere file: .json (ours, plain, foam's or MorphIt's), .csv or spheretree's .sph
    spheres: PathBuf,
    /// Measure only this level, from 0 for the coarsest
    #[arg(long, value_name = "N")]
    level: Option<usize>,
    /// The sphere file's format, if its extension does not tell
    #[arg(long, ignore_case = true, value_parser = sphere_files::format_parser())]
    format: Option<SphereFormat>,
    #[command(flatten)]
    sampling: SamplingArgs,
    #[command(flatten)]
    reading: MeshArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Measuring")]
pub struct SamplingArgs {
    /// Sample until the volume ratio's 95% interval is within this fraction of its value
    #[arg(long, value_name = "FRACTION", default_value_t = MeasureOptions::default().precision)]
    precision: f64,
    /// Take this many samples for each level instead, such as 1e6
    #[arg(long, value_name = "N", conflicts_with = "precision", value_parser = parse_samples)]
    samples: Option<u64>,
    /// How the samples are placed
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    sampling: Placement,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Placement {
    /// A low-discrepancy sequence in each cell of a grid, which needs far fewer samples
    #[default]
    #[value(alias = "quasi_random")]
    QuasiRandom,
    /// Independent uniform points
    Plain,
}

impl SamplingArgs {
    /// The options, checked.
    pub fn options(&self, context: &Context) -> Result<MeasureOptions> {
        let sampling = match self.sampling {
            Placement::QuasiRandom => Sampling::QuasiRandom,
            Placement::Plain => Sampling::Plain,
        };
        let (samples, precision, seed) = (self.samples, self.precision, context.seed);
        let options = MeasureOptions { samples, precision, sampling, seed, ..MeasureOptions::default() };
        options.check().map_err(Failure::call)?;
        Ok(options)
    }
}

fn parse_samples(text: &str) -> std::result::Result<u64, &'static str> {
    let samples = text.parse::<f64>().ok().filter(|samples| *samples >= 0.0 && samples.fract() == 0.0);
    samples.map(|samples| samples as u64).ok_or("expected a whole number, such as 50000 or 1e6")
}

#[derive(Serialize)]
struct Answer {
    /// The index in the file of the first level listed.
    first_level: usize,
    seed: u64,
    #[serde(flatten)]
    measures: Measures,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let options = args.sampling.options(context)?;
    let mesh = args.reading.read(&args.mesh, context)?;
    let tree = sphere_files::read(&args.spheres, args.format, &mesh, context)?;
    let tree = sphere_files::select_level(tree, args.level, &args.spheres)?;
    let measures = context
        .watch("measuring", |progress| measure(&mesh, &tree, &MeasureOptions { progress, ..options }))?;
    measure_table::warn_of_doubt(&args.mesh, measures.solid);
    let first_level = args.level.unwrap_or(0);
    for (level, index) in measures.levels.iter().zip(first_level..) {
        if let (None, Some(ratio)) = (options.samples, level.volume_ratio)
            && ratio.half_width() > 1.01 * options.precision * ratio.value.max(1.0)
        {
            output::warn(format_args!("the interval of level {index} is wider than --precision asks"));
        }
    }
    context.print(&Answer { first_level, seed: context.seed, measures })
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        measure_table::write(f, &self.measures, self.first_level)?;
        measure_table::write_masses(f, &self.measures, self.first_level)
    }
}
