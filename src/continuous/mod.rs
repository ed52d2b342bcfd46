//! Continuous collision detection (CCD): the time of impact of moving features, spheres and meshes.
//!
//! Time runs from 0 to 1. Touching counts, at both ends too, and no reported time is late.
//! `docs/continuous.md` states each guarantee and derives the rounding bounds.

pub(crate) mod advancement;
pub(crate) mod entry;
mod features;
mod linear;
mod rigid;

pub use crate::mesh::Feature;
pub use advancement::SweepOptions;
pub use features::{FeatureHit, FeaturePair};
pub use linear::LinearOptions;
pub(crate) use rigid::Span;
pub use rigid::{
    Contact, LeafContact, Moving, Obstacle, SphereHit, Start, TreeHit, sweep, sweep_leaving, sweep_sphere,
    sweep_trees,
};
