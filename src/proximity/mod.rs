//! Whether two bodies collide, and how far apart they are. `docs/interference.md` has the guarantees.

mod boxes;
pub(crate) mod collide;
pub(crate) mod distance;
mod polygon;
mod primitive;
mod time_critical;
pub(crate) mod walk;

pub use collide::collide;
pub(crate) use collide::{enclosed_vertex, find_faces, meeting_faces};
pub use distance::{Distance, distance};
pub use polygon::polygon_contains;
pub use primitive::Primitive;
pub use time_critical::{Allowance, CoveredMesh, Detection, SphereContact, Verdict};
