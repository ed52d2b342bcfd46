//! The search for one level of a given size: growth, then rounds of relocation.

use std::sync::atomic::{AtomicUsize, Ordering};

use rand::RngExt;
use rayon::prelude::*;

use super::moves::Move;
use super::plan::SearchPlan;
use super::search::{Deadline, LocalSearch, SearchState};
use crate::Result;
use crate::pack::fit::{LevelProblem, LevelSolution};
use crate::pack::{Budget, PackOptions};
use crate::random::{Generator, generator};

/// The best of several independent searches.
pub(super) fn solve(
    problem: &LevelProblem<'_>,
    options: &PackOptions,
    deadline: Deadline,
) -> Result<LevelSolution> {
    let total = problem.branch * problem.parents().len();
    let plan = SearchPlan::new(options.effort, problem.branch, problem.parents().len());
    let mut search = LocalSearch::new(problem, &plan, total);
    search.deadline = deadline;
    let (done, stage) = (AtomicUsize::new(0), format!("tightening {total} spheres"));
    let work = plan.restarts * (plan.sizes.iter().sum::<usize>() + plan.rounds * problem.branch)
        + 2 * problem.branch;
    let report = |size| options.progress.report(&stage, done.fetch_add(size, Ordering::Relaxed), work);
    let (start, by_parts) = match options.start.is_empty() {
        true => (search.start(), search.one_for_each_part()),
        false => (search.start_from(&options.start, problem.branch, &mut generator(options.seed, !0)), None),
    };
    let restart = |index: usize| -> Result<SearchState> {
        let mut rng = generator(options.seed, (problem.above.len() << 16 | index) as u64);
        let grown = grow(&search, start.clone(), by_parts.as_ref(), &report, &mut rng)?;
        relocate(&search, grown, &report, &mut rng)
    };
    let mut ends: Vec<SearchState> =
        (0..plan.restarts).into_par_iter().map(restart).collect::<Result<_>>()?;
    report(problem.branch)?;
    ends.sort_by(|a, b| a.volume.total_cmp(&b.volume));
    let has_next = matches!(options.budget, Budget::Tree { depth, .. } if problem.above.len() < depth);
    let best = match has_next && ends.len() > 1 && !deadline.has_passed() {
        true => best_parents(&search, &ends[..ends.len().div_ceil(2)], options.seed),
        false => 0,
    };
    Ok(search.finish(ends.swap_remove(best)))
}

/// Every parent gets as many children, so one that fits a large part of the surface well leaves too few for that
/// part. Grows a quick level below each candidate, and returns the index of the one with the least score: its own
/// waste times the square of that level's.
fn best_parents(search: &LocalSearch<'_>, candidates: &[SearchState], seed: u64) -> usize {
    let (problem, normalized) = (search.problem, search.problem.normalized);
    let solid = normalized.mesh.volume().map_or(0.0, |volume| volume.value) / normalized.frame.unit.powi(3);
    let score = |SearchState { level, volume, .. }: &SearchState| {
        let count = level.spheres.len();
        let surface = &search.surface().by_cells(level, &Vec::from_iter(0..count as u32));
        let problem = LevelProblem {
            surface,
            above: &[problem.above, std::slice::from_ref(level)].concat(),
            ..*problem
        };
        let (plan, mut rng) = (SearchPlan::new(2, problem.branch, count), generator(seed, 0));
        let search = LocalSearch::new(&problem, &plan, problem.branch * count);
        let below = plan
            .sizes
            .iter()
            .fold(search.start(), |state, &size| search.advance(&state, Move::growing(size), &mut rng));
        (volume - solid) * (below.volume - solid).powi(2)
    };
    let scores: Vec<f64> = candidates.par_iter().map(score).collect();
    (0..scores.len()).min_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}

/// Brings each family of `state` to its full size. Once the count allows the `alternative`, that competes.
fn grow(
    search: &LocalSearch<'_>,
    mut state: SearchState,
    mut alternative: Option<&SearchState>,
    report: &impl Fn(usize) -> Result<()>,
    rng: &mut Generator,
) -> Result<SearchState> {
    let first = state.level.spheres.len() / search.problem.parents().len();
    for &size in search.plan.sizes.iter().filter(|&&size| size > first) {
        report(size)?;
        if search.deadline.has_passed() {
            break;
        }
        state = search.advance(&state, Move::growing(size), rng);
        if let Some(alternative) = alternative.take_if(|alternative| alternative.level.spheres.len() <= size)
        {
            let alternative = search.advance(alternative, Move::relocating(size, 0.0), rng);
            state = if alternative.volume < state.volume { alternative } else { state };
        }
    }
    Ok(state)
}

/// An iterated local search at the full size. Returns the best state that it met.
fn relocate(
    search: &LocalSearch<'_>,
    mut state: SearchState,
    report: &impl Fn(usize) -> Result<()>,
    rng: &mut Generator,
) -> Result<SearchState> {
    let (plan, branch, mut best) = (search.plan, search.problem.branch, state.clone());
    for round in (0..plan.rounds).take_while(|_| !search.deadline.has_passed()) {
        report(branch)?;
        let change = Move::relocating(branch, plan.moved(round).max(1.0 / state.level.spheres.len() as f64));
        let seed = rng.random();
        let trials = (0..plan.width as u64)
            .into_par_iter()
            .map(|k| search.try_move(&state, change, &mut generator(seed, k)));
        let trial = trials.min_by(|a, b| a.volume.total_cmp(&b.volume));
        if let Some(trial) = trial.filter(|trial| !plan.keeps_best || trial.volume < best.volume) {
            state = search.accept(trial);
            if state.volume < best.volume {
                best = state.clone();
            }
        }
    }
    Ok(best)
}
