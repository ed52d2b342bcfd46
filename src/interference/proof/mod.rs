//! Proves a penetration depth by branch and bound. `docs/interference.md` has the argument.
//!
//! The depth is at least d if the bodies collide at every translation shorter than d. That ball is cut into
//! shells, and a shell into cells. A cell is done when one convex region of colliding translations holds it, and
//! is halved otherwise. Regions are searched for only where those known so far leave a hole. If the bodies are
//! free there, a shorter way out has been found, and the ball shrinks.
//!
//! Only a cell's corners, [`Region::covers`] and the making of a region bear on the proof. The rest chooses what to try.

mod cell;
mod cover;
mod region;
mod region_search;

use cover::{Cover, Stop};
use region::Region;

use super::inner_balls::InnerBalls;
use super::obstacle::CSpaceObstacle;
use super::slide::{FINE, slide};
use crate::Vector;
use crate::geometry::triangle::area;
use crate::mesh::Feature;
use crate::proximity::Distance;

/// The ball is covered in shells, so that a proof which is cut short has still raised the bound. Up to half the vector's
/// length each is this fraction of it thick, and from there on each divides the gap by `SHELL_RATIO`.
const INNER_SHELL: f64 = 1.0 / 8.0;
const SHELL_RATIO: f64 = 4.0;

/// If the vector is the shortest, all of a shell is as deep in the obstacle as it is short of that length. Regions
/// are expected to show this fraction of that depth.
const EXPECTED_DEPTH: f64 = 1.0 / 8.0;

/// Balls that are only to give a bound may lose this fraction of their depth as they grow.
const BOUND_SLACK: f64 = 0.02;

/// If both faces have less area than this fraction of their squared size, their separating axes may be noise.
const THINNEST_FACE: f64 = 1e-6;

/// The shortest free translation that is known, and a length that no free one is shorter than.
#[derive(Clone, Copy, Debug)]
pub(super) struct DepthBounds {
    pub vector: Vector,
    pub lower: f64,
}

/// Narrows the bounds until the vector is at most 1 + `gap` times the lower one, or the `budget` of steps is spent.
pub(super) fn narrow(
    obstacle: &CSpaceObstacle,
    mut bounds: DepthBounds,
    gap: f64,
    budget: usize,
) -> DepthBounds {
    let (mut cover, mut undecided) = (Cover::new(obstacle, budget), f64::INFINITY);
    loop {
        let upper = bounds.vector.norm().min(undecided);
        if upper <= (1.0 + gap) * bounds.lower || upper <= obstacle.margin {
            return bounds;
        }
        // The last shell reaches a little farther than it must, for rounding.
        let shell_gap = ((upper / bounds.lower - 1.0) / SHELL_RATIO).max(gap * (1.0 - 1e-6));
        let is_inner = upper > 2.0 * bounds.lower;
        let outer = if is_inner { bounds.lower + INNER_SHELL * upper } else { upper / (1.0 + shell_gap) };
        match cover.shell([bounds.lower, outer], EXPECTED_DEPTH * (upper - outer)) {
            Ok(()) => bounds.lower = outer,
            Err(Stop::Free(at)) => bounds.vector = slide(obstacle, &at, FINE, f64::INFINITY),
            Err(Stop::Undecided(at)) => undecided = at.norm(),
            Err(Stop::OutOfWork) => return bounds,
        }
    }
}

/// A lower bound from around the witness points of a depth that is `found`: by their two faces, or else by one pair of
/// balls. It is close if the bodies are thick there.
pub(super) fn local_bound(obstacle: &CSpaceObstacle, found: &Distance) -> f64 {
    let (Some(faces), Some(features)) = (found.faces, found.features) else { return 0.0 };
    let (bodies, at, depth) = (obstacle.bodies(), Vector::zeros(), -found.distance);
    let (triangles, region) = (obstacle.triangles(faces), Region::of_faces(obstacle.triangles(faces)));
    let has_area =
        triangles.iter().any(|corners| area(corners) > THINNEST_FACE * region.bounds.radius.powi(2));
    let mut bound = if has_area { region.depth(&at, 0.0) } else { 0.0 };
    if bound < (1.0 - BOUND_SLACK) * depth {
        // A vertex is as deep as any ball of its body, so the other body's ball grows first.
        let first =
            usize::from(matches!(features[0], Feature::Vertex(_)) || !bodies[0].mesh.solid().is_bounded());
        let balls = InnerBalls::on_faces([found.point_a, found.point_b], faces);
        let balls = balls.ascend(bodies, first, &at, depth, BOUND_SLACK);
        bound = bound.max(Region::of_balls(bodies, balls, &at).depth(&at, 0.0));
    }
    (bound - obstacle.margin).max(0.0)
}
