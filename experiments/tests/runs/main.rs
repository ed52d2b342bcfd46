//! Each experiment, run with --quick.

mod tunnelling;
