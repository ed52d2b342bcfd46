//! The cloth and its obstacles, numbered as one mesh with the cloth first.

use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::mesh::MAX_FACES;
use crate::{Mesh, Point, Result};

/// Where the vertices are at one moment. A slice of the cloth's vertices converts to it.
#[derive(Clone, Debug)]
pub struct Positions<'a> {
    /// The cloth's vertices.
    pub cloth: &'a [Point],
    /// Each obstacle's vertices, or none at all if the obstacles stand where their meshes are.
    pub obstacles: Vec<&'a [Point]>,
}

impl<'a, T: AsRef<[Point]> + ?Sized> From<&'a T> for Positions<'a> {
    fn from(cloth: &'a T) -> Self {
        Self { cloth: cloth.as_ref(), obstacles: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Objects {
    pub faces: Vec<[u32; 3]>,
    pub cloth_faces: usize,
    pub cloth_vertices: usize,
    pub obstacles: Vec<IndexedObstacle>,
}

/// An obstacle, and where its faces and vertices start in the common numbering.
#[derive(Clone, Debug)]
pub(super) struct IndexedObstacle {
    pub mesh: Mesh,
    pub first_face: u32,
    pub first_vertex: u32,
}

impl Objects {
    pub fn new(cloth: &Mesh, meshes: &[Mesh]) -> Result<Self> {
        let (cloth_faces, cloth_vertices) = (cloth.faces().len(), cloth.vertices().len());
        let (mut faces, mut vertices, mut obstacles) = (cloth.faces().to_vec(), cloth_vertices, Vec::new());
        for mesh in meshes {
            let (first_face, first_vertex) = (faces.len() as u32, vertices as u32);
            vertices += mesh.vertices().len();
            ensure!(
                vertices.max(faces.len() + mesh.faces().len()) <= MAX_FACES,
                "the cloth and its obstacles have over {MAX_FACES} triangles or vertices"
            );
            faces.extend(mesh.faces().iter().map(|face| face.map(|vertex| vertex + first_vertex)));
            obstacles.push(IndexedObstacle { mesh: mesh.clone(), first_face, first_vertex });
        }
        Ok(Self { faces, cloth_faces, cloth_vertices, obstacles })
    }

    pub fn cloth(&self) -> &[[u32; 3]] {
        &self.faces[..self.cloth_faces]
    }

    /// Checks `positions`, and gives those of all objects in one list.
    pub fn place<'a>(&self, positions: &Positions<'a>) -> Result<std::borrow::Cow<'a, [Point]>> {
        let (given, known) = (positions.obstacles.len(), self.obstacles.len());
        ensure!(given == 0 || given == known, "there are positions for {given} obstacles, not for {known}");
        check_vertices("the cloth", positions.cloth, self.cloth_vertices)?;
        let mut all = std::borrow::Cow::Borrowed(positions.cloth);
        for (index, IndexedObstacle { mesh, .. }) in self.obstacles.iter().enumerate() {
            let vertices = positions.obstacles.get(index).copied().unwrap_or(mesh.vertices());
            check_vertices(&format!("obstacle {index}"), vertices, mesh.vertices().len())?;
            all.to_mut().extend_from_slice(vertices);
        }
        Ok(all)
    }

    /// The index of the obstacle that has `vertex`, or `None` for the cloth.
    pub fn owner(&self, vertex: u32) -> Option<usize> {
        self.obstacles.partition_point(|obstacle| obstacle.first_vertex <= vertex).checked_sub(1)
    }
}

fn check_vertices(object: &str, vertices: &[Point], count: usize) -> Result<()> {
    ensure!(vertices.len() == count, "{object} has {count} vertices, but {} are given", vertices.len());
    for (index, vertex) in vertices.iter().enumerate() {
        ensure!(
            vertex.iter().all(|c| c.abs() <= MAX_COORDINATE),
            "vertex {index} of {object} has a coordinate that is not a number within ±{MAX_COORDINATE:e}"
        );
    }
    Ok(())
}

/// The positions of some vertices.
#[inline(always)]
pub(super) fn corners<const N: usize>(vertices: &[Point], indices: [u32; N]) -> [Point; N] {
    let mut corners = [Point::new(0.0, 0.0, 0.0); N];
    for (corner, index) in corners.iter_mut().zip(indices) {
        *corner = vertices[index as usize];
    }
    corners
}
