//! Where two meshes intersect, and the translation that parts them. `docs/interference.md` has the
//! guarantees.

mod curves;
mod downhill;
mod lower_bound;
mod obstacle;
mod search;
mod segments;
mod separate;
mod slabs;
mod slide;
mod volume;

pub use curves::{Intersection, intersect};
pub(crate) use segments::crossing_share;
pub use separate::{SeparateOptions, Separation, separate};
