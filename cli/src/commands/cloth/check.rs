//! `osculate cloth check`

use std::path::{Path, PathBuf};

use osculate::cloth::{CheckOptions, Culling, FrameCrossings, Sequence};
use osculate::formats::{
    check_colored_output, check_curves_output, ensure_not_input, write_colored_mesh, write_curves,
};
use serde::Serialize;

use super::check_summary::Summary;
use super::inputs::{InputArgs, warn};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::output::numbered;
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
    /// Show or picture this frame alone
    #[arg(long, value_name = "N")]
    show_frame: Option<usize>,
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
struct Row {
    #[serde(flatten)]
    checked: FrameCrossings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let shows = args.picture.is_wanted(args.view)?;
    let (mut sequence, paths) = args.inputs.open()?;
    let (frames, paths) = (sequence.count(), paths.iter().map(PathBuf::as_path).collect::<Vec<_>>());
    if let Some(frame) = args.show_frame.filter(|&frame| frame >= frames) {
        return Err(Failure::Call(format!("there is no frame {frame} among {frames}, counted from 0")));
    }
    args.check_outputs(frames, &paths)?;
    let mut summary = Summary::new(frames, args.inputs.obstacle_names());
    context.watch("checking", |progress| -> Result {
        for index in 0..frames {
            let checked = sequence.check(index, &args.options())?;
            warn(&mut sequence);
            let row = Row { outputs: args.write(&checked, frames)?, checked };
            if context.json {
                context.print_rows(&[&row], &"")?;
            }
            summary.add(&row.checked, &row.outputs);
            progress.report("checking", index + 1, frames)?;
        }
        Ok(())
    })?;
    context.print_rows(&[(); 0], &summary)?;
    if shows {
        let wrote: String =
            show(args, sequence, &paths, context)?.iter().map(|path| format!("Wrote {path}.\n")).collect();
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
        CheckOptions { first: self.first, curves: !self.no_curves, culling, ..CheckOptions::default() }
    }

    fn check_outputs(&self, frames: usize, sources: &[&Path]) -> Result {
        self.curves.iter().try_for_each(|path| check_curves_output(numbered(path, 0, frames)))?;
        self.colored.iter().try_for_each(|path| check_colored_output(numbered(path, 0, frames)))?;
        for path in self.curves.iter().chain(&self.colored) {
            (0..frames).try_for_each(|frame| ensure_not_input(numbered(path, frame, frames), sources))?;
        }
        Ok(())
    }

    fn write(&self, checked: &FrameCrossings, frames: usize) -> Result<Vec<String>> {
        let FrameCrossings { frame, crossings, meshes, .. } = checked;
        let [curves, colored] = [&self.curves, &self.colored]
            .map(|path| path.as_ref().map(|path| numbered(path, *frame, frames)));
        curves.iter().try_for_each(|path| write_curves(path, crossings.all_curves()))?;
        colored.iter().try_for_each(|path| write_colored_mesh(path, &meshes.cloth, crossings.faces()))?;
        Ok(curves.iter().chain(&colored).map(|path| path.display().to_string()).collect())
    }
}

#[cfg(feature = "viewer")]
fn show(args: &Args, frames: Sequence, inputs: &[&Path], context: &Context) -> Result<Vec<String>> {
    let mut view = osculate_viewer::ClothView::new("Cloth".into(), frames).only(args.show_frame);
    args.picture.show(&mut view, inputs, context)
}

#[cfg(not(feature = "viewer"))]
fn show(_: &Args, _: Sequence, _: &[&Path], _: &Context) -> Result<Vec<String>> {
    Ok(Vec::new())
}
