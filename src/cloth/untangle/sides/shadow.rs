//! The flood for round bodies, and for sheets that cross steeply. Up is one direction for a whole curve.
//!
//! Seen along one direction, the stacks form a surface even where a face turns away. So the flood finds all that
//! stands in the way if one side of the curve moves along that direction, which is called its shadow here.
//! He et al. (2026) also choose each curve's direction by what is in its way, which they find by casting rays.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::curve::TracedCurve;
use super::stack::{Stack, Up, sorted};
use crate::cloth::untangle::surface::Surface;
use crate::geometry::triangle;
use crate::{Point, Vector};

/// If a side is known, a direction is tried only if the cosine of its angle to that side is at least this.
const LEAST_AGREEMENT: f64 = 0.3;

/// No shadow may cost more than this times the fourth power of its curve's size. That allows a finger to be drawn back
/// by three times its width, but not a shirt to be pulled off for a pinch in the armpit.
const MOST_COST: f64 = 10.0;

struct Shadow {
    up: Vector,
    stacks: Vec<Stack>,
    seen: HashSet<[u32; 2]>,
    front: VecDeque<[u32; 2]>,
    /// The greatest depth so far at each face of the cloth.
    depths: HashMap<u32, f64>,
    /// The sum of those faces' areas, each times the square of its depth.
    cost: f64,
}

impl Shadow {
    fn new(curve: &TracedCurve, up: Vector) -> Self {
        let (seen, front) = (curve.pairs.iter().copied().map(sorted).collect(), curve.pairs.clone().into());
        Self { up, stacks: Vec::new(), seen, front, depths: HashMap::default(), cost: 0.0 }
    }

    /// Takes in one more pair of faces. It is false if there is none.
    fn grow(&mut self, surface: &Surface, at: &[Point]) -> bool {
        let Some(faces) = self.front.pop_front() else { return false };
        let Some(stack) = Stack::new(surface, at, faces, Up::Along(self.up)) else { return true };
        let depth = -stack.overlap.corners.iter().map(|corner| corner.height).fold(f64::INFINITY, f64::min);
        if depth >= 0.0 {
            for face in faces.into_iter().filter(|&face| surface.is_cloth(face)) {
                let known = self.depths.entry(face).or_default();
                self.cost +=
                    triangle::area(&surface.triangle(at, face)) * (depth.powi(2) - known.powi(2)).max(0.0);
                *known = known.max(depth);
            }
        }
        if surface.are_separate(faces) {
            let next = stack.neighbours(surface).map(|(faces, _)| faces).filter(|_| depth >= 0.0);
            self.front.extend(next.filter(|&faces| self.seen.insert(sorted(faces))));
            self.stacks.push(stack);
        }
        true
    }
}

/// The stacks in the cheapest shadow of a curve, in each of which the first face belongs on top. `known` is the side
/// on which the curve's first faces belong, or zero.
///
/// The floods take turns, the cheapest so far first, so that none goes much further than the one that wins.
pub(super) fn flood(
    (surface, at): (&Surface, &[Point]),
    curve: &TracedCurve,
    known: Vector,
    work_left: &mut usize,
) -> Option<Vec<Stack>> {
    let directions = curve.directions().into_iter().flat_map(|up| [up, -up]);
    let allowed = directions.filter(|up| up.dot(&known) >= LEAST_AGREEMENT * known.norm());
    let mut shadows = Vec::from_iter(allowed.map(|up| Shadow::new(curve, up)));
    loop {
        *work_left = work_left.checked_sub(1)?;
        let cheapest = (0..shadows.len()).min_by(|&a, &b| shadows[a].cost.total_cmp(&shadows[b].cost))?;
        if shadows[cheapest].cost > MOST_COST * curve.size.powi(4) {
            return None;
        }
        if !shadows[cheapest].grow(surface, at) {
            let Shadow { stacks, cost, .. } = shadows.swap_remove(cheapest);
            if cost > 0.0 && !stacks.is_empty() {
                return Some(stacks);
            }
        }
    }
}
