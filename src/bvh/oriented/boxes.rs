//! The separating axis test of one oriented box against eight others (Gottschalk, Lin and Manocha 1996).
//!
//! Of the fifteen axes it takes seven: the six face normals, and the cross product of the two longest sides,
//! which separates long boxes that pass each other.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::BoxNode;
use crate::geometry::lanes::Vector8;

/// Takes the other body's boxes into one body's frame, and both into the unit of length that they share.
pub(super) struct RelativePose {
    pub rotation: [[f32; 3]; 3],
    pub translation: [f32; 3],
    /// This body's radius, and the other's.
    pub scales: [f32; 2],
    /// What is added to the sum of any two boxes' radii.
    pub padding: f32,
}

/// A box in the frame of eight others, and in the unit that they share.
pub(super) struct OneBox {
    pub center: [f32; 3],
    pub half: [f32; 3],
    pub axes: [[f32; 3]; 3],
}

/// Eight boxes of one body and one box of the other, in the frame of the eight.
pub(crate) struct BoxPairs<S: Simd> {
    pub simd: S,
    /// 0 if the eight are A's, 1 if B's.
    pub side: usize,
    /// The axes of the eight, then those of the one.
    pub axes: [Vector8<S>; 6],
    /// The half-extent along each of those.
    pub halves: [f32x8<S>; 6],
    /// The centres of the eight, from the middle of their body.
    pub centers: Vector8<S>,
    /// From the centre of the one to those of the eight.
    pub between: Vector8<S>,
    /// `between`, projected on each of the seven separating axes.
    pub offsets: [f32x8<S>; 7],
    /// The sum of the two boxes' projected radii on each: the greatest offset at which they may touch.
    pub radii: [f32x8<S>; 7],
    padding: f32,
}

impl<S: Simd> BoxPairs<S> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        side: usize,
        pose: &RelativePose,
        eight: &BoxNode,
        one: &BoxNode,
        lane: usize,
    ) -> Self {
        let &RelativePose { rotation, translation, scales: [scale, other_scale], padding } = pose;
        let turned = |[x, y, z]: &[[f32; 8]; 3], k: usize| {
            rotation[k][0] * x[lane] + rotation[k][1] * y[lane] + rotation[k][2] * z[lane]
        };
        let mut placed = OneBox { center: [0.0; 3], half: [0.0; 3], axes: [[0.0; 3]; 3] };
        for (k, axis) in one.axes.iter().enumerate() {
            placed.axes[k] = [turned(axis, 0), turned(axis, 1), turned(axis, 2)];
            placed.half[k] = one.half[k][lane] * other_scale;
            placed.center[k] = turned(&one.center, k) * other_scale + translation[k];
        }
        Self::of(simd, side, (eight, scale), &placed, padding)
    }

    /// `scale` takes the eight into the common unit.
    #[inline(always)]
    pub(super) fn of(
        simd: S,
        side: usize,
        (eight, scale): (&BoxNode, f32),
        one: &OneBox,
        padding: f32,
    ) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        let (mut axes, mut halves) = ([Vector8([zero; 3]); 6], [zero; 6]);
        let centers = Vector8::load(simd, &eight.center) * f32x8::splat(simd, scale);
        let between = centers - Vector8::splat(simd, one.center);
        for k in 0..3 {
            axes[k] = Vector8::load(simd, &eight.axes[k]);
            axes[3 + k] = Vector8::splat(simd, one.axes[k]);
            halves[k] = f32x8::load_array_ref(simd, &eight.half[k]) * scale;
            halves[3 + k] = f32x8::splat(simd, one.half[k]);
        }
        let (mut offsets, mut radii, mut cosines) = ([zero; 7], [zero; 7], [[zero; 3]; 3]);
        for k in 0..6 {
            (offsets[k], radii[k]) = (axes[k].dot(between), halves[k] + padding);
        }
        for i in 0..3 {
            for j in 0..3 {
                cosines[i][j] = axes[i].dot(axes[3 + j]);
                radii[i] += cosines[i][j].abs() * halves[3 + j];
                radii[3 + j] += cosines[i][j].abs() * halves[i];
            }
        }
        offsets[6] = offsets[2] * cosines[1][0] - offsets[1] * cosines[2][0];
        radii[6] = (halves[1] * cosines[2][0].abs() + halves[2] * cosines[1][0].abs())
            + (halves[4] * cosines[0][2].abs() + halves[5] * cosines[0][1].abs())
            + padding;
        Self { simd, side, axes, halves, centers, between, offsets, radii, padding }
    }

    /// One of the seven separating axes. The last is no longer than 1.
    #[inline(always)]
    pub fn axis(&self, index: usize) -> Vector8<S> {
        if index < 6 { self.axes[index] } else { self.axes[0].cross(self.axes[3]) }
    }

    /// A lower bound on the boxes' distance, by one of those axes. Negative if they overlap on it.
    #[inline(always)]
    pub fn gap(&self, axis: usize) -> f32x8<S> {
        self.offsets[axis].abs() - self.radii[axis]
    }

    /// The sum of the two boxes' projected radii along any direction of length at most 1.
    #[inline(always)]
    pub fn radius_along(&self, direction: Vector8<S>) -> f32x8<S> {
        let mut radius = f32x8::splat(self.simd, self.padding);
        for k in 0..6 {
            radius += self.axes[k].dot(direction).abs() * self.halves[k];
        }
        radius
    }
}
