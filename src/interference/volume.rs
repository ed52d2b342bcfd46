//! The volume of the overlap, by the divergence theorem.
//!
//! Each face adds a cone on its area inside the other body. Measured from the face's first corner, that
//! area is the triangles on its segments plus the one on the inside share of the opposite edge, so no
//! polygon is ever built.

use foldhash::{HashSet, HashSetExt};

use super::segments::{NUDGES, Segment};
use crate::geometry::triangle;
use crate::mesh::{Posed, SolidKind};
use crate::{Point, Vector};

/// An overlap's volume may be rounding alone below this share of the sizes of the cones that it sums.
const VOLUME_ROUNDING: f64 = 16.0 * f64::EPSILON;

/// What two closed meshes enclose together.
pub(super) struct Overlap {
    pub volume: f64,
    /// A volume below this may be rounding alone.
    noise: f64,
    /// For each body's welded vertices, the other body's winding number.
    pub windings: [Vec<i32>; 2],
}

impl Overlap {
    /// `None` unless both meshes are closed.
    pub fn new(bodies: [&Posed; 2], segments: &[Segment]) -> Option<Self> {
        if !are_closed(bodies) {
            return None;
        }
        let windings = [0, 1].map(|body| windings(bodies, body, segments));
        let sign = |body: usize, face: usize| f64::from(bodies[body].mesh.solid().signs[face]);
        // An apex at the overlap keeps the cones small.
        let mut apex: Option<Point> = segments.first().map(|segment| segment.ends[0].point);
        let (mut volume, mut magnitude) = (0.0, 0.0);
        let mut add = |corners: &[Point; 3], area: Vector| {
            let arm = corners[0] - *apex.get_or_insert(corners[0]);
            volume += area.dot(&arm) / 3.0;
            magnitude += area.lp_norm(1) * arm.lp_norm(1);
        };
        for body in 0..2 {
            let (mesh, windings) = (bodies[body].mesh, &windings[body]);
            let welded = &mesh.parts().welded;
            for (face, vertices) in mesh.faces().iter().enumerate() {
                let winding = windings[welded[vertices[1] as usize] as usize];
                if winding != 0 {
                    let corners = bodies[body].triangle(face);
                    add(&corners, triangle::vector_area(&corners) * f64::from(winding) * sign(body, face));
                }
            }
            for Segment { faces, ends } in segments {
                let corners = bodies[body].triangle(faces[body]);
                let weight = sign(0, faces[0]) * sign(1, faces[1]);
                add(
                    &corners,
                    triangle::vector_area(&[corners[0], ends[1 - body].point, ends[body].point]) * weight,
                );
                for end in ends.iter().filter(|end| end.piercing.body == body && end.corner == 1) {
                    add(
                        &corners,
                        triangle::vector_area(&corners) * (-f64::from(end.side) * end.rest * weight),
                    );
                }
            }
        }
        Some(Self { volume: f64::max(volume, 0.0), noise: VOLUME_ROUNDING * magnitude, windings })
    }

    pub fn is_empty(&self) -> bool {
        self.volume <= self.noise
    }
}

pub(super) fn are_closed(bodies: [&Posed; 2]) -> bool {
    bodies.iter().all(|body| body.mesh.solid_kind() == SolidKind::Closed)
}

/// One ray for each part; from there, the winding number changes only where an edge pierces a face.
fn windings(bodies: [&Posed; 2], body: usize, segments: &[Segment]) -> Vec<i32> {
    let (parts, other) = (bodies[body].mesh.parts(), bodies[1 - body]);
    let (mut windings, mut seen) = (vec![0; parts.parents.len()], HashSet::new());
    for end in segments.iter().flat_map(|segment| &segment.ends).filter(|end| end.piercing.body == body) {
        let [low, high] = end.piercing.edge;
        let (from, to) = if end.ascends { (low, high) } else { (high, low) };
        let step = -i32::from(end.side * other.mesh.solid().signs[end.piercing.face]);
        for (parent, child, step) in [(from, to, step), (to, from, -step)] {
            if parts.parents[child as usize] == parent && seen.insert(end.piercing) {
                windings[child as usize] += step;
            }
        }
    }
    for vertex in parts.order.iter().map(|&vertex| vertex as usize) {
        windings[vertex] += match parts.parents[vertex] as usize {
            root if root == vertex => other.winding_number(&bodies[body].vertex(root), NUDGES[body]),
            parent => windings[parent],
        };
    }
    windings
}
