//! The command line, run as a user runs it.

mod compare;
mod cloth;
mod continuous;
mod interference;
mod packing;
mod robot;
