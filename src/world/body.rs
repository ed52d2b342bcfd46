//! The shapes and roles of bodies, and the pairs that touch.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::broad::Filter;
use super::{BroadPhase, Groups};
use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, TOUCHING_DEPTH};
use crate::mesh::Posed;
use crate::proximity::{closest_faces, collide};
use crate::{Aabb, Error, Point, Pose, Result, Sphere, Vector};

/// What a body collides as.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape<'a> {
    /// A solid ball.
    Sphere(Sphere),
    /// A mesh and its solid.
    Mesh(Posed<'a>),
}

/// What a contact does to a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// It pushes and is pushed.
    #[default]
    #[doc(alias = "dynamic")]
    Free,
    /// It pushes, and never moves.
    #[doc(alias = "static")]
    Fixed,
    /// It does neither. [`Triggers`](super::Triggers) reports what enters and leaves it.
    #[doc(alias = "sensor")]
    Trigger,
}

/// One of many bodies.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// Its shape and place.
    pub shape: Shape<'a>,
    /// What it may hit.
    pub groups: Groups,
    /// What a contact does to it.
    pub role: Role,
}

impl<'a> Body<'a> {
    /// A free body that may hit any other, from a [`Sphere`] or a [`Posed`] mesh.
    pub fn new(shape: impl Into<Shape<'a>>) -> Self {
        Self { shape: shape.into(), groups: Groups::ALL, role: Role::Free }
    }
}

impl From<Sphere> for Shape<'_> {
    fn from(sphere: Sphere) -> Self {
        Self::Sphere(sphere)
    }
}

impl<'a> From<Posed<'a>> for Shape<'a> {
    fn from(mesh: Posed<'a>) -> Self {
        Self::Mesh(mesh)
    }
}

impl Shape<'_> {
    /// Its AABB, with room for rounding.
    #[doc(alias = "aabb")]
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Sphere(sphere) => sphere.bounds().grown(TOUCHING_DEPTH * sphere.radius),
            Self::Mesh(posed) => {
                let (half, center) = (posed.mesh.bounds().extents() / 2.0, self.center());
                let reach = posed.pose.rotation().abs() * half;
                Aabb { min: center - reach, max: center + reach }.grown(2.0 * posed.drift())
            }
        }
    }

    /// A sphere's centre, or the middle of a mesh's own box.
    pub fn center(&self) -> Point {
        match self {
            Self::Sphere(sphere) => sphere.center,
            Self::Mesh(posed) => posed.pose.place(&posed.mesh.bounds().center()),
        }
    }

    /// The radius of a ball about the centre that holds it.
    pub(super) fn radius(&self) -> f64 {
        match self {
            Self::Sphere(sphere) => sphere.radius,
            Self::Mesh(posed) => posed.mesh.bounds().diagonal() / 2.0,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Self::Sphere(Sphere { center, radius }) = self {
            ensure!(
                (0.0..=MAX_COORDINATE).contains(radius) && center.iter().all(|c| c.abs() <= MAX_COORDINATE),
                "a sphere needs a radius of at least 0, and numbers within ±{MAX_COORDINATE:e}"
            );
        }
        Ok(())
    }

    pub(super) fn shifted(&self, vector: &Vector) -> Self {
        match self {
            Self::Sphere(sphere) => Self::Sphere(Sphere::new(sphere.center + vector, sphere.radius)),
            Self::Mesh(posed) => Self::Mesh(posed.shifted(vector)),
        }
    }

    /// The shape as it is seen from outside a frame that stands at `pose`.
    pub(super) fn placed(&self, pose: &Pose) -> Self {
        match self {
            Self::Sphere(sphere) => Self::Sphere(Sphere::new(pose.place(&sphere.center), sphere.radius)),
            Self::Mesh(own) => {
                Self::Mesh(own.mesh.at(Pose::unchecked(pose.isometry() * own.pose.isometry())))
            }
        }
    }

    /// The distance between two spheres, or else between the surfaces, which must not cross if both are
    /// meshes. It changes no faster than the shapes move. A sphere meets a mesh's caps too.
    pub(super) fn surface_gap(&self, other: &Self) -> f64 {
        match (self, other) {
            (Self::Sphere(a), Self::Sphere(b)) => a.signed_distance(&b.center) - b.radius,
            (Self::Mesh(a), Self::Mesh(b)) => {
                let [p, q] = closest_faces(a, b).1;
                (p - q).norm()
            }
            (Self::Sphere(sphere), Self::Mesh(posed)) | (Self::Mesh(posed), Self::Sphere(sphere)) => {
                let center = posed.pose.unplace(&sphere.center);
                (posed.mesh.solid().closest_point(posed.mesh, &center) - center).norm() - sphere.radius
            }
        }
    }

    /// The gap or depth within which the two only touch.
    pub(super) fn touching_depth(&self, other: &Self) -> f64 {
        let radius = |shape: &Self| if let Self::Sphere(sphere) = shape { sphere.radius } else { f64::MAX };
        TOUCHING_DEPTH * radius(self).min(radius(other))
    }

    /// Whether two meshes collide, or a sphere is within `gap` of the other shape.
    pub(super) fn meets(&self, other: &Self, gap: f64) -> bool {
        match (self, other) {
            (Self::Mesh(a), Self::Mesh(b)) => collide(*a, *b),
            (Self::Sphere(sphere), Self::Mesh(posed)) | (Self::Mesh(posed), Self::Sphere(sphere)) => {
                self.surface_gap(other) <= gap || posed.mesh.contains(&posed.pose.unplace(&sphere.center))
            }
            (Self::Sphere(_), Self::Sphere(_)) => self.surface_gap(other) <= gap,
        }
    }
}

/// The pairs of bodies that touch or overlap and whose groups meet, in order.
///
/// It is exact for two meshes. A sphere touches what is within
/// [`TOUCHING_DEPTH`](crate::geometry::tolerance::TOUCHING_DEPTH) of its radius.
pub fn touching(bodies: &[Body<'_>]) -> Result<Vec<[usize; 2]>> {
    touching_where(&mut BroadPhase::default(), bodies, |_| false, |_, _| true)
}

/// The same, among the pairs whose roles are `wanted` and not both passive. The broad phase does not even
/// list passive pairs.
pub(super) fn touching_where(
    broad: &mut BroadPhase,
    bodies: &[Body<'_>],
    is_passive: fn(Role) -> bool,
    wanted: fn(Role, Role) -> bool,
) -> Result<Vec<[usize; 2]>> {
    for (index, body) in bodies.iter().enumerate() {
        body.shape.check().map_err(|cause| Error::Invalid(format!("body {index}: {cause}")))?;
    }
    let boxes: Vec<Aabb> = bodies.iter().map(|body| body.shape.bounds()).collect();
    let filter = |index: usize| {
        let Body { groups, role, .. } = bodies[index];
        Filter { groups, is_passive: is_passive(role) }
    };
    let touch = |pair: &[usize; 2]| {
        let [a, b] = pair.map(|index| &bodies[index]);
        wanted(a.role, b.role) && a.shape.meets(&b.shape, a.shape.touching_depth(&b.shape))
    };
    let mut pairs: Vec<_> = broad.filtered_pairs(&boxes, filter)?.par_iter().copied().filter(touch).collect();
    pairs.sort_unstable();
    Ok(pairs)
}
