//! Polynomials in time of degree 3 at most, with exact coefficients.

use std::ops::{Add, Mul, Sub};

use arrayvec::ArrayVec;

use crate::geometry::exact::{Exact, Number};

/// Coefficients from the constant up. The last is not zero.
#[derive(Clone, Debug, Default)]
pub(super) struct Polynomial(ArrayVec<Exact, 4>);

impl Polynomial {
    /// `constant + slope t`.
    pub fn line(constant: Exact, slope: Exact) -> Self {
        Self::trimmed([constant, slope].into_iter().collect())
    }

    fn trimmed(mut terms: ArrayVec<Exact, 4>) -> Self {
        while terms.last().is_some_and(|term| term.sign() == 0) {
            terms.pop();
        }
        Self(terms)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.0.len() <= 1
    }

    pub fn sign_at(&self, time: &Exact) -> i8 {
        let Some((leading, rest)) = self.0.split_last() else { return 0 };
        if time.sign() == 0 {
            return self.0[0].sign();
        }
        rest.iter().rev().fold(leading.clone(), |sum, term| &sum * time + term.clone()).sign()
    }

    /// The sign between two times, if a polynomial of degree 2 at most plainly keeps one.
    pub fn steady_sign(&self, from: &Exact, to: &Exact) -> Option<i8> {
        let sign = self.sign_at(from);
        if self.is_constant() {
            return Some(sign);
        }
        let monotonic = || {
            let slope = self.derivative();
            slope.sign_at(from) * slope.sign_at(to) >= 0
        };
        let keeps = match self.0.as_slice() {
            [_, _] => self.sign_at(to) == sign,
            [_, _, square] => self.sign_at(to) == sign && (square.sign() != sign || monotonic()),
            _ => false,
        };
        (keeps && sign != 0).then_some(sign)
    }

    pub fn derivative(&self) -> Self {
        Self(
            self.0
                .iter()
                .enumerate()
                .skip(1)
                .map(|(power, term)| term * &Exact::from(power as f64))
                .collect(),
        )
    }

    /// Positive multiples of the quotient and the remainder, which need no division.
    pub fn divided_by(&self, divisor: &Self) -> (Self, Self) {
        let (mut quotient, mut rest) = (ArrayVec::<Exact, 4>::new(), self.0.clone());
        let Some((leading, lower)) = divisor.0.split_last() else { return (Self::default(), self.clone()) };
        let like_leading = |value: Exact| if leading.sign() < 0 { -value } else { value };
        let scale = like_leading(leading.clone());
        while rest.len() > lower.len()
            && let Some(top) = rest.pop()
        {
            let (factor, shift) = (like_leading(top), rest.len() - lower.len());
            for term in rest.iter_mut().chain(&mut quotient) {
                *term = &*term * &scale;
            }
            for (term, part) in rest[shift..].iter_mut().zip(lower) {
                *term = std::mem::take(term) - part * &factor;
            }
            quotient.insert(0, factor);
        }
        (Self::trimmed(quotient), Self::trimmed(rest))
    }

    pub fn negated(self) -> Self {
        Self(self.0.into_iter().map(|term| -term).collect())
    }
}

impl Number for Polynomial {}

impl From<f64> for Polynomial {
    fn from(value: f64) -> Self {
        Self::line(value.into(), Exact::default())
    }
}

impl Add for Polynomial {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let (mut long, short) =
            if self.0.len() >= other.0.len() { (self.0, other.0) } else { (other.0, self.0) };
        for (sum, term) in long.iter_mut().zip(short) {
            *sum = std::mem::take(sum) + term;
        }
        Self::trimmed(long)
    }
}

impl Sub for Polynomial {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add(other.negated())
    }
}

impl Mul for Polynomial {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let mut product = ArrayVec::<Exact, 4>::new();
        for (i, a) in self.0.iter().enumerate() {
            for (j, b) in other.0.iter().enumerate() {
                match product.get_mut(i + j) {
                    Some(sum) => *sum = std::mem::take(sum) + a * b,
                    None => product.push(a * b),
                }
            }
        }
        Self(product)
    }
}
