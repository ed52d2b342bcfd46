//! Few spheres that stick out by at most a limit. Those that pass it split, and pay more for their volume.

use super::moves::Change;
use super::plan::Plan;
use super::search::Search;
use crate::measure::worst_protrusion;
use crate::pack::fit::{Layout, Proposal, Task};
use crate::pack::{PackOptions, limit};
use crate::random::generator;
use crate::{Result, Sphere};

/// The share of the spheres thought to be lacking that is added at once.
const STRIDE: f64 = 0.4;

pub(super) fn propose(task: &Task<'_>, limit: f64, options: &PackOptions) -> Result<Proposal> {
    let subject = task.subject;
    let target = (limit::target(subject.mesh, limit) - subject.padding) / subject.unit;
    let plan = Plan::new(options.effort, 2, 1);
    let mut rng = generator(options.seed, 0);
    let excesses = |layout: &Layout| -> Vec<f64> {
        layout.spheres.iter().map(|sphere| subject.protrusion(sphere) / target).collect()
    };
    let is_within = |layout: &Layout| -> Result<bool> {
        let spheres: Vec<Sphere> = layout.spheres.iter().map(|sphere| subject.to_world(sphere)).collect();
        let measured = || worst_protrusion(subject.mesh, &spheres, &options.progress);
        Ok(excesses(layout).iter().all(|&share| share <= 1.0)
            && measured()? <= (target * subject.unit).midpoint(limit))
    };
    let mut layout = Layout::repeating(task.parents());
    loop {
        // The coarse surface serves until the spheres have doubled.
        let first_count = layout.spheres.len();
        let suited = 2 * first_count.max(16);
        let mut search = Search::new(task, &plan, suited);
        search.protrusion_limit = Some(0.9 * target);
        let mut state = search.surveyed(layout);
        for round in 0..suited {
            if is_within(&state.layout)? {
                let mut proposal = search.finish(state);
                subject.grow(task.surface, &mut proposal.layout);
                if is_within(&proposal.layout)? {
                    return Ok(proposal);
                }
                state = search.surveyed(proposal.layout);
            }
            let excess = excesses(&state.layout);
            // On a curved surface protrusion falls as 1 / count, and nowhere much faster.
            let (count, lacking) =
                (excess.len(), excess.iter().map(|share| (share - 1.0).max(0.0)).sum::<f64>());
            limit::check_count(
                limit,
                if count > 64 { count as f64 + lacking / 2.0 } else { 0.0 },
                target > 0.0,
            )?;
            options.progress.report(
                "limiting protrusion",
                count,
                count.saturating_add(lacking as usize + 1),
            )?;
            if count >= suited {
                break;
            }
            let total_waste: f64 = state.patches.iter().map(|patch| patch.waste).sum();
            let total_excess: f64 = excess.iter().map(|share| share.powi(3) + 1e-9).sum();
            for (patch, share) in state.patches.iter_mut().zip(excess) {
                patch.waste = total_waste * (share.powi(3) + 1e-9) / total_excess;
            }
            // More effort tries more arrangements of each size.
            let grows = lacking > 3.0 || round % usize::from(options.effort).div_ceil(2) == 0;
            let added = if grows {
                ((STRIDE * lacking) as usize).clamp(1 + count / 100, count.div_ceil(2))
            } else {
                0
            };
            state = search.advance(&state, Change::growing(count + added), &mut rng);
        }
        limit::check_count(limit, 0.0, state.layout.spheres.len() > first_count)?;
        layout = state.layout;
    }
}
