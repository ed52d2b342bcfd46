//! Rigid motions: screws, and paths that chain them.

mod path;
mod screw;

pub(crate) use path::Leg;
pub use path::Motion;
pub use screw::Screw;
