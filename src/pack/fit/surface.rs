//! The surface to cover, with each part assigned to one family.

use std::ops::Range;

use super::cells::{ClipBuffers, EDGE, LabelledVertex};
use super::{LevelSpheres, NormalizedMesh, PowerCells};
use crate::Point;
use crate::geometry::triangle;
use crate::mesh::Sets;

/// Faces and caps, in the [`NormalizedMesh`]'s frame. A triangle's vertices are of one family.
#[derive(Default)]
pub(in crate::pack) struct AssignedSurface {
    pub vertices: Vec<Point>,
    pub families: Vec<u32>,
    /// How many borders between families each vertex lies on.
    pub(super) borders: Vec<u8>,
    pub triangles: Vec<[u32; 3]>,
}

impl AssignedSurface {
    /// All in one family, in an order that keeps neighbours together.
    pub fn whole(normalized: &NormalizedMesh<'_>) -> Self {
        let (mesh, mut surface) = (normalized.mesh, Self::default());
        let mut numbers = vec![u32::MAX; mesh.vertices().len()];
        for &face in mesh.bvh().order() {
            let triangle = mesh.faces()[face as usize].map(|vertex| {
                let number = &mut numbers[vertex as usize];
                if *number == u32::MAX {
                    *number =
                        surface.add_vertex(normalized.frame.local(&mesh.vertices()[vertex as usize]), 0, 0);
                }
                *number
            });
            surface.triangles.push(triangle);
        }
        for cap in &mesh.solid().caps {
            let triangle = cap.map(|corner| surface.add_vertex(normalized.frame.local(&corner), 0, 0));
            surface.triangles.push(triangle);
        }
        surface
    }

    pub(super) fn add_vertex(&mut self, point: Point, family: u32, borders: u8) -> u32 {
        self.vertices.push(point);
        self.families.push(family);
        self.borders.push(borders);
        self.vertices.len() as u32 - 1
    }

    #[inline]
    pub fn corners(&self, triangle: [u32; 3]) -> [Point; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize])
    }

    pub fn area(&self) -> f64 {
        self.triangles.iter().map(|&t| triangle::area(&self.corners(t))).sum()
    }

    /// The vertices of each connected part.
    pub fn parts(&self) -> Vec<Vec<Point>> {
        let (mut sets, mut parts) = (Sets::new(self.vertices.len()), vec![Vec::new(); self.vertices.len()]);
        for &[a, b, c] in &self.triangles {
            [b, c].into_iter().for_each(|other| sets.join(a as usize, other as usize, false));
        }
        self.vertices.iter().enumerate().for_each(|(vertex, &point)| parts[sets.find(vertex).0].push(point));
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// The sphere whose cell holds each vertex.
    pub fn owners(&self, cells: &PowerCells<'_>) -> Vec<u32> {
        let mut last = (u32::MAX, 0);
        let locate = |(point, &family): (&Point, &u32)| {
            let start = if last.0 == family { last.1 } else { cells.entry(family) };
            last = (family, cells.locate(point, family, start));
            last.1
        };
        self.vertices.iter().zip(&self.families).map(locate).collect()
    }

    /// Visits each cell's piece of each triangle, with the triangle's index.
    pub fn for_each_piece(
        &self,
        cells: &PowerCells<'_>,
        mut visit: impl FnMut(usize, u32, &[LabelledVertex]),
    ) {
        let (owners, mut buffers) = (self.owners(cells), ClipBuffers::default());
        for (index, &triangle) in self.triangles.iter().enumerate() {
            let (corners, seeds) = (self.corners(triangle), triangle.map(|vertex| owners[vertex as usize]));
            if seeds[0] == seeds[1] && seeds[0] == seeds[2] {
                visit(index, seeds[0], &[0, 1, 2].map(|k| (corners[k], EDGE + k as u32)));
            } else {
                cells.for_each_piece(&corners, &seeds, &mut buffers, |cell, piece| visit(index, cell, piece));
            }
        }
    }

    /// The same surface, with the part in each cell of the `flat` level given to that sphere's entry in `families`.
    pub fn by_cells(&self, flat: &LevelSpheres, families: &[u32]) -> Self {
        self.partitioned(&PowerCells::of(flat, None), |cell, _, piece, give| {
            give(families[cell as usize], piece)
        })
    }

    /// The same surface, cut by `cells`. `assign` is given a piece's cell, its old family and its corners,
    /// and hands the piece, or its parts, to families. A triangle that goes to one family stays whole.
    pub fn partitioned(
        &self,
        cells: &PowerCells<'_>,
        mut assign: impl FnMut(u32, u32, &[LabelledVertex], &mut dyn FnMut(u32, &[LabelledVertex])),
    ) -> Self {
        let mut partition =
            SurfacePartition { old: self, new: Self::default(), copies: vec![u32::MAX; self.vertices.len()] };
        let (mut current, mut corners, mut pieces) = (0, Vec::new(), Vec::new());
        self.for_each_piece(cells, |index, cell, piece| {
            if index != current {
                partition.add(std::mem::replace(&mut current, index), &corners, &pieces);
                corners.clear();
                pieces.clear();
            }
            assign(cell, self.families[self.triangles[index][0] as usize], piece, &mut |family, part| {
                if !part.is_empty() {
                    pieces.push((family, corners.len()..corners.len() + part.len()));
                    corners.extend_from_slice(part);
                }
            });
        });
        partition.add(current, &corners, &pieces);
        partition.new
    }
}

/// Builds the result of [`AssignedSurface::partitioned`].
struct SurfacePartition<'a> {
    old: &'a AssignedSurface,
    new: AssignedSurface,
    /// Each old vertex's latest copy.
    copies: Vec<u32>,
}

impl SurfacePartition<'_> {
    /// Adds the `pieces` of one triangle: each a family and a run of `corners`.
    fn add(&mut self, index: usize, corners: &[LabelledVertex], pieces: &[(u32, Range<usize>)]) {
        let (Some((first, _)), triangle) = (pieces.first(), self.old.triangles[index]) else { return };
        if pieces.iter().all(|(family, _)| family == first) {
            let whole = triangle.map(|vertex| self.copy(vertex, *first));
            return self.new.triangles.push(whole);
        }
        for (family, run) in pieces {
            let mut arriving = corners[run.end - 1].1;
            let numbers = corners[run.clone()].iter().map(|&(point, leaving)| {
                let (low, high) = (arriving.min(leaving), arriving.max(leaving));
                arriving = leaving;
                let on_border = |k: u32| self.old.borders[triangle[k as usize % 3] as usize] > 0;
                match high.checked_sub(EDGE) {
                    Some(_) if low >= EDGE => self.copy(triangle[(leaving - EDGE) as usize], *family),
                    Some(edge) if !(on_border(edge) && on_border(edge + 1)) => {
                        self.new.add_vertex(point, *family, 1)
                    }
                    _ => self.new.add_vertex(point, *family, 2),
                }
            });
            let numbers: Vec<u32> = numbers.collect();
            self.new.triangles.extend(numbers.windows(2).skip(1).map(|pair| [numbers[0], pair[0], pair[1]]));
        }
    }

    fn copy(&mut self, vertex: u32, family: u32) -> u32 {
        let (old, copy) = (vertex as usize, &mut self.copies[vertex as usize]);
        if self.new.families.get(*copy as usize) != Some(&family) {
            *copy = self.new.add_vertex(self.old.vertices[old], family, self.old.borders[old]);
        }
        *copy
    }
}
