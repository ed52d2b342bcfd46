//! Eight AABBs, one in each SIMD lane and each with a label.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::boxes::{Boxes, Boxes8, Lanes, WIDTH, Window};
use super::rounding::{greater, lesser};
use crate::geometry::lanes::Vector8;

/// Faces with equal labels are never tested against each other, unless the label is this one.
pub(in crate::cloth) const UNLABELLED: u32 = u32::MAX;

/// One of eight vectors, in every lane.
#[inline(always)]
pub(in crate::cloth) fn splat_lane<S: Simd>(simd: S, [x, y, z]: &[Lanes; 3], lane: usize) -> Vector8<S> {
    Vector8::splat(simd, [x[lane], y[lane], z[lane]])
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Node<const TIMES: usize> {
    min: [[Lanes; 3]; TIMES],
    max: [[Lanes; 3]; TIMES],
    pub labels: [u32; WIDTH],
}

impl<const TIMES: usize> Node<TIMES> {
    /// Its lanes meet nothing. They are finite, so that they can be interpolated.
    pub const EMPTY: Self = Self {
        min: [[[1e30; WIDTH]; 3]; TIMES],
        max: [[[-1e30; WIDTH]; 3]; TIMES],
        labels: [UNLABELLED; WIDTH],
    };

    #[inline(always)]
    pub fn new<S: Simd>(boxes: &Boxes8<S, TIMES>, labels: [u32; WIDTH]) -> Self {
        let mut node = Self { labels, ..Self::EMPTY };
        for time in 0..TIMES {
            for k in 0..3 {
                (node.min[time][k], node.max[time][k]) =
                    (boxes.min[time][k].to_array(), boxes.max[time][k].to_array());
            }
        }
        node
    }

    /// The boxes at the start and at the end of `window`.
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S, window: Window) -> Boxes8<S, TIMES> {
        Boxes8 {
            min: window.load(simd, &self.min[0], &self.min[TIMES - 1]),
            max: window.load(simd, &self.max[0], &self.max[TIMES - 1]),
        }
    }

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

    /// The lanes that are tested against a face with `label`.
    #[inline(always)]
    pub fn differs<S: Simd>(&self, simd: S, label: u32) -> u64 {
        let unmatched = if label == UNLABELLED { 1 << 31 } else { label };
        !u32x8::load_array_ref(simd, &self.labels).simd_eq(unmatched).to_bitmask()
    }
}
