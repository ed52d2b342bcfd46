//! The report for the terminal, and the failures that it lists.

use std::fmt;

use super::Report;
use super::tables::Tables;
use crate::compare::group::Covered;
use crate::compare::{CoverGoal, Row};
use crate::presentation::visible;

/// The most failures that the terminal lists.
const FAILURES_SHOWN: usize = 5;

impl Report {
    /// A line for each distinct error of each mesh, with the first row that has it and the number that do.
    pub(super) fn failures(&self) -> Vec<String> {
        let mut errors: Vec<(&Row, &str, usize)> = Vec::new();
        for (row, error) in self.rows.iter().filter_map(|row| Some((row, row.error.as_deref()?))) {
            let mut of_mesh = errors.iter_mut().rev().take_while(|(first, ..)| first.mesh == row.mesh);
            match of_mesh.find(|(_, known, _)| *known == error) {
                Some((.., more)) => *more += 1,
                None => errors.push((row, error, 0)),
            }
        }
        let line = |(row, error, more): (&Row, &str, usize)| {
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            visible(&format!("{}, {} at {}{more}: {error}", row.mesh, row.method, row.budget))
        };
        errors.into_iter().map(line).collect()
    }

    /// What the one who ran the comparison should know, and a paper's reader need not.
    pub(super) fn advice(&self) -> Vec<String> {
        let is_unranked = |row: &Row| row.error.is_none() && !row.meets(self.options.cover);
        let is_hollow = self.rows.iter().any(|row| Covered::of(row) == Covered::Hollow);
        let advice = match self.options.cover {
            CoverGoal::Solid if is_hollow => "grow them to cover the solid, or ask for the surface alone",
            _ => "grow them to cover",
        };
        let unranked = (!self.options.grow && self.rows.iter().any(is_unranked)).then(|| {
            format!("Spheres that do not cover are not ranked. To rank them, {advice}, with `grow`.")
        });
        let pending = (self.pending > 0).then(|| format!("Jobs that have not run yet: {}.", self.pending));
        unranked.into_iter().chain(pending).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Tables::of_summary(self).fit())?;
        self.advice().iter().try_for_each(|line| writeln!(f, "{line}"))?;
        let failures = self.failures();
        if !failures.is_empty() {
            writeln!(f, "\nFailures:")?;
        }
        failures.iter().take(FAILURES_SHOWN).try_for_each(|line| writeln!(f, "  {line}"))?;
        if failures.len() > FAILURES_SHOWN {
            writeln!(f, "  and {} more, in results.csv", failures.len() - FAILURES_SHOWN)?;
        }
        Ok(())
    }
}
