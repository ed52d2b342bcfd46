//! `osculate cloth sweep`

use std::fmt;
use std::path::PathBuf;

use osculate::cloth::{Contact, Step, Tangle, TangleOptions};
use serde::Serialize;

use super::inputs::{InputArgs, warn};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::text::{count, triple};
use crate::viewing::PictureArgs;

const EXAMPLES: &str = "\
Each vertex moves on a straight line, and time runs from 0 to 1 in each step. No time is late. With
more than two frames, the answer is for the first step that has a contact.

Examples:
  osculate cloth sweep frame0.obj frame1.obj --json
  osculate cloth sweep frames/ --obstacle body/ --first --view
  osculate cloth sweep now.obj wanted.obj --thickness 0.001 --safe-step";

/// List the vertex-face and edge-edge contacts between frames, or find the first tangle of a sequence
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List the first contact alone
    #[arg(long)]
    first: bool,
    /// Features that come within this distance are in contact; at 0 the answer is exact
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    thickness: f64,
    /// Also give the largest fraction of the step that a simulator may take
    #[arg(long)]
    safe_step: bool,
    /// The fraction of the way to the first contact that the safe step goes
    #[arg(long, value_name = "FRACTION", requires = "safe_step", default_value_t = TangleOptions::default().back_off)]
    back_off: f64,
    /// Show the first contact close up in a window
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    tangle: Tangle,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<String>,
    #[serde(skip)]
    obstacles: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let Args { first, thickness, safe_step, back_off, .. } = *args;
    let options = TangleOptions { first, thickness, safe_step, back_off, ..TangleOptions::default() };
    options.check().map_err(Failure::call)?;
    let shows = args.picture.is_wanted(args.view)?;
    let (mut sequence, paths) = args.inputs.open()?;
    if sequence.count() < 2 {
        return Err(Failure::call("a sweep needs at least two frames; `cloth check` takes one"));
    }
    let tangle =
        context.watch("sweeping", |progress| sequence.first_tangle(&TangleOptions { progress, ..options }));
    warn(&mut sequence);
    let tangle = tangle?;
    let outputs = if shows { show(args, &tangle, &paths, context)? } else { Vec::new() };
    let answer = Answer { tangle, outputs, obstacles: args.inputs.obstacle_names() };
    context.print(&answer)?;
    args.inputs.verdict(answer.tangle.frame.is_some())
}

#[cfg(feature = "viewer")]
fn show(args: &Args, tangle: &Tangle, inputs: &[PathBuf], context: &Context) -> Result<Vec<String>> {
    let inputs: Vec<_> = inputs.iter().map(PathBuf::as_path).collect();
    args.picture.show(&mut osculate_viewer::TangleView::new(tangle), &inputs, context)
}

#[cfg(not(feature = "viewer"))]
fn show(_: &Args, _: &Tangle, _: &[PathBuf], _: &Context) -> Result<Vec<String>> {
    Ok(Vec::new())
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tangle.frame.zip(self.tangle.contacts.first) {
            Some((frame, contact)) => self.describe(f, frame, &contact)?,
            None => writeln!(f, "No contact in {}.", count(self.tangle.frames - 1, "step", "steps"))?,
        }
        if let Some(Step { fraction, touching, pressed, .. }) = self.tangle.safe_step {
            writeln!(f, "Safe fraction of the step: {fraction}.")?;
            if pressed > 0 {
                writeln!(
                    f,
                    "No gap is left for {}.",
                    count(pressed, "pair that closes", "pairs that close")
                )?;
            }
            if touching > 0 {
                writeln!(
                    f,
                    "That leaves out {} from the start.",
                    count(touching, "pair that touches", "pairs that touch")
                )?;
            }
        }
        self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."))
    }
}

impl Answer {
    fn describe(&self, f: &mut fmt::Formatter<'_>, frame: usize, contact: &Contact) -> fmt::Result {
        let ([from, to], [own, other]) = (&self.tangle.sources, contact.features);
        let owner =
            contact.obstacle.map_or(String::new(), |obstacle| format!(" of {}", self.obstacles[obstacle]));
        // Every digit, since a rounded time could be late.
        writeln!(
            f,
            "First contact after frame {frame}, at time {}: {own} meets {other}{owner}.",
            contact.time
        )?;
        writeln!(f, "  step    {from} to {to}")?;
        writeln!(f, "  point   {}", triple(&contact.point.coords))?;
        writeln!(f, "  normal  {}", triple(&contact.normal))?;
        if !self.tangle.contacts.complete {
            return Ok(());
        }
        let mut totals = |name: &str, vertex_face: usize, edge_edge: usize| {
            writeln!(
                f,
                "Contacts with {name} in that step: {vertex_face} vertex-face, {edge_edge} edge-edge."
            )
        };
        totals("itself", self.tangle.contacts.vertex_face.len(), self.tangle.contacts.edge_edge.len())?;
        self.obstacles.iter().zip(&self.tangle.contacts.obstacles).try_for_each(|(name, with)| {
            totals(name, with.vertex_face.len() + with.obstacle_vertex_face.len(), with.edge_edge.len())
        })
    }
}
