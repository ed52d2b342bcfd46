//! Each experiment, run with --quick.

mod interference;
mod monte_carlo;
mod tunnelling;
mod world;
