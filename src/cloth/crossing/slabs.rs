//! Rules out pairs in `f32`, eight at a time: by the slab around each face's plane, and along the line
//! between the faces' middles.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};

use crate::cloth::tree::{Overlap, Tree, WIDTH, bits};

/// The error of a corner's height in `f32`, along an axis whose magnitudes sum to 1, as a share of its
/// face's largest coordinate. The corner, the product and the slab's ends cost under 10 units (2⁻²⁴).
const SLAB_ERROR: f32 = 8.0 * f32::EPSILON;

/// A power of two. This many blocks take 0.6 MB.
const SLOTS: usize = 1024;

type Lanes = [f32; WIDTH];

/// The faces of one leaf. Any axis is sound, so that of a sliver may be noise.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
struct Block {
    indices: [[u32; WIDTH]; 3],
    corners: [[Lanes; 3]; 3],
    /// Its components' magnitudes sum to 1.
    axis: [Lanes; 3],
    /// The height of the face along its axis, and how far its corners may be from that.
    height: Lanes,
    spread: Lanes,
    /// How far rounding may move a corner's height along any such axis.
    error: Lanes,
}

/// The blocks that one thread has used last. They are larger than the tree, and making one again costs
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

    /// Takes out the pairs that share a vertex, counts the rest, and takes out those that an axis parts.
    pub fn filter(&mut self, level: Level, leaf: usize, overlaps: &mut [Overlap]) -> usize {
        if overlaps.is_empty() {
            return 0;
        }
        dispatch!(level, simd => self.filter_with(simd, leaf, overlaps))
    }

    #[inline(always)]
    fn filter_with<S: Simd>(&mut self, simd: S, leaf: usize, overlaps: &mut [Overlap]) -> usize {
        let (own, mut count) = (&self.block(simd, leaf).clone(), 0);
        for Overlap { leaf: other, mask } in overlaps {
            let other = self.block(simd, *other);
            // Each stage takes the rows that the last has left, with no branch on a row's result.
            for lane in rows(*mask) {
                *mask &= !(other.sharing(simd, own, lane) << (WIDTH * lane));
            }
            count += mask.count_ones() as usize;
            for lane in rows(*mask) {
                *mask &= !(other.parted(simd, own, lane) << (WIDTH * lane));
            }
            for lane in rows(*mask) {
                *mask &= !(other.side_by_side(simd, own, lane) << (WIDTH * lane));
            }
        }
        count
    }

    /// Lanes past the last face keep what they held, and no mask names them.
    #[inline(always)]
    fn block<S: Simd>(&mut self, simd: S, leaf: usize) -> &Block {
        let slot = leaf & (self.blocks.len() - 1);
        let (block, points) = (&mut self.blocks[slot], self.tree.points());
        if std::mem::replace(&mut self.leaves[slot], leaf) != leaf {
            for (lane, &face) in (0..WIDTH).zip(&self.tree.order()[leaf * WIDTH..]) {
                for (corner, &vertex) in self.faces[face as usize].iter().enumerate() {
                    block.indices[corner][lane] = vertex;
                    let ([x, y, z], point) = (&mut block.corners[corner], points[vertex as usize]);
                    [x[lane], y[lane], z[lane]] = point;
                }
            }
            block.measure(simd);
        }
        block
    }
}

/// The bytes of `mask` that are not zero.
#[inline(always)]
fn rows(mask: u64) -> impl Iterator<Item = usize> {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    bits((((mask & LOW) + LOW) | mask) & !LOW).map(|bit| bit / WIDTH % WIDTH)
}

type Triple<S> = [f32x8<S>; 3];

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[Lanes; 3]) -> Triple<S> {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, [x, y, z]: &[Lanes; 3], lane: usize) -> Triple<S> {
    [f32x8::splat(simd, x[lane]), f32x8::splat(simd, y[lane]), f32x8::splat(simd, z[lane])]
}

#[inline(always)]
fn dot<S: Simd>(a: Triple<S>, b: Triple<S>) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The lanes in which all `corners` are further than `reach` to one side of `height`.
#[inline(always)]
fn beyond<S: Simd>(corners: [Triple<S>; 3], axis: Triple<S>, height: f32x8<S>, reach: f32x8<S>) -> u64 {
    let [a, b, c] = [dot(corners[0], axis), dot(corners[1], axis), dot(corners[2], axis)];
    let (high, low) = (height + reach, height - reach);
    (a.simd_gt(high) & b.simd_gt(high) & c.simd_gt(high) | a.simd_lt(low) & b.simd_lt(low) & c.simd_lt(low))
        .to_bitmask()
}

impl Block {
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S) {
        let [a, b, c] =
            [load(simd, &self.corners[0]), load(simd, &self.corners[1]), load(simd, &self.corners[2])];
        let (u, v) = ([b[0] - a[0], b[1] - a[1], b[2] - a[2]], [c[0] - a[0], c[1] - a[1], c[2] - a[2]]);
        let [x, y, z] = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let length = x.abs() + y.abs() + z.abs() + f32::MIN_POSITIVE;
        let axis = [x / length, y / length, z / length];
        let height = dot(a, axis);
        let mut magnitude = f32x8::splat(simd, 1e-30);
        for &coordinate in [a, b, c].as_flattened() {
            magnitude = magnitude.max(coordinate.abs());
        }
        let error = magnitude * SLAB_ERROR;
        let spread = (dot(b, axis) - height).abs().max((dot(c, axis) - height).abs()) + error;
        self.axis = [axis[0].to_array(), axis[1].to_array(), axis[2].to_array()];
        (self.height, self.spread, self.error) = (height.to_array(), spread.to_array(), error.to_array());
    }

    /// The lanes that share a vertex with a lane of `other`.
    #[inline(always)]
    fn sharing<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> u64 {
        let mut shares = 0;
        for indices in &self.indices {
            let (own, [a, b, c]) = (u32x8::load_array_ref(simd, indices), &other.indices);
            shares |= (own.simd_eq(a[lane]) | own.simd_eq(b[lane]) | own.simd_eq(c[lane])).to_bitmask();
        }
        shares
    }

    /// The lanes whose slab misses a lane of `other`, or that its slab misses.
    #[inline(always)]
    fn parted<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> u64 {
        let ([a, b, c], [p, q, r]) = (&self.corners, &other.corners);
        let [height, spread, error] = load(simd, &[self.height, self.spread, self.error]);
        let theirs = [splat(simd, p, lane), splat(simd, q, lane), splat(simd, r, lane)];
        let own = [load(simd, a), load(simd, b), load(simd, c)];
        let their_height = f32x8::splat(simd, other.height[lane]);
        beyond(theirs, load(simd, &self.axis), height, spread + other.error[lane])
            | beyond(own, splat(simd, &other.axis, lane), their_height, error + other.spread[lane])
    }

    /// The lanes that the line between the two middles parts from a lane of `other`.
    #[inline(always)]
    fn side_by_side<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> u64 {
        let ([a, b, c], [p, q, r]) = (&self.corners, &other.corners);
        let (a, b, c) = (load(simd, a), load(simd, b), load(simd, c));
        let (p, q, r) = (splat(simd, p, lane), splat(simd, q, lane), splat(simd, r, lane));
        let mut axis = a;
        for k in 0..3 {
            axis[k] = (a[k] + b[k] + c[k]) - (p[k] + q[k] + r[k]);
        }
        let gap = dot(a, axis).min(dot(b, axis)).min(dot(c, axis))
            - dot(p, axis).max(dot(q, axis)).max(dot(r, axis));
        let error = f32x8::load_array_ref(simd, &self.error) + other.error[lane];
        gap.simd_gt(error * (axis[0].abs() + axis[1].abs() + axis[2].abs()) + f32::MIN_POSITIVE).to_bitmask()
    }
}
