//! Sphere sets and trees, and the proof that they cover a mesh. `docs/sphere-trees.md` has their queries.

mod cover;
mod gap;
mod hierarchy;
mod signed_distance;
mod tree;
mod uncovered;
mod union;

pub(crate) use cover::prove_union;
pub use cover::{Cover, covers_by_descent, prove_cover};
pub(crate) use gap::worst_gap;
pub(crate) use hierarchy::{Hierarchy, SphereNode};
pub use signed_distance::LeafDistance;
pub(crate) use tree::check_spheres;
pub use tree::{Level, SphereTree};
#[doc(hidden)]
pub use uncovered::uncovered_surface;
pub(crate) use union::Union;
