//! Each experiment, run with --quick.

mod cloth;
mod interference;
mod monte_carlo;
mod packing;
mod tunnelling;
mod world;
