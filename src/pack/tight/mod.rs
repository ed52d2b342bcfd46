//! The least union volume that covers the solid.
//!
//! While spheres cover, their waste is their union's volume less a constant, so the objective needs no
//! mesh query. The constraints are the corners of the power cells, so no sample can miss what binds.
//! The set grows by splitting (as in Linde, Buzo and Gray 1980), with a descent after each change.

mod balance;
mod curve;
mod descent;
mod moments;
mod moves;
mod obstacles;
mod plan;
mod protrusion;
mod search;
mod step;
mod survey;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use self::curve::cost_curve;
use self::moves::Change;
pub(crate) use self::obstacles::Obstacle;
use self::plan::Plan;
use self::search::{Search, State};
use super::fit::{self, Proposal, Task};
use super::{Budget, PackOptions};
use crate::random::generator;
use crate::{Mesh, Result, SphereTree};

pub(super) fn pack(mesh: &Mesh, obstacles: &[Obstacle], options: &PackOptions) -> Result<SphereTree> {
    fit::build(mesh, options, |task| match options.budget {
        Budget::MaxProtrusion(limit) => protrusion::propose(task, limit, options),
        _ => propose(task, obstacles, options),
    })
}

fn propose(task: &Task<'_>, obstacles: &[Obstacle], options: &PackOptions) -> Result<Proposal> {
    let total = task.branch * task.parents().len();
    let plan = Plan::new(options.effort, task.branch, task.parents().len());
    let mut search = Search::new(task, &plan, total);
    search.obstacles = obstacles::to_local(task.subject, obstacles);
    let (done, stage) = (AtomicUsize::new(0), format!("tightening {total} spheres"));
    let work = plan.chains * (plan.sizes.iter().sum::<usize>() + plan.rounds * task.branch) + 2 * task.branch;
    let report = |size| options.progress.report(&stage, done.fetch_add(size, Ordering::Relaxed), work);
    let by_parts = search.one_for_each_part();
    let chain = |chain: usize| -> Result<State> {
        let mut rng = generator(options.seed, (task.above.len() << 16 | chain) as u64);
        let (mut state, mut rival) = (search.start(), by_parts.as_ref());
        for &size in &plan.sizes {
            report(size)?;
            state = search.advance(&state, Change::growing(size), &mut rng);
            if let Some(rival) = rival.take_if(|rival| rival.layout.spheres.len() <= size) {
                let rival = search.advance(rival, Change::shuffling(size, 0.0), &mut rng);
                state = if rival.volume < state.volume { rival } else { state };
            }
        }
        let mut best = state.clone();
        for round in 0..plan.rounds {
            report(task.branch)?;
            let moved = plan.moved(round).max(1.0 / total as f64);
            let from = if plan.keeps_best { &best } else { &state };
            state = search.advance(from, Change::shuffling(task.branch, moved), &mut rng);
            if state.volume < best.volume {
                best = state.clone();
            }
        }
        Ok(best)
    };
    let ends: Vec<State> = (0..plan.chains).into_par_iter().map(chain).collect::<Result<_>>()?;
    let best = ends.into_iter().min_by(|a, b| a.volume.total_cmp(&b.volume));
    report(task.branch)?;
    let mut best = best.unwrap_or_else(|| search.start());
    if options.effort > 2 && matches!(options.budget, Budget::Tree { depth, .. } if task.above.len() < depth)
    {
        let mut rng = generator(options.seed, !(task.above.len() as u64));
        best = balance::balanced(task, &search, best, options.effort.into(), &mut rng);
    }
    Ok(search.finish(best))
}
