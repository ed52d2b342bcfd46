//! Welding of duplicate vertices: those with different indices at one position.

use crate::{Mesh, Point, Result};

/// For each vertex that a face uses, the first such vertex at its position.
fn representatives(mesh: &Mesh) -> Vec<u32> {
    let mut used = vec![false; mesh.vertices().len()];
    mesh.faces().as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
    let mut representatives = crate::mesh::weld(mesh.vertices());
    let mut first_used = vec![None; used.len()];
    for (vertex, first) in (0..).zip(&mut representatives) {
        *first =
            if used[vertex as usize] { *first_used[*first as usize].get_or_insert(vertex) } else { vertex };
    }
    representatives
}

/// Whether two faces have corners at one position that are not one vertex.
#[inline]
pub(super) fn touch_at_duplicate_vertices(vertices: &[Point], first: [u32; 3], second: [u32; 3]) -> bool {
    first.iter().any(|&a| {
        second.iter().any(|&b| {
            vertices[a as usize].x == vertices[b as usize].x
                && a != b
                && vertices[a as usize] == vertices[b as usize]
        })
    })
}

/// The mesh with each corner given to the first vertex at exactly its position. Vertices and faces
/// keep their numbers.
#[doc(alias = "merge_vertices")]
pub fn weld(mesh: &Mesh) -> Result<Mesh> {
    Welding::new(mesh).apply(mesh)
}

/// The vertices that are one in a frame, for all frames with its faces.
pub(super) struct Welding {
    faces: Vec<[u32; 3]>,
    representatives: Vec<u32>,
}

impl Welding {
    pub fn new(mesh: &Mesh) -> Self {
        Self { faces: mesh.faces().to_vec(), representatives: representatives(mesh) }
    }

    pub fn fits(&self, mesh: &Mesh) -> bool {
        self.faces == mesh.faces() && self.representatives.len() == mesh.vertices().len()
    }

    pub fn apply(&self, mesh: &Mesh) -> Result<Mesh> {
        let faces = self.faces.iter().map(|face| face.map(|vertex| self.representatives[vertex as usize]));
        Ok(Mesh::new(mesh.vertices().to_vec(), faces.collect())?.with_interior(mesh.interior()))
    }

    /// Each vertex at the position of the one that it is welded to.
    pub fn closed(&self, vertices: &[Point]) -> Vec<Point> {
        self.representatives.iter().map(|&first| vertices[first as usize]).collect()
    }

    /// The vertices that stand for these. One that the mesh does not have stands for itself.
    pub fn representatives(&self, vertices: &[u32]) -> Vec<u32> {
        vertices.iter().map(|&vertex| *self.representatives.get(vertex as usize).unwrap_or(&vertex)).collect()
    }

    /// The faces as they were before they were welded.
    pub fn faces(&self) -> &[[u32; 3]] {
        &self.faces
    }

    /// The two welded vertices that are furthest apart in `mesh`, and their distance, unless all still coincide.
    pub fn widest_gap(&self, mesh: &Mesh) -> Option<([u32; 2], f64)> {
        let at = |vertex: u32| mesh.vertices()[vertex as usize];
        let separated =
            (0..).zip(&self.representatives).filter(|&(duplicate, &first)| at(duplicate) != at(first));
        let gaps =
            separated.map(|(duplicate, &first)| ([first, duplicate], (at(duplicate) - at(first)).norm()));
        gaps.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
