//! Every parent gets the same number of children, so one that fits a large part well can starve the
//! level below. A quick trial of that level shows where, and spheres move there while it pays.

use super::moves::Change;
use super::plan::Plan;
use super::search::{Search, State};
use crate::pack::fit::{Cells, Task};
use crate::random::Generator;

/// A level may waste this much more for the sake of the next.
const SACRIFICE: f64 = 1.15;

/// The least gain that stands out from the noise of a trial.
const GAIN: f64 = 1.05;

pub(super) fn balanced(
    task: &Task<'_>,
    search: &Search<'_>,
    mut best: State,
    attempts: usize,
    rng: &mut Generator,
) -> State {
    let solid = task.subject.mesh.volume().map_or(0.0, |volume| volume.value) / task.subject.unit.powi(3);
    let most = SACRIFICE * (best.volume - solid);
    let (mut volume_below, mut wastes_below) = trial(task, search, &best, rng);
    for _ in 0..attempts {
        let mut weighed = best.clone();
        let scale = best.patches.iter().map(|patch| patch.waste).sum::<f64>()
            / wastes_below.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (patch, below) in weighed.patches.iter_mut().zip(&wastes_below) {
            (patch.waste, patch.worth) =
                (patch.waste + 2.0 * scale * below, patch.worth / 4.0 + 2.0 * scale * below);
        }
        let moved = search.advance(&weighed, Change::balancing(task.branch), rng);
        let state = search.advance(&moved, Change::shuffling(task.branch, 0.0), rng);
        if state.volume - solid <= most {
            let (volume, wastes) = trial(task, search, &state, rng);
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
fn trial(task: &Task<'_>, search: &Search<'_>, state: &State, rng: &mut Generator) -> (f64, Vec<f64>) {
    let surface = task.handed_over(search.surface(), &state.layout);
    let surface =
        &surface.shared_out(&Cells::of(&state.layout, None), |cell, _, piece, give| give(cell, piece));
    let above = &[task.above, std::slice::from_ref(&state.layout)].concat();
    let (task, families) = (Task { surface, above, ..*task }, state.layout.spheres.len());
    let plan = Plan::new(2, task.branch, families);
    let search = Search::new(&task, &plan, task.branch * families);
    let below = plan
        .sizes
        .iter()
        .fold(search.start(), |state, &size| search.advance(&state, Change::growing(size), rng));
    let mut wastes = vec![0.0; families];
    for (patch, &family) in below.patches.iter().zip(&below.layout.families) {
        wastes[family as usize] += patch.waste;
    }
    (below.volume, wastes)
}
