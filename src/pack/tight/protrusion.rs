//! Few spheres whose protrusion, their greatest distance from the solid, is at most a limit.
//!
//! The set grows until the limit is met. The spheres that exceed it most are split first, and the descent
//! gives their volume more weight. A local search estimates each protrusion; branch and bound confirms them.

use super::moves::Move;
use super::plan::SearchPlan;
use super::search::{Deadline, LocalSearch};
use crate::measure::worst_protrusion;
use crate::pack::fit::{LevelProblem, LevelSolution, LevelSpheres};
use crate::pack::{PackOptions, limit};
use crate::random::generator;
use crate::{Result, Sphere};

/// The fraction of the estimated shortfall of spheres that one move adds.
const GROWTH_FRACTION: f64 = 0.4;

pub(super) fn solve(
    problem: &LevelProblem<'_>,
    limit: f64,
    options: &PackOptions,
    deadline: Deadline,
) -> Result<LevelSolution> {
    let expected = limit::check_expected(problem.normalized.mesh, limit)?;
    let normalized = problem.normalized;
    let target = (limit::target(normalized.mesh, limit) - normalized.padding) / normalized.frame.unit;
    let plan = SearchPlan::new(options.effort, 2, 1);
    let mut rng = generator(options.seed, 0);
    // Each sphere's protrusion, as a ratio to the target.
    let protrusion_ratios = |level: &LevelSpheres| -> Vec<f64> {
        level.spheres.iter().map(|sphere| normalized.protrusion(sphere) / target).collect()
    };
    let is_within = |level: &LevelSpheres| -> Result<bool> {
        let spheres: Vec<Sphere> =
            level.spheres.iter().map(|sphere| normalized.frame.to_world(sphere)).collect();
        let measured = || worst_protrusion(normalized.mesh, &spheres, &options.progress);
        Ok(protrusion_ratios(level).iter().all(|&ratio| ratio <= 1.0)
            && measured()? <= (target * normalized.frame.unit).midpoint(limit))
    };
    let stage = match expected {
        Some(count) => format!("limiting protrusion, with about {count} spheres expected"),
        None => "limiting protrusion".to_owned(),
    };
    let given = Vec::from_iter(options.start.iter().map(|sphere| normalized.frame.to_local(sphere)));
    let mut level = LevelSpheres::flat(if given.is_empty() { problem.parents().to_vec() } else { given });
    normalized.grow(problem.surface, &mut level);
    loop {
        // The coarse surface serves until the spheres have doubled.
        let first_count = level.spheres.len();
        let capacity = 2 * first_count.max(16);
        let mut search = LocalSearch::new(problem, &plan, capacity);
        (search.protrusion_limit, search.deadline) = (Some(0.9 * target), deadline);
        let mut state = search.state_of(level);
        for round in 0..capacity {
            if deadline.has_passed() {
                return Ok(search.finish(state));
            }
            if is_within(&state.level)? {
                let mut solution = search.finish(state);
                normalized.grow(problem.surface, &mut solution.level);
                if is_within(&solution.level)? {
                    return Ok(solution);
                }
                state = search.state_of(solution.level);
            }
            let ratios = protrusion_ratios(&state.level);
            // On a curved surface protrusion falls as 1 / count, and nowhere much faster.
            let (count, shortfall) =
                (ratios.len(), ratios.iter().map(|ratio| (ratio - 1.0).max(0.0)).sum::<f64>());
            limit::check_count(
                limit,
                if count > 64 { count as f64 + shortfall / 2.0 } else { 0.0 },
                target > 0.0,
            )?;
            options.progress.report(
                &stage,
                count,
                count.saturating_add(shortfall as usize + 1).max(expected.unwrap_or(0)),
            )?;
            if count >= capacity {
                break;
            }
            // Splits go by waste, so the total is redistributed by the cube of each ratio.
            let total_waste: f64 = state.patches.iter().map(|patch| patch.waste).sum();
            let total_cubes: f64 = ratios.iter().map(|ratio| ratio.powi(3) + 1e-9).sum();
            for (patch, ratio) in state.patches.iter_mut().zip(ratios) {
                patch.waste = total_waste * (ratio.powi(3) + 1e-9) / total_cubes;
            }
            // More effort tries more arrangements of each size.
            let grows = shortfall > 3.0 || round % usize::from(options.effort).div_ceil(2) == 0;
            let added = if grows {
                ((GROWTH_FRACTION * shortfall) as usize).clamp(1 + count / 100, count.div_ceil(2))
            } else {
                0
            };
            state = search.advance(&state, Move::growing(count + added), &mut rng);
        }
        limit::check_count(limit, 0.0, state.level.spheres.len() > first_count)?;
        level = state.level;
    }
}
