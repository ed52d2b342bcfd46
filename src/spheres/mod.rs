//! Sphere sets and trees, and the proof that they cover a mesh.

mod tree;

pub use tree::{Level, SphereTree};
