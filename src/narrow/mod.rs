//! The narrow phase: what any query asks of two vertices, edges or triangles.
//!
//! | Question | Answer | Arithmetic |
//! |---|---|---|
//! | Do two triangles intersect, and by which edges? | [`triangles`], and [`adjacent`] within one mesh | Exact |
//! | Where? | [`intersection`], whose segments [`curves`] joins | Exact choices, rounded points |
//! | Which points are closest, and what axis separates them? | [`closest`], [`witness`] | Up to rounding |
//! | How far apart are two convex sets? | [`gjk`] | Bounds, up to rounding |
//! | Which translations make two triangles intersect? | [`minkowski`] | Within a margin |
//! | Which is the shortest translation that contact planes allow? | [`least_move`] | Within a slack |
//!
//! Triangles are closed sets, and may be degenerate: one with no area is the segment or point that it covers.

pub(crate) mod adjacent;
pub(crate) mod closest;
pub(crate) mod curves;
pub(crate) mod degenerate;
pub(crate) mod gjk;
pub(crate) mod intersection;
pub(crate) mod least_move;
pub(crate) mod minkowski;
mod plane;
pub(crate) mod triangles;
pub(crate) mod witness;
