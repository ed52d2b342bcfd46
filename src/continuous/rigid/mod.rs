//! The time of impact of rigid bodies under screws and their products, by conservative advancement.
//!
//! From the bottom up: [`instant`] bounds the relative motion, and steps two convex pieces along a separating
//! axis. [`span`] repeats that while the motion is smooth. [`window_bound`] applies the same bound to boxes,
//! [`window`] descends the OBB trees with it to find the pairs of faces worth advancing, and [`radial`] skips
//! whole turns of a shaft in its bore. The other files are the public queries, on features, spheres, sphere trees
//! and meshes.

mod features;
mod instant;
mod leaves;
mod leaving;
mod meshes;
mod radial;
mod resting;
mod span;
mod spheres;
mod trees;
mod window;
mod window_bound;

pub use leaves::LeafContact;
pub use leaving::sweep_leaving;
pub use meshes::{Contact, Moving, Start, sweep};
pub(crate) use span::Span;
pub use spheres::{Obstacle, SphereHit, sweep_sphere};
pub use trees::{TreeHit, sweep_trees};
