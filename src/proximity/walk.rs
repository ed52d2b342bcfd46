//! The descent of two trees of oriented boxes, shared by every query between two meshes.
//!
//! Each step tests one box of a tree against the eight children of a larger box of the other. A query
//! gives each pair a key; the least is followed first, and those above the query's limit are dropped.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

pub(crate) use super::boxes::{Boxes, dot, splat};
use crate::Vector;
use crate::bvh::Child;
use crate::bvh::oriented::{BoxTree, MAX_DEPTH};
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

/// Takes the other body's boxes into one body's frame.
pub(super) struct Frame {
    pub rotation: [[f32; 3]; 3],
    pub translation: [f32; 3],
    /// This body's radius.
    pub scale: f32,
}

/// Two bodies, ready for a descent.
pub(crate) struct Pair<'a> {
    pub bodies: [&'a Posed<'a>; 2],
    /// The length that counts as 1, so that nothing overflows in `f32`.
    pub unit: f64,
    trees: [&'a BoxTree; 2],
    pub(super) frames: [Frame; 2],
    pub(super) padding: f32,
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
