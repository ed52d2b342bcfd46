//! Turns the effort into numbers of restarts, moves and steps.

/// Up to this many spheres, local minima differ so much that restarts gain more than further moves.
const FEW: usize = 16;

/// Above this many, one round relocates spheres in many places. Rejecting it for a loss in one place would
/// discard the gains in the others, so every round is accepted.
const MANY: usize = 128;

/// The parameters of the search for one level.
pub(super) struct SearchPlan {
    /// The sizes that each family passes through.
    pub sizes: Vec<usize>,
    /// Independent searches, of which the best is kept.
    pub restarts: usize,
    /// Rounds of moves at the full size.
    pub rounds: usize,
    /// Whether each round starts from the best so far, and not from the last.
    pub keeps_best: bool,
    /// Steps of descent after each change, and at the end.
    pub steps: usize,
    pub last_steps: usize,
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
        let rounds = (1 << effort) - 2;
        let (restarts, rounds) = match total {
            ..=FEW => (1 << (effort - 1), rounds.min(8)),
            ..=MANY if effort > 3 => (2, rounds),
            _ => (1, rounds),
        };
        Self {
            sizes,
            restarts,
            rounds,
            keeps_best: total <= MANY && families == 1,
            steps: if is_quick { 9 } else { 12 },
            last_steps: 6 + 6 * usize::from(effort),
            detail: if is_quick { 10 } else { 30 },
        }
    }

    /// The fraction of the spheres to relocate in `round`. It falls geometrically, as in simulated annealing.
    pub fn moved(&self, round: usize) -> f64 {
        0.12 * libm::pow(0.2, round as f64 / self.rounds as f64)
    }
}
