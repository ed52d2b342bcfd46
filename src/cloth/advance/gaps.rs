//! What two features must keep during one straight leg, and whether they do.

use crate::cloth::contacts::{KEPT_GAP, least_gap};
use crate::cloth::objects::Objects;
use crate::cloth::pairs::{Candidate, Nearest};
use crate::cloth::rest::Rest;
use crate::{Point, Vector};

/// Features are pushed to this multiple of the thickness, so that a solve that has not quite converged keeps it.
pub(in crate::cloth) const RESTING_GAP: f64 = 1.1;

/// On the way, features keep this fraction of the thickness, or of their first distance. A straight leg round a
/// convex obstacle cuts the corner.
const PASSING_GAP: f64 = 0.5;

/// Neighbours in the mesh have at most this fraction of their distance there as their thickness.
const NEIGHBOUR_GAP: f64 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Gaps<'a> {
    pub objects: &'a Objects,
    pub rest: &'a Rest,
    pub thickness: f64,
}

/// Where two features come too near.
#[derive(Clone, Copy)]
pub(super) struct Shortfall {
    /// Whether they lose what they must keep. Otherwise they only end within the resting gap.
    pub is_violation: bool,
    /// The time of impact, or 1 plus the fraction of the resting gap that they end with.
    pub urgency: f64,
    /// The distance that they should end with.
    pub target: f64,
    pub weights: [f64; 4],
    pub normal: Vector,
}

/// The features touch at the start, so neither side is the free one.
pub(super) struct Touching;

impl Gaps<'_> {
    /// The distance that a pair is to keep, which is less than the thickness for neighbours in the mesh.
    #[inline]
    pub fn thickness_of(&self, pair: &Candidate) -> f64 {
        let at_rest = self.rest.distance_of_neighbours(self.objects, pair);
        at_rest.map_or(self.thickness, |distance| self.thickness.min(NEIGHBOUR_GAP * distance))
    }

    /// For a pair whose `corners` move on lines.
    pub fn examine(
        &self,
        pair: &Candidate,
        corners: &[[Point; 4]; 2],
    ) -> Result<Option<Shortfall>, Touching> {
        if !pair.may_meet(corners, 1.0, RESTING_GAP * self.thickness) {
            return Ok(None);
        }
        let [start, end] = corners;
        let (gap, least) = (pair.distance(start), least_gap(start));
        if gap <= least && pair.time(corners, 0.0, 0.0).is_some() {
            return Err(Touching);
        }
        let thickness = self.thickness_of(pair);
        let (target, moves) = (RESTING_GAP * thickness, start != end);
        // Where the gap is lost in rounding, only the exact test tells whether it closes.
        let clearance = if gap > least { PASSING_GAP * thickness.min(gap) } else { 0.0 };
        if let Some(time) = moves.then(|| pair.time(corners, 1.0, clearance)).flatten() {
            let hit = pair.kind().linear_hit(start, end, time);
            let (weights, normal) = (hit.weights, hit.normal);
            return Ok(Some(Shortfall { is_violation: true, urgency: time, target, weights, normal }));
        }
        let kept = if gap >= thickness { thickness } else { (KEPT_GAP * gap).max(gap.min(least)) };
        let nearest = pair.nearest(end, target).filter(|nearest| nearest.distance < target);
        Ok(nearest.map(|Nearest { distance, weights, normal }| Shortfall {
            is_violation: distance < kept,
            urgency: 1.0 + distance / target,
            target,
            weights,
            normal,
        }))
    }
}
