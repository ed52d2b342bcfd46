//! Collisions in continuous time: the first contact of moving features, spheres and meshes.
//!
//! Time runs from 0 to 1. Touching counts, at both ends too, and no reported time is late.
//! `docs/continuous.md` states each guarantee and derives the rounding bounds.

mod features;
mod linear;
mod nearest;
mod rigid;

pub use features::{FeatureHit, FeaturePair};
pub use linear::LinearOptions;
pub use rigid::{
    Contact, Feature, Moving, Obstacle, SphereHit, Start, SweepOptions, TreeHit, sweep, sweep_sphere,
    sweep_trees,
};
