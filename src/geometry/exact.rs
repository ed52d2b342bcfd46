//! Two number types for one formula: try it in [`Bounded`], and in [`Exact`] if the sign is in doubt.

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::Point;

/// A ring that holds every finite `f64`.
pub(crate) trait Number:
    Clone + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn squared(self) -> Self {
        self.clone() * self
    }
}

impl Number for f64 {}
impl Number for Bounded {}
impl Number for Exact {}

/// The sign of a formula in the number type `N`: `exact_sign!(|N| dot::<N>(&u, &v))`.
macro_rules! exact_sign {
    (|$number:ident| $formula:expr) => {{
        type $number = $crate::geometry::exact::Bounded;
        ($formula).sign().unwrap_or_else(|| {
            type $number = $crate::geometry::exact::Exact;
            ($formula).sign()
        })
    }};
}
pub(crate) use exact_sign;

/// `a - b`.
#[inline(always)]
pub(crate) fn difference<N: Number>(a: &Point, b: &Point) -> [N; 3] {
    from_fn(|k| N::from(a[k]) - N::from(b[k]))
}

#[inline(always)]
pub(crate) fn dot<N: Number>(a: &[N; 3], b: &[N; 3]) -> N {
    a[0].clone() * b[0].clone() + a[1].clone() * b[1].clone() + a[2].clone() * b[2].clone()
}

#[inline(always)]
pub(crate) fn cross<N: Number>(a: &[N; 3], b: &[N; 3]) -> [N; 3] {
    let minor = |i: usize, j: usize| a[i].clone() * b[j].clone() - a[j].clone() * b[i].clone();
    [minor(1, 2), minor(2, 0), minor(0, 1)]
}

/// A float with a running bound on its distance from the true value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounded {
    pub value: f64,
    error: f64,
}

impl Bounded {
    /// The bound, enlarged for the rounding of the bound itself.
    #[inline]
    pub fn error(&self) -> f64 {
        self.error * (1.0 + 1e-9)
    }

    /// The true value's sign, if the bound settles it. Overflow settles nothing.
    #[inline]
    pub fn sign(&self) -> Option<i8> {
        (self.value.abs() > self.error()).then_some(if self.value > 0.0 { 1 } else { -1 })
    }

    #[inline]
    fn rounded(value: f64, inherited: f64) -> Self {
        Self { value, error: inherited + value.abs() * (f64::EPSILON / 2.0) }
    }
}

impl From<f64> for Bounded {
    #[inline]
    fn from(value: f64) -> Self {
        Self { value, error: 0.0 }
    }
}

impl Add for Bounded {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::rounded(self.value + other.value, self.error + other.error)
    }
}

impl Sub for Bounded {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::rounded(self.value - other.value, self.error + other.error)
    }
}

impl Mul for Bounded {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let inherited = self.value.abs() * other.error + (other.value.abs() + other.error) * self.error;
        // The smallest normal number stands for anything lost to underflow.
        Self::rounded(self.value * other.value, inherited + f64::MIN_POSITIVE)
    }
}

/// `mantissa * 2^exponent`, with no rounding, overflow or underflow.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exact {
    mantissa: IBig,
    exponent: isize,
}

impl Exact {
    pub fn sign(&self) -> i8 {
        self.mantissa.cmp(&IBig::ZERO) as i8
    }

    /// `self / denominator`, within two units in the last place.
    pub fn over(&self, denominator: &Self) -> f64 {
        let ((top, top_exponent), (bottom, bottom_exponent)) = (self.leading(), denominator.leading());
        libm::scalbn(top / bottom, (top_exponent - bottom_exponent).clamp(-9999, 9999) as i32)
    }

    /// A float that is no greater, and less by a few units in the last place at most. Must not overflow.
    pub fn rounded_down(&self) -> f64 {
        let mut value = self.over(&1.0.into());
        while (self.clone() - value.into()).sign() < 0 {
            value = value.next_down();
        }
        value
    }

    /// The leading bits as a float, and their exponent.
    fn leading(&self) -> (f64, isize) {
        let dropped = self.mantissa.bit_len().saturating_sub(80);
        ((&self.mantissa >> dropped).to_f64().value(), self.exponent + dropped as isize)
    }
}

impl From<f64> for Exact {
    fn from(value: f64) -> Self {
        debug_assert!(value.is_finite());
        let (fraction, exponent) = libm::frexp(value);
        let mantissa = (fraction * (1u64 << 53) as f64) as i64;
        let zeros = mantissa.trailing_zeros().min(53);
        Self { mantissa: IBig::from(mantissa >> zeros), exponent: exponent as isize - 53 + zeros as isize }
    }
}

impl Add for Exact {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let (fine, coarse) = if self.exponent <= other.exponent { (self, other) } else { (other, self) };
        if fine.mantissa.is_zero() {
            return coarse;
        }
        let shift = (coarse.exponent - fine.exponent) as usize;
        Self { mantissa: fine.mantissa + (coarse.mantissa << shift), exponent: fine.exponent }
    }
}

impl Sub for Exact {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add(Self { mantissa: -other.mantissa, exponent: other.exponent })
    }
}

impl Mul for Exact {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self { mantissa: self.mantissa * other.mantissa, exponent: self.exponent + other.exponent }
    }
}

impl Mul for &Exact {
    type Output = Exact;
    fn mul(self, other: Self) -> Exact {
        Exact { mantissa: &self.mantissa * &other.mantissa, exponent: self.exponent + other.exponent }
    }
}

impl Neg for Exact {
    type Output = Self;
    fn neg(self) -> Self {
        Self { mantissa: -self.mantissa, exponent: self.exponent }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn exact_numbers_keep_what_floats_lose() {
        let [huge, tiny] = [1e300, 5e-324].map(Exact::from);
        assert_eq!((huge.clone() + tiny.clone().squared() - huge.clone()).sign(), 1);
        assert_eq!((huge.clone().squared() * tiny.clone()).over(&(huge * tiny)), 1e300);
        assert_eq!((Exact::from(-0.0) - Exact::from(0.0)).sign(), 0);
        assert_eq!(Exact::from(-1.0).over(&Exact::from(3.0)), -1.0 / 3.0);
    }

    #[test]
    fn the_bound_holds_the_exact_value() {
        fn volume<N: Number>([a, b, c, d]: &[Point; 4]) -> N {
            dot(&cross(&difference(b, a), &difference(c, a)), &difference(d, a))
        }
        let mut rng = generator(1, 0);
        for case in 0..2000 {
            let scale = [1.0, 1e-105, 1e30][case % 3];
            let [a, b, c] = from_fn(|_| Point::from(rng.random::<[f64; 3]>()) * scale);
            let points = [a, b, c, a + (b - a) * 0.3 + (c - a) * 0.4];
            let bounded: Bounded = volume(&points);
            let off = volume::<Exact>(&points) - bounded.value.into();
            assert_eq!((off.squared() - Exact::from(bounded.error()).squared()).sign(), -1);
        }
    }
}
