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
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::spheres::covers_by_descent;
use osculate::{Mesh, SphereTree};
use serde::Serialize;

use super::measure::SamplingArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::text::{count, number};
use crate::{measure_table, sphere_files};

const DEFAULT_BRANCH: usize = 8;

/// With no `--depth`, a tree is as deep as this many leaves allow.
const DEFAULT_LEAVES: usize = 512;

const EXAMPLES: &str = "\
Nothing is written unless the cover is proven. `osculate measure --help` explains the measures.

Examples:
  osculate pack builtin:figure --branch 8 --depth 2 -o tree.json
  osculate pack link.stl --scale 0.001 --spheres 32 -o link.csv -o for-blender.ply
  osculate pack bunny.obj --branch 2 --depth full -o full.json
  osculate pack bunny.obj --depth 3 -o tree.json --format foam";

/// Cover a mesh with spheres or a sphere tree, prove the cover, and measure the fit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = mesh_help())]
    mesh: PathBuf,
    /// How to choose the spheres
    #[arg(long, default_value_t, value_parser = method_parser())]
    method: Method,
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
    /// Write the spheres to a .json, .csv or .sph file, or as an .obj or .ply mesh; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The format to write. Of several outputs, a .csv, .sph, .obj or .ply keeps its own
    #[arg(long, requires = "output", ignore_case = true, value_parser = sphere_files::format_parser())]
    format: Option<SphereFormat>,
    #[command(flatten)]
    sampling: SamplingArgs,
    #[command(flatten)]
    reading: MeshArgs,
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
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
        let branch = self.branch.unwrap_or(DEFAULT_BRANCH);
        match (self.spheres, self.branch, self.depth) {
            (Some(spheres), ..) => Budget::Spheres(spheres),
            (_, _, Some(Depth::Full)) => Budget::FullTree { branch },
            (_, _, Some(Depth::Levels(depth))) => Budget::Tree { branch, depth },
            (_, Some(_), None) => Budget::Tree {
                branch,
                depth: DEFAULT_LEAVES.checked_ilog(branch).unwrap_or(0).max(1) as usize,
            },
            (None, None, None) => PackOptions::default().budget,
        }
    }

    /// The format that `path` will be written in, or why it cannot be.
    fn check_output(&self, path: &Path) -> Result<SphereFormat> {
        let own = SphereFormat::from_path(path)
            .filter(|&own| self.output.len() > 1 && own != SphereFormat::Osculate);
        ensure_not_input(path, [&self.mesh])?;
        Ok(check_sphere_output(path, &SphereFileOptions { format: own.or(self.format), mesh_bounds: None })?)
    }
}

#[derive(Serialize)]
struct Answer {
    method: Method,
    budget: Budget,
    seed: u64,
    triangles: usize,
    /// The packing alone, without reading, proving or measuring.
    seconds: f64,
    outputs: Vec<Written>,
    #[serde(flatten)]
    measures: Measures,
}

#[derive(Serialize)]
struct Written {
    path: String,
    format: String,
    #[serde(skip)]
    content: String,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let (method, budget, seed) = (args.method, args.budget(), context.seed);
    let options = PackOptions { method, budget, seed, ..PackOptions::default() };
    options.check().map_err(Failure::call)?;
    let sampling = args.sampling.options(context)?;
    let formats = args.output.iter().map(|path| args.check_output(path)).collect::<Result<Vec<_>>>()?;
    let mesh = args.reading.read(&args.mesh, context)?;

    let started = Instant::now();
    let tree = context.watch("packing", |progress| pack(&mesh, &PackOptions { progress, ..options }))?;
    let seconds = started.elapsed().as_secs_f64();
    let measures = context
        .watch("measuring", |progress| measure(&mesh, &tree, &MeasureOptions { progress, ..sampling }))?;
    if let Some(flaw) = context.watch("proving the tree", |_| flaw(&mesh, &tree, &measures)) {
        return Err(Failure::Input(format!(
            "{}: {flaw}, so nothing was written. This is a fault in the method `{method}`: please report it",
            args.mesh.display()
        )));
    }

    let write = |(path, format): (&PathBuf, SphereFormat)| -> Result<Written> {
        let options = SphereFileOptions { format: Some(format), mesh_bounds: Some(mesh.bounds()) };
        context.watch("writing", |_| write_spheres(path, &tree, &options))?;
        let content = sphere_files::describe_content(&tree, format);
        Ok(Written { path: path.display().to_string(), format: format.to_string(), content })
    };
    // One format may refuse a tree that another takes, so each is tried before any failure ends the run.
    let outputs: Vec<Result<Written>> = args.output.iter().zip(formats).map(write).collect();
    let outputs = outputs.into_iter().collect::<Result<_>>()?;
    context.print(&Answer { method, budget, seed, triangles: mesh.faces().len(), seconds, outputs, measures })
}

/// The first promise of cover that the spheres break.
fn flaw(mesh: &Mesh, tree: &SphereTree, measures: &Measures) -> Option<String> {
    if let Some(level) = measures.levels.iter().position(|level| !level.covers_surface) {
        return Some(format!("level {level} does not cover the surface"));
    }
    (tree.levels().len() > 1 && !covers_by_descent(mesh, tree))
        .then(|| "a descent from the root is not proven to reach every point of the surface".into())
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = &self.measures.levels;
        let leaves = count(levels.last().map_or(0, |level| level.spheres), "sphere", "spheres");
        let (shape, proven) = match levels.len() {
            1 => (leaves, "every point of the surface lies in a sphere"),
            depth => (
                format!("{depth} levels, down to {leaves},"),
                "every point of the surface has a chain of spheres around it, from root to leaf",
            ),
        };
        let (triangles, seconds) = (count(self.triangles, "triangle", "triangles"), number(self.seconds, 2));
        writeln!(f, "Packed {triangles} into {shape} by `{}` in {seconds} s.", self.method)?;
        measure_table::write(f, &self.measures, 0)?;
        writeln!(f, "\nProven: {proven}.")?;
        if self.outputs.is_empty() {
            writeln!(f, "Nothing was written: pass -o FILE to keep the spheres.")?;
        }
        self.outputs.iter().try_for_each(|file| writeln!(f, "Wrote {}: {}.", file.path, file.content))
    }
}

#[cfg(test)]
mod tests {
    use osculate::{Level, Point, Sphere};

    use super::*;

    #[test]
    fn a_gap_or_a_broken_chain_is_a_flaw() {
        let mesh = osculate::shapes::builtin("box").unwrap();
        let ball = |x, radius| Sphere::new(Point::new(x, 0.0, 0.0), radius);
        let flaw_of = |leaf, parent| {
            let top = Level { spheres: vec![ball(0.0, 2.0), ball(9.0, 1.0)], parents: Vec::new() };
            let tree =
                SphereTree::new(vec![top, Level { spheres: vec![leaf], parents: vec![parent] }]).unwrap();
            flaw(&mesh, &tree, &measure(&mesh, &tree, &MeasureOptions::default()).unwrap())
        };
        assert_eq!(flaw_of(ball(0.0, 1.5), 0), None);
        assert!(flaw_of(ball(0.0, 1.3), 0).unwrap().contains("level 1"));
        assert!(flaw_of(ball(0.0, 1.5), 1).unwrap().contains("descent"));
    }
}
