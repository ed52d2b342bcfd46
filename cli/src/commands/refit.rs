//! `osculate refit`

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use osculate::cloth::Sequence;
use osculate::formats::{
    SequenceFiles, SphereFileOptions, SphereFormat, check_sphere_output, ensure_not_input, write_spheres,
};
use osculate::measure::union_volume;
use osculate::mesh::SolidKind;
use osculate::pack::{RefitOptions, refit};
use osculate::{Mesh, SphereTree};
use serde::Serialize;

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::mesh_args::MeshArgs;
use crate::output::{self, numbered};
use crate::text::{count, number, place, table};
use crate::viewing::PictureArgs;
use crate::{measure_table, sphere_files};

const EXAMPLES: &str = "\
Each frame has the same spheres in the same order, proven to cover it. In a sequence, the files get the
frame's number in their names.

Examples:
  osculate refit tree.json bent.obj --mesh rest.obj -o bent.json
  osculate refit tree.json frames/ -o spheres/frame.json --view
  osculate refit tree.json walk.npy --faces faces.npy --json";

/// Carry spheres through the frames of a mesh that bends, and prove each cover
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The spheres: .json (ours, plain, foam's or MorphIt's), .csv or spheretree's .sph
    spheres: PathBuf,
    /// Meshes, .npy arrays of vertices (one frame, or frames x vertices x 3), or a folder of either
    #[arg(id = "sequence", value_name = "FRAMES", required = true)]
    frames: Vec<PathBuf>,
    /// The mesh that the spheres were made for [default: the first frame]
    #[arg(long, value_name = "MESH")]
    mesh: Option<PathBuf>,
    /// The faces of .npy frames: a .npy array, or a mesh [default: those of --mesh]
    #[arg(long, value_name = "FILE")]
    faces: Option<PathBuf>,
    /// The margin that the spheres were packed with, and that they are to keep
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    margin: f64,
    /// Write each frame's spheres to a .json, .csv or .sph file, or as an .obj, .ply or .glb mesh
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format to write, if the extension leaves it open
    #[arg(long, requires = "output", ignore_case = true, value_parser = sphere_files::format_parser())]
    format: Option<SphereFormat>,
    /// Play the frames under their spheres in a window
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    reading: MeshArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Serialize)]
struct Row {
    frame: usize,
    name: String,
    solid: SolidKind,
    /// The number of leaves, and their union's volume, in closed form.
    spheres: usize,
    union_volume: f64,
    volume: Option<f64>,
    seconds: f64,
    outputs: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let shows = args.picture.is_wanted(args.view)?;
    let options = RefitOptions { margin: args.margin, ..Default::default() };
    options.check().map_err(Failure::call)?;
    let (mut sequence, inputs) = args.open()?;
    let (frames, inputs) = (sequence.count(), Vec::from_iter(inputs.iter().map(PathBuf::as_path)));
    for path in
        args.output.iter().flat_map(|path| (0..frames).map(move |frame| numbered(path, frame, frames)))
    {
        ensure_not_input(&path, &inputs)?;
        check_sphere_output(&path, &SphereFileOptions { format: args.format, ..Default::default() })?;
    }
    if frames == 1 && args.mesh.is_none() {
        output::warn(
            "the spheres are taken to be made for this one frame: if not, name their own mesh with --mesh",
        );
    }
    let mut last = match &args.mesh {
        Some(path) => args.reading.read(path, context)?,
        None => sequence.frame(0)?.cloth.clone(),
    };
    let mut tree = sphere_files::read(&args.spheres, None, &last, context)?;
    let (mut rows, mut trees) = (Vec::new(), Vec::new());
    context.watch("refitting", |progress| -> Result {
        for index in 0..frames {
            let frame = sequence.frame(index)?;
            sequence.take_warnings().into_iter().for_each(output::warn);
            let (mesh, started) = (args.reading.with_interior(frame.cloth.clone()), Instant::now());
            tree = refit(&tree, &last, &mesh, &options)
                .map_err(|error| Failure::Input(format!("{}: {error}", frame.name)))?;
            let row = Row {
                frame: index,
                name: frame.name.clone(),
                seconds: started.elapsed().as_secs_f64(),
                solid: mesh.solid_kind(),
                spheres: tree.leaves().len(),
                union_volume: union_volume(tree.leaves())?,
                volume: mesh.volume().map(|volume| volume.value),
                outputs: args.write(&tree, &mesh, index, frames)?,
            };
            if rows.iter().all(|earlier: &Row| earlier.solid != row.solid) {
                measure_table::warn_of_doubt(Path::new(&row.name), row.solid);
            }
            context.print_rows(&[&row], &"")?;
            rows.push(row);
            trees.extend(shows.then(|| tree.clone()));
            last = mesh;
            progress.report("refitting", index + 1, frames)?;
        }
        Ok(())
    })?;
    context.print_rows(&[(); 0], &Summary(&rows, args.margin))?;
    #[cfg(feature = "viewer")]
    if shows {
        let shown =
            args.picture.show(&mut osculate_viewer::RefitView::new(sequence, trees), &inputs, context)?;
        context
            .print_rows(&[(); 0], &String::from_iter(shown.iter().map(|path| format!("Wrote {path}.\n"))))?;
    }
    Ok(())
}

impl Args {
    /// The frames, and every file that is read.
    fn open(&self) -> Result<(Sequence<'static>, Vec<PathBuf>)> {
        let mut files = SequenceFiles {
            frames: self.frames.clone(),
            faces: self.faces.clone(),
            scale: self.reading.scale,
            ..Default::default()
        };
        if files.faces.is_none() && files.check().is_err() {
            files.faces.clone_from(&self.mesh);
        }
        files.check().map_err(Failure::call)?;
        let (sequence, mut paths) = files.open()?;
        paths.extend(self.mesh.iter().chain([&self.spheres]).cloned());
        Ok((sequence, paths))
    }

    fn write(&self, tree: &SphereTree, mesh: &Mesh, frame: usize, frames: usize) -> Result<Vec<String>> {
        let Some(path) = self.output.as_ref().map(|path| numbered(path, frame, frames)) else {
            return Ok(Vec::new());
        };
        write_spheres(
            &path,
            tree,
            &SphereFileOptions { format: self.format, ..SphereFileOptions::for_mesh(mesh) },
        )?;
        Ok(vec![path.display().to_string()])
    }
}

/// The rows, and the margin.
struct Summary<'a>(&'a [Row], f64);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, seconds) = (self.0, self.0.iter().map(|row| row.seconds).sum());
        let (spheres, frames) =
            (count(rows[0].spheres, "sphere", "spheres"), count(rows.len(), "frame", "frames"));
        writeln!(f, "Carried {spheres} through {frames} in {} s.\n", number(seconds, 2))?;
        let cells = |row: &Row| {
            let ratio = row.volume.map_or("-".into(), |volume| number(row.union_volume / volume, 5));
            vec![row.frame.to_string(), row.name.clone(), number(row.union_volume, 5), ratio]
        };
        table(
            f,
            &["frame", "name", "union's volume", "volume ratio"],
            &Vec::from_iter(rows.iter().map(cells)),
        )?;
        let has_solids = rows.iter().all(|row| matches!(row.solid, SolidKind::Closed | SolidKind::Capped));
        let what = if has_solids { "the surface and the solid" } else { "the surface" };
        writeln!(f, "\nProven: in each frame, every point of {what} lies {} a sphere.", place(self.1))?;
        match Vec::from_iter(rows.iter().flat_map(|row| &row.outputs))[..] {
            [] => writeln!(f, "Nothing was written: pass -o FILE to keep the spheres."),
            [only] => writeln!(f, "Wrote {only}."),
            [first, .., last] => writeln!(f, "Wrote {first} to {last}."),
        }
    }
}
