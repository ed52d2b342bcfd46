//! Whether two bodies collide, and how far apart they are. `docs/interference.md` has the guarantees.

pub(crate) mod collide;
pub(crate) mod distance;
pub(crate) mod walk;

pub use collide::collide;
pub use distance::{Distance, distance};
