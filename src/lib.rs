//! Collisions of rigid meshes and cloth, with guarantees.

mod error;
mod progress;

pub mod formats;
pub mod geometry;
pub mod mesh;
pub mod shapes;
pub mod spheres;

pub use error::{Error, Place, Result};
pub use geometry::{Aabb, Point, Sphere, Vector};
pub use mesh::Mesh;
pub use nalgebra;
pub use progress::Progress;
pub use spheres::{Level, SphereTree};
