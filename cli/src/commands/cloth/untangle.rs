//! `osculate cloth untangle`

use std::path::{Path, PathBuf};

use osculate::cloth::{CheckOptions, Frame, Sequence, UntangleOptions, UntangledFrame};
use osculate::formats::{check_mesh_output, ensure_not_input, write_mesh, write_mesh_like};
use serde::Serialize;

use super::inputs::{InputArgs, warn};
use super::selection;
use super::untangle_summary::Summary;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::output::{self, numbered};
use crate::viewing::PictureArgs;

const EXAMPLES: &str = "\
VERTICES is a list with commas of indices from 0, ranges such as 10-19, names of an OBJ's groups, objects
or materials, and @FILE for a text file of indices. In a sequence each frame starts from the last result,
and its file gets the frame's number in its name.

Examples:
  osculate cloth untangle dress.obj -o free.obj
  osculate cloth untangle outfit.obj -o free.obj --obstacle body.obj --layer shirt --layer coat --pin collar
  osculate cloth untangle frames/ -o free/frame.obj --thickness 0.001 --fail-on-hit";

/// Move vertices a little, until the exact check finds that no faces meet
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The repaired cloth, as .obj or .ply. An OBJ keeps the texture coordinates and groups of its source
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A frame of the same cloth with no crossing, to start from; the result is then always free
    #[arg(long, value_name = "FREE")]
    from: Option<PathBuf>,
    /// The distance that features are to keep
    #[arg(long, value_name = "D", default_value_t = 0.0, allow_hyphen_values = true)]
    thickness: f64,
    /// Vertices that stay where they are; may be repeated
    #[arg(long, value_name = "VERTICES")]
    pin: Vec<String>,
    /// The vertices of one layer; repeat it for each, from the innermost out
    #[arg(long, value_name = "VERTICES")]
    layer: Vec<String>,
    /// The budget for each frame. A round is one move of the cloth and one exact check
    #[arg(long, value_name = "N", default_value_t = UntangleOptions::default().rounds)]
    rounds: usize,
    /// Play the curves as they shrink, or the repaired frames of a sequence, in a window
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    repaired: &'a UntangledFrame,
    output: &'a str,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let shows = args.picture.is_wanted(args.view)?;
    let (mut sequence, mut paths) = args.inputs.open()?;
    paths.extend(args.from.clone());
    let (frames, first) = (sequence.count(), sequence.frame(0)?);
    let output = |frame| numbered(&args.output, frame, frames);
    check_mesh_output(output(0))?;
    (0..frames).try_for_each(|frame| ensure_not_input(output(frame), &paths))?;
    if args.inputs.is_scaled() {
        output::warn("the result is written in the scaled units, so it needs no --scale when it is read");
    }
    let options = args.options(&first, args.inputs.template(&paths, &first.name), context.seed)?;
    let mut free = args.from.as_ref().map(|path| args.free_frame(path, &first)).transpose()?.map(Into::into);
    let (mut summary, mut shown) = (Summary::new(frames, args.inputs.obstacle_names()), Vec::new());
    context.watch("untangling", |progress| -> Result {
        for frame in 0..frames {
            let mut options = UntangleOptions { straight: frame > 0, ..options.clone() };
            match frames {
                1 => (options.progress, options.keeps_history) = (progress.clone(), shows),
                _ => progress.report("untangling", frame, frames)?,
            }
            let repaired = sequence.untangle(frame, free.as_deref(), &options)?;
            warn(&mut sequence);
            let path = output(frame);
            match args.inputs.template(&paths, &repaired.source) {
                Some(template) => write_mesh_like(&path, &repaired.unwelded, template)?,
                None => write_mesh(&path, &repaired.unwelded)?,
            }
            let path = path.display().to_string();
            if context.json {
                context.print_rows(&[Row { repaired: &repaired, output: &path }], &"")?;
            }
            summary.add(&repaired, path);
            free = repaired.untangled.free.then(|| repaired.meshes.clone());
            shown.extend(shows.then_some(repaired));
        }
        Ok(())
    })?;
    context.print_rows(&[(); 0], &summary)?;
    if shows {
        let inputs = Vec::from_iter(paths.iter().map(PathBuf::as_path));
        let wrote: String =
            show(args, &shown, &inputs, context)?.iter().map(|path| format!("Wrote {path}.\n")).collect();
        context.print_rows(&[(); 0], &wrote)?;
    }
    args.inputs.verdict(summary.falls_short())
}

impl Args {
    fn options(&self, first: &Frame, template: Option<&Path>, seed: u64) -> Result<UntangleOptions> {
        let select = |lists: &[String]| -> Result<Vec<_>> {
            lists
                .iter()
                .map(|list| selection::vertices(list, first.cloth.vertices().len(), template))
                .collect()
        };
        let (pinned, layers) = (select(&self.pin)?.concat(), select(&self.layer)?);
        if layers.len() == 1 {
            return Err(Failure::call("an order needs --layer at least twice"));
        }
        let (thickness, rounds) = (self.thickness, self.rounds);
        Ok(UntangleOptions { thickness, pinned, layers, rounds, seed, ..Default::default() })
    }

    /// The vertices of the file, with the faces and the obstacles of the first frame.
    fn free_frame(&self, path: &Path, first: &Frame) -> Result<Frame> {
        let own = self.inputs.read_frame(path)?;
        let [(vertices, faces), wanted] =
            [&own, first].map(|frame| (frame.cloth.vertices().len(), frame.cloth.faces().len()));
        if (vertices, faces) != wanted {
            return Err(Failure::Input(format!(
                "{} has {vertices} vertices and {faces} faces, but {} has {} and {}",
                own.name, first.name, wanted.0, wanted.1
            )));
        }
        let cloth = first.cloth.with_vertices(own.cloth.vertices().to_vec())?;
        let free = Frame { name: own.name, cloth, obstacles: first.obstacles.clone() };
        let probe = CheckOptions { curves: false, ..Default::default() };
        let found = Sequence::new(1, |_| Ok(free.clone())).check(0, &probe)?.crossings;
        let advice = match (found.seam_pairs, found.pairs.len()) {
            (1.., _) => "if its faces touch along a seam, use --weld",
            (_, 0) => "it meets an obstacle as that stands in the first frame",
            _ => "see `cloth check`",
        };
        match found.is_free() {
            true => Ok(free),
            false => {
                Err(Failure::Input(format!("{} is not free, so --from cannot use it: {advice}", free.name)))
            }
        }
    }
}

#[cfg(feature = "viewer")]
fn show(
    args: &Args,
    repaired: &[UntangledFrame],
    inputs: &[&Path],
    context: &Context,
) -> Result<Vec<String>> {
    use osculate_viewer::ClothView;

    let mut view = match repaired {
        [only] => ClothView::of_untangling(&only.meshes, &only.untangled),
        _ => {
            let frames = Sequence::new(repaired.len(), |frame| Ok(Frame::clone(&repaired[frame].meshes)));
            ClothView::new("Untangled".into(), frames).without_patches()
        }
    };
    args.picture.show(&mut view, inputs, context)
}

#[cfg(not(feature = "viewer"))]
fn show(_: &Args, _: &[UntangledFrame], _: &[&Path], _: &Context) -> Result<Vec<String>> {
    Ok(Vec::new())
}
