//! The volume of the overlap, by the divergence theorem.
//!
//! Each face adds the signed volume of a cone, from one apex, over its area inside the other body. Measured from
//! the face's first corner, that area is the triangles on its segments plus the one on the inside part of the
//! opposite edge, so no polygon is ever built.

use foldhash::{HashSet, HashSetExt};

use super::segments::Segment;
use crate::geometry::perturbation::PERTURBATIONS;
use crate::geometry::triangle;
use crate::mesh::{Posed, SolidKind};
use crate::narrow::curves::End;
use crate::{Point, Vector};

/// An overlap's volume may be rounding alone below this fraction of the sizes of the cones that it sums.
const VOLUME_ROUNDING: f64 = 16.0 * f64::EPSILON;

/// What two closed meshes enclose together.
pub(super) struct OverlapVolume {
    pub volume: f64,
    /// A volume below this may be rounding alone.
    noise: f64,
    /// For each body's welded vertices, the other body's winding number.
    pub windings: [Vec<i32>; 2],
}

impl OverlapVolume {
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
            let offset = corners[0] - *apex.get_or_insert(corners[0]);
            volume += area.dot(&offset) / 3.0;
            magnitude += area.lp_norm(1) * offset.lp_norm(1);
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
                for end in ends.iter().filter(|end| end.piercing.owner == body && end.piercing.corner == 1) {
                    add(
                        &corners,
                        triangle::vector_area(&corners)
                            * (-f64::from(end.side()) * (1.0 - end.parameter) * weight),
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

/// The other body's winding number at each vertex of `body`. One ray gives it at the root of each part's
/// spanning tree. Along the tree's edges it changes only where they pierce a face.
fn windings(bodies: [&Posed; 2], body: usize, segments: &[Segment]) -> Vec<i32> {
    let (parts, other) = (bodies[body].mesh.parts(), bodies[1 - body]);
    let (mut windings, mut seen) = (vec![0; parts.parents.len()], HashSet::new());
    for end in segments.iter().flat_map(|segment| &segment.ends).filter(|end| end.piercing.owner == body) {
        let [from, to] = end.edge;
        let step = -i32::from(end.side() * other.mesh.solid().signs[end.face]);
        for (parent, child, step) in [(from, to, step), (to, from, -step)] {
            if parts.parents[child as usize] == parent && seen.insert(end.key()) {
                windings[child as usize] += step;
            }
        }
    }
    for vertex in parts.order.iter().map(|&vertex| vertex as usize) {
        windings[vertex] += match parts.parents[vertex] as usize {
            root if root == vertex => other.winding_number(&bodies[body].vertex(root), PERTURBATIONS[body]),
            parent => windings[parent],
        };
    }
    windings
}
