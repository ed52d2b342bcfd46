//! The summary as cells of text, for the terminal, LaTeX and HTML alike.

use std::fmt;

use super::Report;
use crate::compare::{Row, Summary};

/// The most errors that the terminal lists.
const ERRORS_SHOWN: usize = 5;

pub(super) const HEADINGS: [&str; 10] = [
    "method",
    "budget",
    "spheres",
    "cover",
    "waste [95%]",
    "relative [95%]",
    "gap %",
    "protrusion %",
    "CPU s",
    "failed",
];

pub(super) fn cells(summary: &Summary) -> [String; 10] {
    let Summary { runs, covering, grown, budget, .. } = *summary;
    let spheres = summary.spheres.map_or("-".into(), |mean| ((mean * 10.0).round() / 10.0).to_string());
    [
        visible(&summary.method),
        budget.to_string(),
        match summary.most_spheres {
            Some(most) if most > budget => format!("{spheres} (up to {most})"),
            _ => spheres,
        },
        match (runs, grown) {
            (0, _) => "-".into(),
            (_, 0) => format!("{covering}/{runs}"),
            _ => format!("{covering}/{runs}*"),
        },
        interval(summary.waste, summary.waste_low, summary.waste_high),
        interval(summary.relative_waste, summary.relative_waste_low, summary.relative_waste_high),
        percent(summary.worst_gap_of_diagonal),
        percent(summary.worst_protrusion_of_diagonal),
        number(summary.cpu_seconds),
        summary.failures.to_string(),
    ]
}

/// A number to three significant digits.
pub(super) fn number(value: Option<f64>) -> String {
    let Some(value) = value else { return "-".into() };
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e6 => format!("{value:.*}", (2.0 - (size * 1.0005).log10().floor()).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    }
}

pub(super) fn percent(fraction: Option<f64>) -> String {
    number(fraction.map(|fraction| 100.0 * fraction))
}

fn interval(value: Option<f64>, low: Option<f64>, high: Option<f64>) -> String {
    match low {
        Some(_) => format!("{} [{}, {}]", number(value), number(low), number(high)),
        None => number(value),
    }
}

/// A name may hold control characters, which no reader of a table should be sent.
pub(super) fn visible(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

impl Report {
    /// What a reader must know to read the table.
    pub(super) fn notes(&self) -> Vec<String> {
        let first = self.summaries.first().map_or(String::new(), |summary| visible(&summary.method));
        let mut notes = vec![
            format!(
                "Means over the meshes on which every method succeeded: {} of {}.",
                self.common_meshes.len(),
                self.meshes
            ),
            format!(
                "Waste is the volume ratio less 1; relative is its ratio to that of {first}, mesh by mesh."
            ),
            "The worst gap and protrusion are fractions of the diagonal. Intervals are bootstrapped.".into(),
        ];
        let any = |test: fn(&Summary) -> bool| self.summaries.iter().any(test);
        let mut note_if = |holds: bool, note: &str| notes.extend(holds.then(|| note.to_owned()));
        note_if(
            any(|summary| summary.grown > 0),
            "* Grown to cover: each sphere keeps its centre and takes in its power cell's part of the mesh.",
        );
        note_if(
            any(|summary| summary.covering < summary.runs),
            "Spheres that do not cover can waste less for that reason alone.",
        );
        note_if(
            any(|summary| summary.runs == 0) && !self.common_meshes.is_empty(),
            "A method with no result at a budget rules out no mesh there.",
        );
        note_if(
            self.rows.iter().any(|row| row.error.is_none() && row.waste.is_none()),
            "A sheet has no volume, and is left out of the waste.",
        );
        note_if(self.pending > 0, &format!("Jobs that have not run yet: {}.", self.pending));
        notes
    }

    /// Each distinct error of each mesh, with the first row that has it and the number that do.
    pub(super) fn errors(&self) -> Vec<(&Row, usize)> {
        let mut errors: Vec<(&Row, usize)> = Vec::new();
        for row in self.rows.iter().filter(|row| row.error.is_some()) {
            let mut of_mesh = errors.iter_mut().rev().take_while(|(first, _)| first.mesh == row.mesh);
            match of_mesh.find(|(first, _)| first.error == row.error) {
                Some((_, count)) => *count += 1,
                None => errors.push((row, 1)),
            }
        }
        errors
    }
}

pub(super) fn error_line(&(row, count): &(&Row, usize)) -> String {
    let more = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
    let error = row.error.as_deref().unwrap_or_default();
    visible(&format!("{}, {} at {}{more}: {error}", row.mesh, row.method, row.budget))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> =
            [HEADINGS.map(String::from)].into_iter().chain(self.summaries.iter().map(cells)).collect();
        let widths: [usize; 10] =
            std::array::from_fn(|k| lines.iter().map(|line| line[k].chars().count()).max().unwrap_or(0));
        for line in &lines {
            write!(f, "{:1$}", line[0], widths[0])?;
            line.iter().zip(widths).skip(1).try_for_each(|(cell, width)| write!(f, "  {cell:>width$}"))?;
            writeln!(f)?;
        }
        writeln!(f, "\n{}", self.notes().join("\n"))?;
        let errors = self.errors();
        if !errors.is_empty() {
            writeln!(f, "\nFailures:")?;
        }
        errors.iter().take(ERRORS_SHOWN).try_for_each(|error| writeln!(f, "  {}", error_line(error)))?;
        if errors.len() > ERRORS_SHOWN {
            writeln!(f, "  and {} more, in results.csv", errors.len() - ERRORS_SHOWN)?;
        }
        Ok(())
    }
}
