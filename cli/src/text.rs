//! Numbers and tables for people to read. JSON and files keep every digit.

use std::fmt;

use osculate::Estimate;

/// `value` to at least `digits` significant digits, with an exponent only if it is very large or small.
pub fn number(value: f64, digits: usize) -> String {
    if value == 0.0 {
        "0".into()
    } else if (1e-4..1e7).contains(&value.abs()) {
        let decimals = (digits as f64 - 1.0 - value.abs().log10().floor()).max(0.0) as usize;
        format!("{value:.decimals$}")
    } else {
        format!("{value:.0$e}", digits - 1)
    }
}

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

/// `value ± half width`, to the digits that the interval supports.
pub fn interval(estimate: &Estimate) -> String {
    let (value, half_width) = (estimate.value, estimate.half_width());
    if half_width == 0.0 {
        number(value, 4)
    } else if (1e-7..1e4).contains(&half_width) && value < 1e7 {
        let decimals = (1.0 - half_width.log10().floor()).max(0.0) as usize;
        format!("{value:.decimals$} ± {half_width:.decimals$}")
    } else {
        format!("{} ± {}", number(value, 5), number(half_width, 2))
    }
}

/// `1 hole` or `2 holes`.
pub fn count(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Writes indented columns, each aligned to the right under its heading.
pub fn table(f: &mut fmt::Formatter<'_>, headings: &[&str], rows: &[Vec<String>]) -> fmt::Result {
    let headings: Vec<String> = headings.iter().map(ToString::to_string).collect();
    let lines = || std::iter::once(&headings).chain(rows);
    let widths: Vec<usize> = (0..headings.len())
        .map(|column| lines().map(|line| line[column].chars().count()).max().unwrap_or(0))
        .collect();
    for line in lines() {
        for (cell, width) in line.iter().zip(&widths) {
            write!(f, "  {cell:>width$}")?;
        }
        writeln!(f)?;
    }
    Ok(())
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
    fn numbers_keep_their_digits_at_any_size() {
        let printed = [0.0, 1.0, -0.012345, 123456.7, 1.5e-9, 2e30].map(|value| number(value, 3));
        assert_eq!(printed, ["0", "1.00", "-0.0123", "123457", "1.50e-9", "2.00e30"]);
    }

    #[test]
    fn an_error_sets_the_last_digit() {
        let printed = [1.23456, -0.0126, 3e-17, 250.0].map(|value| rounded(value, 0.002));
        assert_eq!(printed, ["1.235", "-0.013", "0", "250.000"]);
    }

    #[test]
    fn an_interval_sets_the_digits() {
        let around = |value, half| interval(&Estimate { value, low: value - half, high: value + half });
        assert_eq!(around(1.234567, 0.00123), "1.2346 ± 0.0012");
        assert_eq!(around(1234.567, 25.0), "1235 ± 25");
        assert_eq!(around(2e-18, 3e-21), "2.0000e-18 ± 3.0e-21");
        assert_eq!(around(0.0, 0.0), "0");
    }
}
