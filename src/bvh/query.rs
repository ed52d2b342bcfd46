//! Traversals, on the widest vector instructions that the processor has.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use super::{Bvh, ITEM, Node};
use crate::{Aabb, Point};

/// A path takes at most 63 splits by code bit and 31 by count, and each node on it leaves seven
/// entries behind at most.
type Stack<T> = ArrayVec<T, { 7 * (63 + 31) + 8 }>;

impl Bvh {
    /// Offers `accept` the items whose boxes may touch `bounds`, until it accepts one.
    #[inline]
    pub fn find_overlapping(&self, bounds: &Aabb, mut accept: impl FnMut(usize) -> bool) -> Option<usize> {
        self.search_box(self.local_box(bounds), &mut accept)
    }

    /// Visits the items whose boxes may touch `bounds`.
    #[inline]
    pub fn for_each_overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(usize)) {
        self.find_overlapping(bounds, |item| {
            visit(item);
            false
        });
    }

    /// The item with the least `cost`, if that is below `limit`. Outside an item's box, its cost must
    /// be at least the squared distance from `point` to the box; inside, it may be negative.
    #[inline]
    pub fn nearest(
        &self,
        point: &Point,
        limit: f64,
        mut cost: impl FnMut(usize) -> f64,
    ) -> Option<(usize, f64)> {
        self.search_nearest(self.local(point), limit, &mut cost)
    }

    fn search_box(&self, bounds: [[f32; 3]; 2], accept: &mut dyn FnMut(usize) -> bool) -> Option<usize> {
        dispatch!(self.level, simd => search_box(simd, &self.nodes, bounds, accept))
    }

    fn search_nearest(
        &self,
        point: [f32; 3],
        limit: f64,
        cost: &mut dyn FnMut(usize) -> f64,
    ) -> Option<(usize, f64)> {
        dispatch!(self.level, simd => search_nearest(simd, self, point, limit, cost))
    }
}

#[inline(always)]
fn search_box<S: Simd>(
    simd: S,
    nodes: &[Node],
    [min, max]: [[f32; 3]; 2],
    accept: &mut dyn FnMut(usize) -> bool,
) -> Option<usize> {
    let mut stack = Stack::new();
    let mut next = Some(0);
    while let Some(index) = next {
        let node = &nodes[index as usize];
        let mut hits = u64::MAX;
        for k in 0..3 {
            let below = f32x8::load_array_ref(simd, &node.min[k]).simd_le(max[k]);
            hits &= (below & f32x8::load_array_ref(simd, &node.max[k]).simd_ge(min[k])).to_bitmask();
        }
        while hits != 0 {
            let child = node.children[hits.trailing_zeros() as usize % 8];
            hits &= hits - 1;
            if child & ITEM == 0 {
                stack.push(child);
            } else if accept((child ^ ITEM) as usize) {
                return Some((child ^ ITEM) as usize);
            }
        }
        next = stack.pop();
    }
    None
}

#[inline(always)]
fn search_nearest<S: Simd>(
    simd: S,
    bvh: &Bvh,
    point: [f32; 3],
    mut limit: f64,
    cost: &mut dyn FnMut(usize) -> f64,
) -> Option<(usize, f64)> {
    // The factor covers the rounding of distances in `f32`; the cap keeps unused lanes out.
    let local = |limit: f64| ((limit.max(0.0) * bvh.scale * bvh.scale * (1.0 + 1e-5)) as f32).min(4.0e30);
    let (mut best, mut reach) = (None, local(limit));
    let mut stack = Stack::<(f32, u32)>::new();
    stack.push((0.0, 0));
    while let Some((distance, child)) = stack.pop() {
        if distance > reach {
            continue;
        }
        if child & ITEM != 0 {
            let item = (child ^ ITEM) as usize;
            let value = cost(item);
            if value < limit {
                (best, limit, reach) = (Some((item, value)), value, local(value));
            }
            continue;
        }
        let node = &bvh.nodes[child as usize];
        let mut distances = f32x8::splat(simd, 0.0);
        for (k, coordinate) in point.into_iter().enumerate() {
            let at = f32x8::splat(simd, coordinate);
            let (min, max) =
                (f32x8::load_array_ref(simd, &node.min[k]), f32x8::load_array_ref(simd, &node.max[k]));
            let outside = (min - at).max(at - max).max(0.0);
            distances += outside * outside;
        }
        let mut hits = distances.simd_le(reach).to_bitmask();
        let (distances, bottom) = (distances.to_array(), stack.len());
        while hits != 0 {
            let lane = hits.trailing_zeros() as usize % 8;
            hits &= hits - 1;
            stack.push((distances[lane], node.children[lane]));
            // Keep the nearest child on top.
            let top = stack.len() - 1;
            if top > bottom && stack[top - 1].0 < stack[top].0 {
                stack.swap(top - 1, top);
            }
        }
    }
    best
}
