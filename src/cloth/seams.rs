//! Vertices that a file keeps apart, though they are at one position.

use crate::{Mesh, Point, Result};

/// For each vertex that a face uses, the first such vertex at its position.
fn firsts(mesh: &Mesh) -> Vec<u32> {
    let mut used = vec![false; mesh.vertices().len()];
    mesh.faces().as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
    let mut firsts = crate::mesh::weld(mesh.vertices());
    let mut first_used = vec![None; used.len()];
    for (vertex, first) in (0..).zip(&mut firsts) {
        *first =
            if used[vertex as usize] { *first_used[*first as usize].get_or_insert(vertex) } else { vertex };
    }
    firsts
}

/// Whether two faces have corners at one position that are not one vertex.
#[inline]
pub(super) fn touch_at_twins(vertices: &[Point], first: [u32; 3], second: [u32; 3]) -> bool {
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
pub fn weld(mesh: &Mesh) -> Result<Mesh> {
    let firsts = firsts(mesh);
    let faces = mesh.faces().iter().map(|face| face.map(|vertex| firsts[vertex as usize]));
    Mesh::new(mesh.vertices().to_vec(), faces.collect())
}
