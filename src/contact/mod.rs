//! Contact manifolds: the few points at which two meshes touch, press or nearly touch, as a simulator needs them.
//! `docs/contacts.md` has the guarantees and the limits.
//!
//! A contact is a vertex or an edge of one body and a feature of the other whose normal cones are opposite,
//! within a few degrees. Where the bodies are apart, those are the local minima of the distance. Where they
//! overlap, they are the ways out of that overlap alone. `candidates` tests pairs of features, `overlap` finds those
//! that press, and `manifold` keeps a few of them.

mod body;
mod candidates;
mod manifold;
mod overlap;
mod query;

pub use candidates::ContactPoint;
pub(crate) use query::CrossingSurfaces;
pub use query::{ContactOptions, contacts};
