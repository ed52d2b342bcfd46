//! What `cloth check` prints for people.

use std::fmt;

use osculate::cloth::{Crossings, Curve, CurveKind, FrameCrossings};

use crate::text::{count, number, table};

/// The most pairs of one kind that are named.
const SHOWN: usize = 5;

pub struct Summary {
    frames: usize,
    obstacles: Vec<String>,
    /// Sentences about a lone frame.
    lines: Vec<String>,
    /// The table of a sequence.
    rows: Vec<Vec<String>>,
    /// The frames in which something was found.
    faulty: Vec<usize>,
    outputs: Vec<String>,
}

impl Summary {
    pub fn new(frames: usize, obstacles: Vec<String>) -> Self {
        let (lines, rows, faulty, outputs) = Default::default();
        Self { frames, obstacles, lines, rows, faulty, outputs }
    }

    pub fn has_found(&self) -> bool {
        !self.faulty.is_empty()
    }

    pub fn add(&mut self, checked: &FrameCrossings, outputs: &[String]) {
        let FrameCrossings { frame, source, crossings, .. } = checked;
        self.faulty.extend((!crossings.is_free()).then_some(*frame));
        self.outputs.extend_from_slice(outputs);
        if self.frames > 1 {
            let kinds = Vec::from_iter(crossings.all_curve_kinds());
            let curves = match crossings.curves {
                Some(_) if crossings.complete && kinds.is_empty() => "0".into(),
                Some(_) if crossings.complete => CurveKind::tally(&kinds),
                _ => "-".into(),
            };
            let pairs = |pairs: &[[u32; 2]]| match pairs.len() {
                found if crossings.complete => found.to_string(),
                0 => "?".into(),
                found => format!("{found}+"),
            };
            let mut row =
                vec![frame.to_string(), source.replace(char::is_control, "?"), pairs(&crossings.pairs)];
            row.extend(
                crossings.obstacles.iter().flat_map(|o| [pairs(&o.pairs), o.vertices_inside.to_string()]),
            );
            row.push(curves);
            return self.rows.push(row);
        }
        self.lines.extend(describe(crossings, &self.obstacles));
    }
}

/// A sentence about the cloth with itself, and one for each of the obstacles with these names.
pub fn describe(crossings: &Crossings, obstacles: &[String]) -> Vec<String> {
    let was_cut_short = !crossings.complete;
    let meeting =
        |pairs: &[[u32; 2]], curves: &Option<Vec<Curve>>, kinds: &Option<Vec<CurveKind>>| match pairs {
            [] if was_cut_short => "not searched to the end".into(),
            [] => "no faces meet".into(),
            [[a, b]] if was_cut_short => format!("faces {a} and {b} meet, and the search stopped there"),
            _ => {
                describe_pairs(pairs)
                    + &curves
                        .as_ref()
                        .zip(kinds.as_ref())
                        .map_or(String::new(), |(curves, kinds)| describe_curves(curves, kinds))
            }
        };
    let own = format!(
        "Cloth with itself: {}.",
        meeting(&crossings.pairs, &crossings.curves, &crossings.curve_kinds)
    );
    let others = obstacles.iter().zip(&crossings.obstacles).map(|(name, with)| {
        let inside = count(with.vertices_inside, "vertex is", "vertices are");
        format!(
            "Cloth with {name}: {}; {inside} inside.",
            meeting(&with.pairs, &with.curves, &with.curve_kinds)
        )
    });
    std::iter::once(own).chain(others).collect()
}

fn describe_pairs(pairs: &[[u32; 2]]) -> String {
    let mut named: Vec<String> = pairs.iter().take(SHOWN).map(|[a, b]| format!("{a} and {b}")).collect();
    named.extend((pairs.len() > SHOWN).then(|| "...".into()));
    format!("{} ({})", count(pairs.len(), "pair of faces meets", "pairs of faces meet"), named.join(", "))
}

fn describe_curves(curves: &[Curve], kinds: &[CurveKind]) -> String {
    let length = curves.iter().flat_map(|curve| curve.array_windows()).map(|[p, q]| (q - p).norm()).sum();
    let tally = CurveKind::tally(kinds);
    format!(", in {} of total length {} ({tally})", count(curves.len(), "curve", "curves"), number(length, 4))
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.frames == 1 {
            self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
            return self.outputs.iter().try_for_each(|path| writeln!(f, "Wrote {path}."));
        }
        let mut headings = vec!["frame".to_owned(), "source".into(), "pairs".into()];
        headings.extend(
            (0..self.obstacles.len()).flat_map(|k| [format!("with obstacle {k}"), "inside it".into()]),
        );
        headings.push("curves".into());
        table(f, &headings.iter().map(String::as_str).collect::<Vec<_>>(), &self.rows)?;
        self.obstacles.iter().enumerate().try_for_each(|(k, name)| writeln!(f, "Obstacle {k} is {name}."))?;
        match self.faulty.first() {
            None => writeln!(f, "All {} frames are free.", self.frames)?,
            Some(first) => {
                writeln!(f, "Not free: {} of {} frames, from frame {first}.", self.faulty.len(), self.frames)?
            }
        }
        match &self.outputs[..] {
            [first, .., last] => writeln!(f, "Wrote {} files, {first} to {last}.", self.outputs.len()),
            _ => Ok(()),
        }
    }
}
