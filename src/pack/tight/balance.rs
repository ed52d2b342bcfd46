//! Looks one level ahead in a tree.
//!
//! Every parent gets the same number of children. A parent that fits a large part of the surface well
//! therefore leaves too few children for that part. A quick trial of the next level shows which parents'
//! children waste the most, and those parents are split at the expense of others.

use super::moves::Move;
use super::plan::SearchPlan;
use super::search::{LocalSearch, SearchState};
use crate::pack::fit::{LevelProblem, PowerCells};
use crate::random::Generator;

/// A level's waste may grow by this factor for the sake of the next level.
const MAX_WASTE_FACTOR: f64 = 1.15;

/// The score must improve by this factor, to stand out from the noise of a trial.
const GAIN: f64 = 1.05;

/// Tries up to `attempts` moves, and keeps each that lowers the score: this level's waste times the square of
/// the next level's.
pub(super) fn balanced(
    problem: &LevelProblem<'_>,
    search: &LocalSearch<'_>,
    mut best: SearchState,
    attempts: usize,
    rng: &mut Generator,
) -> SearchState {
    let solid =
        problem.normalized.mesh.volume().map_or(0.0, |volume| volume.value) / problem.normalized.unit.powi(3);
    let most = MAX_WASTE_FACTOR * (best.volume - solid);
    let (mut volume_below, mut wastes_below) = trial(problem, search, &best, rng);
    for _ in 0..attempts {
        // The move is steered by each sphere's own waste plus twice its children's, brought to one scale.
        let mut weighted = best.clone();
        let scale = best.patches.iter().map(|patch| patch.waste).sum::<f64>()
            / wastes_below.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (patch, below) in weighted.patches.iter_mut().zip(&wastes_below) {
            (patch.waste, patch.removal_cost) =
                (patch.waste + 2.0 * scale * below, patch.removal_cost / 4.0 + 2.0 * scale * below);
        }
        let moved = search.advance(&weighted, Move::balancing(problem.branch), rng);
        let state = search.advance(&moved, Move::relocating(problem.branch, 0.0), rng);
        if state.volume - solid <= most {
            let (volume, wastes) = trial(problem, search, &state, rng);
            if GAIN * (state.volume - solid) * (volume - solid).powi(2)
                < (best.volume - solid) * (volume_below - solid).powi(2)
            {
                (best, volume_below, wastes_below) = (state, volume, wastes);
            }
        }
    }
    best
}

/// The volume of a quick level below `state`, and the waste of each family in it.
fn trial(
    problem: &LevelProblem<'_>,
    search: &LocalSearch<'_>,
    state: &SearchState,
    rng: &mut Generator,
) -> (f64, Vec<f64>) {
    let surface = problem.reassigned(search.surface(), &state.level);
    let surface =
        &surface.partitioned(&PowerCells::of(&state.level, None), |cell, _, piece, give| give(cell, piece));
    let above = &[problem.above, std::slice::from_ref(&state.level)].concat();
    let (problem, families) = (LevelProblem { surface, above, ..*problem }, state.level.spheres.len());
    let plan = SearchPlan::new(2, problem.branch, families);
    let search = LocalSearch::new(&problem, &plan, problem.branch * families);
    let below = plan
        .sizes
        .iter()
        .fold(search.start(), |state, &size| search.advance(&state, Move::growing(size), rng));
    let mut wastes = vec![0.0; families];
    for (patch, &family) in below.patches.iter().zip(&below.level.families) {
        wastes[family as usize] += patch.waste;
    }
    (below.volume, wastes)
}
