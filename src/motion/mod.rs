//! Rigid motions: screws, paths that chain them, and frames that nest them.

mod frames;
mod path;
mod screw;

pub use frames::{Frame, FrameTree};
pub(crate) use path::Leg;
pub use path::Motion;
pub use screw::Screw;
