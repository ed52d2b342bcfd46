//! Primitives, poses, exact predicates and power diagrams.

mod aabb;
pub(crate) mod axes;
pub(crate) mod double;
mod enclosing;
pub(crate) mod exact;
pub(crate) mod lanes;
pub(crate) mod morton;
pub(crate) mod perturbation;
pub(crate) mod polygon;
mod pose;
pub(crate) mod power;
pub(crate) mod predicates;
mod sphere;
pub mod tolerance;
pub(crate) mod triangle;

pub use aabb::Aabb;
pub use pose::Pose;
pub use sphere::Sphere;

/// A position.
pub type Point = nalgebra::Point3<f64>;
/// A direction or displacement.
pub type Vector = nalgebra::Vector3<f64>;

/// The direction of a vector of any finite size but zero.
pub(crate) fn unit(vector: &Vector) -> Option<Vector> {
    Some((vector / vector.amax()).normalize()).filter(|unit| unit.iter().all(|c| c.is_finite()))
}
