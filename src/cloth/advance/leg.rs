//! One straight leg: search, push apart, and search again, until no pair loses what it must keep.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::AdvanceOptions;
use super::gaps::{Gaps, RESTING_GAP, Shortfall, Touching};
use super::projection::{Constraint, solve};
use super::trial::Trial;
use super::zones::Zones;
use crate::cloth::pairs::{Candidate, Searcher};
use crate::cloth::{Contact, Positions};
use crate::{Point, Result};

/// How often contacts are linearised and solved, before impact zones take over.
const SOLVES: usize = 12;

/// How often impact zones may grow, before the whole cloth is held.
const GROWTHS: usize = 48;

/// If the solves fail where features travel over this many thicknesses against each other, shorter legs may succeed.
const LONG_TRAVEL: f64 = 4.0;

/// After the first solve, a pair that ends with this fraction of its resting gap gets no further constraint.
const NEAR_ENOUGH: f64 = 0.96;

/// Nothing can push apart features that are all pinned or an obstacle's. They keep only this fraction of the thickness.
const DRIVEN_GAP: f64 = 0.01;

pub(super) enum Outcome {
    Free(Leg),
    /// A shorter leg is worth a try, before any vertex is held.
    TooLong(Contact),
    /// Obstacles or pinned vertices leave the cloth no room.
    Blocked(Contact),
}

pub(super) struct Leg {
    pub end: Vec<Point>,
    /// The pairs that were pushed apart, some more than once.
    pub pushed: Vec<Candidate>,
    pub held: usize,
    pub touching: usize,
}

/// Seeks an end near `goal` that the cloth reaches from `start` on straight lines. An end is accepted only by a
/// search that finds no violation, so nothing that the solver does bears on the guarantee.
pub(super) fn seek(
    (searcher, gaps): (&mut Searcher<2>, Gaps),
    [start, goal]: [&Positions; 2],
    may_shorten: bool,
    options: &AdvanceOptions,
) -> Result<Outcome> {
    let AdvanceOptions { inverse_masses, friction, progress, .. } = options;
    let (mut end, mut constraints) = (goal.cloth.to_vec(), Vec::<Constraint>::new());
    let (mut zones, touching) = (Zones::new(end.len()), AtomicUsize::new(0));
    // A pair needs another look only if one of its vertices has moved, or was in a violation.
    let mut is_stale = vec![true; end.len()];
    for round in 0.. {
        searcher.fit(gaps.objects, [start, &Positions { cloth: &end, obstacles: goal.obstacles.clone() }])?;
        let mut trial = Trial { paths: searcher.paths(), cloth: &mut end, inverse_masses };
        let wants_push = |shortfall: &Shortfall| {
            shortfall.is_violation || round == 0 || shortfall.urgency < 1.0 + NEAR_ENOUGH
        };
        let examine = |pair: &Candidate| {
            pair.corners.iter().find(|&&vertex| is_stale.get(vertex as usize) == Some(&true))?;
            let is_driven = pair.corners.iter().all(|&vertex| trial.inverse_mass(vertex) == 0.0);
            let gaps = if is_driven { Gaps { thickness: DRIVEN_GAP * gaps.thickness, ..gaps } } else { gaps };
            let shortfall = gaps.examine(pair, &trial.paths.corners(pair)).unwrap_or_else(|Touching| {
                touching.fetch_add(usize::from(round == 0), Relaxed);
                None
            });
            shortfall.filter(|one| if is_driven { one.is_violation } else { wants_push(one) })
        };
        let mut found = searcher.all(gaps.objects, RESTING_GAP * gaps.thickness, progress, examine)?.concat();
        // Vertices go first, and the most urgent of them. Once they are clear, the edges and neighbouring faces that
        // they would have met beneath the surface need no constraint, and do not hinder sliding.
        found.sort_unstable_by_key(|(pair, one)| (pair.face.is_none(), one.urgency.to_bits(), *pair));
        let violations = || found.iter().filter(|(_, one)| one.is_violation).map(|(pair, _)| pair);
        if found.is_empty() || round > 0 && violations().next().is_none() {
            break;
        }
        let (paths, is_free) = (trial.paths, |trial: &Trial, vertex| trial.inverse_mass(vertex) > 0.0);
        let blame = |(pair, one): &(Candidate, Shortfall)| {
            Contact::new(gaps.objects, paths, &(*pair, one.urgency.min(1.0)))
        };
        if let Some(driven) = found.iter().find(|(pair, _)| !pair.corners.iter().any(|&v| is_free(&trial, v)))
        {
            return Ok(Outcome::Blocked(blame(driven)));
        }
        let worst = || blame(found.iter().min_by_key(|(_, one)| one.urgency.to_bits()).unwrap_or(&found[0]));
        if round < SOLVES {
            for &(pair, seen) in &found {
                let corners = trial.corners(&pair);
                let is_as_seen = corners[1] == paths.corners(&pair)[1];
                let now = if is_as_seen { Some(seen) } else { gaps.examine(&pair, &corners).ok().flatten() };
                if let Some(shortfall) = now.filter(wants_push) {
                    let constraint = constraints.push_mut(Constraint::new(pair, &shortfall, &trial));
                    constraint.project(&mut trial, *friction);
                }
            }
            solve(&mut constraints, &mut trial, *friction);
        } else if round == SOLVES && may_shorten && violations().any(|pair| is_long(pair, &trial, goal, gaps))
        {
            return Ok(Outcome::TooLong(worst()));
        } else if round == SOLVES + GROWTHS {
            let free = (0..paths.start.len() as u32).take(goal.cloth.len()).filter(|&v| is_free(&trial, v));
            zones.hold(Vec::from_iter(free), &mut trial);
        } else if round > SOLVES + GROWTHS || !zones.absorb(violations(), &mut trial) {
            return Ok(Outcome::Blocked(worst()));
        }
        is_stale = trial.cloth.iter().zip(paths.end).map(|(now, before)| now != before).collect();
        for vertex in violations().flat_map(|pair| pair.corners) {
            is_stale.get_mut(vertex as usize).into_iter().for_each(|stale| *stale = true);
        }
    }
    let pushed = constraints.iter().filter(|one| one.push > 0.0).map(|one| one.pair).collect();
    Ok(Outcome::Free(Leg { end, pushed, held: zones.held(), touching: touching.into_inner() }))
}

/// Whether two corners of a pair would travel far against each other on their way to `goal`.
fn is_long(pair: &Candidate, trial: &Trial, goal: &Positions, gaps: Gaps) -> bool {
    let travels = pair.corners.map(|vertex| {
        goal.cloth.get(vertex as usize).unwrap_or(&trial.end(vertex)) - trial.paths.start[vertex as usize]
    });
    travels.iter().any(|travel| (travel - travels[0]).norm() > LONG_TRAVEL * gaps.thickness)
}
