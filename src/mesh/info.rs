//! What a mesh is, and what is wrong with it.

use serde::{Deserialize, Serialize};

use super::self_intersections::count_intersecting_faces;
use super::topology::Topology;
use super::{MassProperties, SolidKind};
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
    /// Whether it has no holes or cracks, once vertices at equal positions count as one.
    pub closed: bool,
    /// The solid's volume; `None` for a sheet.
    pub volume: Option<f64>,
    /// Half the width of the volume's 95% interval: 0 unless overlaps or a soup had to be sampled.
    pub volume_error: Option<f64>,
    /// The solid's centroid and inertia tensor; `None` for a sheet.
    pub mass_properties: Option<MassProperties>,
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
    /// Boundary loops, once hairline cracks are closed.
    pub holes: usize,
    /// Edges that meet their neighbours only within a hairline, or at T-junctions.
    #[serde(default)]
    pub cracked_edges: usize,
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
    #[doc(alias = "self_intersections")]
    pub crossing_faces: usize,
    /// Vertices in use at the position of another.
    pub unwelded_vertices: usize,
    /// Vertices that no face uses.
    pub unused_vertices: usize,
}

impl Mesh {
    /// Measures the mesh and looks for defects, including an exact search for self-intersections.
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
            cracked_edges: solid.repairs.cracked_edges,
            flipped_faces: solid.repairs.flipped_faces,
            degenerate_faces: has_area.len() - count(&has_area),
            duplicate_faces: topology.duplicate_faces,
            crossing_faces: count_intersecting_faces(self, &topology, &has_area),
            unwelded_vertices: count(&used) - count(&position_used),
            unused_vertices: used.len() - count(&used),
            ..Defects::default()
        };
        topology.for_each_edge(|_, star| {
            defects.boundary_edges += usize::from(star.len() == 1);
            defects.non_manifold_edges += usize::from(star.len() > 2);
        });
        MeshInfo {
            triangles: self.faces().len(),
            vertices: self.vertices().len(),
            area: self.area(),
            bounds: self.bounds(),
            closed: defects.holes == 0 && defects.cracked_edges == 0 && solid.repairs.parts > 0,
            volume: volume.map(|volume| volume.value),
            volume_error: volume.map(|volume| volume.half_width()),
            mass_properties: self.mass_properties(),
            solid: solid.kind,
            parts: solid.repairs.parts,
            defects,
        }
    }
}
