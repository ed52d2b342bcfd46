//! What changes during one call: the cloth's hierarchies, the budget and the history.

use super::problem::Problem;
use crate::cloth::Cloth;
use crate::{Point, Result};

/// The history is thinned to at most this many frames.
const HISTORY: usize = 64;

pub(super) struct Task<'a> {
    pub problem: &'a Problem<'a>,
    pub cloth: &'a mut Cloth,
    pub rounds: usize,
    /// The cloth at each gain, if the options ask for that.
    pub history: Vec<Vec<Point>>,
}

impl<'a> Task<'a> {
    pub fn new(problem: &'a Problem<'a>, cloth: &'a mut Cloth) -> Self {
        let mut task = Self { problem, cloth, rounds: 0, history: Vec::new() };
        task.record(&problem.surface.given);
        task
    }

    /// Counts a round, and shows how much of `stage` is done. It is false once the budget is spent.
    pub fn begin_round(&mut self, stage: &str, done: usize, total: usize) -> Result<bool> {
        self.problem.options.progress.report(stage, done, total)?;
        let is_left = self.rounds < self.problem.options.rounds;
        self.rounds += usize::from(is_left);
        Ok(is_left)
    }

    pub fn record(&mut self, at: &[Point]) {
        let cloth = &at[..self.problem.surface.cloth_vertices];
        if self.problem.options.keeps_history && self.history.last().is_none_or(|last| last != cloth) {
            if self.history.len() == HISTORY {
                self.history = std::mem::take(&mut self.history).into_iter().step_by(2).collect();
            }
            self.history.push(cloth.to_vec());
        }
    }
}
