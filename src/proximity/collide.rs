//! The exact test of whether two meshes collide.

use crate::mesh::Posed;

/// Whether a face of `a` and a face of `b` share a point, or a connected part of one lies wholly in the
/// other's solid. Exact for the placed vertices, except that a soup's inside is an estimate.
///
/// ```
/// use osculate::{Pose, proximity::collide, shapes};
///
/// let ring = shapes::builtin("torus")?;
/// assert!(collide(ring.at("0.1,0,0".parse()?), ring.at(Pose::identity())));
/// assert!(!collide(ring.at("0,0,9".parse()?), ring.at(Pose::identity())));
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias = "intersection_test")]
pub fn collide(a: Posed<'_>, b: Posed<'_>) -> bool {
    !a.is_remote_from(&b) && (a.intersecting_faces(&b).is_some() || a.enclosed_vertex(&b).is_some())
}
