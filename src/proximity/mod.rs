//! Whether two bodies collide, and how far apart they are. `docs/interference.md` has the guarantees.

mod closest_faces;
mod collide;
mod distance;
mod polygon;
mod primitive;
mod time_critical;
mod trees;

pub(crate) use closest_faces::{closest_faces, closest_faces_within};
pub use collide::collide;
pub(crate) use distance::distance_from;
pub use distance::{Distance, distance, within};
pub use polygon::polygon_contains;
pub use primitive::Primitive;
pub(crate) use primitive::Shape;
pub use time_critical::{Allowance, CoveredMesh, Detection, SphereContact, Verdict};
pub use trees::Collider;
