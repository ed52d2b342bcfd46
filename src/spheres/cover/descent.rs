//! The proof of the tree invariant: every surface point has a chain of spheres from top to bottom.

use rayon::prelude::*;

use super::piece::{CellClipper, MAX_CLIPS, holds_all};
use super::surface::{CHUNK, covers_triangles};
use crate::geometry::polygon;
use crate::spheres::Union;
use crate::{Aabb, Mesh, Point, Progress, Sphere, SphereTree};

/// How often a piece may be halved. Three axes reach the limit of `f64` well before this.
const MAX_HALVINGS: usize = 150;

/// Proves that a descent from the top level, through spheres around a point, reaches the last level
/// for every point of the surface. Queries that prune with the tree rely on this.
///
/// `true` is a proof. `false` means that a point is lost, that the levels are not linked, or that
/// somewhere the chains meet with no overlap beyond rounding.
pub fn covers_by_descent(mesh: &Mesh, tree: &SphereTree) -> bool {
    let order = mesh.bvh().order();
    let top = Union::new(&tree.levels()[0].spheres);
    if tree.levels().len() == 1 {
        let triangle = |k: usize| mesh.triangle(order[k] as usize);
        return covers_triangles(&top, order.len(), &triangle, &Progress::default()).unwrap_or(false);
    }
    if !tree.is_linked() {
        return false;
    }
    let descent = ChainSearch { tree, top };
    let attempts = 4096 + 64 * tree.leaves().len();
    order.par_chunks(CHUNK).all(|faces| {
        faces.iter().all(|&face| descent.covers(&mesh.triangle(face as usize), 0.0, 0, &mut attempts.clone()))
    })
}

/// Searches for chains. A convex piece of a triangle passes if one chain holds all of it, or if the siblings'
/// power cells cut it into parts that pass. Otherwise it is bisected.
struct ChainSearch<'a> {
    tree: &'a SphereTree,
    top: Union<'a>,
}

impl ChainSearch<'_> {
    /// `None` on the last level, where a chain ends. Above it, a sphere without children is a dead end.
    fn children(&self, depth: usize, sphere: u32) -> Option<&[u32]> {
        (depth + 1 < self.tree.levels().len()).then(|| self.tree.children(depth, sphere as usize))
    }

    /// Whether all points within `margin` of the convex `piece` have chains. The margin stands for
    /// the rounding of the piece's corners.
    fn covers(&self, piece: &[Point], margin: f64, halvings: usize, attempts: &mut usize) -> bool {
        let bounds = Aabb::around(piece.iter().copied());
        let mut roots = Vec::new();
        self.top.for_each_overlapping(&bounds, |root| roots.push(root as u32));
        if piece.is_empty()
            || self.has_chain(piece, margin, 0, &roots)
            || self.covers_by_cells(piece, margin, 0, &roots)
        {
            return true;
        }
        let is_lost = |corner| !self.has_chain(std::slice::from_ref(corner), margin, 0, &roots);
        if halvings == MAX_HALVINGS || *attempts == 0 || piece.iter().any(is_lost) {
            return false;
        }
        *attempts -= 1;
        let (halves, rounding) = polygon::bisect(piece);
        halves.iter().all(|half| self.covers(half, margin + rounding, halvings + 1, attempts))
    }

    fn shrunk(&self, depth: usize, sphere: u32, margin: f64) -> Sphere {
        let Sphere { center, radius } = self.tree.levels()[depth].spheres[sphere as usize];
        Sphere::new(center, (radius - margin).max(0.0))
    }

    /// Whether one chain from `siblings` down holds all of `piece`.
    fn has_chain(&self, piece: &[Point], margin: f64, depth: usize, siblings: &[u32]) -> bool {
        siblings.iter().any(|&sphere| {
            holds_all(&self.shrunk(depth, sphere, margin), piece)
                && self
                    .children(depth, sphere)
                    .is_none_or(|below| self.has_chain(piece, margin, depth + 1, below))
        })
    }

    /// Whether each sibling holds the part of `piece` in its power cell, and its children do likewise.
    fn covers_by_cells(&self, piece: &[Point], margin: f64, depth: usize, siblings: &[u32]) -> bool {
        let mut clipper = CellClipper::default();
        let spheres = &self.tree.levels()[depth].spheres;
        (1..=MAX_CLIPS).contains(&siblings.len())
            && siblings.iter().all(|&sphere| {
                let own = &spheres[sphere as usize];
                clipper.start(piece, own);
                for &other in siblings.iter().filter(|&&other| other != sphere) {
                    clipper.clip(own, &spheres[other as usize], &Point::origin());
                }
                if clipper.piece().is_empty() {
                    return true;
                }
                let part: Vec<Point> =
                    clipper.piece().iter().map(|corner| own.center + corner.coords).collect();
                let margin = margin
                    + 2.0 * clipper.drift()
                    + f64::EPSILON * Aabb::around(part.iter().copied()).magnitude();
                holds_all(&self.shrunk(depth, sphere, margin), &part)
                    && self.children(depth, sphere).is_none_or(|below| {
                        self.has_chain(&part, margin, depth + 1, below)
                            || self.covers_by_cells(&part, margin, depth + 1, below)
                    })
            })
    }
}
