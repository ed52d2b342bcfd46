//! The command line, run as a user runs it.

mod cloth;
mod compare;
mod contacts;
mod continuous;
mod interference;
mod packing;
mod reading;
mod refit;
mod robot;
mod sphere_trees;
