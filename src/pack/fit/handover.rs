//! A family need not cover exactly its parent's cell. Parents overlap, and within the overlap the border
//! between two families can follow their own spheres, which saves much of its cost.

use super::cells::{Vertex, clip};
use super::walls::Wall;
use super::{Cells, Layout, Surface, Task};

/// Halvings in the search for how much of a piece can change hands.
const HALVINGS: usize = 5;

impl Task<'_> {
    /// `surface`, with each piece given to the family of the sphere that owns it among all of `layout`,
    /// as far as that family's ancestors hold it.
    pub fn handed_over(&self, surface: &Surface, layout: &Layout) -> Surface {
        let (flat, mut part) = (Layout::flat(layout.spheres.clone()), Vec::new());
        surface.shared_out(&Cells::of(&flat, None), |cell, old, piece, give| {
            let new = layout.families[cell as usize];
            if new == old || self.ancestors_hold(new, piece) {
                return give(new, piece);
            }
            let normal = self.parents()[old as usize].center - self.parents()[new as usize].center;
            let heights = || piece.iter().map(|(corner, _)| corner.coords.dot(&normal));
            let (mut held, mut lost) =
                (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
            let mut any = false;
            for _ in 0..HALVINGS {
                let height = held.midpoint(lost);
                clip(piece, &Wall { normal, offset: -height }, cell, &mut part);
                if self.ancestors_hold(new, &part) { (held, any) = (height, true) } else { lost = height }
            }
            if !any {
                return give(old, piece);
            }
            for (family, side) in [(new, 1.0), (old, -1.0)] {
                clip(piece, &Wall { normal: normal * side, offset: -held * side }, cell, &mut part);
                give(family, &part);
            }
        })
    }

    fn ancestors_hold(&self, family: u32, piece: &[Vertex]) -> bool {
        let (room, mut ancestor) = (self.subject.padding / self.subject.unit, family as usize);
        self.above.iter().rev().all(|level| {
            let sphere = level.spheres[ancestor];
            ancestor = level.families[ancestor] as usize;
            piece.iter().all(|(corner, _)| sphere.signed_distance(corner) < -room)
        })
    }
}
