//! The objective as a function of the number of spheres, from one quick search that grows through them.
//! It serves to divide a budget among the links of a robot.

use super::keep_outs::{KeepOut, penalties, to_local};
use super::moves::Move;
use super::plan::SearchPlan;
use super::search::LocalSearch;
use crate::pack::fit::{AssignedSurface, LevelProblem, LevelSpheres, NormalizedMesh};
use crate::random::generator;
use crate::{Mesh, Sphere};

/// Rising counts from 1 to `most`, each with an estimate of its union's volume plus the keep-out penalty.
pub(crate) fn cost_curve(mesh: &Mesh, keep_outs: &[KeepOut], most: usize, seed: u64) -> Vec<(usize, f64)> {
    if mesh.bounds().diagonal() == 0.0 {
        return (1..=most).map(|size| (size, 0.0)).collect();
    }
    let normalized = NormalizedMesh::new(mesh, 1 << 16);
    let surface = AssignedSurface::whole(&normalized);
    let above = [LevelSpheres::flat(Sphere::enclosing(&surface.vertices).into_iter().collect())];
    let problem = LevelProblem { normalized: &normalized, surface: &surface, above: &above, branch: most };
    let plan = SearchPlan::new(1, most, 1);
    let mut search = LocalSearch::new(&problem, &plan, most);
    search.keep_outs = to_local(&normalized, keep_outs);
    let penalty: f64 = penalties(&search.keep_outs, problem.parents()).map(|(_, cost, _)| cost).sum();
    let mut curve = vec![(1, problem.parents()[0].volume() + penalty)];
    let (mut state, mut rng, mut size) = (search.start(), generator(seed, 0), 1);
    while size < most {
        size = (3 * size).div_ceil(2).min(most);
        state = search.advance(&state, Move::growing(size), &mut rng);
        curve.push((size, state.volume));
    }
    curve.into_iter().map(|(size, cost)| (size, cost * normalized.frame.unit.powi(3))).collect()
}
