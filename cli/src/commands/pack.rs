//! `osculate pack`

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use osculate::formats::{
    SphereFileOptions, SphereFormat, check_sphere_output, ensure_not_input, write_spheres,
};
use osculate::measure::{MeasureOptions, Measures, measure};
use osculate::mesh::SolidKind;
use osculate::pack::{Budget, Method, PackOptions, check_expected, pack, verify};
use serde::Serialize;

use super::measure::SamplingArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::text::{count, number, place};
use crate::{measure_table, output, sphere_files};

const EXAMPLES: &str = "\
Nothing is written unless the cover is proven. `osculate measure --help` explains the measures.

Examples:
  osculate pack builtin:figure --branch 8 --depth 2 -o tree.json
  osculate pack link.stl --scale 0.001 --spheres 32 -o link.csv -o for-blender.glb
  osculate pack link.stl --max-protrusion 0.01 --margin 0.002 -o link.json
  osculate pack link.stl --start theirs.csv --effort 9 --time-limit 10 -o link.json
  osculate pack bunny.obj --branch 2 --depth full -o full.json
  osculate pack bunny.obj --depth 3 -o tree.json --format foam";

/// Cover a mesh with spheres or a sphere tree, prove the cover, and measure the fit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = mesh_help())]
    mesh: PathBuf,
    /// How to choose the spheres [default: tight, or cluster for --depth full]
    #[arg(long, value_parser = method_parser())]
    method: Option<Method>,
    /// Make one level of at most N spheres [default: 64, unless a tree is asked for]
    #[arg(long, value_name = "N", conflicts_with_all = ["branch", "depth"])]
    spheres: Option<usize>,
    /// Make a tree in which a sphere has at most B children [default: 8]
    #[arg(long, value_name = "B")]
    branch: Option<usize>,
    /// Make a tree of D levels below the root, or `full` for one down to the triangles [default: as
    /// deep as 512 leaves allow]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
    /// Make one level of few spheres that stick out by at most D, in place of a budget
    #[arg(long, value_name = "D", conflicts_with_all = ["spheres", "branch", "depth"])]
    max_protrusion: Option<f64>,
    /// Keep the surface at least D inside the spheres; if D is negative, let it stick out by that much
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    margin: f64,
    /// From 1 to 9: each step about doubles the time of `tight`, for a little less waste
    #[arg(long, value_name = "N", default_value_t = PackOptions::default().effort)]
    effort: u8,
    /// Start from these spheres, ours or anyone's; of a tree, the leaves. Their number is the default budget
    #[arg(long, value_name = "SPHERES", conflicts_with_all = ["branch", "depth"])]
    start: Option<PathBuf>,
    /// Stop searching after this long, and prove the best cover so far
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<f64>,
    /// Write the spheres to a .json, .csv or .sph file, or as an .obj, .ply or .glb mesh; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The format to write. Of several outputs, it is for those whose extension leaves it open
    #[arg(long, requires = "output", ignore_case = true, value_parser = sphere_files::format_parser())]
    format: Option<SphereFormat>,
    #[command(flatten)]
    sampling: SamplingArgs,
    #[command(flatten)]
    reading: MeshArgs,
}

pub fn method_parser() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.iter().map(|method| method.name())).try_map(|name| name.parse())
}

#[derive(Clone, Copy)]
enum Depth {
    Levels(usize),
    Full,
}

impl FromStr for Depth {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text {
            "full" => Ok(Self::Full),
            _ => text.parse().map(Self::Levels).map_err(|_| "expected a number of levels, or `full`"),
        }
    }
}

impl Args {
    fn budget(&self) -> Budget {
        let branch = self.branch.unwrap_or(Budget::DEFAULT_BRANCH);
        match (self.spheres, self.branch, self.depth) {
            (Some(spheres), ..) => Budget::Spheres(spheres),
            (_, _, Some(Depth::Full)) => Budget::FullTree { branch },
            (_, _, Some(Depth::Levels(depth))) => Budget::Tree { branch, depth },
            (_, Some(_), None) => Budget::tree(branch),
            (None, None, None) => {
                self.max_protrusion.map_or(PackOptions::default().budget, Budget::MaxProtrusion)
            }
        }
    }

    /// The format that `path` will be written in, or why it cannot be.
    fn check_output(&self, path: &Path) -> Result<SphereFormat> {
        use SphereFormat::{Foam, MorphIt, Osculate, Plain};
        let names_a_json = matches!(self.format, Some(Plain | Foam | MorphIt));
        let own = SphereFormat::from_path(path)
            .filter(|&own| self.output.len() > 1 && !(own == Osculate && names_a_json));
        ensure_not_input(path, self.start.iter().chain([&self.mesh]))?;
        Ok(check_sphere_output(
            path,
            &SphereFileOptions { format: own.or(self.format), mesh_bounds: None, ..Default::default() },
        )?)
    }
}

#[derive(Serialize)]
struct Answer {
    method: Method,
    budget: Budget,
    margin: f64,
    effort: u8,
    seed: u64,
    triangles: usize,
    /// The packing alone, without reading, proving or measuring.
    seconds: f64,
    outputs: Vec<String>,
    /// What each of those holds, in words.
    #[serde(skip)]
    contents: Vec<String>,
    #[serde(flatten)]
    measures: Measures,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let (budget, margin, effort, seed) = (args.budget(), args.margin, args.effort, context.seed);
    let method = args.method.unwrap_or(budget.default_method());
    let mut options = PackOptions {
        method,
        budget,
        margin,
        effort,
        seed,
        time_limit: args.time_limit,
        ..PackOptions::default()
    };
    options.check().map_err(Failure::call)?;
    let sampling = args.sampling.options(context)?;
    let formats = args.output.iter().map(|path| args.check_output(path)).collect::<Result<Vec<_>>>()?;
    let mesh = args.reading.read(&args.mesh, context)?;
    if let Some(path) = &args.start {
        options.start = sphere_files::read(path, None, &mesh, context)?.leaves().to_vec();
        if args.spheres.is_none() && args.max_protrusion.is_none() {
            options.budget = Budget::Spheres(options.start.len());
        }
        options.check().map_err(Failure::call)?;
    }
    let budget = options.budget;
    if let Budget::MaxProtrusion(limit) = budget
        && let Some(count) =
            context.watch("estimating", |_| check_expected(&mesh, limit - margin.max(0.0)))?
    {
        output::warn(format_args!(
            "about {count} spheres are expected, so this may take minutes or more; see --time-limit"
        ));
    }

    let started = Instant::now();
    let tree =
        context.watch("packing", |progress| pack(&mesh, &PackOptions { progress, ..options.clone() }))?;
    let seconds = started.elapsed().as_secs_f64();
    let measures = context
        .watch("measuring", |progress| measure(&mesh, &tree, &MeasureOptions { progress, ..sampling }))?;
    measure_table::warn_of_doubt(&args.mesh, measures.solid);
    let protrusion = measures.levels[0].worst_protrusion;
    let is_late = args.time_limit.is_some_and(|limit| seconds >= limit);
    if let Budget::MaxProtrusion(limit) = budget
        && protrusion > limit
        && is_late
    {
        output::warn(format_args!(
            "time ran out, so the spheres stick out by up to {}, not {limit}",
            number(protrusion, 3)
        ));
        options.budget = Budget::Spheres(tree.leaves().len());
    } else if is_late {
        output::warn("time ran out, so this is the best cover that was found until then");
    }
    // `pack` has proven what it fits, before it added any margin. The others cover by construction.
    let is_proven = !matches!(method, Method::Cluster | Method::Octree)
        && margin == 0.0
        && !matches!(options.budget, Budget::MaxProtrusion(limit) if protrusion > limit);
    if !is_proven
        && let Err(flaw) =
            context.watch("proving", |progress| verify(&mesh, &tree, &PackOptions { progress, ..options }))
    {
        return Err(Failure::Input(format!(
            "{}: {flaw}, so nothing was written. This is a fault in the method `{method}`: please report it",
            args.mesh.display()
        )));
    }

    let write = |(path, format): (&PathBuf, SphereFormat)| -> Result<(String, String)> {
        let mesh_path = args.reading.file(&args.mesh);
        let options =
            SphereFileOptions { format: Some(format), mesh_path, ..SphereFileOptions::for_mesh(&mesh) };
        context.watch("writing", |_| write_spheres(path, &tree, &options))?;
        Ok((path.display().to_string(), sphere_files::describe_content(&tree, format)))
    };
    // One format may refuse a tree that another takes, so each is tried before any failure ends the run.
    let written: Vec<Result<_>> = args.output.iter().zip(formats).map(write).collect();
    let (outputs, contents) = written.into_iter().collect::<Result<_>>()?;
    context.print(&Answer {
        method,
        budget,
        margin,
        effort,
        seed,
        triangles: mesh.faces().len(),
        seconds,
        outputs,
        contents,
        measures,
    })
}

impl Answer {
    fn promise(&self) -> String {
        if !self.method.covers_surface() {
            let place = match self.measures.solid {
                SolidKind::Soup => "touch no face",
                _ => "lie inside the solid",
            };
            return format!("the spheres {place}, and no two on a level overlap");
        }
        let has_solid = self.method.covers_solid() && self.measures.levels[0].covers_solid.is_some();
        let place = place(self.margin);
        let what = if has_solid { "the surface and the solid" } else { "the surface" };
        let chain = match self.measures.levels.len() {
            1 => "",
            _ => " of each level,\nand for the surface these form a chain from root to leaf",
        };
        format!("every point of {what} lies {place} a sphere{chain}")
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = &self.measures.levels;
        let leaves = count(levels.last().map_or(0, |level| level.spheres), "sphere", "spheres");
        let shape = match levels.len() {
            1 => leaves,
            depth => format!("{depth} levels, down to {leaves},"),
        };
        let (triangles, seconds) = (count(self.triangles, "triangle", "triangles"), number(self.seconds, 2));
        writeln!(f, "Packed {triangles} into {shape} by `{}` in {seconds} s.", self.method)?;
        measure_table::write(f, &self.measures, 0)?;
        match self.measures.solid {
            SolidKind::Soup => writeln!(f, "\nThe inside is in doubt. Still, {}.", self.promise())?,
            _ => writeln!(f, "\nProven: {}.", self.promise())?,
        }
        if self.outputs.is_empty() {
            writeln!(f, "Nothing was written: pass -o FILE to keep the spheres.")?;
        }
        self.outputs
            .iter()
            .zip(&self.contents)
            .try_for_each(|(path, content)| writeln!(f, "Wrote {path}: {content}."))
    }
}
