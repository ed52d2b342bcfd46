//! Separating axes between one oriented box and eight others.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::walk::{Frame, Pair};
use crate::bvh::oriented::BoxNode;

/// Eight boxes of one body and one box of the other, in the frame of the eight.
pub(crate) struct Boxes<S: Simd> {
    pub simd: S,
    /// 0 if the eight are A's, 1 if B's.
    pub side: usize,
    /// The axes of the eight, then those of the one.
    pub axes: [[f32x8<S>; 3]; 6],
    /// Along each axis, the offset of the eight's centres from the one's. A seventh axis, of length at
    /// most 1, is the cross product of axes 0 and 3: it parts long boxes that pass each other.
    pub offsets: [f32x8<S>; 7],
    /// Along each axis, the greatest offset at which the boxes may touch.
    pub reaches: [f32x8<S>; 7],
    /// The offset as a vector.
    pub between: [f32x8<S>; 3],
    /// The centres of the eight, from the middle of their body.
    pub centers: [f32x8<S>; 3],
    /// Half the length of the side along each of the six axes.
    pub halves: [f32x8<S>; 6],
    padding: f32,
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(a: &[f32x8<S>; 3], b: &[f32x8<S>; 3]) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [f32x8<S>; 3] {
    [f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)]
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; 8]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        pair: &Pair,
        side: usize,
        eight: &BoxNode,
        one: &BoxNode,
        lane: usize,
    ) -> Self {
        let Frame { rotation, translation, scale } = &pair.frames[side];
        let (zero, other_scale) = (f32x8::splat(simd, 0.0), pair.frames[1 - side].scale);
        let (mut axes, mut halves, mut between) = ([[zero; 3]; 6], [zero; 6], [zero; 3]);
        let (centers, own_halves) = (load(simd, &eight.center), load(simd, &eight.half));
        let turned = |[x, y, z]: &[[f32; 8]; 3], k: usize| {
            rotation[k][0] * x[lane] + rotation[k][1] * y[lane] + rotation[k][2] * z[lane]
        };
        for k in 0..3 {
            let axis = &one.axes[k];
            axes[k] = load(simd, &eight.axes[k]);
            axes[3 + k] = splat(simd, [turned(axis, 0), turned(axis, 1), turned(axis, 2)]);
            halves[k] = own_halves[k] * *scale;
            halves[3 + k] = f32x8::splat(simd, one.half[k][lane] * other_scale);
            between[k] = centers[k] * *scale - (turned(&one.center, k) * other_scale + translation[k]);
        }
        let (mut offsets, mut reaches, mut cosines) = ([zero; 7], [zero; 7], [[zero; 3]; 3]);
        for k in 0..6 {
            (offsets[k], reaches[k]) = (dot(&axes[k], &between), halves[k] + pair.padding);
        }
        for i in 0..3 {
            for j in 0..3 {
                cosines[i][j] = dot(&axes[i], &axes[3 + j]);
                reaches[i] += cosines[i][j].abs() * halves[3 + j];
                reaches[3 + j] += cosines[i][j].abs() * halves[i];
            }
        }
        offsets[6] = offsets[2] * cosines[1][0] - offsets[1] * cosines[2][0];
        reaches[6] = (halves[1] * cosines[2][0].abs() + halves[2] * cosines[1][0].abs())
            + (halves[4] * cosines[0][2].abs() + halves[5] * cosines[0][1].abs())
            + pair.padding;
        let centers = [centers[0] * *scale, centers[1] * *scale, centers[2] * *scale];
        Self { simd, side, axes, offsets, reaches, between, centers, halves, padding: pair.padding }
    }

    /// How far apart the boxes are at least along one of the seven axes. Negative if they overlap on it.
    #[inline(always)]
    pub fn gap(&self, axis: usize) -> f32x8<S> {
        self.offsets[axis].abs() - self.reaches[axis]
    }

    /// The greatest offset at which the boxes may touch, along a direction of length at most 1.
    #[inline(always)]
    pub fn reach_along(&self, direction: &[f32x8<S>; 3]) -> f32x8<S> {
        let mut reach = f32x8::splat(self.simd, self.padding);
        for k in 0..6 {
            reach += dot(&self.axes[k], direction).abs() * self.halves[k];
        }
        reach
    }
}
