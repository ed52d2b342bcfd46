//! Finds the corners: the vertices of the power diagram restricted to the solid. They decide cover.

use rayon::prelude::*;

use super::cells::{ClipBuffers, EDGE};
use super::planes::RadicalPlane;
use super::{AssignedSurface, NormalizedMesh, PowerCells};
use crate::geometry::power::{PowerDiagram, Tetrahedron};
use crate::geometry::triangle;
use crate::{Point, Vector};

/// A corner of a cell's part of the solid.
#[derive(Clone, Copy)]
pub(in crate::pack) enum CellCorner {
    /// A vertex of the surface, in one cell.
    Vertex(u32),
    /// Where an edge with this direction passes between two cells.
    Edge([u32; 2], Vector),
    /// Where a triangle with this normal meets three cells.
    Face([u32; 3], Vector),
    /// Where four cells meet inside the solid.
    Inside([u32; 4]),
}

impl CellCorner {
    /// The first is the cell that the corner was found in.
    pub fn spheres(&self) -> &[u32] {
        match self {
            Self::Vertex(sphere) => std::slice::from_ref(sphere),
            Self::Edge(spheres, _) => spheres,
            Self::Face(spheres, _) => spheres,
            Self::Inside(spheres) => spheres,
        }
    }
}

/// Vertices or triangles in one parallel job.
const CHUNK: usize = 2048;

/// Finds a surface's corners in each step of a descent, with hints from the step before. The spheres may move
/// between steps, but must keep their indices.
pub(in crate::pack) struct CornerFinder<'a> {
    surface: &'a AssignedSurface,
    /// For each vertex, a sphere whose cell holds it, or to which its power is below the threshold.
    hints: Vec<u32>,
}

impl<'a> CornerFinder<'a> {
    pub fn new(surface: &'a AssignedSurface) -> Self {
        Self { surface, hints: Vec::new() }
    }

    /// Maps `pick` over the corners whose power exceeds their sphere's entry in `thresholds`. A triangle is
    /// skipped if it lies in one cell, or below one sphere's threshold. A corner may come once for each cell.
    pub fn run<T: Send>(
        &mut self,
        cells: &PowerCells<'_>,
        thresholds: &[f64],
        pick: impl Fn(CellCorner, &Point, f64) -> Option<T> + Sync,
    ) -> Vec<Vec<T>> {
        let (surface, search) =
            (self.surface, CornerSearch { surface: self.surface, cells, thresholds, pick });
        if self.hints.is_empty() {
            self.hints = surface.owners(cells);
        }
        if surface.triangles.len() <= 2 * CHUNK {
            return vec![
                search.at_vertices(0, &mut self.hints),
                search.in_triangles(&surface.triangles, &self.hints),
            ];
        }
        let chunks = self.hints.par_chunks_mut(CHUNK).enumerate();
        let mut found: Vec<Vec<T>> =
            chunks.map(|(chunk, hints)| search.at_vertices(chunk * CHUNK, hints)).collect();
        found.par_extend(
            surface.triangles.par_chunks(CHUNK).map(|chunk| search.in_triangles(chunk, &self.hints)),
        );
        found
    }
}

struct CornerSearch<'a, Pick> {
    surface: &'a AssignedSurface,
    cells: &'a PowerCells<'a>,
    thresholds: &'a [f64],
    pick: Pick,
}

impl<T, Pick: Fn(CellCorner, &Point, f64) -> Option<T>> CornerSearch<'_, Pick> {
    /// The power of `point` to `sphere`, if it exceeds the threshold.
    #[inline(always)]
    fn power_above(&self, sphere: u32, point: &Point) -> Option<f64> {
        Some(self.cells.spheres[sphere as usize].power(point))
            .filter(|&power| power > self.thresholds[sphere as usize])
    }

    fn at_vertices(&self, first: usize, hints: &mut [u32]) -> Vec<T> {
        let mut found = Vec::new();
        let vertices = self.surface.vertices[first..].iter().zip(&self.surface.families[first..]);
        for ((point, &family), hint) in vertices.zip(hints) {
            if self.power_above(*hint, point).is_some() {
                *hint = self.cells.locate(point, family, *hint);
                found.extend(
                    self.power_above(*hint, point)
                        .and_then(|power| (self.pick)(CellCorner::Vertex(*hint), point, power)),
                );
            }
        }
        found
    }

    /// Most triangles on a border lie in two cells, and need no clipping: their corners are where two edges cross
    /// the radical plane. Returns `false` if a third cell may have a corner there. Two of the `hints` are equal.
    #[inline]
    fn between_two(&self, corners: &[Point; 3], hints: [u32; 3], found: &mut Vec<T>) -> bool {
        let lone = if hints[1] == hints[2] { 0 } else { 1 + usize::from(hints[0] == hints[1]) };
        let (apex, ends) = (corners[lone], [corners[(lone + 1) % 3], corners[(lone + 2) % 3]]);
        let (own, other) = (hints[lone], hints[(lone + 1) % 3]);
        let plane =
            RadicalPlane::between(&self.cells.spheres[own as usize], &self.cells.spheres[other as usize]);
        let (start, heights) = (plane.at(&apex), [plane.at(&ends[0]), plane.at(&ends[1])]);
        if !(start < 0.0 && heights[0] > 0.0 && heights[1] > 0.0) {
            return false;
        }
        let crossing = |k: usize| apex + (ends[k] - apex) * (start / (start - heights[k]));
        let (points, pair) = ([crossing(0), crossing(1)], [own.min(other), own.max(other)]);
        let powers = [self.power_above(pair[0], &points[0]), self.power_above(pair[0], &points[1])];
        if powers != [None; 2] && !self.cells.are_on_border(pair, &points) {
            return false;
        }
        for k in 0..2 {
            found
                .extend(powers[k].and_then(|power| {
                    (self.pick)(CellCorner::Edge(pair, ends[k] - apex), &points[k], power)
                }));
        }
        true
    }

    fn in_triangles(&self, triangles: &[[u32; 3]], hints: &[u32]) -> Vec<T> {
        let (mut found, mut buffers) = (Vec::new(), ClipBuffers::default());
        for &triangle @ [a, b, c] in triangles {
            let (a, b, c) = (hints[a as usize], hints[b as usize], hints[c as usize]);
            if a == b && a == c {
                continue;
            }
            let corners = self.surface.corners(triangle);
            if (a == b || b == c || a == c) && self.between_two(&corners, [a, b, c], &mut found) {
                continue;
            }
            let holds = |sphere| corners.iter().all(|point| self.power_above(sphere, point).is_none());
            if holds(a) || holds(b) || holds(c) {
                continue;
            }
            let seed = self.cells.locate(&corners[0], self.surface.families[triangle[0] as usize], a);
            self.cells.for_each_piece(&corners, &[seed], &mut buffers, |own, piece| {
                // The labels of the two sides at a corner tell its kind.
                let mut arriving = piece[piece.len() - 1].1;
                for (point, leaving) in piece {
                    let (low, high) = (arriving.min(*leaving), arriving.max(*leaving));
                    arriving = *leaving;
                    let Some(power) = self.power_above(own, point).filter(|_| low < EDGE) else { continue };
                    let corner = match high.checked_sub(EDGE).map(|edge| edge as usize) {
                        Some(edge) => CellCorner::Edge([own, low], corners[(edge + 1) % 3] - corners[edge]),
                        None => CellCorner::Face([own, low, high], triangle::vector_area(&corners)),
                    };
                    found.extend((self.pick)(corner, point, power));
                }
            });
        }
        found
    }
}

impl NormalizedMesh<'_> {
    /// Maps `pick` over the diagram's vertices in the solid whose power exceeds their first sphere's
    /// threshold.
    pub fn inside_corners<T>(
        &self,
        diagram: &PowerDiagram,
        thresholds: &[f64],
        pick: impl Fn(CellCorner, &Point, f64) -> Option<T>,
    ) -> Vec<T> {
        let corner = |(tetrahedron, point): (&Tetrahedron, &Point)| {
            let mut spheres = tetrahedron.corners;
            spheres.sort_unstable();
            let power = diagram.triangulation.spheres[spheres[0] as usize].power(point);
            let is_above =
                (spheres[3] as usize) < thresholds.len() && power > thresholds[spheres[0] as usize];
            is_above
                .then(|| pick(CellCorner::Inside(spheres), point, power))?
                .filter(|_| self.contains(point))
        };
        diagram.triangulation.tetrahedra.iter().zip(&diagram.vertices).filter_map(corner).collect()
    }
}
