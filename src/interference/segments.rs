//! The segments in which faces of two meshes cross, with every tie broken by simulation of simplicity.

use crate::Point;
use crate::geometry::predicates::orient3d;
use crate::mesh::Posed;
use crate::narrow::curves::End;
use crate::narrow::triangles::{Crossing, Piercing, Ties, classify};

/// An edge of one body through a face of the other: one end of a [`Segment`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct EdgeCrossing {
    pub piercing: Piercing,
    /// The edge's welded vertices, in the order of its own face.
    pub edge: [u32; 2],
    /// The face that it passes through.
    pub face: usize,
    pub point: Point,
    /// The point's parameter along the edge.
    pub parameter: f64,
}

/// Segments are joined by edge and face, and never by position: without the perturbation, some have no length.
impl End for EdgeCrossing {
    const IS_DIRECTED: bool = true;
    type Key = (usize, u32, u32, usize);

    /// The faces on both sides of the edge give the same.
    fn key(&self) -> Self::Key {
        let [from, to] = self.edge;
        (self.piercing.owner, from.min(to), from.max(to), self.face)
    }

    fn point(&self) -> Point {
        self.point
    }
}

impl EdgeCrossing {
    /// 1 if the edge ends in front of the pierced face, and -1 if behind.
    pub fn side(&self) -> i8 {
        if self.piercing.is_rising { 1 } else { -1 }
    }
}

/// It runs along nB × nA, for the normals of the two faces as they are given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub faces: [usize; 2],
    pub ends: [EdgeCrossing; 2],
}

/// Every segment, sorted by its faces.
pub(crate) fn segments(bodies: [&Posed; 2]) -> Vec<Segment> {
    let mut found = Vec::new();
    bodies[0].find_faces(bodies[1], |faces| {
        found.extend(Segment::new(bodies, faces));
        false
    });
    found.sort_by_cached_key(|segment| segment.faces);
    found
}

impl Segment {
    fn new(bodies: [&Posed; 2], faces: [usize; 2]) -> Option<Self> {
        let triangles = [&bodies[0].triangle(faces[0]), &bodies[1].triangle(faces[1])];
        let Crossing::Segment(piercings) = classify(triangles, Ties::Perturb) else { return None };
        let ends = piercings.map(|piercing @ Piercing { owner, corner, .. }| {
            let (mesh, (point, parameter)) = (bodies[owner].mesh, piercing.locate(triangles));
            let edge = [corner, (corner + 1) % 3]
                .map(|k| mesh.parts().welded[mesh.faces()[faces[owner]][k] as usize]);
            EdgeCrossing { piercing, edge, face: faces[1 - owner], point, parameter }
        });
        Some(Self { faces, ends })
    }

    /// Whether an end lies strictly within both its edge and its face, without the perturbation.
    pub fn is_strict(&self, bodies: [&Posed; 2]) -> bool {
        self.ends.iter().any(|EdgeCrossing { piercing, edge, face, .. }| {
            let [p, q] = edge.map(|vertex| bodies[piercing.owner].vertex(vertex as usize));
            let [a, b, c] = bodies[1 - piercing.owner].triangle(*face);
            [p, q].iter().all(|end| orient3d(&a, &b, &c, end) != 0)
                && [(a, b), (b, c), (c, a)].iter().all(|(from, to)| orient3d(&p, &q, from, to) != 0)
        })
    }
}
