//! Comparisons of packing methods, and their plots.

#[cfg(feature = "plots")]
pub mod plot;
