//! The positions nearest to the wanted ones, in the norm of the masses, that satisfy linearised contacts: the
//! inelastic projection of Harmon et al. 2008, by projected Gauss-Seidel on the multipliers, with Coulomb friction.

use super::gaps::Shortfall;
use super::trial::Trial;
use crate::Vector;
use crate::cloth::pairs::Candidate;

/// The most passes over the constraints in one solve.
const PASSES: usize = 40;

/// A solve ends once no pass changes a gap by more than this fraction of its target.
const TOLERANCE: f64 = 0.005;

/// A contact's compliance, as a fraction of its largest inverse mass. It bounds the push on a free vertex that has
/// little weight in a contact, and the multipliers of contacts that cannot all hold.
const COMPLIANCE: f64 = 1e-3;

/// Keeps the vector between two witness points at least `target` along `normal`.
pub(super) struct Constraint {
    pub pair: Candidate,
    /// Negative for the second feature.
    weights: [f64; 4],
    /// Each weight times its vertex's inverse mass.
    responses: [f64; 4],
    normal: Vector,
    target: f64,
    /// The vector at the start.
    start: Vector,
    compliance: f64,
    /// The impulse that changes the vector by one unit.
    mass: f64,
    /// The impulses so far, along the normal and across it.
    pub push: f64,
    drag: Vector,
}

impl Constraint {
    /// One of the pair's vertices must be free to move.
    pub fn new(
        pair: Candidate,
        &Shortfall { mut weights, normal, target, .. }: &Shortfall,
        trial: &Trial,
    ) -> Self {
        weights[pair.sides().0.len()..].iter_mut().for_each(|weight| *weight = -*weight);
        let inverse_masses = pair.corners.map(|vertex| trial.inverse_mass(vertex));
        let responses: [f64; 4] = std::array::from_fn(|k| weights[k] * inverse_masses[k]);
        let compliance = COMPLIANCE * inverse_masses.into_iter().fold(0.0, f64::max);
        let mass = 1.0 / (compliance + (0..4).map(|k| weights[k] * responses[k]).sum::<f64>());
        let [corners, _] = trial.paths.corners(&pair);
        let start = (1..4).map(|k| (corners[k] - corners[0]) * weights[k]).sum();
        Self {
            pair,
            weights,
            responses,
            normal,
            target,
            start,
            compliance,
            mass,
            push: 0.0,
            drag: Vector::zeros(),
        }
    }

    /// Changes the impulses so that this constraint alone holds, and says whether that moved much.
    #[inline]
    pub fn project(&mut self, trial: &mut Trial, friction: f64) -> bool {
        let (corners, normal) = (self.pair.corners, self.normal);
        let travel: Vector = (0..4).map(|k| trial.travel(corners[k]) * self.weights[k]).sum();
        let depth = self.target - (self.start + travel).dot(&normal) - self.compliance * self.push;
        let push = (self.push + depth * self.mass).max(0.0);
        let mut impulse = normal * (push - std::mem::replace(&mut self.push, push));
        if friction > 0.0 {
            let slip = travel - normal * travel.dot(&normal);
            let drag = (self.drag - slip * self.mass).cap_magnitude(friction * push);
            impulse += drag - std::mem::replace(&mut self.drag, drag);
        }
        for (vertex, response) in corners.into_iter().zip(self.responses) {
            if response != 0.0 {
                trial.cloth[vertex as usize] += impulse * response;
            }
        }
        impulse.amax() > TOLERANCE * self.target * self.mass
    }
}

pub(super) fn solve(constraints: &mut [Constraint], trial: &mut Trial, friction: f64) {
    for _ in 0..PASSES {
        if !constraints.iter_mut().fold(false, |moved, one| one.project(trial, friction) | moved) {
            return;
        }
    }
}
