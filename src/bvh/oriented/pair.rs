//! The simultaneous descent of two OBB trees, which every query between two meshes shares.
//!
//! Each step tests one box of a tree against the eight children of a larger box of the other. The query
//! gives each pair a key, such as a distance or a time. The least is followed first, and those above the
//! query's limit are dropped.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use nalgebra::Matrix3;

use super::boxes::{BoxPairs, RelativePose};
use super::{BoxNode, BoxTree, MAX_DEPTH, Subtree};
use crate::Vector;
use crate::bvh::Child;
use crate::geometry::lanes::set_bits;

/// The error of the gap between two oriented boxes in `f32`, in [`Pair::unit`]. The worst axis, the cross
/// product, gathers about 100 roundings (2⁻²⁴), those of the stored boxes included.
pub(crate) const BOX_GAP_ERROR: f64 = 80.0 * f32::EPSILON as f64;

/// What a descent looks for. Lengths are in [`Pair::unit`].
pub(crate) trait Query {
    /// For each lane, a key that is above the limit only if its faces are of no interest.
    fn keys<S: Simd>(&self, boxes: &BoxPairs<S>) -> f32x8<S>;
    fn limit(&self) -> f32;
    /// Takes a face of A and one of B, with the key of their boxes.
    fn visit(&mut self, faces: [usize; 2], key: f32) -> ControlFlow<()>;
    /// Whether the faces themselves show that two subtrees are of no interest.
    ///
    /// Boxes cannot tell apart pairs of faces that tie, as all do on two flush discs or around the tips of two
    /// cones, and their number is quadratic. This test reads each face once, so it is asked only after the
    /// descent has visited about as many pairs as there are faces.
    fn culls(&mut self, subtrees: [Subtree; 2], key: f32) -> bool;
    /// Asked before each step: whether to stop, and leave the rest pending.
    #[inline(always)]
    fn pauses(&mut self) -> bool {
        false
    }
}

/// The stack of pairs of boxes that a descent has yet to look at, with their keys. A box is known by eight
/// times its node plus its lane. Each step leaves seven pairs behind at most.
#[derive(Clone, Debug)]
pub(crate) struct Pending(ArrayVec<(f32, [u32; 2]), { 7 * 2 * MAX_DEPTH + 1 }>);

impl Pending {
    /// The two roots.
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

/// What a descent does next with a pair of boxes.
pub(super) enum Below {
    Faces([usize; 2]),
    /// It opens the box on this side, which holds this node.
    Node {
        side: usize,
        node: usize,
    },
}

/// The trees of two bodies A and B, placed for a descent.
pub(crate) struct Pair<'a> {
    /// The length that counts as 1. All boxes lie within it, so that `f32` neither overflows nor loses more
    /// than [`BOX_GAP_ERROR`].
    pub unit: f64,
    trees: [&'a BoxTree; 2],
    nodes: [&'a [BoxNode]; 2],
    rotations: [&'a Matrix3<f64>; 2],
    poses: [RelativePose; 2],
}

impl<'a> Pair<'a> {
    /// The origin of A's tree is at `offset` from that of B's. Boxes count as touching within `margin`, and
    /// `travel` is the farthest that the query moves a body.
    #[inline]
    pub fn new(
        trees: [&'a BoxTree; 2],
        rotations: [&'a Matrix3<f64>; 2],
        offset: &Vector,
        margin: f64,
        travel: f64,
    ) -> Self {
        let unit = trees[0].radius + trees[1].radius + offset.norm() + travel + margin;
        let (b_to_a, per_unit) = (rotations[0].tr_mul(rotations[1]).cast::<f32>(), 1.0 / unit);
        let pose = |side: usize, rows: Matrix3<f32>, offset: Vector| RelativePose {
            rotation: rows.into(),
            translation: (rotations[side].tr_mul(&offset) * per_unit).cast().into(),
            scales: [(trees[side].radius * per_unit) as f32, (trees[1 - side].radius * per_unit) as f32],
            padding: (BOX_GAP_ERROR + margin * per_unit) as f32,
        };
        Self {
            unit,
            trees,
            nodes: [&trees[0].nodes, &trees[1].nodes],
            rotations,
            poses: [pose(0, b_to_a.transpose(), -offset), pose(1, b_to_a, *offset)],
        }
    }

    /// For each side, a vector that moves A, as the move of that side's boxes against the other's.
    pub fn relative(&self, vector: &Vector) -> [[f32; 3]; 2] {
        let local = |side: usize| self.rotations[side].tr_mul(vector).cast::<f32>();
        [local(0).into(), (-local(1)).into()]
    }

    /// Offers the query every pair of faces that it does not rule out, until it breaks.
    pub fn walk(&self, query: &mut impl Query) {
        self.resume(&mut Pending::new(), query);
    }

    /// Goes on with a descent that its query paused.
    pub fn resume(&self, pending: &mut Pending, query: &mut impl Query) {
        dispatch!(self.level(), simd => self.descend(simd, pending, query));
    }

    pub(super) fn level(&self) -> Level {
        self.trees[0].level
    }

    /// About as many pairs as there are faces.
    pub(super) fn visits_before_culling(&self) -> usize {
        64 + 2 * (self.trees[0].nodes.len() + self.trees[1].nodes.len())
    }

    #[inline(always)]
    pub(super) fn node(&self, side: usize, node: usize) -> &BoxNode {
        &self.nodes[side][node]
    }

    #[inline(always)]
    fn child(&self, side: usize, slot: u32) -> Child {
        self.node(side, slot as usize / 8).child(slot as usize % 8)
    }

    /// Of two boxes that both hold nodes, the larger is opened.
    #[inline(always)]
    pub(super) fn below(&self, slots: [u32; 2]) -> Below {
        let size = |side: usize| {
            self.node(side, slots[side] as usize / 8).half[0][slots[side] as usize % 8]
                * self.poses[0].scales[side]
        };
        let (side, node) = match (self.child(0, slots[0]), self.child(1, slots[1])) {
            (Child::Item(a), Child::Item(b)) => return Below::Faces([a, b]),
            (Child::Node(a), Child::Item(_)) => (0, a),
            (Child::Item(_), Child::Node(b)) => (1, b),
            (Child::Node(a), Child::Node(b)) => [(0, a), (1, b)][usize::from(size(0) < size(1))],
        };
        Below::Node { side, node }
    }

    /// The eight boxes of `node` on `side`, against the box in `slot` on the other.
    #[inline(always)]
    pub(super) fn boxes<S: Simd>(&self, simd: S, side: usize, node: usize, slot: u32) -> BoxPairs<S> {
        let one = self.node(1 - side, slot as usize / 8);
        BoxPairs::new(simd, side, &self.poses[side], self.node(side, node), one, slot as usize % 8)
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, Pending(stack): &mut Pending, query: &mut impl Query) {
        let mut visits_before_culling = self.visits_before_culling();
        while !stack.is_empty()
            && !query.pauses()
            && let Some((key, slots)) = stack.pop()
        {
            if key > query.limit() {
                continue;
            }
            let (side, node) = match self.below(slots) {
                Below::Node { side, node } => (side, node),
                Below::Faces(faces) => {
                    visits_before_culling = visits_before_culling.saturating_sub(1);
                    match query.visit(faces, key) {
                        ControlFlow::Break(()) => return,
                        ControlFlow::Continue(()) => continue,
                    }
                }
            };
            if visits_before_culling == 0
                && let (Child::Node(a), Child::Node(b)) = (self.child(0, slots[0]), self.child(1, slots[1]))
                && query.culls([self.trees[0].subtree(a), self.trees[1].subtree(b)], key)
            {
                continue;
            }
            let (eight, keys) =
                (self.node(side, node), query.keys(&self.boxes(simd, side, node, slots[1 - side])));
            let kept = keys.simd_le(query.limit()).to_bitmask() & eight.used();
            let (keys, bottom) = (keys.to_array(), stack.len());
            // An insertion sort leaves the least key on top.
            for lane in set_bits(kept) {
                let slot = (8 * node + lane) as u32;
                let entry = (keys[lane % 8], if side == 0 { [slot, slots[1]] } else { [slots[0], slot] });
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
