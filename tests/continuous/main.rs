//! Continuous tests against constructed contacts, dense sampling and exact symmetries.

mod linear;
mod query_files;
mod screws;
mod spheres;
mod support;
mod sweeps;
