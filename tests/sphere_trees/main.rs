//! Queries on sphere trees, signed distances and mass properties, against scans and closed forms.

mod at_rest;
mod fields;
mod masses;
mod support;
mod sweeps;
mod walks;

#[path = "../packing/support.rs"]
#[allow(dead_code, reason = "only its meshes are used here")]
mod meshes;
#[path = "../continuous/support.rs"]
#[allow(dead_code, reason = "only its poses, motions and judge are used here")]
mod motions;
