//! Each experiment, run with --quick.

mod interference;
mod tunnelling;
