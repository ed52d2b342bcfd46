//! Where two meshes intersect, and the translation that parts them. `docs/interference.md` has the
//! guarantees.
//!
//! The translations of A at which it collides with B are the Minkowski difference B - A, or configuration-space
//! obstacle. The penetration depth is the distance from the origin to the nearest translation outside it.
//! `separate` finds a local minimum of that distance, and a lower bound on the true one. Given a gap, it goes
//! on until the two are that close.

mod curves;
mod gradient_descent;
mod inner_balls;
mod lower_bound;
mod obstacle;
mod proof;
mod search;
mod segments;
mod separate;
mod signed_distance;
mod slide;
mod tracker;
mod volume;

pub use curves::{Intersection, intersect};
pub(crate) use obstacle::CSpaceObstacle;
pub(crate) use segments::{Segment, segments};
pub use separate::{SeparateOptions, Separation, separate};
pub use signed_distance::signed_distance;
pub use tracker::Tracker;
