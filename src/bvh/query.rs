//! Traversals, on the widest vector instructions that the processor has.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use nalgebra::Rotation3;

use super::{Bvh, ITEM, Node, PADDING};
use crate::{Aabb, Point, Vector};

/// A path takes at most 63 splits by code bit and 31 by count, and each node on it leaves seven
/// entries behind at most.
type Stack<T> = ArrayVec<T, { 7 * (63 + 31) + 8 }>;

/// The points whose dot product with `normal` lies from `low` to `high`.
struct Slab {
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
        dispatch!(self.level, simd => search_box(simd, &self.nodes, bounds, &[], accept))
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
        // Every item is within about 1/2 of the origin, so clamping to ±1 loses none, and bounds the rounding.
        let [min, max] =
            [bounds.min, bounds.max].map(|p| ((p - self.origin) * self.scale).map(|c| c.clamp(-1.0, 1.0)));
        let (center, half, axes) = (axes * (min + max) / 2.0, (max - min) / 2.0, axes.matrix());
        let slab = |normal: Vector| {
            // The second term covers the rounding of the ends and of a node's dot product in `f32`.
            let radius = axes.tr_mul(&normal).abs().dot(&half) + f64::from(PADDING);
            let middle = normal.dot(&center);
            Slab {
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
        dispatch!(self.level, simd => search_box(simd, &self.nodes, aligned, &slabs, accept))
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
    slabs: &[Slab],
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
        for Slab { normal, low, high } in slabs {
            let (mut least, mut most) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
            for (k, &component) in normal.iter().enumerate() {
                let from = f32x8::load_array_ref(simd, &node.min[k]) * component;
                let to = f32x8::load_array_ref(simd, &node.max[k]) * component;
                (least, most) = (least + from.min(to), most + from.max(to));
            }
            hits &= (least.simd_le(*high) & most.simd_ge(*low)).to_bitmask();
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
