//! What a sphere tree is tested against.

use crate::geometry::tolerance::PLACING_DRIFT;
use crate::proximity::Primitive;
use crate::{Mesh, Point, Pose, Sphere, SphereTree};

/// What a [`SphereTree`] is tested against, in its own frame. Each kind converts with `into`, so the queries
/// take a tree, a mesh or a primitive as it is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Collider<'a> {
    /// The leaves of another tree.
    Tree(&'a SphereTree),
    /// A mesh's faces and its solid, with the caps over its holes.
    Mesh(&'a Mesh),
    /// A sphere, a plane or another primitive.
    Primitive(&'a Primitive),
}

impl<'a> From<&'a SphereTree> for Collider<'a> {
    fn from(tree: &'a SphereTree) -> Self {
        Self::Tree(tree)
    }
}

impl<'a> From<&'a Mesh> for Collider<'a> {
    fn from(mesh: &'a Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

impl<'a> From<&'a Primitive> for Collider<'a> {
    fn from(primitive: &'a Primitive) -> Self {
        Self::Primitive(primitive)
    }
}

impl Collider<'_> {
    /// A bound on how far rounding moves a point of it at `pose`.
    pub(super) fn drift(&self, pose: &Pose) -> f64 {
        match self {
            Self::Tree(tree) => tree.leaf_hierarchy().drift(pose),
            Self::Mesh(mesh) => mesh.at(*pose).drift(),
            Self::Primitive(primitive) => {
                PLACING_DRIFT * (primitive.bounds().magnitude() + pose.translation().amax())
            }
        }
    }

    /// Its point that is nearest to `point`, which is that point itself inside. Of a tree, only the leaf
    /// `index` counts.
    pub(super) fn closest_point(&self, index: usize, point: &Point) -> Point {
        match self {
            Self::Tree(tree) => Primitive::ball(tree.leaves()[index]).closest_point(point),
            Self::Mesh(mesh) if mesh.contains(point) => *point,
            Self::Mesh(mesh) => mesh.solid().closest_point(mesh, point),
            Self::Primitive(primitive) => primitive.closest_point(point),
        }
    }
}

/// The gap between a sphere and a mesh, or infinity beyond `reach`. If they overlap, it is only known not to be
/// positive.
///
/// The caps count, since without them a sphere that is clear of the faces could be partly inside.
pub(super) fn gap_to_mesh(mesh: &Mesh, &Sphere { center, radius }: &Sphere, reach: f64) -> f64 {
    let boundaries = [Some(mesh), mesh.solid().cap_mesh()].into_iter().flatten();
    let distances = boundaries.map(|boundary| boundary.distance_within(&center, radius..=radius + reach));
    let distance = distances.fold(f64::INFINITY, f64::min);
    if distance > radius && mesh.contains(&center) { -radius } else { distance - radius }
}
