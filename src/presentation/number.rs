//! Numbers for people to read. JSON and CSV keep every digit.

use crate::Estimate;

/// `value` to at least `digits` significant digits, with an exponent only if it is very large or small.
pub fn number(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.0$e}", digits - 1);
    // The exponent is read after rounding, so that 0.9996 to three digits is 1.00.
    match scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok()) {
        _ if value == 0.0 => "0".into(),
        Some(exponent @ -4..7) => format!("{value:.0$}", (digits as i32 - 1 - exponent).max(0) as usize),
        _ => scientific,
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits_at_any_size() {
        let printed = [0.0, 0.9996, -0.012345, 123456.7, 1.5e-9, 2e30].map(|value| number(value, 3));
        assert_eq!(printed, ["0", "1.00", "-0.0123", "123457", "1.50e-9", "2.00e30"]);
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
