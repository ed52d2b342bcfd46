//! A safe move for each vertex: the conservative bounds of Offset Geometric Contact (Chen et al. 2025).
//!
//! A point of a feature moves no further than the farthest of its corners. So two features lose at most twice the
//! largest move of their four corners, and each corner may have half of the distance that they can spare.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Serialize;

use super::{KEPT_GAP, StepOptions, least_gap};
use crate::Result;
use crate::cloth::objects::{IndexedObstacle, corners};
use crate::cloth::pairs::Candidate;
use crate::cloth::tree::LEAST_GAP;
use crate::cloth::{Cloth, Positions};
use crate::geometry::tolerance::check_distance;

/// How far each vertex may move, in any direction and along any path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SafeMoves {
    /// For each vertex of the cloth.
    pub cloth: Vec<f64>,
    /// For each vertex of each obstacle.
    pub obstacles: Vec<Vec<f64>>,
}

impl Cloth {
    /// A distance up to `limit` for each vertex. While all stay within theirs, each two features keep what they
    /// would in a [safe step](Self::safe_step), so one tight spot slows only the vertices around it.
    ///
    /// A vertex gets the back-off times half of what its tightest pair can spare. That is 0 for features that touch
    /// or are at the least gap. Neighbours in the mesh are pairs too, so a limit above half of the triangles'
    /// heights only costs time.
    #[doc(alias = "conservative_bounds", alias = "trust_region")]
    pub fn safe_moves<'a>(
        &mut self,
        at: impl Into<Positions<'a>>,
        limit: f64,
        options: &StepOptions,
    ) -> Result<SafeMoves> {
        self.bound_moves(&at.into(), limit, options)
    }

    fn bound_moves(&mut self, at: &Positions, limit: f64, options: &StepOptions) -> Result<SafeMoves> {
        options.check()?;
        check_distance("the limit", limit)?;
        let (objects, StepOptions { thickness, back_off, progress, .. }) = (&self.objects, options);
        self.neighbours.fit(objects, [at])?;
        let at = self.neighbours.start();
        // The bits of distances are in the order of the distances.
        let moves: Vec<_> = at.iter().map(|_| AtomicU64::new(limit.abs().to_bits())).collect();
        let bound = |pair: &Candidate| {
            let corners = corners(at, pair.corners);
            let gap = pair.distance(&corners);
            let spare = gap - thickness.min(KEPT_GAP * gap) - least_gap(&corners);
            let bits = if spare > 0.0 { (0.5 * back_off * spare).to_bits() } else { 0 };
            for own in pair.corners.map(|vertex| &moves[vertex as usize]) {
                if bits < own.load(Relaxed) {
                    own.fetch_min(bits, Relaxed);
                }
            }
            None::<()>
        };
        // A pair that is further apart than this leaves its vertices the whole limit.
        let largest = at.iter().fold(0.0, |largest, point| point.coords.amax().max(largest));
        let reach = thickness + 2.0 * limit / back_off + LEAST_GAP * largest;
        self.neighbours.all(objects, reach, progress, bound)?;
        let part = |first: usize, count: usize| -> Vec<f64> {
            moves[first..][..count].iter().map(|bits| f64::from_bits(bits.load(Relaxed))).collect()
        };
        let of_obstacle = |own: &IndexedObstacle| part(own.first_vertex as usize, own.mesh.vertices().len());
        let obstacles = objects.obstacles.iter().map(of_obstacle).collect();
        Ok(SafeMoves { cloth: part(0, objects.cloth_vertices), obstacles })
    }
}
