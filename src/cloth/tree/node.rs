//! Eight AABBs, one in each SIMD lane and each with a label.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::rounding::{greater, lesser};
use crate::geometry::lanes::Vector8;

pub(in crate::cloth) const WIDTH: usize = 8;

/// Faces with equal labels are never tested against each other, unless the label is this one.
pub(in crate::cloth) const UNLABELLED: u32 = u32::MAX;

pub(in crate::cloth) type Lanes = [f32; WIDTH];

/// One of eight vectors, in every lane.
#[inline(always)]
pub(in crate::cloth) fn splat_lane<S: Simd>(simd: S, [x, y, z]: &[Lanes; 3], lane: usize) -> Vector8<S> {
    Vector8::splat(simd, [x[lane], y[lane], z[lane]])
}

/// The least and the greatest corner at each moment.
pub(super) type Boxes<const TIMES: usize> = [[[f32; 3]; 2]; TIMES];

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Node<const TIMES: usize> {
    min: [[Lanes; 3]; TIMES],
    max: [[Lanes; 3]; TIMES],
    labels: [u32; WIDTH],
}

impl<const TIMES: usize> Node<TIMES> {
    /// Its lanes meet nothing.
    pub const EMPTY: Self = Self {
        min: [[[f32::INFINITY; WIDTH]; 3]; TIMES],
        max: [[[f32::NEG_INFINITY; WIDTH]; 3]; TIMES],
        labels: [UNLABELLED; WIDTH],
    };

    /// Unused lanes take the label of the first, which must be set before the others.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, (boxes, label): (Boxes<TIMES>, u32)) {
        for (time, [min, max]) in boxes.iter().enumerate() {
            for k in 0..3 {
                (self.min[time][k][lane], self.max[time][k][lane]) = (min[k], max[k]);
            }
        }
        if lane == 0 {
            self.labels = [label; WIDTH];
        }
        self.labels[lane] = label;
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> (Boxes<TIMES>, u32) {
        let mut boxes = [[[0.0; 3]; 2]; TIMES];
        for (time, [min, max]) in boxes.iter_mut().enumerate() {
            for k in 0..3 {
                (min[k], max[k]) = (self.min[time][k][lane], self.max[time][k][lane]);
            }
        }
        (boxes, self.labels[lane])
    }

    /// The boxes around all lanes, and their label if they agree.
    #[inline(always)]
    pub fn whole(&self) -> (Boxes<TIMES>, u32) {
        let mut boxes = [[[0.0; 3]; 2]; TIMES];
        for (time, [min, max]) in boxes.iter_mut().enumerate() {
            for k in 0..3 {
                let ([a, b, c, d, e, f, g, h], [p, q, r, s, t, u, v, w]) =
                    (self.min[time][k], self.max[time][k]);
                min[k] = lesser(lesser(lesser(a, e), lesser(c, g)), lesser(lesser(b, f), lesser(d, h)));
                max[k] =
                    greater(greater(greater(p, t), greater(r, v)), greater(greater(q, u), greater(s, w)));
            }
        }
        (boxes, if self.labels == [self.labels[0]; WIDTH] { self.labels[0] } else { UNLABELLED })
    }

    /// The lanes with another label that no coordinate axis separates from the box at all moments, in one order.
    #[inline(always)]
    pub fn meets<S: Simd>(&self, simd: S, (boxes, label): &(Boxes<TIMES>, u32)) -> u64 {
        let unmatched = if *label == UNLABELLED { 1 << 31 } else { *label };
        let mut apart = u32x8::load_array_ref(simd, &self.labels).simd_eq(unmatched);
        for k in 0..3 {
            let mut above = f32x8::load_array_ref(simd, &self.min[0][k]).simd_gt(boxes[0][1][k]);
            let mut below = f32x8::load_array_ref(simd, &self.max[0][k]).simd_lt(boxes[0][0][k]);
            for (time, [min, max]) in boxes.iter().enumerate().skip(1) {
                above &= f32x8::load_array_ref(simd, &self.min[time][k]).simd_gt(max[k]);
                below &= f32x8::load_array_ref(simd, &self.max[time][k]).simd_lt(min[k]);
            }
            apart |= above | below;
        }
        !apart.to_bitmask() & 0xff
    }
}
