//! Eight moving AABBs or triangles in SIMD registers, over the part of a step that a search looks at.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use crate::geometry::lanes::Vector8;

pub(in crate::cloth) const WIDTH: usize = 8;

pub(in crate::cloth) type Lanes = [f32; WIDTH];

/// Eight triangles, by moment, corner and coordinate.
pub(in crate::cloth) type Triangles<const TIMES: usize> = [[[Lanes; 3]; 3]; TIMES];

/// The least and the greatest corner of one box at each moment.
pub(in crate::cloth) type Boxes<const TIMES: usize> = [[[f32; 3]; 2]; TIMES];

/// What a search looks for: whatever comes within `margin`, in the tree's scale, up to the time `until`.
#[derive(Clone, Copy, Debug)]
pub(in crate::cloth) struct Window {
    pub margin: f32,
    /// A multiple of 2⁻²⁴, so that its complement is exact.
    until: f32,
}

impl Window {
    /// Whatever touches at any time.
    pub const TOUCHING: Self = Self { margin: 0.0, until: 1.0 };

    /// The same, but ending no earlier than `time`.
    #[inline]
    pub fn until(self, time: f64) -> Self {
        const TICKS: u32 = 1 << 24;
        let ticks = ((time.min(1.0) * f64::from(TICKS)) as u32 + 1).min(TICKS);
        Self { until: ticks as f32 / TICKS as f32, ..self }
    }

    /// Moves the second of two moments to the window's end. The result is monotonic in both, and errs by two
    /// roundings of the larger.
    #[inline(always)]
    pub fn cut<S: Simd, const TIMES: usize>(self, mut moments: [Vector8<S>; TIMES]) -> [Vector8<S>; TIMES] {
        if let [start, end] = &mut moments[..] {
            for k in 0..3 {
                end.0[k] = start[k] * (1.0 - self.until) + end[k] * self.until;
            }
        }
        moments
    }

    /// The corners of eight triangles, at the start and at the end of the window.
    #[inline(always)]
    pub fn corners<S: Simd, const TIMES: usize>(
        self,
        simd: S,
        triangles: &Triangles<TIMES>,
    ) -> [Boxes8<S, TIMES>; 3] {
        let [a, b, c] = [
            self.load(simd, &triangles[0][0], &triangles[TIMES - 1][0]),
            self.load(simd, &triangles[0][1], &triangles[TIMES - 1][1]),
            self.load(simd, &triangles[0][2], &triangles[TIMES - 1][2]),
        ];
        [Boxes8 { min: a, max: a }, Boxes8 { min: b, max: b }, Boxes8 { min: c, max: c }]
    }

    /// [`Self::corners`], which it also writes to `placed`.
    #[inline(always)]
    pub fn place<S: Simd, const TIMES: usize>(
        self,
        simd: S,
        triangles: &Triangles<TIMES>,
        placed: &mut Triangles<TIMES>,
    ) -> [Boxes8<S, TIMES>; 3] {
        let corners = self.corners(simd, triangles);
        for (time, placed) in placed.iter_mut().enumerate() {
            for (placed, corner) in placed.iter_mut().zip(&corners) {
                let Vector8([x, y, z]) = corner.min[time];
                *placed = [x.to_array(), y.to_array(), z.to_array()];
            }
        }
        corners
    }

    /// Eight points, given at the first and last moment, at the start and at the end of the window.
    #[inline(always)]
    pub fn load<S: Simd, const TIMES: usize>(
        self,
        simd: S,
        first: &[Lanes; 3],
        last: &[Lanes; 3],
    ) -> [Vector8<S>; TIMES] {
        let mut moments = [Vector8::load(simd, first); TIMES];
        moments[TIMES - 1] = Vector8::load(simd, last);
        self.cut(moments)
    }
}

/// Eight boxes at each moment.
#[derive(Clone, Copy)]
pub(in crate::cloth) struct Boxes8<S: Simd, const TIMES: usize> {
    pub min: [Vector8<S>; TIMES],
    pub max: [Vector8<S>; TIMES],
}

impl<S: Simd, const TIMES: usize> Boxes8<S, TIMES> {
    #[inline(always)]
    pub fn merged(mut self, other: &Self) -> Self {
        for time in 0..TIMES {
            for k in 0..3 {
                self.min[time].0[k] = self.min[time][k].min(other.min[time][k]);
                self.max[time].0[k] = self.max[time][k].max(other.max[time][k]);
            }
        }
        self
    }

    /// Grown on both sides of each axis.
    #[inline(always)]
    pub fn widened(mut self, by: Vector8<S>) -> Self {
        for time in 0..TIMES {
            (self.min[time], self.max[time]) = (self.min[time] - by, self.max[time] + by);
        }
        self
    }

    /// Along each axis, the largest magnitude of a coordinate at any moment. It is 0 for an empty box.
    #[inline(always)]
    pub fn magnitudes(&self, simd: S) -> Vector8<S> {
        let mut largest = [f32x8::splat(simd, 0.0); 3];
        for time in 0..TIMES {
            for (k, largest) in largest.iter_mut().enumerate() {
                *largest = largest.max(-self.min[time][k]).max(self.max[time][k]);
            }
        }
        Vector8(largest)
    }

    /// The lanes that no coordinate axis separates from one box at all moments, in one order.
    #[inline(always)]
    pub fn meets(&self, boxes: &Boxes<TIMES>) -> u64 {
        !self.apart(boxes).to_bitmask() & 0xff
    }

    /// The other lanes.
    #[inline(always)]
    pub fn apart(&self, boxes: &Boxes<TIMES>) -> mask32x8<S> {
        self.apart_along(boxes, 0) | self.apart_along(boxes, 1) | self.apart_along(boxes, 2)
    }

    #[inline(always)]
    fn apart_along(&self, boxes: &Boxes<TIMES>, axis: usize) -> mask32x8<S> {
        let mut above = self.min[0][axis].simd_gt(boxes[0][1][axis]);
        let mut below = self.max[0][axis].simd_lt(boxes[0][0][axis]);
        for (time, [min, max]) in boxes.iter().enumerate().skip(1) {
            above &= self.min[time][axis].simd_gt(max[axis]);
            below &= self.max[time][axis].simd_lt(min[axis]);
        }
        above | below
    }
}
