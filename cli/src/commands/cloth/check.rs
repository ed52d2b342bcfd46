//! `osculate cloth check`

use std::path::{Path, PathBuf};

use osculate::cloth::{CheckOptions, Cloth, Crossings, Culling};
use osculate::formats::{
    check_colored_output, check_curves_output, ensure_not_input, write_colored_mesh, write_curves,
};
use serde::Serialize;

use super::check_summary::Summary;
use super::inputs::{Frame, InputArgs, Inputs};
use crate::context::Context;
use crate::failure::Result;
use crate::output;
use crate::viewing::PictureArgs;

const EXAMPLES: &str = "\
Touching counts. Faces that share a vertex or an edge, by index, are a pair only if they also meet
elsewhere. A sequence gives a row for each frame, and its files get the frame's number in their names.

Examples:
  osculate cloth check dress.obj --curves crossings.obj --colored marked.ply
  osculate cloth check frames/ --obstacle body.obj --view
  osculate cloth check walk.npy --faces faces.npy --first --fail-on-hit";

/// List exactly the faces that meet, in one frame or in each of a sequence
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Stop at the first pair of each frame
    #[arg(long)]
    first: bool,
    /// Write the intersection curves, as the lines of an OBJ file
    #[arg(long, value_name = "OBJ")]
    curves: Option<PathBuf>,
    /// Leave the curves out of the answer, which saves time where there are many
    #[arg(long, conflicts_with = "curves")]
    no_curves: bool,
    /// Write the cloth with its crossing faces in red
    #[arg(long, alias = "coloured", value_name = "PLY")]
    colored: Option<PathBuf>,
    /// What the front-facing test may skip; the answer is the same
    #[arg(long, value_enum, value_name = "WAY", default_value_t)]
    culling: CullingWay,
    /// Show the cleared patches, the crossing faces and the curves in a window
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum CullingWay {
    /// Fans, and cones too in a sequence while they pay
    #[default]
    Auto,
    /// Nothing
    None,
    /// The faces around a vertex
    Fans,
    /// Patches of any size, by a hierarchy of normal cones
    Cones,
}

#[derive(Serialize)]
pub struct Row {
    pub frame: usize,
    pub source: String,
    #[serde(flatten)]
    pub crossings: Crossings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let shows = args.picture.is_wanted(args.view)?;
    let inputs = args.inputs.open()?;
    let frames = inputs.cloth.count();
    args.check_outputs(&inputs)?;
    let mut summary = Summary::new(frames, args.first, args.inputs.obstacle_names());
    context.watch("checking", |progress| -> Result {
        let (mut last, mut has_changed, mut has_seams): (Option<(Frame, Cloth)>, _, _) = (None, false, false);
        for index in 0..frames {
            let frame = inputs.read(index)?;
            let change = last.as_ref().and_then(|(earlier, _)| inputs.difference(earlier, &frame));
            if let Some(change) = &change
                && !std::mem::replace(&mut has_changed, true)
            {
                output::warn(format_args!("{change}; each such frame gets a new hierarchy"));
            }
            let mut cloth = last
                .take()
                .filter(|_| change.is_none())
                .map_or_else(|| frame.prepare(), |last| Ok(last.1))?;
            let crossings = cloth.check(frame.positions(), &args.options())?;
            if crossings.seam_pairs > 0 && !std::mem::replace(&mut has_seams, true) {
                inputs.warn_of_seams(&frame, crossings.seam_pairs);
            }
            let outputs = args.write(&frame, frames, &crossings)?;
            let row = Row { frame: index, source: inputs.cloth.name(index), crossings, outputs };
            if context.json {
                context.print_rows(&[&row], &"")?;
            }
            summary.add(&row);
            last = Some((frame, cloth));
            progress.report("checking", index + 1, frames)?;
        }
        Ok(())
    })?;
    context.print_rows(&[(); 0], &summary)?;
    if shows {
        let wrote: String =
            show(args, &inputs, context)?.iter().map(|path| format!("Wrote {path}.\n")).collect();
        context.print_rows(&[(); 0], &wrote)?;
    }
    args.inputs.verdict(summary.has_found())
}

impl Args {
    fn options(&self) -> CheckOptions {
        let culling = match self.culling {
            CullingWay::Auto => Culling::Auto,
            CullingWay::None => Culling::None,
            CullingWay::Fans => Culling::Fans,
            CullingWay::Cones => Culling::Cones,
        };
        CheckOptions { first: self.first, no_curves: self.no_curves, culling }
    }

    fn check_outputs(&self, inputs: &Inputs) -> Result {
        let (frames, sources) = (inputs.cloth.count(), inputs.paths());
        self.curves.iter().try_for_each(|path| check_curves_output(numbered(path, 0, frames)))?;
        self.colored.iter().try_for_each(|path| check_colored_output(numbered(path, 0, frames)))?;
        for path in self.curves.iter().chain(&self.colored) {
            (0..frames).try_for_each(|frame| ensure_not_input(numbered(path, frame, frames), &sources))?;
        }
        Ok(())
    }

    fn write(&self, frame: &Frame, frames: usize, crossings: &Crossings) -> Result<Vec<String>> {
        let [curves, colored] = [&self.curves, &self.colored]
            .map(|path| path.as_ref().map(|path| numbered(path, frame.index, frames)));
        curves.iter().try_for_each(|path| write_curves(path, crossings.all_curves()))?;
        colored.iter().try_for_each(|path| write_colored_mesh(path, &frame.cloth, crossings.faces()))?;
        Ok(curves.iter().chain(&colored).map(|path| path.display().to_string()).collect())
    }
}

/// `curves.obj` for a lone frame, and `curves-00012.obj` in a sequence.
fn numbered(path: &Path, frame: usize, frames: usize) -> PathBuf {
    let (Some(stem), Some(extension), 2..) = (path.file_stem(), path.extension(), frames) else {
        return path.to_owned();
    };
    let mut name = stem.to_owned();
    name.push(format!("-{frame:05}."));
    name.push(extension);
    path.with_file_name(name)
}

#[cfg(feature = "viewer")]
fn show(args: &Args, inputs: &Inputs, context: &Context) -> Result<Vec<String>> {
    let mut view = osculate_viewer::ClothView::new("Cloth".into(), inputs.cloth.count(), |index| {
        let Frame { cloth, obstacles, .. } = inputs.read(index)?;
        Ok(osculate_viewer::ClothFrame { name: inputs.cloth.name(index), cloth, obstacles })
    });
    args.picture.show(&mut view, &inputs.paths(), context)
}

#[cfg(not(feature = "viewer"))]
fn show(_: &Args, _: &Inputs, _: &Context) -> Result<Vec<String>> {
    Ok(Vec::new())
}
