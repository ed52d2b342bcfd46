//! `osculate view`

use std::fmt;
use std::path::PathBuf;

use osculate::formats::SphereFormat;
use serde::Serialize;

use crate::context::Context;
use crate::failure::Result;
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::sphere_files;
use crate::viewing::PictureArgs;

const EXAMPLES: &str = "\
The panel lists the keys. Surface that the spheres leave uncovered is red.

Examples:
  osculate view builtin:figure tree.json
  osculate view bunny.obj tree.json --level 1,2,3 --no-panel --size 2100x800 --screenshot levels.png
  osculate view bunny.obj tight.json medial.json theirs.csv --color protrusion
  osculate view link.stl link.csv --up z --cut view --record frames
  osculate view arm.urdf spheres.yml --srdf arm.srdf --pose ready";

/// Show a mesh or a robot under its spheres, in a window or as pictures
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = mesh_help() + ", or a robot's .urdf")]
    mesh: PathBuf,
    /// Sphere files: .json (ours, plain, foam's or MorphIt's), .csv or spheretree's .sph; several stand side
    /// by side. For a robot: .urdf, .yml, .xrdf or .json
    spheres: Vec<PathBuf>,
    /// The sphere files' format, if their extension does not tell
    #[arg(long, ignore_case = true, value_parser = sphere_files::format_parser())]
    format: Option<SphereFormat>,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    style: osculate_viewer::SphereTreeStyle,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    reading: MeshArgs,
    #[command(flatten)]
    robot: super::robot::ViewArgs,
}

#[derive(Serialize)]
struct Answer {
    outputs: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    args.picture.is_wanted(true)?;
    #[cfg(feature = "viewer")]
    let outputs = show(args, context)?;
    #[cfg(not(feature = "viewer"))]
    let outputs = Vec::new();
    context.print(&Answer { outputs })
}

#[cfg(feature = "viewer")]
fn show(args: &Args, context: &Context) -> Result<Vec<String>> {
    use std::path::Path;

    use osculate::measure::MeasureOptions;
    use osculate::robot::ModelFormat;

    use crate::failure::Failure;

    if ModelFormat::from_path(&args.mesh) == Some(ModelFormat::Urdf) {
        if args.reading.scale != 1.0 || args.format.is_some() {
            return Err(Failure::call("--scale and --format are for a mesh, not a URDF"));
        }
        if args.style.color != Default::default() || args.style.single {
            return Err(Failure::call("--color and --single are for a mesh, not a URDF"));
        }
        return args.robot.show(
            &args.mesh,
            &args.spheres,
            args.style.shown_opacity(),
            &args.picture,
            context,
        );
    } else if args.robot != Default::default() {
        return Err(Failure::call("--pose and the other flags for reading a robot need a .urdf"));
    }
    let name = |path: &Path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let mesh = args.reading.read(&args.mesh, context)?;
    // Tools often give their files the same name, in folders of their own.
    let is_shared = |path: &Path| args.spheres.iter().filter(|other| name(other) == name(path)).count() > 1;
    let label = |path: &Path| match path.parent().and_then(Path::file_name) {
        Some(folder) if is_shared(path) => format!("{}/{}", folder.to_string_lossy(), name(path)),
        _ => name(path),
    };
    let read = |path: &PathBuf| Ok((label(path), sphere_files::read(path, args.format, &mesh, context)?));
    let trees = args.spheres.iter().map(read).collect::<Result<_>>()?;
    let mut view = osculate_viewer::SphereTreeView::new(name(&args.mesh), mesh, trees, args.style)
        .with_measure_options(MeasureOptions { seed: context.seed, ..MeasureOptions::default() });
    let inputs: Vec<&Path> = args.spheres.iter().chain([&args.mesh]).map(PathBuf::as_path).collect();
    args.picture.show(&mut view, &inputs, context)
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}
