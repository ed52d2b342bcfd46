//! The pairs of faces in which two posed meshes touch.

use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::{PlaneCulling, Posed};
use crate::Vector;
use crate::bvh::oriented::{BoxPairs, Pair, Pending, Query, Subtree};
use crate::narrow::triangles;

impl<'a> Posed<'a> {
    /// The vector from the centre of `other`'s bounding sphere to that of this body's, and their summed radii.
    #[inline]
    pub(crate) fn spacing(&self, other: &Posed) -> (Vector, f64) {
        let (first, second) = (self.mesh.box_tree(), other.mesh.box_tree());
        (self.pose.place(&first.origin) - other.pose.place(&second.origin), first.radius + second.radius)
    }

    /// Whether the two bounding spheres are apart.
    pub(crate) fn is_remote_from(&self, other: &Posed) -> bool {
        let (offset, radii) = self.spacing(other);
        offset.norm() > radii + 2.0 * (self.drift() + other.drift())
    }

    /// The two OBB trees as [`Pair::new`] takes them, with this body as A.
    #[inline]
    pub(crate) fn pair(&'a self, other: &'a Posed, offset: &Vector, margin: f64, travel: f64) -> Pair<'a> {
        let trees = [self.mesh.box_tree(), other.mesh.box_tree()];
        Pair::new(trees, [self.pose.rotation(), other.pose.rotation()], offset, margin, travel)
    }

    /// A face of each body that share a point, exactly.
    pub(crate) fn intersecting_faces(&self, other: &Posed) -> Option<[usize; 2]> {
        self.find_faces(other, |faces| self.faces_intersect(other, faces))
    }

    #[inline]
    pub(crate) fn faces_intersect(&self, other: &Posed, [own, others]: [usize; 2]) -> bool {
        triangles::intersect(&self.triangle(own), &other.triangle(others))
    }

    /// Offers `accept` the pairs of faces that may touch, until it accepts one.
    pub(crate) fn find_faces(
        &self,
        other: &Posed,
        mut accept: impl FnMut([usize; 2]) -> bool,
    ) -> Option<[usize; 2]> {
        OverlapQuery::new([self, other], &mut accept).resume(&mut Pending::new())
    }
}

/// Offers `accept` the pairs of faces that may be within `margin` once A is translated by `shift`.
pub(crate) struct OverlapQuery<'a> {
    pub shift: Vector,
    /// It must cover the rounding of the two poses.
    pub margin: f64,
    /// How many more steps the descent may take.
    pub steps: u64,
    bodies: [&'a Posed<'a>; 2],
    accept: &'a mut dyn FnMut([usize; 2]) -> bool,
    found: Option<[usize; 2]>,
    culling: PlaneCulling,
}

impl<'a> OverlapQuery<'a> {
    #[inline]
    pub fn new(bodies @ [a, b]: [&'a Posed<'a>; 2], accept: &'a mut dyn FnMut([usize; 2]) -> bool) -> Self {
        let (shift, margin, culling) = (Vector::zeros(), a.drift() + b.drift(), PlaneCulling::default());
        Self { shift, margin, steps: u64::MAX, bodies, accept, found: None, culling }
    }

    /// Goes on until it has accepted a pair, which it returns, or the descent or its steps have ended.
    pub fn resume(&mut self, pending: &mut Pending) -> Option<[usize; 2]> {
        let [a, b] = self.bodies;
        a.pair(b, &(a.spacing(b).0 + self.shift), self.margin, 0.0).resume(pending, self);
        self.found
    }
}

impl Query for OverlapQuery<'_> {
    /// Boxes with near centres come first, as the likeliest to hold faces that intersect.
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &BoxPairs<S>) -> f32x8<S> {
        let mut gap = boxes.gap(0);
        for axis in 1..7 {
            gap = gap.max(boxes.gap(axis));
        }
        gap.simd_le(0.0).select(boxes.between.dot(boxes.between), f32x8::splat(boxes.simd, f32::INFINITY))
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        f32::MAX
    }

    #[inline(always)]
    fn visit(&mut self, faces: [usize; 2], _: f32) -> ControlFlow<()> {
        if !(self.accept)(faces) {
            return ControlFlow::Continue(());
        }
        self.found = Some(faces);
        ControlFlow::Break(())
    }

    #[cold]
    fn culls(&mut self, subtrees: [Subtree; 2], _: f32) -> bool {
        self.culling
            .separates(self.bodies, subtrees, |axis| self.margin * axis.lp_norm(1) - axis.dot(&self.shift))
    }

    #[inline(always)]
    fn pauses(&mut self) -> bool {
        self.steps.checked_sub(1).map(|left| self.steps = left).is_none()
    }
}
