//! Separating axis tests in `f32`, eight at a time: on each face's normal, and on the line
//! between the faces' centroids.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};

use crate::cloth::tree::{Lanes, LeafPairs, Tree, WIDTH, splat_lane};
use crate::geometry::lanes::{Vector8, set_bits};

/// The error of a corner's height in `f32`, along an axis whose magnitudes sum to 1, as a fraction of its
/// face's largest coordinate. The corner, the product and the slab's ends cost under 10 units (2⁻²⁴).
const SLAB_ERROR: f32 = 8.0 * f32::EPSILON;

/// A power of two. This many blocks take 0.3 MB.
const SLOTS: usize = 1024;

/// The faces of one leaf. A gap on any axis proves separation, so the normal of a sliver may be inexact.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
struct Block {
    indices: [[u32; WIDTH]; 3],
    /// Its components' magnitudes sum to 1.
    axis: [Lanes; 3],
    /// The height of the face along its axis, and how far its corners may be from that.
    height: Lanes,
    half_width: Lanes,
    /// How far rounding may move a corner's height along any such axis.
    error: Lanes,
}

/// A cache of the blocks that one thread has used last. They are larger than the tree, and making one again costs
/// less than keeping them all and fetching it from memory.
pub(super) struct Slabs<'a> {
    tree: &'a Tree<1>,
    faces: &'a [[u32; 3]],
    /// A leaf's slot is its index, modulo their number. Leaves that meet are mostly near in the order.
    blocks: Vec<Block>,
    leaves: Vec<usize>,
}

impl<'a> Slabs<'a> {
    pub fn new(tree: &'a Tree<1>, faces: &'a [[u32; 3]]) -> Self {
        let slots = faces.len().div_ceil(WIDTH).next_power_of_two().min(SLOTS);
        Self { tree, faces, blocks: vec![Block::default(); slots], leaves: vec![usize::MAX; slots] }
    }

    /// Takes out the pairs that share a vertex, counts the rest, and takes out those that an axis separates.
    pub fn filter(&mut self, level: Level, leaf: usize, overlaps: &mut [LeafPairs]) -> usize {
        if overlaps.is_empty() {
            return 0;
        }
        dispatch!(level, simd => self.filter_with(simd, leaf, overlaps))
    }

    #[inline(always)]
    fn filter_with<S: Simd>(&mut self, simd: S, leaf: usize, overlaps: &mut [LeafPairs]) -> usize {
        let tree = self.tree;
        let corners = |leaf: usize| &tree.triangles(leaf)[0];
        let (block, mut count) = (self.block(simd, leaf).clone(), 0);
        let own = &Faces { block: &block, corners: corners(leaf) };
        for LeafPairs { leaf: other, mask } in overlaps {
            let other = Faces { corners: corners(*other), block: self.block(simd, *other) };
            // Each stage takes the rows that the last has left, with no branch on a row's result.
            for lane in rows(*mask) {
                *mask &= !(other.adjacent(simd, own, lane) << (WIDTH * lane));
            }
            count += mask.count_ones() as usize;
            for lane in rows(*mask) {
                *mask &= !(other.separated_by_normals(simd, own, lane) << (WIDTH * lane));
            }
            for lane in rows(*mask) {
                *mask &= !(other.separated_by_centroids(simd, own, lane) << (WIDTH * lane));
            }
        }
        count
    }

    /// Lanes past the last face keep what they held, and no mask names them.
    #[inline(always)]
    fn block<S: Simd>(&mut self, simd: S, leaf: usize) -> &Block {
        let slot = leaf & (self.blocks.len() - 1);
        let block = &mut self.blocks[slot];
        if std::mem::replace(&mut self.leaves[slot], leaf) != leaf {
            for (lane, &face) in (0..WIDTH).zip(&self.tree.order()[leaf * WIDTH..]) {
                for (indices, vertex) in block.indices.iter_mut().zip(self.faces[face as usize]) {
                    indices[lane] = vertex;
                }
            }
            block.measure(simd, &self.tree.triangles(leaf)[0]);
        }
        block
    }
}

/// The bytes of `mask` that are not zero.
#[inline(always)]
fn rows(mask: u64) -> impl Iterator<Item = usize> {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    set_bits((((mask & LOW) + LOW) | mask) & !LOW).map(|bit| bit / WIDTH % WIDTH)
}

/// The lanes in which all `corners` are further than `reach` to one side of `height`.
#[inline(always)]
fn beyond<S: Simd>(corners: [Vector8<S>; 3], axis: Vector8<S>, height: f32x8<S>, reach: f32x8<S>) -> u64 {
    let [a, b, c] = [corners[0].dot(axis), corners[1].dot(axis), corners[2].dot(axis)];
    let (high, low) = (height + reach, height - reach);
    (a.simd_gt(high) & b.simd_gt(high) & c.simd_gt(high) | a.simd_lt(low) & b.simd_lt(low) & c.simd_lt(low))
        .to_bitmask()
}

impl Block {
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, [a, b, c]: &[[Lanes; 3]; 3]) {
        let [a, b, c] = [Vector8::load(simd, a), Vector8::load(simd, b), Vector8::load(simd, c)];
        let Vector8([x, y, z]) = (b - a).cross(c - a);
        let length = x.abs() + y.abs() + z.abs() + f32::MIN_POSITIVE;
        let axis = Vector8([x / length, y / length, z / length]);
        let height = a.dot(axis);
        let mut magnitude = f32x8::splat(simd, 1e-30);
        for &coordinate in [a.0, b.0, c.0].as_flattened() {
            magnitude = magnitude.max(coordinate.abs());
        }
        let error = magnitude * SLAB_ERROR;
        let half_width = (b.dot(axis) - height).abs().max((c.dot(axis) - height).abs()) + error;
        self.axis = [axis[0].to_array(), axis[1].to_array(), axis[2].to_array()];
        (self.height, self.half_width, self.error) =
            (height.to_array(), half_width.to_array(), error.to_array());
    }
}

/// A leaf's block, with its corners.
struct Faces<'a> {
    block: &'a Block,
    corners: &'a [[Lanes; 3]; 3],
}

impl Faces<'_> {
    /// The lanes that share a vertex with a lane of `other`.
    #[inline(always)]
    fn adjacent<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> u64 {
        let mut lanes = 0;
        for indices in &self.block.indices {
            let (own, [a, b, c]) = (u32x8::load_array_ref(simd, indices), &other.block.indices);
            lanes |= (own.simd_eq(a[lane]) | own.simd_eq(b[lane]) | own.simd_eq(c[lane])).to_bitmask();
        }
        lanes
    }

    /// The lanes whose slab misses a lane of `other`, or that its slab misses.
    #[inline(always)]
    fn separated_by_normals<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> u64 {
        let ([a, b, c], [p, q, r]) = (self.corners, other.corners);
        let Vector8([height, half_width, error]) =
            Vector8::load(simd, &[self.block.height, self.block.half_width, self.block.error]);
        let theirs = [splat_lane(simd, p, lane), splat_lane(simd, q, lane), splat_lane(simd, r, lane)];
        let own = [Vector8::load(simd, a), Vector8::load(simd, b), Vector8::load(simd, c)];
        let their_height = f32x8::splat(simd, other.block.height[lane]);
        beyond(theirs, Vector8::load(simd, &self.block.axis), height, half_width + other.block.error[lane])
            | beyond(
                own,
                splat_lane(simd, &other.block.axis, lane),
                their_height,
                error + other.block.half_width[lane],
            )
    }

    /// The lanes that the line between the two centroids separates from a lane of `other`.
    #[inline(always)]
    fn separated_by_centroids<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> u64 {
        let ([a, b, c], [p, q, r]) = (self.corners, other.corners);
        let (a, b, c) = (Vector8::load(simd, a), Vector8::load(simd, b), Vector8::load(simd, c));
        let (p, q, r) = (splat_lane(simd, p, lane), splat_lane(simd, q, lane), splat_lane(simd, r, lane));
        let axis = (a + b + c) - (p + q + r);
        let gap =
            a.dot(axis).min(b.dot(axis)).min(c.dot(axis)) - p.dot(axis).max(q.dot(axis)).max(r.dot(axis));
        let error = f32x8::load_array_ref(simd, &self.block.error) + other.block.error[lane];
        gap.simd_gt(error * (axis[0].abs() + axis[1].abs() + axis[2].abs()) + f32::MIN_POSITIVE).to_bitmask()
    }
}
