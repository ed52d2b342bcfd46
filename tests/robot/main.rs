//! Whole robots.

mod files;
mod measuring;
mod packing;
mod pairs;
mod reading;
mod support;
