//! Proves a penetration depth by branch and bound. `docs/interference.md` has the argument.
//!
//! The depth is at least d if the bodies collide at every translation shorter than d. That ball is cut into
//! shells, and a shell into cells. A cell is done when one convex region of colliding translations holds it, and
//! is halved otherwise. Regions are searched for only where those known so far leave a hole. If the bodies are
//! free there, a shorter way out has been found, and the ball shrinks.
//!
//! Only a cell's corners, [`Region::covers`] and the making of a region bear on the proof. The rest chooses what to try.

mod cell;
mod region;

use cell::Cell;
use region::{Region, regions_around};

use super::inner_balls::InnerBalls;
use super::obstacle::CSpaceObstacle;
use super::slide::{FINE, slide};
use crate::{Point, Vector};

/// Each shell divides the gap by this, so that a proof which is cut short has still raised the bound.
const SHELL_RATIO: f64 = 4.0;

/// A new region is searched for if none holds a cell's middle at this fraction of the cell's radius. Halving a cell
/// costs far less than that search.
const WANTED_DEPTH: f64 = 1.0 / 16.0;

/// If the vector is the shortest, all of a shell is as deep in the obstacle as it is short of that length. Regions
/// are expected to show this fraction of that depth.
const EXPECTED_DEPTH: f64 = 1.0 / 8.0;

/// Halving can follow the rim of a region for ever, with each cell's middle inside and a corner out. So after every
/// this many halvings, a middle that is not as deep as expected gets a search too.
const RETRY_LEVELS: usize = 6;

/// Balls that are only to give a bound may lose this fraction of their depth as they grow.
const BOUND_SLACK: f64 = 0.02;

/// The shortest free translation that is known, and a length that no free one is shorter than.
#[derive(Clone, Copy, Debug)]
pub(super) struct DepthBounds {
    pub vector: Vector,
    pub lower: f64,
}

/// Narrows the bounds until the vector is at most 1 + `gap` times the lower one, or `budget` cells are tested.
pub(super) fn narrow(
    obstacle: &CSpaceObstacle,
    mut bounds: DepthBounds,
    gap: f64,
    budget: usize,
) -> DepthBounds {
    let (mut cover, mut undecided) =
        (Cover { obstacle, regions: Vec::new(), budget, expected: 0.0 }, f64::INFINITY);
    loop {
        let upper = bounds.vector.norm().min(undecided);
        if upper <= (1.0 + gap) * bounds.lower || upper <= obstacle.margin {
            return bounds;
        }
        // The last shell reaches a little farther than it must, for rounding.
        let shell_gap = ((upper / bounds.lower - 1.0) / SHELL_RATIO).min(1.0).max(gap * (1.0 - 1e-6));
        let outer = upper / (1.0 + shell_gap);
        cover.expected = EXPECTED_DEPTH * (upper - outer);
        match Cell::shell([bounds.lower, outer]).iter().try_for_each(|cell| cover.cover(cell, 0, &[], 0)) {
            Ok(()) => bounds.lower = outer,
            Err(Stop::Free(at)) => bounds.vector = slide(obstacle, &at, FINE, f64::INFINITY),
            Err(Stop::Undecided(at)) => undecided = at.norm(),
            Err(Stop::OutOfWork) => return bounds,
        }
    }
}

/// The lower bound that two `faces` give, or one pair of balls near the `points` on them. It takes a few nearest
/// points, and is close if the depth is measured between those and the bodies are thick there.
pub(super) fn local_bound(obstacle: &CSpaceObstacle, faces: [usize; 2], points: [Point; 2]) -> f64 {
    let (bodies, at, depth) = (obstacle.bodies(), Vector::zeros(), (points[0] - points[1]).norm());
    let first = usize::from(!bodies[0].mesh.solid().is_bounded());
    let balls = InnerBalls::on_faces(points, faces).ascend(bodies, first, &at, depth, BOUND_SLACK);
    let (by_balls, by_faces) =
        (Region::of_balls(bodies, balls, &at), Region::of_faces(obstacle.triangles(faces)));
    let proven = by_balls.depth(&at, 0.0) - obstacle.margin;
    proven.max(by_faces.depth(&at, 0.0) - obstacle.margin).max(0.0)
}

/// Why a cell was not covered.
enum Stop {
    Free(Vector),
    /// A cell no larger than the margin is neither free nor covered, as where a peg fits its hole with no play.
    Undecided(Vector),
    OutOfWork,
}

struct Cover<'a> {
    obstacle: &'a CSpaceObstacle<'a>,
    regions: Vec<Region>,
    /// How many more cells may be tested.
    budget: usize,
    /// A search for a region goes on at least to this depth, however small its cell.
    expected: f64,
}

impl Cover<'_> {
    /// Of the first `known` regions, only the `candidates` may reach the cell. It has been halved `level` times.
    fn cover(&mut self, cell: &Cell, level: usize, candidates: &[usize], known: usize) -> Result<(), Stop> {
        self.budget = self.budget.checked_sub(1).ok_or(Stop::OutOfWork)?;
        let (margin, mut near) = (self.obstacle.margin, Vec::new());
        let (mut deepest, mut hint) = (0.0f64, (f64::NEG_INFINITY, None));
        for index in (known..self.regions.len()).rev().chain(candidates.iter().copied()) {
            let region = &self.regions[index];
            let depth = region.depth(&cell.middle, -cell.radius);
            if depth > 0.0 && region.covers(&cell.corners, margin) {
                return Ok(());
            }
            near.extend((depth > -cell.radius).then_some(index));
            deepest = deepest.max(depth);
            if let Some(balls) = region.balls().filter(|_| depth > hint.0) {
                hint = (depth, Some(balls));
            }
        }
        let (known, wanted) = (self.regions.len(), WANTED_DEPTH * cell.radius);
        if deepest < wanted || (level.is_multiple_of(RETRY_LEVELS) && deepest < self.expected) {
            let found = regions_around(self.obstacle, &cell.middle, wanted.max(self.expected), hint.1);
            let is_deeper = |region: &Region| region.depth(&cell.middle, 0.0) > deepest;
            self.regions.extend(found.into_iter().flatten().filter(is_deeper));
            if deepest == 0.0 && self.regions.len() == known && self.obstacle.is_free(&cell.middle) {
                return Err(Stop::Free(cell.middle));
            }
        }
        if cell.radius <= margin {
            return Err(Stop::Undecided(cell.middle));
        }
        cell.halves().iter().try_for_each(|half| self.cover(half, level + 1, &near, known))
    }
}
