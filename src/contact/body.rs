//! One of the two bodies of a contact query: its features, placed, and the tests of points against it.

use crate::mesh::{Cone, ConvexFeatures, Corner, Edge, Posed, SolidKind};
use crate::{Point, Vector};

/// The sine of the angle by which a normal may leave a feature's cone. It lets a box that is tilted by up to 8°
/// keep all four corners of its base.
pub(super) const CONE_SLACK: f64 = 0.15;

/// The radius of the ball that tests whether a point is exposed, as a fraction of the body's diagonal. It is wider
/// than a hairline crack.
const PROBE: f64 = 4e-4;

/// Whether two placed cones may come within the slack of each other.
#[inline]
pub(super) fn cones_meet(first: &Cone, second: &Cone) -> bool {
    let reach = first.radius + second.radius + CONE_SLACK;
    (first.axis - second.axis).norm_squared() <= reach * reach
}

pub(super) struct Body<'a> {
    /// A soup whose gaps can be closed is its welded copy.
    pub posed: Posed<'a>,
    pub features: &'a ConvexFeatures,
}

impl<'a> Body<'a> {
    pub fn new(Posed { mesh, pose }: Posed<'a>) -> Self {
        let mesh = mesh.solid().boundary(mesh);
        Self { posed: mesh.at(pose), features: mesh.convex_features() }
    }

    #[inline]
    pub fn vertex(&self, vertex: u32) -> Point {
        self.posed.vertex(vertex as usize)
    }

    #[inline]
    pub fn ends(&self, edge: &Edge) -> [Point; 2] {
        [self.vertex(edge.ends[0]), self.vertex(edge.ends[1])]
    }

    /// A cone in the world. That of A, which is `side` 0, is reversed, so that both point from B to A.
    #[inline]
    pub fn placed_cone(&self, side: usize, cone: &Cone) -> Cone {
        Cone { axis: self.turned(&cone.axis) * [-1.0, 1.0][side], radius: cone.radius }
    }

    /// A direction of the body's frame, in the world.
    #[inline]
    pub fn turned(&self, vector: &Vector) -> Vector {
        self.posed.pose.rotation() * vector
    }

    /// The unit vector `outward` in the body's frame, unless it is plainly outside the cone.
    #[inline]
    fn within_cone(&self, cone: &Cone, outward: &Vector) -> Option<Vector> {
        let outward = self.posed.pose.rotation().tr_mul(outward);
        (outward.dot(&cone.axis) >= 0.0).then_some(outward)
    }

    /// Whether a corner can press along the unit vector `outward`.
    pub fn corner_faces(&self, corner: &Corner, outward: &Vector) -> bool {
        let vertices = self.posed.mesh.vertices();
        self.within_cone(&corner.cone, outward).is_some_and(|outward| {
            self.features.neighbours(corner).iter().all(|&neighbour| {
                let arm = vertices[neighbour as usize] - vertices[corner.vertex as usize];
                let height = arm.dot(&outward);
                height <= 0.0 || height * height <= CONE_SLACK * CONE_SLACK * arm.norm_squared()
            })
        })
    }

    /// The same for an edge, to which `outward` is perpendicular.
    pub fn edge_faces(&self, edge: &Edge, outward: &Vector) -> bool {
        self.within_cone(&edge.cone, outward)
            .is_some_and(|outward| edge.wings.iter().all(|wing| wing.dot(&outward) <= CONE_SLACK))
    }

    /// Whether `point` is in the solid, or within `margin` of its faces. A sheet holds nothing.
    pub fn holds(&self, point: &Point, margin: f64) -> bool {
        let (mesh, local) = (self.posed.mesh, self.posed.pose.unplace(point));
        mesh.solid_kind() != SolidKind::Sheet && (mesh.contains(&local) || self.is_within(&local, margin))
    }

    /// Whether the surface at `point` is inside another part, as the wall of a tile is in its neighbour.
    pub fn is_buried(&self, point: &Point, outward: &Vector) -> bool {
        let step = PROBE / 16.0 * self.posed.mesh.bounds().diagonal();
        let local = self.posed.pose.unplace(&(point + outward * step));
        self.posed.mesh.contains(&local) && !self.is_within(&local, step / 2.0)
    }

    /// Whether a small ball, no wider than `room`, can touch `point` from `outward`. This finds the neighbours
    /// that a feature's cone does not know of: those across a crack, or of another part.
    pub fn is_exposed(&self, point: &Point, outward: &Vector, room: f64) -> bool {
        let radius = room.min(PROBE * self.posed.mesh.bounds().diagonal());
        let center = self.posed.pose.unplace(&(point + outward * radius));
        !self.is_within(&center, radius * (1.0 - CONE_SLACK * CONE_SLACK))
    }

    /// Whether `point` is farther than `depth` from the faces.
    pub fn is_beyond(&self, point: &Point, depth: f64) -> bool {
        !self.is_within(&self.posed.pose.unplace(point), depth)
    }

    fn is_within(&self, local: &Point, distance: f64) -> bool {
        self.posed.mesh.distance_within(local, distance..=distance).is_finite()
    }
}
