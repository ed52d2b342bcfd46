//! Each experiment, run with --quick.

mod cloth;
mod interference;
mod monte_carlo;
mod own_meshes;
mod packing;
mod tunnelling;
mod world;
