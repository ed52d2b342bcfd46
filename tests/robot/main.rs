//! Whole robots.

mod curobo;
mod files;
mod lenient;
mod measuring;
mod packing;
mod pairs;
mod paths;
mod poses;
mod reading;
mod scenes;
mod support;
mod tasks;
mod twin;
