//! Reassigns parts of the surface between families.
//!
//! A family need not cover exactly its parent's power cell: a point may go to any family whose ancestors all
//! contain it, or come within their level's slack of it and are fitted again afterwards. The border can therefore
//! follow the children's own cells, and children on either side need not both reach across it.

use super::cells::{LabelledVertex, clip};
use super::planes::RadicalPlane;
use super::{AssignedSurface, LevelProblem, LevelSpheres, PowerCells};

/// Steps of bisection for the plane that cuts off the part of a piece that can be reassigned.
const BISECTIONS: usize = 5;

impl LevelProblem<'_> {
    /// `surface`, with each piece given to the family of the sphere of `level` whose cell holds it,
    /// as far as that family's ancestors hold it.
    pub fn reassigned(&self, surface: &AssignedSurface, level: &LevelSpheres) -> AssignedSurface {
        let (flat, mut part) = (LevelSpheres::flat(level.spheres.clone()), Vec::new());
        surface.partitioned(&PowerCells::of(&flat, None), |cell, old, piece, give| {
            let new = level.families[cell as usize];
            if new == old || self.ancestors_hold(new, piece) {
                return give(new, piece);
            }
            let normal = self.parents()[old as usize].center - self.parents()[new as usize].center;
            let heights = || piece.iter().map(|(corner, _)| corner.coords.dot(&normal));
            let (mut held, mut lost) =
                (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
            let mut any = false;
            for _ in 0..BISECTIONS {
                let height = held.midpoint(lost);
                clip(piece, &RadicalPlane { normal, offset: -height }, cell, &mut part);
                if self.ancestors_hold(new, &part) { (held, any) = (height, true) } else { lost = height }
            }
            if !any {
                return give(old, piece);
            }
            for (family, side) in [(new, 1.0), (old, -1.0)] {
                clip(piece, &RadicalPlane { normal: normal * side, offset: -held * side }, cell, &mut part);
                give(family, &part);
            }
        })
    }

    /// Whether the family's parent, and each sphere above that, contains `piece` once grown by its level's slack.
    fn ancestors_hold(&self, family: u32, piece: &[LabelledVertex]) -> bool {
        let (margin, mut ancestor) = (self.normalized.padding / self.normalized.frame.unit, family as usize);
        self.above.iter().rev().all(|level| {
            let sphere = level.spheres[ancestor];
            ancestor = level.families[ancestor] as usize;
            piece.iter().all(|(corner, _)| sphere.signed_distance(corner) < level.slack - margin)
        })
    }
}
