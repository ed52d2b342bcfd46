//! What the passes remember of each pair, so that bodies which have been parted are not pushed together again.

use std::collections::BTreeMap;

use super::exits::Exit;
use super::solver::{Constraint, least_moves};
use super::tune;
use crate::contact::least_move;
use crate::narrow::minkowski::HalfSpace;
use crate::world::{Body, Role};
use crate::Vector;

#[derive(Default)]
pub(super) struct Memory {
    pairs: BTreeMap<[usize; 2], Pair>,
    passes: i32,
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
        let radii: Vec<f64> = bodies.iter().map(|body| body.shape.radius()).collect();
        let radius = |[a, b]: [usize; 2]| radii[a].min(radii[b]);
        let spare = if self.passes == 0 { 0.0 } else { (tune("SPARE0", 0.002) * tune("GROW", 1.5).powi(self.passes.min(99))).min(tune("SPARE", 0.03)) };
        for exit in exits {
            let margin = if exit.is_overlap() { (overshoot + spare) * radius(exit.pair) } else { 0.0 };
            self.pairs.entry(exit.pair).or_default().note(exit, margin);
        }
        let is_free = Vec::from_iter(bodies.iter().map(|body| body.role == Role::Free));
        let (cap, hook_cap, hook) = (tune("CAP", 100.0), tune("HOOKCAP", 0.1), tune("HOOK", 0.0));
        let constraints: Vec<Constraint> = (self.pairs.iter())
            .flat_map(|(&pair, Pair { planes, .. })| planes.iter().map(move |&(plane, _)| (pair, plane)))
            .map(|(pair, plane)| {
                let between = bodies[pair[0]].shape.center() - bodies[pair[1]].shape.center();
                let is_hook = is_free[pair[0]] && is_free[pair[1]] && plane.normal.dot(&between) < hook * between.norm();
                let strength = if is_hook { hook_cap * radius(pair) + plane.offset.max(0.0) } else { cap * (radius(pair) + plane.offset.max(0.0)) };
                Constraint { pair, plane, strength }
            })
            .collect();
        let mut steps = least_moves(&constraints, &is_free);
        let longest = steps.iter().map(|step| step.norm()).fold(0.0, f64::max);
        let allowed = exits.iter().map(|exit| exit.vector.norm() + (overshoot + tune("TRUST", 1.0)) * radius(exit.pair)).fold(0.0, f64::max);
        steps.iter_mut().for_each(|step| *step *= (allowed / longest).min(1.0));
        let forget = tune("FORGET", 0.3);
        for (&[a, b], pair) in &mut self.pairs {
            pair.planes.retain_mut(|(plane, since)| {
                let step = steps[a] - steps[b];
                (plane.offset, *since) = (plane.offset - plane.normal.dot(&step), *since + step);
                since.cross(&plane.normal).norm() <= forget * radius([a, b])
            });
        }
        self.passes += 1;
        steps
    }
}

impl Pair {
    /// Takes the planes of `exit`, each moved out by `margin`. The earlier ones stay if they differ and cost little.
    fn note(&mut self, exit: &Exit, margin: f64) {
        self.overlaps += usize::from(exit.is_overlap());
        let mut planes = Vec::from_iter(exit.planes.iter().map(|&plane| HalfSpace { offset: plane.offset + margin, ..plane }));
        let mut kept = Vec::from_iter(planes.iter().map(|&plane| (plane, Vector::zeros())));
        let detour = tune("OLD", 2.0) * (exit.vector.norm() + margin);
        for &(old, since) in &self.planes {
            if planes.iter().all(|plane| plane.normal.dot(&old.normal) < 0.95) {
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
