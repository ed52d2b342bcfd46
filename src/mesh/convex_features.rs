//! The vertices, edges and faces by which a mesh can press on another, and the directions in which each can.
//!
//! Those directions are the feature's normal cone: the ones along which no neighbour reaches farther. A flat or
//! concave edge has none of its own, nor has a vertex with no convex edge, so they are left out.

use std::ops::Range;

use super::{Sets, SolidKind};
use crate::geometry::{triangle, unit};
use crate::{Mesh, Vector};

/// In place of the index of a corner or an edge.
const NONE: u32 = u32::MAX;

/// An edge is convex if the sine of its bend is above this, which is clear of the error of a normal.
const CONVEX_BEND: f64 = 1e-9;

/// Faces are one facet if the sine of their bend is below this, which allows for coordinates in `f32`.
const FLAT_BEND: f64 = 1e-4;

/// A face has no normal if its area is below this fraction of its squared sides.
const LEAST_AREA: f64 = 1e-12;

/// A ball that holds the unit vectors of a normal cone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    /// A unit vector out of the solid, within a right angle of all the cone. It is zero on a sheet.
    pub axis: Vector,
    pub radius: f64,
}

impl Cone {
    pub const ANY: Self = Self { axis: Vector::new(0.0, 0.0, 0.0), radius: 1.0 };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// The unit normal, outward on a solid. It is zero if the face has no area, or is a wall between flush parts.
    pub normal: Vector,
    pub is_two_sided: bool,
    /// The lowest of the faces that are joined to it in its plane.
    pub facet: u32,
    corners: [u32; 3],
    edges: [u32; 3],
}

/// A convex edge, or one at which the surface ends or branches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// Its welded vertices, the lower first.
    pub ends: [u32; 2],
    /// The unit vector into each of its faces, at a right angle to it. An open edge has one twice.
    pub wings: [Vector; 2],
    pub cone: Cone,
    pub is_open: bool,
    /// One of its faces.
    pub owner: u32,
}

/// An end of an [`Edge`].
#[derive(Clone, Debug)]
pub(crate) struct Corner {
    pub vertex: u32,
    pub cone: Cone,
    pub is_open: bool,
    /// One of its faces.
    pub owner: u32,
    neighbours: Range<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct ConvexFeatures {
    pub faces: Vec<Face>,
    pub edges: Vec<Edge>,
    pub corners: Vec<Corner>,
    /// For each welded vertex, the tangent of the sharpest concave bend of an edge there, up to 1.
    pub hollows: Vec<f64>,
    /// Each welded vertex with each of its faces, in order, and where those of each vertex begin.
    stars: Vec<[u32; 2]>,
    star_starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl ConvexFeatures {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let corners_of = |face: u32| mesh.welded_face(face as usize);
        let all_faces = || 0..mesh.faces().len() as u32;
        let mut stars: Vec<[u32; 2]> =
            all_faces().flat_map(|face| corners_of(face).map(|vertex| [vertex, face])).collect();
        stars.sort_unstable();
        let start = |vertex: u32| stars.partition_point(|entry| entry[0] < vertex) as u32;
        let mut features = Self {
            faces: all_faces().map(|face| Face::new(mesh, face)).collect(),
            edges: Vec::new(),
            corners: Vec::new(),
            hollows: vec![0.0; mesh.vertices().len()],
            star_starts: (0..=mesh.vertices().len() as u32).map(start).collect(),
            stars,
            neighbours: Vec::new(),
        };
        features.add_edges(mesh);
        let mut ends: Vec<(u32, bool)> =
            features.edges.iter().flat_map(|edge| edge.ends.map(|end| (end, edge.is_open))).collect();
        ends.sort_unstable();
        for same in ends.chunk_by(|a, b| a.0 == b.0) {
            features.add_corner(mesh, same[0].0, same.iter().any(|end| end.1));
        }
        features
    }

    /// The faces at a welded vertex.
    pub fn star(&self, vertex: u32) -> impl Iterator<Item = usize> {
        let [from, to] = [0, 1].map(|k| self.star_starts[vertex as usize + k] as usize);
        self.stars[from..to].iter().map(|entry| entry[1] as usize)
    }

    /// The vertices that share an edge with a corner.
    pub fn neighbours(&self, corner: &Corner) -> &[u32] {
        &self.neighbours[corner.neighbours.start as usize..corner.neighbours.end as usize]
    }

    fn add_edges(&mut self, mesh: &Mesh) {
        let mut sides = Vec::with_capacity(3 * self.faces.len());
        for face in (0..self.faces.len()).filter(|&face| self.faces[face].has_normal()) {
            let corners = mesh.welded_face(face);
            for k in 0..3 {
                let [from, to] = [corners[k], corners[(k + 1) % 3]];
                sides.push(([from.min(to), from.max(to)], face as u32, k as u8));
            }
        }
        sides.sort_unstable();
        let mut facets = Sets::new(self.faces.len());
        for star in sides.chunk_by(|a, b| a.0 == b.0) {
            let (ends, is_open) = (star[0].0, star.len() != 2);
            // Where the surface ends or branches, each face has the edge to itself.
            for sides in star.chunks(if is_open { 1 } else { 2 }) {
                let sides =
                    [sides[0], sides[sides.len() - 1]].map(|(_, face, k)| (face as usize, k as usize));
                let faces = sides.map(|(face, _)| self.faces[face]);
                let wings = sides.map(|(face, k)| wing(mesh, face, k));
                let (bend, is_folded) = (-wings[1].dot(&faces[0].normal), wings[0].dot(&wings[1]) > 0.0);
                let is_two_sided = faces.iter().any(|face| face.is_two_sided);
                if bend.abs() < FLAT_BEND && !is_folded {
                    facets.join(sides[0].0, sides[1].0, false);
                } else if !is_open && (bend < 0.0 || is_two_sided) {
                    let tangent =
                        if is_folded { 1.0 } else { (bend / wings[0].dot(&wings[1])).abs().min(1.0) };
                    for end in ends.map(|end| end as usize) {
                        self.hollows[end] = self.hollows[end].max(tangent);
                    }
                }
                let is_flat = bend.abs() <= CONVEX_BEND && !is_folded;
                if is_flat || (bend < -CONVEX_BEND && !is_two_sided && !is_open) {
                    continue;
                }
                let cone = match unit(&(faces[0].normal + faces[1].normal - wings[0] - wings[1])) {
                    Some(axis) if !is_two_sided => {
                        Cone { axis, radius: if is_open { 2.0 } else { (axis - faces[0].normal).norm() } }
                    }
                    _ => Cone::ANY,
                };
                sides.iter().for_each(|&(face, k)| self.faces[face].edges[k] = self.edges.len() as u32);
                self.edges.push(Edge { ends, wings, cone, is_open, owner: sides[0].0 as u32 });
            }
        }
        self.faces.iter_mut().enumerate().for_each(|(index, face)| face.facet = facets.find(index).0 as u32);
    }

    /// The cone's axis is the angle-weighted normal (Bærentzen and Aanæs 2005).
    fn add_corner(&mut self, mesh: &Mesh, vertex: u32, is_open: bool) {
        let star: Vec<usize> = self.star(vertex).filter(|&face| self.faces[face].has_normal()).collect();
        let (mut sum, mut neighbours) = (Vector::zeros(), Vec::new());
        for &face in &star {
            let corners = mesh.welded_face(face);
            let k = corners.iter().position(|&corner| corner == vertex).unwrap_or(0);
            let others = [corners[(k + 1) % 3], corners[(k + 2) % 3]];
            let [u, v] =
                others.map(|other| mesh.vertices()[other as usize] - mesh.vertices()[vertex as usize]);
            sum += self.faces[face].normal * libm::atan2(u.cross(&v).norm(), u.dot(&v));
            neighbours.extend(others);
            self.faces[face].corners[k] = self.corners.len() as u32;
        }
        let faces = || star.iter().map(|&face| &self.faces[face]);
        let cone = match unit(&sum) {
            Some(axis) if !faces().any(|face| face.is_two_sided) => {
                let radius = faces().map(|face| (face.normal - axis).norm()).fold(0.0, f64::max);
                // The faces' normals span the cone, and only a cap of less than a hemisphere holds what they span.
                Cone { axis, radius: if is_open || radius > 1.4 { 2.0 } else { radius } }
            }
            _ => Cone::ANY,
        };
        neighbours.sort_unstable();
        neighbours.dedup();
        let from = self.neighbours.len() as u32;
        self.neighbours.extend(neighbours);
        let neighbours = from..self.neighbours.len() as u32;
        self.corners.push(Corner { vertex, cone, is_open, owner: star[0] as u32, neighbours });
    }
}

impl Face {
    fn new(mesh: &Mesh, face: u32) -> Self {
        let (solid, corners @ [a, b, c]) = (mesh.solid(), mesh.triangle(face as usize));
        let (sign, facing) = (solid.signs[face as usize], solid.facings[face as usize]);
        let area = triangle::vector_area(&corners) * if facing < 0 { -1.0 } else { 1.0 };
        let is_surface = (facing != 0 || solid.kind == SolidKind::Soup)
            && area.norm() > LEAST_AREA * ((b - a).norm_squared() + (c - a).norm_squared());
        Self {
            normal: unit(&area).filter(|_| is_surface).unwrap_or_default(),
            is_two_sided: sign == 0 || solid.kind == SolidKind::Sheet,
            facet: face,
            corners: [NONE; 3],
            edges: [NONE; 3],
        }
    }

    pub fn has_normal(&self) -> bool {
        self.normal != Vector::zeros()
    }

    pub fn cone(&self) -> Cone {
        if self.is_two_sided { Cone::ANY } else { Cone { axis: self.normal, radius: 0.0 } }
    }

    /// The indices of its corners that are features.
    pub fn corners(&self) -> impl Iterator<Item = usize> + use<> {
        self.corners.into_iter().filter(|&index| index != NONE).map(|index| index as usize)
    }

    /// The same for its edges.
    pub fn edges(&self) -> impl Iterator<Item = usize> + use<> {
        self.edges.into_iter().filter(|&index| index != NONE).map(|index| index as usize)
    }
}

/// The unit vector into a face, from the side that starts at its corner `k`.
fn wing(mesh: &Mesh, face: usize, k: usize) -> Vector {
    let corners = mesh.triangle(face);
    unit(&triangle::vector_area(&corners).cross(&(corners[(k + 1) % 3] - corners[k]))).unwrap_or_default()
}

impl Mesh {
    /// A face's vertices, each as the first one at its position.
    pub(crate) fn welded_face(&self, face: usize) -> [u32; 3] {
        let welded = &self.parts().welded;
        let [a, b, c] = self.faces()[face];
        [welded[a as usize], welded[b as usize], welded[c as usize]]
    }
}
