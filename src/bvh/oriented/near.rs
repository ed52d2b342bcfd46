//! Whether boxes may come within a margin of each other during a short window of time.
//!
//! The boxes are placed at the middle of the window. To first order a point x of the body A then moves by at
//! most ±D(x) against B, where D is the twist times half the window. The caller's margin takes up the rest, which
//! is half the acceleration times the square of that time. For x in a box with centre c and half-extents h,
//! |D(x) - D(c)| ≤ |w| |h|. So the box stays within |w| |h| of the volume that it sweeps along ±D(c), and the
//! gaps of that volume along three perpendicular axes add up by Pythagoras to a bound on its distance.
//!
//! In the common unit, the gaps are understated by [`BOX_GAP_ERROR`], which is 160 roundings. D(c) along an axis
//! is off by under 18 |D| + 82 |w| roundings (see `continuous::rigid::window_bound`), where |D| ≤ 1, and the sums
//! of squares by under 40. Three axes together stay below the further `BOX_GAP_ERROR` (1 + 4 |w|) that is added.

use std::cell::Cell;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, mask32x8};

use super::boxes::OneBox;
use super::{BOX_GAP_ERROR, BoxPairs, BoxTree, MAX_DEPTH, OrientedBox};
use crate::bvh::{Child, WIDTH};
use crate::geometry::lanes::{Vector8, set_bits};
use crate::{Point, Pose, Vector};

/// D: how far A moves against B in half a window, to first order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Displacement {
    pub anchor: Point,
    /// At the anchor.
    pub shift: Vector,
    pub turn: Vector,
}

impl Displacement {
    #[inline(always)]
    pub fn at(&self, point: &Point) -> Vector {
        self.shift + self.turn.cross(&(point - self.anchor))
    }

    /// The same in the frame that stands at `pose`.
    #[inline(always)]
    pub fn seen_from(&self, pose: &Pose) -> Self {
        let local = |vector| pose.rotation().tr_mul(vector);
        Self { anchor: pose.unplace(&self.anchor), shift: local(&self.shift), turn: local(&self.turn) }
    }
}

/// A [`Displacement`] in the frame of eight boxes, about the origin of their tree, and in the common unit.
#[derive(Clone, Copy)]
pub(crate) struct Travel {
    pub shift: [f32; 3],
    pub turn: [f32; 3],
    pub angle: f32,
}

impl<S: Simd> BoxPairs<S> {
    /// The lanes whose boxes surely stay more than `margin` apart.
    #[inline(always)]
    pub fn stay_apart(&self, travel: Option<&Travel>, margin: f32) -> mask32x8<S> {
        let zero = f32x8::splat(self.simd, 0.0);
        let (mut gaps, mut reach) = ([zero; 7], zero + (margin * (1.0 + 1e-6) + BOX_GAP_ERROR as f32));
        for (axis, gap) in gaps.iter_mut().enumerate() {
            *gap = self.gap(axis);
        }
        if let Some(travel) = travel {
            let (centers, halves) = match self.side {
                0 => (self.centers, Vector8([self.halves[0], self.halves[1], self.halves[2]])),
                _ => (self.centers - self.between, Vector8([self.halves[3], self.halves[4], self.halves[5]])),
            };
            let shift = Vector8::splat(self.simd, travel.shift)
                + Vector8::splat(self.simd, travel.turn).cross(centers);
            for (axis, gap) in gaps.iter_mut().enumerate() {
                *gap -= self.axis(axis).dot(shift).abs();
            }
            reach += (halves.norm() + 4.0 * BOX_GAP_ERROR as f32) * travel.angle;
        }
        let first = Vector8([gaps[0].max(0.0), gaps[1].max(0.0), gaps[2].max(0.0)]);
        let second = Vector8([gaps[3].max(0.0), gaps[4].max(0.0), gaps[5].max(0.0)]);
        first.dot(first).max(second.dot(second)).simd_gt(reach * reach) | gaps[6].simd_gt(reach)
    }
}

impl BoxTree {
    /// Offers `accept` the items that may come within `margin` of a solid box, until it accepts one. It may
    /// lower the margin meanwhile. All is in the tree's frame, and `side` is 0 if the tree is A's.
    #[inline]
    pub fn find_near(
        &self,
        side: usize,
        other: &OrientedBox,
        displacement: Option<&Displacement>,
        margin: &Cell<f64>,
        accept: &mut dyn FnMut(usize) -> bool,
    ) -> bool {
        let center = other.center - self.origin.coords;
        let shift = displacement.map_or(Vector::zeros(), |displacement| displacement.at(&self.origin));
        let per_unit = 1.0 / (self.radius + (center.abs() + other.half + shift.abs()).sum());
        let scaled = |vector: Vector| -> [f32; 3] { (vector * per_unit).cast().into() };
        let axes = other.axes.transpose().cast::<f32>().into();
        let one = OneBox { center: scaled(center), half: scaled(other.half), axes };
        let travel = displacement.map(|Displacement { turn, .. }| Travel {
            shift: scaled(shift),
            turn: turn.cast().into(),
            angle: turn.norm() as f32,
        });
        let search = NearSearch { tree: self, side, one, travel, margin, per_unit };
        dispatch!(self.level, simd => search.run(simd, accept))
    }
}

struct NearSearch<'a> {
    tree: &'a BoxTree,
    side: usize,
    one: OneBox,
    travel: Option<Travel>,
    margin: &'a Cell<f64>,
    per_unit: f64,
}

impl NearSearch<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, accept: &mut dyn FnMut(usize) -> bool) -> bool {
        let (nodes, scale) = (&self.tree.nodes, (self.tree.radius * self.per_unit) as f32);
        let mut stack = ArrayVec::<u32, { WIDTH * (MAX_DEPTH + 1) }>::new();
        // The box around everything costs as much as its eight children.
        stack.push(u32::from(nodes.len() > 1));
        while let Some(index) = stack.pop() {
            let node = &nodes[index as usize];
            let boxes = BoxPairs::of(simd, self.side, (node, scale), &self.one, BOX_GAP_ERROR as f32);
            let apart = boxes.stay_apart(self.travel.as_ref(), (self.margin.get() * self.per_unit) as f32);
            for lane in set_bits(!apart.to_bitmask() & node.used()) {
                match node.child(lane) {
                    Child::Node(child) => stack.push(child as u32),
                    Child::Item(item) if accept(item) => return true,
                    Child::Item(_) => {}
                }
            }
        }
        false
    }
}

/// A key for each lane that orders a descent, nearest centres first, and is infinite where boxes stay apart.
#[inline(always)]
pub(crate) fn near_keys<S: Simd>(boxes: &BoxPairs<S>, travel: Option<&Travel>, margin: f32) -> f32x8<S> {
    let never = f32x8::splat(boxes.simd, f32::INFINITY);
    boxes.stay_apart(travel, margin).select(never, boxes.between.dot(boxes.between))
}
