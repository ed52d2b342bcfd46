//! A segment against the OBB tree.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use super::{BoxNode, BoxTree, MAX_DEPTH};
use crate::Point;
use crate::bvh::{Child, WIDTH};
use crate::geometry::lanes::{Vector8, set_bits};

/// What each box is grown by, in units of the tree's radius. All vectors here are shorter than 4, so
/// rounding a box and a segment to `f32`, changing frame and testing an axis together move the segment by
/// under 100 units of rounding (2⁻²⁴) against the box.
const PADDING: f32 = 64.0 * f32::EPSILON;

impl BoxTree {
    /// Offers `accept` the faces whose boxes a segment may touch, until it accepts one. The ends must be
    /// within the mesh's bounds. Nodes for which `skip` holds are not entered.
    #[inline]
    pub fn find_on_segment(
        &self,
        ends: [&Point; 2],
        skip: impl Fn(usize) -> bool,
        mut accept: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let [from, to] = ends.map(|end| (end - self.origin) / self.radius);
        let segment = [to + from, to - from].map(|twice| (twice / 2.0).cast::<f32>().into());
        dispatch!(self.level, simd => search(simd, &self.nodes, segment, &skip, &mut accept))
    }
}

#[inline(always)]
fn search<S: Simd>(
    simd: S,
    nodes: &[BoxNode],
    segment: [[f32; 3]; 2],
    skip: &impl Fn(usize) -> bool,
    accept: &mut impl FnMut(usize) -> bool,
) -> Option<usize> {
    let mut stack = ArrayVec::<u32, { WIDTH * (MAX_DEPTH + 1) }>::new();
    stack.push(0);
    while let Some(index) = stack.pop() {
        let node = &nodes[index as usize];
        for lane in set_bits(touched_lanes(simd, node, segment) & node.used()) {
            match node.child(lane) {
                Child::Node(child) if !skip(child) => stack.push(child as u32),
                Child::Item(face) if accept(face) => return Some(face),
                _ => {}
            }
        }
    }
    None
}

/// The separating axis test on a box's three axes and their cross products with the segment, which is
/// given by its midpoint and half its vector (Ericson 2005, section 5.3.3).
#[inline(always)]
fn touched_lanes<S: Simd>(simd: S, node: &BoxNode, [midpoint, half]: [[f32; 3]; 2]) -> u64 {
    let zero = f32x8::splat(simd, 0.0);
    let (mut offset, mut along, mut extent) = ([zero; 3], [zero; 3], [zero; 3]);
    let arm = Vector8::load(simd, &node.center) - Vector8::splat(simd, midpoint);
    for i in 0..3 {
        extent[i] = f32x8::load_array_ref(simd, &node.half[i]) + PADDING;
        let axis = Vector8::load(simd, &node.axes[i]);
        (offset[i], along[i]) = (axis.dot(arm), axis.dot(Vector8::splat(simd, half)));
    }
    let mut gap = zero;
    for (i, j) in [(0, 1), (1, 2), (2, 0)] {
        let across = (offset[i] * along[j] - offset[j] * along[i]).abs();
        gap = gap.max(offset[i].abs() - extent[i] - along[i].abs());
        gap = gap.max(across - extent[i] * along[j].abs() - extent[j] * along[i].abs());
    }
    gap.simd_le(0.0).to_bitmask()
}
