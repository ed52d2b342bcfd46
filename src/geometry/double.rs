//! Double-double arithmetic (Dekker 1971): twice the digits of `f64`, with no allocation.

use std::ops::{Add, Mul, Sub};

use super::exact::Number;

/// The unevaluated sum of a float and a far smaller one. Short of underflow, an operation errs by at most
/// 2⁻¹⁰³ of a product, or of the magnitudes of two terms.
#[derive(Clone, Copy)]
pub(crate) struct Double(pub f64, f64);

impl Number for Double {}

/// `a + b` with no error (Knuth's two-sum).
#[inline(always)]
fn two_sum(a: f64, b: f64) -> Double {
    let sum = a + b;
    let from_b = sum - a;
    Double(sum, (a - (sum - from_b)) + (b - from_b))
}

/// Two halves of 26 bits, whose products are exact.
#[inline(always)]
fn split(value: f64) -> (f64, f64) {
    let scaled = value * 134_217_729.0;
    let high = scaled - (scaled - value);
    (high, value - high)
}

impl From<f64> for Double {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self(value, 0.0)
    }
}

impl Add for Double {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let Self(sum, error) = two_sum(self.0, other.0);
        two_sum(sum, error + (self.1 + other.1))
    }
}

impl Sub for Double {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(Self(-other.0, -other.1))
    }
}

impl Mul for Double {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (product, (a, b), (c, d)) = (self.0 * other.0, split(self.0), split(other.0));
        let error = a * c - product + a * d + b * c + b * d;
        two_sum(product, error + (self.0 * other.1 + self.1 * other.0))
    }
}
