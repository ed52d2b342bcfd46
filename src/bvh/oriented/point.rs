//! The nearest face to a point, by the OBB tree. A face's box is flat and turned with it, so far fewer faces
//! are tried than in the AABB tree.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use super::{BoxTree, MAX_DEPTH};
use crate::Point;
use crate::bvh::{FAR, ITEM, WIDTH, push_least_last};
use crate::geometry::lanes::{Vector8, set_bits};

/// What each box is grown by, as a fraction of 2 plus the point's distance from the origin, in units of the
/// tree's radius. Rounding the box and the point to `f32` and projecting on an axis cost under 16 units of
/// rounding (2⁻²⁴) of that length. The rest covers the sum of squares, and the rounding of the limit.
const PADDING: f32 = 16.0 * f32::EPSILON;

impl BoxTree {
    /// The face with the least `squared` distance from `point`, and that value, unless it is beyond the end
    /// of `wanted`. A value at or below the start of `wanted` ends the search at once. Otherwise, of equal faces
    /// it is the first.
    #[inline]
    pub fn nearest(
        &self,
        point: &Point,
        wanted: RangeInclusive<f64>,
        mut squared: impl FnMut(usize) -> f64,
    ) -> Option<(usize, f64)> {
        dispatch!(self.level, simd => self.search_nearest(simd, point, wanted, &mut squared))
    }

    #[inline(always)]
    fn search_nearest<S: Simd>(
        &self,
        simd: S,
        point: &Point,
        wanted: RangeInclusive<f64>,
        squared: &mut impl FnMut(usize) -> f64,
    ) -> Option<(usize, f64)> {
        let ((enough, limit), scale) = (wanted.into_inner(), 1.0 / self.radius);
        // Clamping keeps squares finite, and only brings the point nearer to every box.
        let local = (point - self.origin).map(|c| ((c * scale) as f32).clamp(-FAR, FAR));
        let (padding, local) = (PADDING * (2.0 + local.norm()), Vector8::splat(simd, local.into()));
        let (mut best, mut reach) = ((limit, usize::MAX), (limit * scale * scale) as f32);
        let mut stack = ArrayVec::<(f32, u32), { WIDTH * (MAX_DEPTH + 1) }>::new();
        stack.push((0.0, 0));
        while let Some((key, child)) = stack.pop() {
            if key > reach {
                continue;
            }
            if child & ITEM != 0 {
                let face = (child ^ ITEM) as usize;
                let value = squared(face);
                if (value, face) < best {
                    (best, reach) = ((value, face), (value * scale * scale) as f32);
                    if value <= enough {
                        break;
                    }
                }
                continue;
            }
            let node = &self.nodes[child as usize];
            let (arm, mut keys) = (Vector8::load(simd, &node.center) - local, f32x8::splat(simd, 0.0));
            for k in 0..3 {
                let half = f32x8::load_array_ref(simd, &node.half[k]) + padding;
                let gap = (Vector8::load(simd, &node.axes[k]).dot(arm).abs() - half).max(0.0);
                keys += gap * gap;
            }
            let kept = keys.simd_le(reach).to_bitmask() & node.used();
            let keys = keys.to_array();
            push_least_last(&mut stack, set_bits(kept).map(|lane| (keys[lane % 8], node.children[lane % 8])));
        }
        (best.1 != usize::MAX).then_some((best.1, best.0))
    }
}
