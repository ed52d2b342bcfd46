//! What a mesh is, and what is wrong with it.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::SolidKind;
use super::topology::Topology;
use crate::geometry::crossing::faces_cross;
use crate::geometry::predicates::viewing_axis;
use crate::{Aabb, Mesh};

/// A mesh's size, its solid and its defects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MeshInfo {
    /// The number of triangles.
    pub triangles: usize,
    /// The number of vertices.
    pub vertices: usize,
    /// The summed area of the triangles.
    pub area: f64,
    /// The box around the triangles.
    pub bounds: Aabb,
    /// Whether it has no holes, once vertices at equal positions count as one.
    pub closed: bool,
    /// The solid's volume; `None` for a sheet.
    pub volume: Option<f64>,
    /// Half the width of the volume's 95% interval: 0 unless overlaps or a soup had to be sampled.
    pub volume_error: Option<f64>,
    /// What "inside" means.
    pub solid: SolidKind,
    /// The number of connected parts.
    pub parts: usize,
    /// What is wrong with it.
    pub defects: Defects,
}

/// Counts of what a clean mesh has none of. Vertices at equal positions count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Defects {
    /// Boundary loops.
    pub holes: usize,
    /// Edges of only one face.
    pub boundary_edges: usize,
    /// Edges of more than two faces.
    pub non_manifold_edges: usize,
    /// Faces that point into the solid, or against the rest of their sheet.
    pub flipped_faces: usize,
    /// Faces whose corners lie exactly on a line.
    pub degenerate_faces: usize,
    /// Faces with the same corners as an earlier one.
    pub duplicate_faces: usize,
    /// Faces that meet another anywhere but at a shared corner or edge.
    pub crossing_faces: usize,
    /// Vertices in use at the position of another.
    pub unwelded_vertices: usize,
    /// Vertices that no face uses.
    pub unused_vertices: usize,
}

impl Mesh {
    /// Measures the mesh and looks for defects, including an exact search for self-crossings.
    pub fn info(&self) -> MeshInfo {
        let (solid, volume) = (self.solid(), self.volume());
        let topology = Topology::new(self);
        let has_area: Vec<bool> = self.triangles().map(|corners| viewing_axis(&corners).is_some()).collect();
        let (mut used, mut position_used) =
            (vec![false; self.vertices().len()], vec![false; self.vertices().len()]);
        for &vertex in self.faces().iter().flatten() {
            used[vertex as usize] = true;
            position_used[topology.welded[vertex as usize] as usize] = true;
        }
        let count = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count();
        let mut defects = Defects {
            holes: solid.repairs.holes,
            flipped_faces: solid.repairs.flipped_faces,
            degenerate_faces: has_area.len() - count(&has_area),
            duplicate_faces: topology.duplicate_faces,
            crossing_faces: self.crossing_faces(&topology, &has_area),
            unwelded_vertices: count(&used) - count(&position_used),
            unused_vertices: used.len() - count(&used),
            ..Defects::default()
        };
        topology.for_each_edge(|_, uses| {
            defects.boundary_edges += usize::from(uses.len() == 1);
            defects.non_manifold_edges += usize::from(uses.len() > 2);
        });
        MeshInfo {
            triangles: self.faces().len(),
            vertices: self.vertices().len(),
            area: self.area(),
            bounds: self.bounds(),
            closed: defects.holes == 0 && solid.repairs.parts > 0,
            volume: volume.map(|volume| volume.value),
            volume_error: volume.map(|volume| volume.half_width()),
            solid: solid.kind,
            parts: solid.repairs.parts,
            defects,
        }
    }

    fn crossing_faces(&self, topology: &Topology, has_area: &[bool]) -> usize {
        let counts = |face: usize| has_area[face] && topology.counts[face];
        let corners = |face: usize| self.faces()[face].map(|v| topology.welded[v as usize]);
        let crosses = |face: usize| {
            let crosses = |other| {
                other != face && counts(other) && faces_cross(self.vertices(), corners(face), corners(other))
            };
            self.bvh().find_overlapping(&Aabb::around(self.triangle(face)), crosses).is_some()
        };
        self.bvh().order().par_iter().filter(|&&face| counts(face as usize) && crosses(face as usize)).count()
    }
}
