//! The least moves of many bodies that meet linear constraints on pairs of them.
//!
//! This is a quadratic program. Projected Gauss-Seidel sweeps over its dual need n² sweeps for a row of n bodies, so
//! they are accelerated as conjugate gradients are, which needs about n (Silcowitz-Hansen, Niebe and Erleben 2010).

use crate::Vector;
use crate::narrow::minkowski::HalfSpace;

/// The sweeps end once none changes a move by more than this fraction of the largest push.
const CONVERGED: f64 = 1e-12;

/// Or after this many visits of a constraint, though a large problem gets this many sweeps, and a small one no more
/// for each constraint. The next pass takes up what is left.
const WORK: usize = 2_000_000;
const LEAST_SWEEPS: usize = 100;

/// The move of the first body of `pair`, less that of the second, must lie in `plane`.
pub(super) struct Constraint {
    pub pair: [usize; 2],
    pub plane: HalfSpace,
    /// The most that it pushes. So constraints that contradict each other give way.
    pub strength: f64,
}

/// The moves with the least sum of squares. Only the bodies that are free move, and each pair has one.
pub(super) fn least_moves(constraints: &[Constraint], is_free: &[bool]) -> Vec<Vector> {
    let (mut moves, count) = (vec![Vector::zeros(); is_free.len()], constraints.len());
    let push = |moves: &mut [Vector], &Constraint { pair: [a, b], plane, .. }: &Constraint, load: f64| {
        moves[a] += plane.normal * (load * f64::from(is_free[a]));
        moves[b] -= plane.normal * (load * f64::from(is_free[b]));
    };
    let largest = constraints.iter().map(|constraint| constraint.plane.offset).fold(0.0, f64::max);
    let (mut loads, mut changes, mut momenta) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
    let mut last = 0.0;
    for _ in 0..LEAST_SWEEPS.max(WORK / count.max(1)).min(LEAST_SWEEPS * count) {
        for ((constraint, load), change) in constraints.iter().zip(&mut loads).zip(&mut changes) {
            let Constraint { pair: [a, b], plane, strength } = *constraint;
            let shortfall = plane.offset - plane.normal.dot(&(moves[a] - moves[b]));
            let share = if is_free[a] && is_free[b] { 0.5 } else { 1.0 };
            *change = (shortfall * share).max(-*load).min(strength - *load);
            *load += *change;
            push(&mut moves, constraint, *change);
        }
        let squared: f64 = changes.iter().map(|change| change * change).sum();
        if squared.sqrt() <= CONVERGED * largest {
            break;
        }
        // A sweep that changed more than the last one starts the directions afresh.
        let carried = if squared < last { squared / last } else { 0.0 };
        for (index, constraint) in constraints.iter().enumerate() {
            let step = (carried * momenta[index]).max(-loads[index]).min(constraint.strength - loads[index]);
            (loads[index], momenta[index]) = (loads[index] + step, step + changes[index]);
            push(&mut moves, constraint, step);
        }
        last = squared;
    }
    // What is left where constraints cancel is rounding.
    moves
        .iter_mut()
        .filter(|step| step.norm() <= 1e3 * CONVERGED * largest)
        .for_each(|step| *step = Vector::zeros());
    moves
}
