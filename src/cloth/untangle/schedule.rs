//! Runs the heuristics in turn, each from the best frame so far, until the exact check finds nothing to mend.

use super::problem::Checked;
use super::search::Search;
use super::sides::{Flood, Sides};
use super::task::Task;
use super::{UntangleMethod, contours};
use crate::Result;

/// A stage has diverged once it has this many times the faults of its best frame, and `FEW_FAULTS` more. A flood may
/// well press two layers together for a round.
const DIVERGED: usize = 20;
const FEW_FAULTS: usize = 100;

#[derive(Clone, Copy)]
enum Heuristic {
    Sides(Flood),
    Contours,
    Search,
}

/// One turn of a heuristic.
#[derive(Clone, Copy)]
struct Stage {
    heuristic: Heuristic,
    /// The most rounds, and the most in a row with no gain.
    rounds: usize,
    idle_rounds: usize,
}

const LAYERS: Stage = Stage { heuristic: Heuristic::Sides(Flood::Layers), rounds: 60, idle_rounds: 4 };
const SHADOWS: Stage = Stage { heuristic: Heuristic::Sides(Flood::Shadows), rounds: 60, idle_rounds: 15 };
const CONTOURS: Stage = Stage { heuristic: Heuristic::Contours, rounds: 400, idle_rounds: 30 };
const SEARCH: Stage = Stage { heuristic: Heuristic::Search, rounds: 200, idle_rounds: 100 };

impl Task<'_> {
    /// A free frame near `best`, or else the one with the fewest faults that was found.
    pub(super) fn untangle(&mut self, mut best: Checked) -> Result<Checked> {
        let stages: &[Stage] = match self.problem.options.method {
            UntangleMethod::All => &[LAYERS, SHADOWS, CONTOURS, SEARCH],
            UntangleMethod::Contours => &[CONTOURS],
        };
        let at_first = best.faults();
        // The stages take further turns for as long as a whole cycle gains.
        loop {
            let faults = best.faults();
            stages.iter().try_for_each(|&stage| self.run(stage, &mut best, at_first))?;
            if best.faults() == faults {
                return Ok(best);
            }
        }
    }

    fn run(&mut self, stage: Stage, best: &mut Checked, at_first: usize) -> Result<()> {
        if best.faults() == 0 {
            return Ok(());
        }
        let (problem, surface) = (self.problem, &self.problem.surface);
        let mut step: Box<dyn FnMut(&mut Checked) -> bool> = match stage.heuristic {
            Heuristic::Sides(flood) => {
                let mut sides = Sides::new(problem, flood);
                Box::new(move |now| sides.round(now))
            }
            Heuristic::Contours => Box::new(|now| contours::shorten(surface, &mut now.at, &now.pairs)),
            Heuristic::Search => {
                let mut search = Search::new(surface, &best.at, [problem.options.seed, self.rounds as u64]);
                Box::new(move |now| search.round(&mut now.at, &now.pairs))
            }
        };
        let (mut now, mut last_gain) = (best.clone(), 0);
        for round in 0..stage.rounds {
            let has_diverged = now.faults() > DIVERGED * best.faults() + FEW_FAULTS;
            let is_over = best.faults() == 0 || has_diverged || round > last_gain + stage.idle_rounds;
            if is_over
                || !self.begin_round("untangling", at_first - best.faults(), at_first)?
                || !step(&mut now)
            {
                break;
            }
            let Some(checked) = problem.check(self.cloth, now.at)? else { break };
            now = checked;
            if now.faults() < best.faults() {
                (*best, last_gain) = (now.clone(), round);
                self.record(&best.at);
            }
        }
        Ok(())
    }
}
