//! Where two meshes intersect, and the translation that parts them. `docs/interference.md` has the
//! guarantees.
//!
//! The translations of A at which it collides with B are the Minkowski difference B - A, or configuration-space
//! obstacle. The penetration depth is the distance from the origin to the nearest translation outside it.
//! `separate` finds a local minimum of that distance, and a lower bound on the true one.

mod curves;
mod gradient_descent;
mod lower_bound;
mod obstacle;
mod search;
mod segments;
mod separate;
mod slide;
mod volume;

pub use curves::{Intersection, intersect};
pub(crate) use obstacle::CSpaceObstacle;
pub(crate) use segments::{Segment, segments};
pub use separate::{SeparateOptions, Separation, separate};
