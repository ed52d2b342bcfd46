//! Sweeps of rigid bodies under screws.

mod boxes;
mod course;
mod features;
mod holes;
mod meshes;
mod profile;
mod resting;
mod span;
mod spheres;
mod trees;

pub use course::SweepOptions;
pub use meshes::{Contact, Feature, Moving, Start, sweep};
pub use spheres::{Obstacle, SphereHit, sweep_sphere};
pub use trees::{TreeHit, sweep_trees};
