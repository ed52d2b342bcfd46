//! What `cloth untangle` prints for people.

use std::fmt;

use osculate::cloth::{Untangled, UntangledFrame};

use super::check_summary::describe;
use crate::text::{count, number, table};

pub struct Summary {
    frames: usize,
    obstacles: Vec<String>,
    /// The table of a sequence.
    rows: Vec<Vec<String>>,
    /// Sentences about a lone frame, or about the frames of a sequence that fall short.
    lines: Vec<String>,
    falls_short: bool,
    outputs: Vec<String>,
}

impl Summary {
    pub fn new(frames: usize, obstacles: Vec<String>) -> Self {
        let (rows, lines, falls_short, outputs) = Default::default();
        Self { frames, obstacles, rows, lines, falls_short, outputs }
    }

    pub fn falls_short(&self) -> bool {
        self.falls_short
    }

    pub fn add(
        &mut self,
        UntangledFrame { frame, source, untangled: done, .. }: &UntangledFrame,
        output: String,
    ) {
        let shortfalls = self.shortfalls(done);
        self.falls_short |= !shortfalls.is_empty();
        self.outputs.push(output);
        if self.frames > 1 {
            self.lines.extend(shortfalls.iter().map(|line| format!("Frame {frame}: {line}")));
            let counts = [done.pairs_before, done.pairs_after, done.moved].map(|count| count.to_string());
            let names = [frame.to_string(), source.replace(char::is_control, "?")];
            return self.rows.push(
                [&names[..], &counts, &[number(done.max_move, 3), percent(done.max_stretch)]].concat(),
            );
        }
        let (before, rounds) =
            (count(done.pairs_before, "pair", "pairs"), count(done.rounds, "round", "rounds"));
        self.lines.push(match (done.free, done.moved) {
            (true, 0) => "Free by the exact check, and unchanged.".into(),
            (true, _) => format!("Free by the exact check, after {rounds}. Before, {before} of faces met."),
            (false, _) => format!(
                "Before, {before} of faces met. The best frame after {rounds} has {}.",
                done.pairs_after
            ),
        });
        self.lines.extend(shortfalls);
        if done.moved > 0 {
            let (moved, all) = (done.moved, done.vertices.len());
            let [most, rms] = [done.max_move, done.rms_move].map(|length| number(length, 3));
            let [usual, worst] = [done.stretch_99, done.max_stretch].map(percent);
            self.lines.push(format!(
                "Move: {moved} of {all} vertices, by at most {most}; the root mean square of all is {rms}."
            ));
            self.lines.push(format!("Stretch: at most {usual} for 99 edges in 100, and {worst} for all."));
        }
    }

    fn shortfalls(&self, done: &Untangled) -> Vec<String> {
        let mut lines = Vec::new();
        if !done.free {
            lines.push("Not free.".into());
            lines.extend(describe(&done.left, &self.obstacles));
            if done.left.obstacles.iter().any(|with| !with.pairs.is_empty()) {
                lines.push("Cloth that is pinched between two parts of a body, as in an armpit, may have no way out.".into());
            }
        }
        if done.too_near > 0 {
            let pairs = count(done.too_near, "pair of features is", "pairs of features are");
            lines.push(format!("{pairs} still nearer than the thickness."));
        }
        if done.pinned_moved > 0 {
            let pinned = count(done.pinned_moved, "pinned vertex", "pinned vertices");
            lines.push(format!(
                "No free frame was found with {pinned} in place, so this is the one that it started from."
            ));
        }
        if done.free_step == Some(false) {
            lines
                .push("No straight step from the last frame was found that `cloth sweep` would pass.".into());
        }
        lines
    }
}

fn percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.frames > 1 {
            let headings =
                ["frame", "source", "pairs before", "after", "vertices moved", "longest move", "stretch"];
            table(f, &headings, &self.rows)?;
            if !self.falls_short {
                writeln!(f, "All {} frames are free, and so is each step between them.", self.frames)?;
            }
        }
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        match &self.outputs[..] {
            [first, .., last] => writeln!(f, "Wrote {} files, {first} to {last}.", self.outputs.len()),
            only => only.iter().try_for_each(|path| writeln!(f, "Wrote {path}.")),
        }
    }
}
