//! The solid, the proof of cover, the measures and the packers, through the public interface.

mod broken_solids;
mod cluster;
mod cover;
mod measures;
mod methods;
mod queries;
mod refit;
mod search;
mod solid;
mod support;
