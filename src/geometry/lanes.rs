//! Eight vectors in `f32`, one in each SIMD lane.
//!
//! Everything is inlined always, so that it takes on the instruction set that its caller was dispatched to.

use std::ops::{Add, Index, Mul, Sub};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

/// The x, y and z of eight vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vector8<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Vector8<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[f32; 8]; 3]) -> Self {
        Self([f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)])
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self([f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self[0] * other[0] + self[1] * other[1] + self[2] * other[2]
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (Self(a), Self(b)) = (self, other);
        Self([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }

    #[inline(always)]
    pub fn norm(self) -> f32x8<S> {
        self.dot(self).sqrt()
    }
}

impl<S: Simd> Index<usize> for Vector8<S> {
    type Output = f32x8<S>;
    #[inline(always)]
    fn index(&self, axis: usize) -> &f32x8<S> {
        &self.0[axis]
    }
}

impl<S: Simd> Add for Vector8<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self[0] + other[0], self[1] + other[1], self[2] + other[2]])
    }
}

impl<S: Simd> Sub for Vector8<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self[0] - other[0], self[1] - other[1], self[2] - other[2]])
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vector8<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self([self[0] * factor, self[1] * factor, self[2] * factor])
    }
}

/// The indices of the bits that are set in a mask, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
