//! Whole robots.

mod files;
mod measuring;
mod packing;
mod reading;
mod support;
