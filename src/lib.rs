//! Collisions of rigid meshes and cloth, with guarantees.

mod bvh;
mod error;
mod progress;
mod random;
mod statistics;

pub mod compare;
pub mod continuous;
pub mod formats;
pub mod geometry;
pub mod interference;
pub mod measure;
pub mod mesh;
pub mod motion;
pub mod pack;
pub mod proximity;
pub mod shapes;
pub mod spheres;

pub use error::{Error, Place, Result};
pub use geometry::{Aabb, Point, Pose, Sphere, Vector};
pub use mesh::Mesh;
pub use nalgebra;
pub use progress::Progress;
pub use spheres::{Level, SphereTree};
pub use statistics::Estimate;
