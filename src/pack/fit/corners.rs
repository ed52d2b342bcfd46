//! The points that decide cover. Power is convex in each cell, so it peaks at a corner of that cell's
//! part of the solid.

use rayon::prelude::*;

use super::cells::{EDGE, Scratch};
use super::{Cells, Subject, Surface};
use crate::geometry::power::{Diagram, Tetrahedron};
use crate::geometry::triangle;
use crate::{Point, Vector};

/// A corner of a cell's part of the solid.
#[derive(Clone, Copy)]
pub(in crate::pack) enum Corner {
    /// A vertex of the surface, in one cell.
    Vertex(u32),
    /// Where an edge with this direction passes between two cells.
    Edge([u32; 2], Vector),
    /// Where a triangle with this normal meets three cells.
    Face([u32; 3], Vector),
    /// Where four cells meet inside the solid.
    Inside([u32; 4]),
}

impl Corner {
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

/// Finds a surface's corners again and again, while the spheres move but keep their numbers.
pub(in crate::pack) struct Sweep<'a> {
    surface: &'a Surface,
    /// For each vertex, a sphere that owns it or holds it deep inside.
    hints: Vec<u32>,
}

impl<'a> Sweep<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        Self { surface, hints: Vec::new() }
    }

    /// What `pick` makes of the corners, with their power, that have more than their sphere's floor. A
    /// corner is left out if its triangle lies in one sphere about as well, and may come once for each cell.
    pub fn run<T: Send>(
        &mut self,
        cells: &Cells<'_>,
        floors: &[f64],
        pick: impl Fn(Corner, &Point, f64) -> Option<T> + Sync,
    ) -> Vec<Vec<T>> {
        let (surface, search) = (self.surface, CornerSearch { surface: self.surface, cells, floors, pick });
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
    surface: &'a Surface,
    cells: &'a Cells<'a>,
    floors: &'a [f64],
    pick: Pick,
}

impl<T, Pick: Fn(Corner, &Point, f64) -> Option<T>> CornerSearch<'_, Pick> {
    /// The power at `point`, unless that is deep in `sphere`.
    #[inline(always)]
    fn shallow(&self, sphere: u32, point: &Point) -> Option<f64> {
        Some(self.cells.spheres[sphere as usize].power(point))
            .filter(|&power| power > self.floors[sphere as usize])
    }

    fn at_vertices(&self, first: usize, hints: &mut [u32]) -> Vec<T> {
        let mut found = Vec::new();
        let vertices = self.surface.vertices[first..].iter().zip(&self.surface.families[first..]);
        for ((point, &family), hint) in vertices.zip(hints) {
            if self.shallow(*hint, point).is_some() {
                *hint = self.cells.locate(point, family, *hint);
                found.extend(
                    self.shallow(*hint, point)
                        .and_then(|power| (self.pick)(Corner::Vertex(*hint), point, power)),
                );
            }
        }
        found
    }

    fn in_triangles(&self, triangles: &[[u32; 3]], hints: &[u32]) -> Vec<T> {
        let (mut found, mut scratch) = (Vec::new(), Scratch::default());
        for &triangle @ [a, b, c] in triangles {
            let (a, b, c) = (hints[a as usize], hints[b as usize], hints[c as usize]);
            if a == b && a == c {
                continue;
            }
            let corners = self.surface.corners(triangle);
            let holds = |sphere| corners.iter().all(|point| self.shallow(sphere, point).is_none());
            if holds(a) || holds(b) || holds(c) {
                continue;
            }
            let seed = self.cells.locate(&corners[0], self.surface.families[triangle[0] as usize], a);
            self.cells.for_each_piece(&corners, &[seed], &mut scratch, |own, piece| {
                let mut arriving = piece[piece.len() - 1].1;
                for (point, leaving) in piece {
                    let (low, high) = (arriving.min(*leaving), arriving.max(*leaving));
                    arriving = *leaving;
                    let Some(power) = self.shallow(own, point).filter(|_| low < EDGE) else { continue };
                    let corner = match high.checked_sub(EDGE).map(|edge| edge as usize) {
                        Some(edge) => Corner::Edge([own, low], corners[(edge + 1) % 3] - corners[edge]),
                        None => Corner::Face([own, low, high], triangle::vector_area(&corners)),
                    };
                    found.extend((self.pick)(corner, point, power));
                }
            });
        }
        found
    }
}

impl Subject<'_> {
    /// What `pick` makes of the diagram's vertices in the solid that have more power than their first
    /// sphere's floor.
    pub fn inside_corners<T>(
        &self,
        diagram: &Diagram,
        floors: &[f64],
        pick: impl Fn(Corner, &Point, f64) -> Option<T>,
    ) -> Vec<T> {
        let corner = |(tetrahedron, point): (&Tetrahedron, &Point)| {
            let mut spheres = tetrahedron.corners;
            spheres.sort_unstable();
            let power = diagram.triangulation.spheres[spheres[0] as usize].power(point);
            let is_shallow = (spheres[3] as usize) < floors.len() && power > floors[spheres[0] as usize];
            is_shallow.then(|| pick(Corner::Inside(spheres), point, power))?.filter(|_| self.contains(point))
        };
        diagram.triangulation.tetrahedra.iter().zip(&diagram.vertices).filter_map(corner).collect()
    }
}
