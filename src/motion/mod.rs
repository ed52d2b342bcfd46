//! Rigid motions: screws, paths that chain them, and frames that nest them into products.

mod frames;
mod path;
pub(crate) mod product;
mod screw;

pub use frames::{Frame, FrameTree};
pub(crate) use path::Leg;
pub use path::Motion;
pub use screw::Screw;
