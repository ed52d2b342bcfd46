//! Whether two bodies collide, and how far apart they are. `docs/interference.md` has the guarantees.

mod collide;
mod distance;
mod polygon;
mod primitive;
mod time_critical;
mod trees;

pub use collide::collide;
pub use distance::{Distance, distance};
pub(crate) use distance::{closest_faces, closest_faces_within};
pub use polygon::polygon_contains;
pub use primitive::Primitive;
pub(crate) use primitive::Shape;
pub use time_critical::{Allowance, CoveredMesh, Detection, SphereContact, Verdict};
pub use trees::Collider;
