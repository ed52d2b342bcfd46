//! Turns the effort into numbers of restarts, moves and steps.

use super::descent::StepSchedule;

/// Up to this many spheres, local minima differ so much that restarts gain more than further moves.
const FEW: usize = 16;

/// Above this many, one round relocates spheres in many places. Rejecting it for a loss in one place would
/// discard the gains in the others, so every round is accepted.
const MANY: usize = 128;

/// The most moves that are tried at once.
const MAX_WIDTH: usize = 16;

/// The parameters of the search for one level.
pub(super) struct SearchPlan {
    /// The sizes that each family passes through.
    pub sizes: Vec<usize>,
    /// Independent searches, of which the best is kept.
    pub restarts: usize,
    /// Rounds of moves at the full size.
    pub rounds: usize,
    /// The independent moves of a round, of which the best is taken.
    pub width: usize,
    /// Whether a round is rejected if it gains nothing.
    pub keeps_best: bool,
    /// The descents after a move below the full size, after one at it, and at the end.
    pub growing: StepSchedule,
    pub relocating: StepSchedule,
    pub last: StepSchedule,
    /// The triangles of the coarse surface, for each sphere.
    pub detail: usize,
}

impl SearchPlan {
    pub fn new(effort: u8, branch: usize, families: usize) -> Self {
        let (total, is_quick) = (branch * families, effort == 1);
        let mut sizes = vec![branch];
        while let Some(&size) = sizes.last().filter(|&&size| size > 2) {
            sizes.push((if is_quick { size * 2 / 5 } else { (2 * size + 1) / 3 }).max(2));
        }
        sizes.reverse();
        let work: usize = 1 << (effort - 1);
        let keeps_best = total <= MANY && families == 1;
        let (restarts, width, moves) = match total {
            ..=FEW if keeps_best => (2 * work - 1, 1, work.min(3)),
            _ if keeps_best => (1, (work / 2).clamp(1, MAX_WIDTH), 5 * work / 2),
            _ if families > 1 => (1, 1, 2 * work - 2),
            _ => (1, 1, work),
        };
        let descent = |steps| StepSchedule { steps, period: 3, first: 0.3, last: 0.2 };
        Self {
            sizes,
            restarts,
            rounds: moves / width,
            width,
            keeps_best,
            growing: descent(7),
            relocating: descent(10),
            last: StepSchedule { steps: 7 + 6 * usize::from(effort), period: 3, first: 0.25, last: 0.01 },
            detail: if is_quick { 10 } else { 30 },
        }
    }

    /// The fraction of the spheres to relocate in `round`. It falls geometrically, as in simulated annealing.
    pub fn moved(&self, round: usize) -> f64 {
        0.16 * libm::pow(0.2, round as f64 / self.rounds as f64)
    }
}
