//! Minimises the volume of the union of the spheres, subject to covering the solid.
//!
//! **Objective.** While the spheres cover, their waste (their volume outside the solid) is the union's volume
//! less a constant. That volume and its gradient come in closed form from the power diagram, with no query
//! on the mesh.
//!
//! **Constraints.** The solid is covered exactly when the power is at most 0 at each corner of the power
//! cells restricted to it (see [`fit`]). So there are finitely many constraints, and no samples.
//!
//! **Continuous optimisation.** [`step`] linearises the nearly active constraints and solves a quadratic
//! program, which is one step of projected gradient descent. [`descent`] repeats it, with momentum, down to
//! a local minimum.
//!
//! **Discrete optimisation.** The set grows from one sphere by splitting, as a codebook does in Linde, Buzo
//! and Gray 1980. [`patches`] estimates each sphere's waste and the cost of removing it; [`moves`] removes
//! the cheapest spheres and splits the most wasteful; [`search`] follows each such move with a descent. At
//! the full count the moves go on, as an iterated local search. [`plan`] sets how many there are.
//!
//! **Variants.** [`balance`] looks one level ahead in a tree, [`protrusion`] meets a limit on protrusion in
//! place of a count, and [`keep_outs`] adds a penalty for entering given balls.

mod balance;
mod curve;
mod descent;
mod keep_outs;
mod moments;
mod moves;
mod patches;
mod plan;
mod protrusion;
mod search;
mod step;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use self::curve::cost_curve;
pub(crate) use self::keep_outs::KeepOut;
use self::moves::Move;
use self::plan::SearchPlan;
use self::search::{LocalSearch, SearchState};
use super::fit::{self, LevelProblem, LevelSolution};
use super::{Budget, PackOptions};
use crate::random::generator;
use crate::{Mesh, Result, SphereTree};

pub(super) fn pack(mesh: &Mesh, keep_outs: &[KeepOut], options: &PackOptions) -> Result<SphereTree> {
    fit::build(mesh, options, |problem| match options.budget {
        Budget::MaxProtrusion(limit) => protrusion::solve(problem, limit, options),
        _ => solve(problem, keep_outs, options),
    })
}

/// The best of several independent searches for one level.
fn solve(problem: &LevelProblem<'_>, keep_outs: &[KeepOut], options: &PackOptions) -> Result<LevelSolution> {
    let total = problem.branch * problem.parents().len();
    let plan = SearchPlan::new(options.effort, problem.branch, problem.parents().len());
    let mut search = LocalSearch::new(problem, &plan, total);
    search.keep_outs = keep_outs::to_local(problem.normalized, keep_outs);
    let (done, stage) = (AtomicUsize::new(0), format!("tightening {total} spheres"));
    let work = plan.restarts * (plan.sizes.iter().sum::<usize>() + plan.rounds * problem.branch)
        + 2 * problem.branch;
    let report = |size| options.progress.report(&stage, done.fetch_add(size, Ordering::Relaxed), work);
    let by_parts = search.one_for_each_part();
    let restart = |index: usize| -> Result<SearchState> {
        let mut rng = generator(options.seed, (problem.above.len() << 16 | index) as u64);
        let (mut state, mut alternative) = (search.start(), by_parts.as_ref());
        for &size in &plan.sizes {
            report(size)?;
            state = search.advance(&state, Move::growing(size), &mut rng);
            // Once the count allows one sphere for each connected part, that competes with the grown set.
            if let Some(alternative) =
                alternative.take_if(|alternative| alternative.level.spheres.len() <= size)
            {
                let alternative = search.advance(alternative, Move::relocating(size, 0.0), &mut rng);
                state = if alternative.volume < state.volume { alternative } else { state };
            }
        }
        let mut best = state.clone();
        for round in 0..plan.rounds {
            report(problem.branch)?;
            let moved = plan.moved(round).max(1.0 / total as f64);
            let from = if plan.keeps_best { &best } else { &state };
            state = search.advance(from, Move::relocating(problem.branch, moved), &mut rng);
            if state.volume < best.volume {
                best = state.clone();
            }
        }
        Ok(best)
    };
    let ends: Vec<SearchState> = (0..plan.restarts).into_par_iter().map(restart).collect::<Result<_>>()?;
    let best = ends.into_iter().min_by(|a, b| a.volume.total_cmp(&b.volume));
    report(problem.branch)?;
    let mut best = best.unwrap_or_else(|| search.start());
    if options.effort > 2
        && matches!(options.budget, Budget::Tree { depth, .. } if problem.above.len() < depth)
    {
        let mut rng = generator(options.seed, !(problem.above.len() as u64));
        best = balance::balanced(problem, &search, best, options.effort.into(), &mut rng);
    }
    Ok(search.finish(best))
}
