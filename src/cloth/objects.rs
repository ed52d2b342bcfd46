//! The cloth and its obstacles, numbered as one mesh with the cloth first.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::groups::GroupTable;
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::mesh::{Carrier, MAX_FACES, cached};
use crate::{Error, Mesh, Point, Result};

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
    pub groups: GroupTable,
}

/// An obstacle, and where its faces and vertices start in the common numbering.
#[derive(Clone, Debug)]
pub(super) struct IndexedObstacle {
    pub mesh: Mesh,
    pub first_face: u32,
    pub first_vertex: u32,
    carrier: OnceLock<Carrier>,
}

impl IndexedObstacle {
    /// The mesh on other vertices, with its solid.
    pub fn at(&self, vertices: &[Point]) -> Result<Cow<'_, Mesh>> {
        if std::ptr::eq(vertices, self.mesh.vertices()) || vertices == self.mesh.vertices() {
            return Ok(Cow::Borrowed(&self.mesh));
        }
        cached(&self.carrier, || Carrier::new(&self.mesh)).carry(&self.mesh, vertices).map(Cow::Owned)
    }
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
            obstacles.push(IndexedObstacle {
                mesh: mesh.clone(),
                first_face,
                first_vertex,
                carrier: OnceLock::new(),
            });
        }
        Ok(Self { faces, cloth_faces, cloth_vertices, obstacles, groups: GroupTable::default() })
    }

    pub fn cloth(&self) -> &[[u32; 3]] {
        &self.faces[..self.cloth_faces]
    }

    /// Checks that `positions` has as many vertices as each object, and that all are in range.
    pub fn check(&self, positions: &Positions) -> Result<()> {
        let (given, known) = (positions.obstacles.len(), self.obstacles.len());
        ensure!(given == 0 || given == known, "there are positions for {given} obstacles, not for {known}");
        check_vertices("the cloth", positions.cloth, self.cloth_vertices)?;
        for (index, (vertices, obstacle)) in positions.obstacles.iter().zip(&self.obstacles).enumerate() {
            check_vertices(&format!("obstacle {index}"), vertices, obstacle.mesh.vertices().len())?;
        }
        Ok(())
    }

    /// The vertices of one obstacle, whether `positions` has them or not.
    pub fn obstacle_at<'a>(&'a self, positions: &Positions<'a>, index: usize) -> &'a [Point] {
        positions.obstacles.get(index).copied().unwrap_or(self.obstacles[index].mesh.vertices())
    }

    /// The index of the obstacle that has `vertex`, or `None` for the cloth.
    pub fn owner(&self, vertex: u32) -> Option<usize> {
        self.obstacles.partition_point(|obstacle| obstacle.first_vertex <= vertex).checked_sub(1)
    }
}

/// The vertices of all objects in one list, which is kept so that still obstacles cost nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Placement {
    pub points: Vec<Point>,
    /// Whether the obstacles stand where their meshes are.
    is_at_rest: bool,
}

impl Placement {
    /// Takes `positions`, which have been checked, and says whether the obstacles are still where they were.
    pub fn update(&mut self, objects: &Objects, positions: &Positions) -> bool {
        let mut still = !self.points.is_empty();
        if still {
            self.points[..objects.cloth_vertices].copy_from_slice(positions.cloth);
        } else {
            self.points.extend(positions.cloth);
            objects.obstacles.iter().for_each(|obstacle| self.points.extend(obstacle.mesh.vertices()));
        }
        let was_at_rest = std::mem::replace(&mut self.is_at_rest, positions.obstacles.is_empty());
        if !(was_at_rest && self.is_at_rest) {
            for (index, IndexedObstacle { first_vertex, .. }) in objects.obstacles.iter().enumerate() {
                let given = objects.obstacle_at(positions, index);
                let kept = &mut self.points[*first_vertex as usize..][..given.len()];
                if kept != given {
                    kept.copy_from_slice(given);
                    still = false;
                }
            }
        }
        still
    }
}

fn check_vertices(object: &str, vertices: &[Point], count: usize) -> Result<()> {
    ensure!(vertices.len() == count, "{object} has {count} vertices, but {} are given", vertices.len());
    let is_in_range =
        |p: &Point| [p.x, p.y, p.z].iter().fold(true, |all, c| all & (c.abs() <= MAX_COORDINATE));
    match vertices.iter().position(|vertex| !is_in_range(vertex)) {
        None => Ok(()),
        Some(index) => Err(Error::Invalid(format!(
            "vertex {index} of {object} has a coordinate that is not a number within ±{MAX_COORDINATE:e}"
        ))),
    }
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
