//! How results are put before people: labels, numbers, colours, tables and plots.
//!
//! The report, the command line, the viewer and the experiments share it, so that one measure reads the same
//! in all of them. It is not kept from release to release.

mod colors;
mod number;
#[cfg(feature = "plots")]
pub mod plot;
pub mod quantity;
mod table;

pub use colors::{PALETTE, family_colors};
pub use number::{interval, number};
pub use quantity::Quantity;
pub(crate) use table::html_text;
pub use table::{Cell, Column, Table};

/// A name may hold control characters, which must reach neither a terminal nor a document.
pub fn visible(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
