//! `osculate convert`

use std::fmt;
use std::path::PathBuf;

use osculate::formats::{self, SphereFileOptions, SphereFormat};
use serde::Serialize;

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::mesh_args::MeshArgs;
use crate::sphere_files;
use crate::text::count;

const EXAMPLES: &str = "\
Examples:
  osculate convert scene.glb -o scene.obj --scale 0.01
  osculate convert tree.json -o for-blender.glb
  osculate convert medial.sph --mesh bunny.obj -o medial.json
  osculate convert spheres.csv -o spheres.json --format morphit";

/// Write a mesh or a sphere file in another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A mesh (a file or builtin:NAME) or a sphere file
    input: PathBuf,
    /// The file to write: .obj or .ply, or for spheres also .json, .csv, .sph or .glb
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The format to write spheres in, if the extension is not to decide it
    #[arg(long, ignore_case = true, value_parser = sphere_files::format_parser())]
    format: Option<SphereFormat>,
    /// Write only this level of the spheres, from 0 for the coarsest
    #[arg(long, value_name = "N")]
    level: Option<usize>,
    /// The spheres' mesh. A .sph file needs it, since its origin is the middle of the mesh; MorphIt's JSON names it
    #[arg(long)]
    mesh: Option<PathBuf>,
    #[command(flatten)]
    reading: MeshArgs,
}

#[derive(Serialize)]
struct Answer {
    outputs: [String; 1],
    #[serde(skip)]
    content: String,
}

pub fn run(args: &Args, context: &Context) -> Result {
    formats::ensure_not_input(&args.output, std::iter::once(&args.input).chain(&args.mesh))?;
    let is_mesh = formats::is_mesh_file(&args.input) || args.input.to_string_lossy().starts_with("builtin:");
    let content = if is_mesh { convert_mesh(args, context) } else { convert_spheres(args, context) }?;
    context.print(&Answer { outputs: [args.output.display().to_string()], content })
}

fn convert_mesh(args: &Args, context: &Context) -> Result<String> {
    if args.format.is_some() || args.level.is_some() || args.mesh.is_some() {
        return Err(Failure::call("--format, --level and --mesh are for spheres, but the input is a mesh"));
    }
    if !matches!(SphereFormat::from_path(&args.output), Some(SphereFormat::Obj | SphereFormat::Ply)) {
        return Err(Failure::call("a mesh is written as .obj or .ply; `osculate pack` makes spheres of it"));
    }
    formats::check_output(&args.output)?;
    let mesh = args.reading.read(&args.input, context)?;
    context.watch("writing", |_| formats::write_mesh(&args.output, &mesh))?;
    Ok(count(mesh.faces().len(), "triangle", "triangles"))
}

fn convert_spheres(args: &Args, context: &Context) -> Result<String> {
    let mut options = SphereFileOptions { format: args.format, ..Default::default() };
    let format = formats::check_sphere_output(&args.output, &options)?;
    let tree = if let Some(mesh) = &args.mesh {
        let (mesh_path, mesh) = (args.reading.file(mesh), args.reading.read(mesh, context)?);
        options = SphereFileOptions { format: args.format, mesh_path, ..SphereFileOptions::for_mesh(&mesh) };
        sphere_files::read(&args.input, None, &mesh, context)?
    } else if [Some(format), SphereFormat::from_path(&args.input)].contains(&Some(SphereFormat::Sph)) {
        return Err(Failure::call("a .sph file is centred on its mesh: name that with --mesh"));
    } else if args.reading.scale != 1.0 {
        return Err(Failure::call("--scale rescales a mesh, but the input is a sphere file"));
    } else {
        sphere_files::read_with(&args.input, &SphereFileOptions::default(), context)?
    };
    let tree = sphere_files::select_level(tree, args.level, &args.input)?;
    context.watch("writing", |_| formats::write_spheres(&args.output, &tree, &options))?;
    Ok(sphere_files::describe_content(&tree, format))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {}: {}.", self.outputs[0], self.content)
    }
}
