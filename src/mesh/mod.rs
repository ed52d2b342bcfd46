//! Triangle meshes as they come: open, flipped, unwelded or self-crossing.

use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Aabb, Point, Result};

/// A triangle mesh, with its vertices and faces in the order given.
#[derive(Clone, Debug)]
pub struct Mesh {
    vertices: Vec<Point>,
    faces: Vec<[u32; 3]>,
    bounds: Aabb,
}

impl Mesh {
    /// Checks that there is a face, that indices are in range and that coordinates are finite.
    pub fn new(vertices: Vec<Point>, faces: Vec<[u32; 3]>) -> Result<Self> {
        ensure!(!faces.is_empty(), "the mesh has no triangles");
        for (index, vertex) in vertices.iter().enumerate() {
            ensure!(
                vertex.iter().all(|c| c.abs() <= MAX_COORDINATE),
                "vertex {index} has a coordinate that is not a number within ±{MAX_COORDINATE:e}"
            );
        }
        for (index, face) in faces.iter().enumerate() {
            let highest = face[0].max(face[1]).max(face[2]) as usize;
            let count = vertices.len();
            ensure!(highest < count, "face {index} uses vertex {highest}, but there are {count} vertices");
        }
        let bounds = Aabb::around(faces.iter().flatten().map(|&v| vertices[v as usize]));
        Ok(Self { vertices, faces, bounds })
    }

    /// The vertices.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        &self.vertices
    }

    /// The three vertex indices of each triangle.
    #[inline]
    pub fn faces(&self) -> &[[u32; 3]] {
        &self.faces
    }

    /// The corners of one face.
    #[inline]
    pub fn triangle(&self, face: usize) -> [Point; 3] {
        self.faces[face].map(|v| self.vertices[v as usize])
    }

    /// The smallest box around the faces.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The summed area of the faces.
    pub fn area(&self) -> f64 {
        (0..self.faces.len())
            .map(|f| self.triangle(f))
            .map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0)
            .sum()
    }
}
