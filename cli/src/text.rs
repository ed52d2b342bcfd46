//! Numbers and tables for people to read. JSON and files keep every digit.

use std::fmt;

use osculate::presentation::{Column, Table};
pub use osculate::presentation::{interval, number};

/// `value` down to the place of the leading digit of `error`.
pub fn rounded(value: f64, error: f64) -> String {
    let place = error.max(1e-16 * value.abs()).max(1e-300).log10().floor();
    let units = (value / 10f64.powf(place)).round();
    number(units * 10f64.powf(place), units.abs().max(1.0).log10() as usize + 1)
}

/// `(x, y, z)`, to six digits.
pub fn triple(vector: &osculate::Vector) -> String {
    format!("({}, {}, {})", number(vector.x, 6), number(vector.y, 6), number(vector.z, 6))
}

/// `1 hole` or `2 holes`.
pub fn count(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Writes indented columns, each aligned to the right under its heading.
pub fn table(f: &mut fmt::Formatter<'_>, headings: &[&str], rows: &[Vec<String>]) -> fmt::Result {
    write!(f, "{}", Table::new(headings.iter().copied().map(Column::new).collect(), rows.iter().cloned()))
}

/// Where a margin puts a point against a sphere: the words before "a sphere".
pub fn place(margin: f64) -> String {
    match margin {
        0.0 => "in".into(),
        ..0.0 => format!("within {} of", -margin),
        _ => format!("at least {margin} inside"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_sets_the_last_digit() {
        let printed = [1.23456, -0.0126, 3e-17, 250.0].map(|value| rounded(value, 0.002));
        assert_eq!(printed, ["1.235", "-0.013", "0", "250.000"]);
    }
}
