//! Sweeps of rigid bodies under screws.

mod boxes;
mod course;
mod features;
mod meshes;
mod span;
mod spheres;
mod trees;

pub use course::SweepOptions;
pub use meshes::{Contact, Feature, Moving, Start, sweep};
pub use spheres::{Obstacle, SphereHit, sweep_sphere};
pub use trees::{TreeHit, sweep_trees};
