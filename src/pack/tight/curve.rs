//! What each number of spheres would cost, from one quick search that passes through them.

use super::moves::Change;
use super::obstacles::{Obstacle, intrusions, to_local};
use super::plan::Plan;
use super::search::Search;
use crate::pack::fit::{Layout, Subject, Surface, Task};
use crate::random::generator;
use crate::{Mesh, Sphere};

/// Rising counts from 1 to `most`, each with an estimate of its union's volume and its obstacles' cost.
pub(crate) fn cost_curve(mesh: &Mesh, obstacles: &[Obstacle], most: usize, seed: u64) -> Vec<(usize, f64)> {
    if mesh.bounds().diagonal() == 0.0 {
        return (1..=most).map(|size| (size, 0.0)).collect();
    }
    let subject = Subject::new(mesh);
    let surface = Surface::whole(&subject);
    let above = [Layout::flat(Sphere::enclosing(&surface.vertices).into_iter().collect())];
    let task = Task { subject: &subject, surface: &surface, above: &above, branch: most };
    let plan = Plan::new(1, most, 1);
    let mut search = Search::new(&task, &plan, most);
    search.obstacles = to_local(&subject, obstacles);
    let intruding: f64 = intrusions(&search.obstacles, task.parents()).map(|(_, cost, _)| cost).sum();
    let mut curve = vec![(1, task.parents()[0].volume() + intruding)];
    let (mut state, mut rng, mut size) = (search.start(), generator(seed, 0), 1);
    while size < most {
        size = (3 * size).div_ceil(2).min(most);
        state = search.advance(&state, Change::growing(size), &mut rng);
        curve.push((size, state.volume));
    }
    curve.into_iter().map(|(size, cost)| (size, cost * subject.unit.powi(3))).collect()
}
