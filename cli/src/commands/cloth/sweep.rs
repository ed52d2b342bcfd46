//! `osculate cloth sweep`

use std::fmt;

use osculate::cloth::{CheckOptions, Contact, Contacts, Step, StepOptions, SweepOptions};
use serde::Serialize;

use super::inputs::{Frame, InputArgs, Inputs};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::output;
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
    /// Also give the largest share of the step that a simulator may take
    #[arg(long)]
    safe_step: bool,
    /// The share of the way to the first contact that the safe step goes
    #[arg(long, value_name = "SHARE", requires = "safe_step", default_value_t = StepOptions::default().back_off)]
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
    frames: usize,
    /// The frame at the start of the first step with a contact.
    frame: Option<usize>,
    /// The two frames of that step, or of the last.
    sources: [String; 2],
    #[serde(flatten)]
    contacts: Contacts,
    #[serde(skip_serializing_if = "Option::is_none")]
    safe_step: Option<Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<String>,
    #[serde(skip)]
    obstacles: Vec<String>,
    #[serde(skip)]
    is_complete: bool,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let options = SweepOptions { first: args.first, thickness: args.thickness };
    let step_options = StepOptions { thickness: args.thickness, back_off: args.back_off };
    step_options.check().map_err(Failure::call)?;
    let shows = args.picture.is_wanted(args.view)?;
    let inputs = args.inputs.open()?;
    let frames = inputs.cloth.count();
    if frames < 2 {
        return Err(Failure::call("a sweep needs at least two frames; `cloth check` takes one"));
    }
    let (step, contacts, safe_step) = context.watch("sweeping", |progress| -> Result<_> {
        let mut start = inputs.read(0)?;
        let mut cloth = start.prepare()?;
        loop {
            let end = inputs.read(start.index + 1)?;
            if let Some(difference) = inputs.difference(&start, &end) {
                return Err(Failure::Input(format!(
                    "{difference}; a sweep needs the same faces in each frame"
                )));
            }
            let contacts = cloth.sweep(start.positions(), end.positions(), &options)?;
            // An answer of "no contact" would mislead if the cloth is tangled from the start.
            let probe = CheckOptions { first: true, no_curves: true, ..CheckOptions::default() };
            if start.index == 0
                && contacts.first.is_none()
                && !cloth.check(start.positions(), &probe)?.is_free()
            {
                let name = inputs.cloth.name(0);
                output::warn(format_args!(
                    "{name} is not free to begin with, which no contact shows: see `cloth check`"
                ));
            }
            if contacts.first_time == Some(0.0) {
                let found = cloth.check(start.positions(), &CheckOptions { first: false, ..probe })?;
                inputs.warn_of_seams(&start, found.seam_pairs);
            }
            if contacts.first.is_some() || end.index + 1 == frames {
                let limit = args
                    .safe_step
                    .then(|| cloth.safe_step(start.positions(), end.positions(), &step_options));
                return Ok(([start, end], contacts, limit.transpose()?));
            }
            progress.report("sweeping", end.index, frames - 1)?;
            start = end;
        }
    })?;
    let mut answer = Answer {
        frames,
        frame: contacts.first.map(|_| step[0].index),
        sources: step.each_ref().map(|frame| inputs.cloth.name(frame.index)),
        contacts,
        safe_step,
        outputs: Vec::new(),
        obstacles: args.inputs.obstacle_names(),
        is_complete: !args.first,
    };
    if shows {
        answer.outputs = show(args, &inputs, step, answer.contacts.first, context)?;
    }
    context.print(&answer)?;
    args.inputs.verdict(answer.frame.is_some())
}

#[cfg(feature = "viewer")]
fn show(
    args: &Args,
    inputs: &Inputs,
    step: [Frame; 2],
    contact: Option<Contact>,
    context: &Context,
) -> Result<Vec<String>> {
    let step = step.map(|Frame { index, cloth, obstacles }| osculate_viewer::ClothFrame {
        name: inputs.cloth.name(index),
        cloth,
        obstacles,
    });
    args.picture.show(&mut osculate_viewer::TangleView::new(step, contact), &inputs.paths(), context)
}

#[cfg(not(feature = "viewer"))]
fn show(_: &Args, _: &Inputs, _: [Frame; 2], _: Option<Contact>, _: &Context) -> Result<Vec<String>> {
    Ok(Vec::new())
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.frame.zip(self.contacts.first) {
            Some((frame, contact)) => self.describe(f, frame, &contact)?,
            None => writeln!(f, "No contact in {}.", count(self.frames - 1, "step", "steps"))?,
        }
        if let Some(Step { fraction, touching, .. }) = self.safe_step {
            writeln!(f, "Safe share of the step: {fraction}.")?;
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
        let ([from, to], [own, other]) = (&self.sources, contact.features);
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
        if !self.is_complete {
            return Ok(());
        }
        let mut totals = |name: &str, vertex_face: usize, edge_edge: usize| {
            writeln!(
                f,
                "Contacts with {name} in that step: {vertex_face} vertex-face, {edge_edge} edge-edge."
            )
        };
        totals("itself", self.contacts.vertex_face.len(), self.contacts.edge_edge.len())?;
        self.obstacles.iter().zip(&self.contacts.obstacles).try_for_each(|(name, with)| {
            totals(name, with.vertex_face.len() + with.obstacle_vertex_face.len(), with.edge_edge.len())
        })
    }
}
