//! The descent of two trees of oriented boxes, shared by every query between two meshes.
//!
//! Each step tests one box of a tree against the eight children of a larger box of the other. A query
//! gives each pair a key; the least is followed first, and those above the query's limit are dropped.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use crate::Vector;
use crate::bvh::Child;
use crate::bvh::oriented::{BoxNode, BoxTree, MAX_DEPTH};
use crate::geometry::tolerance::BOX_GAP_ERROR;
use crate::mesh::Posed;

/// What a descent looks for. Lengths are in [`Pair::unit`].
pub(crate) trait Query {
    /// For each lane, a key that is above the limit only if its faces are of no interest.
    fn keys<S: Simd>(&self, boxes: &Boxes<S>) -> f32x8<S>;
    fn limit(&self) -> f32;
    /// The same as [`Query::visit`], for a query that has a use for the pair's key.
    #[inline(always)]
    fn visit_with_key(&mut self, faces: [usize; 2], _key: f32) -> ControlFlow<()> {
        self.visit(faces)
    }
    /// Takes a face of A and one of B.
    fn visit(&mut self, faces: [usize; 2]) -> ControlFlow<()>;
    /// Asked before each step: whether to stop, and leave the rest pending.
    #[inline(always)]
    fn pauses(&mut self) -> bool {
        false
    }
}

/// The pairs of boxes that a descent has yet to look at, with their keys. A box is known by eight times
/// its node plus its lane. Each step leaves seven pairs behind at most.
#[derive(Clone, Debug)]
pub(crate) struct Pending(ArrayVec<(f32, [u32; 2]), { 7 * 2 * MAX_DEPTH + 1 }>);

impl Pending {
    /// The boxes around the two bodies.
    #[inline(always)]
    pub fn new() -> Self {
        let mut pending = Self(ArrayVec::new());
        pending.0.push((f32::NEG_INFINITY, [0, 0]));
        pending
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Eight boxes of one body and one box of the other, in the frame of the eight.
pub(crate) struct Boxes<S: Simd> {
    pub simd: S,
    /// 0 if the eight are A's, 1 if B's.
    pub side: usize,
    /// The axes of the eight, then those of the one.
    pub axes: [[f32x8<S>; 3]; 6],
    /// Along each axis, the offset of the eight's centres from the one's. A seventh axis, of length at
    /// most 1, is the cross product of axes 0 and 3: it parts long boxes that pass each other.
    pub offsets: [f32x8<S>; 7],
    /// Along each axis, the greatest offset at which the boxes may touch.
    pub reaches: [f32x8<S>; 7],
    /// The offset as a vector.
    pub between: [f32x8<S>; 3],
    /// The centres of the eight, from the middle of their body.
    pub centers: [f32x8<S>; 3],
    /// Half the length of the side along each of the six axes.
    pub halves: [f32x8<S>; 6],
    padding: f32,
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(a: &[f32x8<S>; 3], b: &[f32x8<S>; 3]) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [f32x8<S>; 3] {
    [f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)]
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; 8]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    fn new(simd: S, pair: &Pair, side: usize, eight: &BoxNode, one: &BoxNode, lane: usize) -> Self {
        let Frame { rotation, translation, scale } = &pair.frames[side];
        let (zero, other_scale) = (f32x8::splat(simd, 0.0), pair.frames[1 - side].scale);
        let (mut axes, mut halves, mut between) = ([[zero; 3]; 6], [zero; 6], [zero; 3]);
        let (centers, own_halves) = (load(simd, &eight.center), load(simd, &eight.half));
        let turned = |[x, y, z]: &[[f32; 8]; 3], k: usize| {
            rotation[k][0] * x[lane] + rotation[k][1] * y[lane] + rotation[k][2] * z[lane]
        };
        for k in 0..3 {
            let axis = &one.axes[k];
            axes[k] = load(simd, &eight.axes[k]);
            axes[3 + k] = splat(simd, [turned(axis, 0), turned(axis, 1), turned(axis, 2)]);
            halves[k] = own_halves[k] * *scale;
            halves[3 + k] = f32x8::splat(simd, one.half[k][lane] * other_scale);
            between[k] = centers[k] * *scale - (turned(&one.center, k) * other_scale + translation[k]);
        }
        let (mut offsets, mut reaches, mut cosines) = ([zero; 7], [zero; 7], [[zero; 3]; 3]);
        for k in 0..6 {
            (offsets[k], reaches[k]) = (dot(&axes[k], &between), halves[k] + pair.padding);
        }
        for i in 0..3 {
            for j in 0..3 {
                cosines[i][j] = dot(&axes[i], &axes[3 + j]);
                reaches[i] += cosines[i][j].abs() * halves[3 + j];
                reaches[3 + j] += cosines[i][j].abs() * halves[i];
            }
        }
        offsets[6] = offsets[2] * cosines[1][0] - offsets[1] * cosines[2][0];
        reaches[6] = (halves[1] * cosines[2][0].abs() + halves[2] * cosines[1][0].abs())
            + (halves[4] * cosines[0][2].abs() + halves[5] * cosines[0][1].abs())
            + pair.padding;
        let centers = [centers[0] * *scale, centers[1] * *scale, centers[2] * *scale];
        Self { simd, side, axes, offsets, reaches, between, centers, halves, padding: pair.padding }
    }

    /// How far apart the boxes are at least along one of the seven axes. Negative if they overlap on it.
    #[inline(always)]
    pub fn gap(&self, axis: usize) -> f32x8<S> {
        self.offsets[axis].abs() - self.reaches[axis]
    }

    /// The greatest offset at which the boxes may touch, along a direction of length at most 1.
    #[inline(always)]
    pub fn reach_along(&self, direction: &[f32x8<S>; 3]) -> f32x8<S> {
        let mut reach = f32x8::splat(self.simd, self.padding);
        for k in 0..6 {
            reach += dot(&self.axes[k], direction).abs() * self.halves[k];
        }
        reach
    }
}

/// Takes the other body's boxes into one body's frame.
struct Frame {
    rotation: [[f32; 3]; 3],
    translation: [f32; 3],
    /// This body's radius.
    scale: f32,
}

/// Two bodies, ready for a descent.
pub(crate) struct Pair<'a> {
    pub bodies: [&'a Posed<'a>; 2],
    /// The length that counts as 1, so that nothing overflows in `f32`.
    pub unit: f64,
    trees: [&'a BoxTree; 2],
    frames: [Frame; 2],
    padding: f32,
}

/// The vector from the middle of B to that of A, and the sum of their radii.
#[inline]
pub(crate) fn spacing(a: &Posed, b: &Posed) -> (Vector, f64) {
    let (first, second) = (a.mesh.box_tree(), b.mesh.box_tree());
    (a.pose.place(&first.origin) - b.pose.place(&second.origin), first.radius + second.radius)
}

impl<'a> Pair<'a> {
    /// `travel` is the farthest that the query moves a body.
    #[inline]
    pub fn new(a: &'a Posed<'a>, b: &'a Posed<'a>, travel: f64) -> Self {
        Self::with_offset(a, b, &spacing(a, b).0, travel, a.drift() + b.drift())
    }

    /// With the boxes placed as if A's middle were at `offset` from B's, and grown by `margin`.
    pub fn with_offset(
        a: &'a Posed<'a>,
        b: &'a Posed<'a>,
        offset: &Vector,
        travel: f64,
        margin: f64,
    ) -> Self {
        let trees = [a.mesh.box_tree(), b.mesh.box_tree()];
        let unit = trees[0].radius + trees[1].radius + offset.norm() + travel + margin;
        let (b_to_a, per_unit) = (a.pose.rotation().tr_mul(b.pose.rotation()).cast::<f32>(), 1.0 / unit);
        let frame = |body: &Posed, rows: nalgebra::Matrix3<f32>, offset: Vector, tree: &BoxTree| Frame {
            rotation: rows.into(),
            translation: (body.pose.rotation().tr_mul(&offset) * per_unit).cast().into(),
            scale: (tree.radius * per_unit) as f32,
        };
        let frames = [frame(a, b_to_a.transpose(), -offset, trees[0]), frame(b, b_to_a, *offset, trees[1])];
        Self { bodies: [a, b], unit, trees, frames, padding: (BOX_GAP_ERROR + margin * per_unit) as f32 }
    }

    /// For each side, a vector that moves A, as the move of that side's boxes against the other's.
    pub fn relative(&self, vector: &Vector) -> [[f32; 3]; 2] {
        let local = |side: usize| self.bodies[side].pose.rotation().tr_mul(vector).cast::<f32>();
        [local(0).into(), (-local(1)).into()]
    }

    /// The placed corners of a face of A and one of B.
    #[inline(always)]
    pub fn triangles(&self, faces: [usize; 2]) -> [[crate::Point; 3]; 2] {
        [self.bodies[0].triangle(faces[0]), self.bodies[1].triangle(faces[1])]
    }

    /// Offers the query every pair of faces that it does not rule out, until it breaks.
    pub fn walk(&self, query: &mut impl Query) {
        self.resume(&mut Pending::new(), query);
    }

    /// Goes on with a descent that its query paused.
    pub fn resume(&self, pending: &mut Pending, query: &mut impl Query) {
        dispatch!(self.trees[0].level, simd => self.descend(simd, pending, query));
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, Pending(stack): &mut Pending, query: &mut impl Query) {
        let nodes = [&self.trees[0].nodes[..], &self.trees[1].nodes[..]];
        while !stack.is_empty()
            && !query.pauses()
            && let Some((key, slots)) = stack.pop()
        {
            if key > query.limit() {
                continue;
            }
            let held = [&nodes[0][slots[0] as usize / 8], &nodes[1][slots[1] as usize / 8]];
            let lanes = [slots[0] as usize % 8, slots[1] as usize % 8];
            let size = |side: usize| held[side].half[0][lanes[side]] * self.frames[side].scale;
            let (side, node) = match (held[0].child(lanes[0]), held[1].child(lanes[1])) {
                (Child::Item(a), Child::Item(b)) => match query.visit_with_key([a, b], key) {
                    ControlFlow::Break(()) => return,
                    ControlFlow::Continue(()) => continue,
                },
                (Child::Node(a), Child::Item(_)) => (0, a),
                (Child::Item(_), Child::Node(b)) => (1, b),
                (Child::Node(a), Child::Node(b)) => [(0, a), (1, b)][usize::from(size(0) < size(1))],
            };
            let eight = &nodes[side][node];
            let keys = query.keys(&Boxes::new(simd, self, side, eight, held[1 - side], lanes[1 - side]));
            let mut kept = keys.simd_le(query.limit()).to_bitmask() & eight.used();
            let (keys, bottom) = (keys.to_array(), stack.len());
            while kept != 0 {
                let lane = kept.trailing_zeros() as usize % 8;
                kept &= kept - 1;
                let slot = (8 * node + lane) as u32;
                let entry = (keys[lane], if side == 0 { [slot, slots[1]] } else { [slots[0], slot] });
                let mut place = stack.len();
                stack.push(entry);
                while place > bottom && stack[place - 1].0 < entry.0 {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] = entry;
            }
        }
    }
}
