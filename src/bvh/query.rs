//! Traversals, on the widest vector instructions that the processor has.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use nalgebra::Rotation3;

use super::{AabbNode, Bvh, ITEM, PADDING};
use crate::geometry::lanes::set_bits;
use crate::{Aabb, Point, Vector};

/// A path takes at most 63 splits by code bit and 31 by count, and each node on it leaves seven
/// entries behind at most.
type TraversalStack<T> = ArrayVec<T, { 7 * (63 + 31) + 8 }>;

/// The points whose dot product with `normal` lies from `low` to `high`.
struct QuerySlab {
    normal: [f32; 3],
    low: f32,
    high: f32,
}

impl Bvh {
    /// Offers `accept` the items whose boxes may touch `bounds`, until it accepts one.
    #[inline]
    pub fn find_overlapping(&self, bounds: &Aabb, mut accept: impl FnMut(usize) -> bool) -> Option<usize> {
        match &self.axes {
            None => self.search_box(self.local_box(bounds), &mut accept),
            Some(axes) => self.search_turned_box(axes, bounds, &mut accept),
        }
    }

    /// Visits the items whose boxes may touch `bounds`.
    #[inline]
    pub fn for_each_overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(usize)) {
        self.find_overlapping(bounds, |item| {
            visit(item);
            false
        });
    }

    /// The item with the least `cost`, if that is below `limit`. An item's cost must be at least the
    /// squared distance from `point` to its box. For a sphere it is the signed distance d, as d |d|.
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
        dispatch!(self.level, simd => search_box(simd, self, bounds, &[], accept))
    }

    /// In a turned tree the query is an OBB. It is tested on six of the fifteen separating axes: the tree's
    /// own, and either its own or, if it is long like a ray, the cross products of its direction with the
    /// tree's.
    fn search_turned_box(
        &self,
        axes: &Rotation3<f64>,
        bounds: &Aabb,
        accept: &mut dyn FnMut(usize) -> bool,
    ) -> Option<usize> {
        // Every item is within about 1/2 of the origin, so clamping to ±1 loses none, and bounds the
        // rounding.
        let [min, max] =
            [bounds.min, bounds.max].map(|p| ((p - self.origin) * self.scale).map(|c| c.clamp(-1.0, 1.0)));
        let (center, half, axes) = (axes * (min + max) / 2.0, (max - min) / 2.0, axes.matrix());
        let slab = |normal: Vector| {
            // The second term covers the rounding of the ends and of a node's dot product in `f32`.
            let radius = axes.tr_mul(&normal).abs().dot(&half) + f64::from(PADDING);
            let middle = normal.dot(&center);
            QuerySlab {
                normal: normal.cast().into(),
                low: (middle - radius) as f32,
                high: (middle + radius) as f32,
            }
        };
        let (longest, length) = half.argmax();
        let is_long = length > 2.0 * (half.sum() - length);
        let slabs = [0, 1, 2].map(|k| match is_long {
            true => slab(axes.column(longest).cross(&Vector::ith(k, 1.0))),
            false => slab(axes.column(k).into()),
        });
        let reach = axes.abs() * half;
        let aligned = [center - reach, center + reach].map(|corner| corner.cast().into());
        dispatch!(self.level, simd => search_box(simd, self, aligned, &slabs, accept))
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
    bvh: &Bvh,
    [min, max]: [[f32; 3]; 2],
    slabs: &[QuerySlab],
    accept: &mut dyn FnMut(usize) -> bool,
) -> Option<usize> {
    let mut stack = TraversalStack::new();
    let mut next = Some(0);
    while let Some(index) = next {
        let node = &bvh.nodes[index as usize];
        let mut hits = u64::MAX;
        if let Some(radii) = bvh.radii.get(index as usize) {
            let radii = f32x8::load_array_ref(simd, radii);
            hits = squared_distances(simd, node, [min, max]).simd_le(radii * radii).to_bitmask();
        } else {
            for k in 0..3 {
                let below = f32x8::load_array_ref(simd, &node.min[k]).simd_le(max[k]);
                hits &= (below & f32x8::load_array_ref(simd, &node.max[k]).simd_ge(min[k])).to_bitmask();
            }
        }
        for QuerySlab { normal, low, high } in slabs {
            let (mut least, mut most) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
            for (k, &component) in normal.iter().enumerate() {
                let from = f32x8::load_array_ref(simd, &node.min[k]) * component;
                let to = f32x8::load_array_ref(simd, &node.max[k]) * component;
                (least, most) = (least + from.min(to), most + from.max(to));
            }
            hits &= (least.simd_le(*high) & most.simd_ge(*low)).to_bitmask();
        }
        for lane in set_bits(hits) {
            let child = node.children[lane % 8];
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
    let least = if bvh.radii.is_empty() { 0.0 } else { f64::MIN };
    let local = |limit: f64| {
        let scaled = limit.max(least) * bvh.scale * bvh.scale;
        ((scaled * (1.0 + 1e-5f64.copysign(scaled))) as f32).min(4.0e30)
    };
    let (mut best, mut reach) = (None, local(limit));
    let mut stack = TraversalStack::<(f32, u32)>::new();
    stack.push((f32::NEG_INFINITY, 0));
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
        let mut distances = squared_distances(simd, node, [point, point]);
        if let Some(radii) = bvh.radii.get(child as usize) {
            let signed = distances.sqrt() - f32x8::load_array_ref(simd, radii);
            distances = signed * signed.abs();
        }
        let hits = distances.simd_le(reach).to_bitmask();
        let (distances, bottom) = (distances.to_array(), stack.len());
        for lane in set_bits(hits).map(|bit| bit % 8) {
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

/// The squared distance from each box of `node` to the box from `min` to `max`.
#[inline(always)]
fn squared_distances<S: Simd>(simd: S, node: &AabbNode, [min, max]: [[f32; 3]; 2]) -> f32x8<S> {
    let mut sum = f32x8::splat(simd, 0.0);
    for k in 0..3 {
        let above = f32x8::load_array_ref(simd, &node.min[k]) - max[k];
        let gap = above.max(f32x8::splat(simd, min[k]) - f32x8::load_array_ref(simd, &node.max[k])).max(0.0);
        sum += gap * gap;
    }
    sum
}
