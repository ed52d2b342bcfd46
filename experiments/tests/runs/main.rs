//! Each experiment, run with --quick.

mod cloth;
mod interference;
mod monte_carlo;
mod own_meshes;
mod packing;
mod planning;
mod tunnelling;
mod world;
