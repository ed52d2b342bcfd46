//! Runs the heuristics in turn, each from the best frame so far, until the exact check finds nothing to mend.

use super::problem::Checked;
use super::projection::is_torn;
use super::search::Search;
use super::sides::{Flood, Sides};
use super::surface::Surface;
use super::task::Task;
use super::{UntangleMethod, contours};
use crate::Result;

/// A stage has diverged once it has this many times the faults of its best frame, and `FEW_FAULTS` more. A flood may
/// well press two layers together for a round.
const DIVERGED: usize = 50;
const FEW_FAULTS: usize = 100;

/// The stages take further turns for as long as a whole cycle takes away this fraction of the faults.
const CYCLE_GAIN: f64 = 0.1;

/// In a frame that is not free, one fault is as bad as a vertex that has moved this many times its spacing.
const MOVE_FOR_FAULT: f64 = 10.0;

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
    /// The turn is taken back if it leaves more than this fraction of the faults.
    most_left: f64,
}

/// Where parts are not layers, this only dents them, and splits their curves into ones that are harder to judge.
const LAYERS: Stage =
    Stage { heuristic: Heuristic::Sides(Flood::Layers), rounds: 60, idle_rounds: 4, most_left: 0.5 };
const SHADOWS: Stage =
    Stage { heuristic: Heuristic::Sides(Flood::Shadows), rounds: 60, idle_rounds: 15, most_left: 1.0 };
const CONTOURS: Stage =
    Stage { heuristic: Heuristic::Contours, rounds: 400, idle_rounds: 30, most_left: 1.0 };
const SEARCH: Stage = Stage { heuristic: Heuristic::Search, rounds: 200, idle_rounds: 100, most_left: 1.0 };

/// The result if no frame is free. The one with the fewest faults may have been dragged far out of its place.
struct Fallback {
    frame: Checked,
    cost: f64,
    faults_at_first: usize,
}

impl Fallback {
    fn offer(&mut self, surface: &Surface, frame: &Checked) {
        let moves = frame.at.iter().zip(&surface.given).zip(&surface.spacing);
        let moves =
            moves.map(|((to, from), spacing)| ((to - from) / (MOVE_FOR_FAULT * spacing)).norm_squared());
        let cost = frame.faults() as f64 + moves.sum::<f64>();
        if cost < self.cost && !is_torn(surface, &frame.at) {
            (self.frame, self.cost) = (frame.clone(), cost);
        }
    }
}

impl Task<'_> {
    /// A free frame near `best`, or else the least faulty one for its move.
    pub(super) fn untangle(&mut self, mut best: Checked) -> Result<Checked> {
        let stages: &[Stage] = match self.problem.options.method {
            UntangleMethod::All => &[LAYERS, SHADOWS, CONTOURS, SEARCH],
            UntangleMethod::Contours => &[CONTOURS],
        };
        let mut fallback =
            Fallback { cost: best.faults() as f64, faults_at_first: best.faults(), frame: best.clone() };
        loop {
            let faults = best.faults() as f64;
            stages.iter().try_for_each(|&stage| self.run(stage, &mut best, &mut fallback))?;
            match best.faults() {
                0 => return Ok(best),
                left if left as f64 > (1.0 - CYCLE_GAIN) * faults => return Ok(fallback.frame),
                _ => {}
            }
        }
    }

    fn run(&mut self, stage: Stage, best: &mut Checked, fallback: &mut Fallback) -> Result<()> {
        let at_first = fallback.faults_at_first;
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
        let (start, mut now, mut last_gain) = (best.clone(), best.clone(), 0);
        let most_left = stage.most_left * start.faults() as f64;
        let is_enough = |frame: &Checked| frame.faults() as f64 <= most_left;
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
                fallback.offer(surface, best);
                if is_enough(best) {
                    self.record(&best.at);
                }
            }
        }
        if !is_enough(best) {
            *best = start;
        }
        Ok(())
    }
}
