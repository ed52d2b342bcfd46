//! When, within a window of time, two moving oriented boxes may touch. "Never late" rests on this bound.
//!
//! # The bound
//!
//! Time s runs from 0 to 1 over the window, and lengths are in the pair's unit. Take a separating axis m, with
//! |m| ≤ 1, as fixed in one body. By the formula in [`instant`](super::instant), and since s² ≤ s, the height along m
//! of a point x of the other body's box changes at a mean rate within
//!
//! ```text
//! m · D(x) ± (|m × w| |D⊥(x)| + E) / 2.
//! ```
//!
//! Write x = c + Σ ξₖ eₖ, with the box's centre c, axes eₖ and half-extents |ξₖ| ≤ hₖ. Then
//! m · D(x) = m · D(c) + Σ ξₖ (m × w) · eₖ, and |D⊥(x)| ≤ |D⊥(c)| + |w| |h|. So every point of the box has a rate
//! within m · D(c) ± spread, where
//!
//! ```text
//! spread = Σ |(m × w) · eₖ| hₖ + |m × w| (|D⊥(c)| + |w| |h|) / 2 + E / 2.
//! ```
//!
//! On either side of the axis, the gap between the boxes is therefore above a line in s, and they cannot touch
//! while any such line is positive. That leaves one interval of s, as for a ray through slabs.
//!
//! # Rounding
//!
//! Let u = 2⁻²⁴. The gap at s = 0 is already understated by `BOX_GAP_ERROR`. For the rate, let V be |D| at the
//! middle of the eight boxes' body, and θ = |w|, which is at most 1. Both bodies lie within the unit of that
//! middle, so |c| and |h| are below 2, and |D(c)| ≤ V + 2θ. To first order, and rounded up:
//!
//! | Quantity | Its error, in u | From |
//! |---|---|---|
//! | w | 3θ | Two casts and a product |
//! | m, eₖ | 13, 9 | A stored axis, rotated; a cross product of two for the seventh m |
//! | D(c) | 2V + 50θ | One cast, two cross products with w, two sums, and 12 in the offset of the centres |
//! | m · D(c) | 18V + 82θ | The two above, and 3 for a dot product |
//! | m × w | 19θ | m, w, and 3 for a cross product |
//! | Σ … hₖ | 120θ | 19 + 9 + 6 for each term, and Σ hₖ < 3.5 |
//! | The second term of the spread | 20V + 100θ | Half of (19 + 11)(V + 4θ) and of the error of D(c), times θ |
//! | The sums, and the quotient that gives a time | 9V + 60θ + 4E | 6 roundings of the rate and the spread |
//!
//! The last four rows that enter the rate sum to 47V + 362θ + 4E. [`BoxMotion::new`] adds
//! 160u (V + 4θ + E) to the spread, and 1e-20 for underflow.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::Vector;
use crate::bvh::oriented::{BOX_GAP_ERROR, BoxPairs, Pair};
use crate::geometry::lanes::Vector8;

/// The motion of one body's boxes in the other's frame, over one window.
pub(super) struct BoxMotion {
    /// D at the middle of the body.
    velocity: [f32; 3],
    /// The direction of w, and its length θ.
    axis: [f32; 3],
    angle: f32,
    /// The part of the spread that all boxes share: E / 2, and the rounding.
    spread: f32,
}

/// The times at which eight pairs of boxes may touch.
pub(super) struct Intervals<S: Simd> {
    /// They are empty where this is after `exit`.
    pub entry: f32x8<S>,
    pub exit: f32x8<S>,
    /// How much the bound has grown the boxes by the time of entry, beyond their first-order motion.
    pub looseness: f32x8<S>,
}

/// A box, as it moves against the body in which an axis is fixed.
struct MovingBox<S: Simd> {
    axes: [Vector8<S>; 3],
    halves: Vector8<S>,
    /// D(c), which is also how fast the offset between the two boxes changes.
    velocity: Vector8<S>,
    /// (|D⊥(c)| + |w| |h|) / 2.
    half_orbital_speed: f32x8<S>,
}

impl BoxMotion {
    /// For the body `side`, from D at its middle, w as an axis and an angle, and E. All are for the whole window.
    pub fn new(
        pair: &Pair,
        side: usize,
        velocity: &Vector,
        (axis, angle): (&Vector, f64),
        extra: f64,
    ) -> Self {
        let (velocity, extra) = (velocity / pair.unit, extra / pair.unit);
        let error = BOX_GAP_ERROR * (velocity.norm() + 4.0 * angle + extra) + 1e-20;
        let (velocity, axis) = (pair.relative(&velocity)[side], pair.relative(axis)[side]);
        Self { velocity, axis, angle: angle as f32, spread: (0.5 * extra + error) as f32 }
    }

    /// The intervals, cut off at `limit`. Boxes that are grown by a wide clearance need `tries_center_line`: an
    /// eighth axis, through their centres.
    #[inline(always)]
    pub fn intervals<S: Simd>(
        &self,
        boxes: &BoxPairs<S>,
        limit: f32,
        tries_center_line: bool,
    ) -> Intervals<S> {
        let (simd, [x, y, z]) = (boxes.simd, self.axis);
        let spin = Vector8::splat(simd, [x * self.angle, y * self.angle, z * self.angle]);
        let at_eight = Vector8::splat(simd, self.velocity) + spin.cross(boxes.centers);
        let eight = self.moving_box(boxes, 0, at_eight);
        let one = self.moving_box(boxes, 3, at_eight - spin.cross(boxes.between));
        let zero = f32x8::splat(simd, 0.0);
        let mut times = Intervals { entry: zero, exit: f32x8::splat(simd, limit), looseness: zero };
        for k in 0..3 {
            times.clip(self, spin, boxes.axes[k], [boxes.offsets[k], boxes.radii[k]], &one);
            times.clip(self, spin, boxes.axes[3 + k], [boxes.offsets[3 + k], boxes.radii[3 + k]], &eight);
        }
        times.clip(self, spin, boxes.axis(6), [boxes.offsets[6], boxes.radii[6]], &one);
        if tries_center_line {
            let line = boxes.between + one.velocity * times.entry.min(1.0);
            let line = line * (f32x8::splat(simd, 1.0) / (line.norm() + 1e-15));
            times.clip(self, spin, line, [line.dot(boxes.between), boxes.radius_along(line)], &one);
        }
        times.looseness =
            (eight.half_orbital_speed.min(one.half_orbital_speed) * self.angle + self.spread) * times.entry;
        times
    }

    /// The box whose axes start at `first` among those of `boxes`.
    #[inline(always)]
    fn moving_box<S: Simd>(&self, boxes: &BoxPairs<S>, first: usize, velocity: Vector8<S>) -> MovingBox<S> {
        let axes = [boxes.axes[first], boxes.axes[first + 1], boxes.axes[first + 2]];
        let halves = Vector8([boxes.halves[first], boxes.halves[first + 1], boxes.halves[first + 2]]);
        let orbital_speed =
            Vector8::splat(boxes.simd, self.axis).cross(velocity).norm() + halves.norm() * self.angle;
        MovingBox { axes, halves, velocity, half_orbital_speed: orbital_speed * 0.5 }
    }
}

impl<S: Simd> Intervals<S> {
    /// Takes out the times at which `axis` separates the boxes, given their offset and summed radii along it.
    #[inline(always)]
    fn clip(
        &mut self,
        motion: &BoxMotion,
        spin: Vector8<S>,
        axis: Vector8<S>,
        [offset, radius]: [f32x8<S>; 2],
        moving: &MovingBox<S>,
    ) {
        let tilt = axis.cross(spin);
        let mut spread = tilt.norm() * moving.half_orbital_speed + motion.spread;
        for k in 0..3 {
            spread += tilt.dot(moving.axes[k]).abs() * moving.halves[k];
        }
        let rate = axis.dot(moving.velocity);
        for (gap, rate) in [(offset - radius, rate - spread), (-offset - radius, -rate - spread)] {
            let (closes, time) = (rate.simd_lt(0.0), gap / rate.abs().max(1e-30));
            self.entry = closes.select(self.entry.max(time), self.entry);
            self.exit = closes.select(self.exit, self.exit.min(-time));
        }
    }
}
