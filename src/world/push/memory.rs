//! What the passes remember of each pair, so that bodies which have been parted are not pushed together again.

use std::collections::BTreeMap;

use super::exits::Exit;
use super::solver::{Constraint, least_moves};
use crate::Vector;
use crate::narrow::least_move::least_move;
use crate::narrow::minkowski::HalfSpace;
use crate::world::{Body, Role};

/// The first pass leaves bodies touching. Later ones ask for a gap, which grows between these fractions of the
/// smaller radius, since ever smaller overlaps would otherwise keep a crowd busy.
const SPARE: [f64; 2] = [0.002, 0.02];
const SPARE_GROWTH: f64 = 1.5;

/// How far a plane describes a pair, as a fraction of the smaller radius. No step is longer than the deepest overlap
/// by more, and a plane is forgotten once its bodies have slid this far along it.
const REACH: f64 = 0.3;

/// A plane that pushes two centres together is a hook. It gives way once it carries this fraction of the smaller
/// radius beyond its own depth, or a tangle could never spread.
const HOOK: f64 = 0.1;

/// A plane replaces an earlier one if the cosine of their normals is above this.
const ALIKE: f64 = 0.95;

#[derive(Default)]
pub(super) struct Memory {
    pairs: BTreeMap<[usize; 2], Pair>,
    /// The gap that the next pass asks for.
    spare: f64,
}

#[derive(Default)]
struct Pair {
    /// The number of passes in which it overlapped.
    overlaps: usize,
    /// Half-spaces for its next relative move, each with the relative move since it was found.
    planes: Vec<(HalfSpace, Vector)>,
}

impl Memory {
    pub fn overlaps(&self, pair: [usize; 2]) -> usize {
        self.pairs.get(&pair).map_or(0, |pair| pair.overlaps)
    }

    /// Each body's move in the pass that found these `exits`.
    pub fn steps(&mut self, exits: &[Exit], bodies: &[Body<'_>], overshoot: f64) -> Vec<Vector> {
        let radius = |[a, b]: [usize; 2]| bodies[a].shape.radius().min(bodies[b].shape.radius());
        for exit in exits {
            let margin = if exit.is_overlap() { (overshoot + self.spare) * radius(exit.pair) } else { 0.0 };
            self.pairs.entry(exit.pair).or_default().note(exit, margin);
        }
        self.spare = (SPARE_GROWTH * self.spare).clamp(SPARE[0], SPARE[1]);
        let is_free = Vec::from_iter(bodies.iter().map(|body| body.role == Role::Free));
        // In a row of n bodies, the middle pair carries n² / 8 times the depth.
        let strong = (bodies.len() as f64).powi(2).max(100.0);
        let constraint = |pair @ [a, b]: [usize; 2], plane: HalfSpace| {
            let between = bodies[a].shape.center() - bodies[b].shape.center();
            let is_hook = is_free[a] && is_free[b] && plane.normal.dot(&between) < 0.0;
            let strength = (plane.offset.max(0.0) + HOOK * radius(pair)) * if is_hook { 1.0 } else { strong };
            Constraint { pair, plane, strength }
        };
        let planes = self
            .pairs
            .iter()
            .flat_map(|(&pair, known)| known.planes.iter().map(move |entry| (pair, entry.0)));
        let mut steps =
            least_moves(&Vec::from_iter(planes.map(|(pair, plane)| constraint(pair, plane))), &is_free);

        let longest = steps.iter().map(|step| step.norm()).fold(0.0, f64::max);
        let reach = |exit: &Exit| exit.vector.norm() + (overshoot + REACH) * radius(exit.pair);
        let scale = (exits.iter().map(reach).fold(0.0, f64::max) / longest).min(1.0);
        steps.iter_mut().for_each(|step| *step *= scale);
        for (&[a, b], pair) in &mut self.pairs {
            pair.planes.retain_mut(|(plane, since)| {
                let step = steps[a] - steps[b];
                (plane.offset, *since) = (plane.offset - plane.normal.dot(&step), *since + step);
                since.cross(&plane.normal).norm() <= REACH * radius([a, b])
            });
        }
        steps
    }
}

impl Pair {
    /// Takes the planes of `exit`, each moved out by `margin`. The earlier ones stay if they differ, and no more
    /// than double the move.
    fn note(&mut self, exit: &Exit, margin: f64) {
        self.overlaps += usize::from(exit.is_overlap());
        let mut planes = Vec::from_iter(
            exit.planes.iter().map(|&plane| HalfSpace { offset: plane.offset + margin, ..plane }),
        );
        let mut kept = Vec::from_iter(planes.iter().map(|&plane| (plane, Vector::zeros())));
        let detour = 2.0 * (exit.vector.norm() + margin);
        for &(old, since) in &self.planes {
            if planes.iter().all(|plane| plane.normal.dot(&old.normal) < ALIKE) {
                planes.push(old);
                if least_move(&planes).is_some_and(|vector| vector.norm() <= detour) {
                    kept.push((old, since));
                } else {
                    planes.pop();
                }
            }
        }
        self.planes = kept;
    }
}
