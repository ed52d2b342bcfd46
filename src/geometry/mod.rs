//! Primitives, exact predicates and tolerances.

mod aabb;
mod sphere;
pub mod tolerance;

pub use aabb::Aabb;
pub use sphere::Sphere;

/// A position.
pub type Point = nalgebra::Point3<f64>;
/// A direction or displacement.
pub type Vector = nalgebra::Vector3<f64>;
