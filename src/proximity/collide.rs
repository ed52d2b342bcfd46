//! The exact test of whether two meshes collide.

use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::walk::{Boxes, Pair, Pending, Query, dot, spacing};
use crate::geometry::crossing::triangles_meet;
use crate::mesh::Posed;
use crate::{Aabb, Point};

/// Whether a face of `a` and a face of `b` share a point, or a connected part of one lies wholly in the
/// other's solid. Exact for the placed vertices, except that a soup's inside is an estimate.
///
/// ```
/// use osculate::{Pose, proximity::collide, shapes};
///
/// let ring = shapes::builtin("torus")?;
/// assert!(collide(ring.at("0.1,0,0".parse()?), ring.at(Pose::identity())));
/// assert!(!collide(ring.at("0,0,9".parse()?), ring.at(Pose::identity())));
/// # Ok::<(), osculate::Error>(())
/// ```
pub fn collide(a: Posed<'_>, b: Posed<'_>) -> bool {
    !are_remote(&a, &b) && (meeting_faces(&a, &b).is_some() || enclosed_vertex(&a, &b).is_some())
}

/// Whether the spheres around the two meshes are apart.
pub(crate) fn are_remote(a: &Posed, b: &Posed) -> bool {
    let (offset, radii) = spacing(a, b);
    offset.norm() > radii + 2.0 * (a.drift() + b.drift())
}

/// A face of each that share a point.
pub(crate) fn meeting_faces(a: &Posed, b: &Posed) -> Option<[usize; 2]> {
    let pair = Pair::new(a, b, 0.0);
    find_faces(&pair, |faces| faces_meet(&pair, faces))
}

/// Looks for such faces for at most `steps` steps. Gives the steps taken, and the answer if it is known.
pub(super) fn resume_meeting([a, b]: &[Posed; 2], pending: &mut Pending, steps: u64) -> (u64, Option<bool>) {
    let pair = Pair::new(a, b, 0.0);
    let mut query = Overlap { accept: &mut |faces| faces_meet(&pair, faces), found: None, steps };
    pair.resume(pending, &mut query);
    let meet = query.found.is_some();
    (steps - query.steps, (meet || pending.is_empty()).then_some(meet))
}

fn faces_meet(pair: &Pair, faces: [usize; 2]) -> bool {
    let [first, second] = pair.triangles(faces);
    triangles_meet(&first, &second)
}

/// Offers `accept` the pairs of faces whose boxes may touch, until it accepts one.
pub(crate) fn find_faces(pair: &Pair, mut accept: impl FnMut([usize; 2]) -> bool) -> Option<[usize; 2]> {
    let mut query = Overlap { accept: &mut accept, found: None, steps: u64::MAX };
    pair.walk(&mut query);
    query.found
}

struct Overlap<'a> {
    accept: &'a mut dyn FnMut([usize; 2]) -> bool,
    found: Option<[usize; 2]>,
    /// How many more it may take.
    steps: u64,
}

impl Query for Overlap<'_> {
    /// Boxes with near centres come first, as the likeliest to hold faces that meet.
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &Boxes<S>) -> f32x8<S> {
        let mut gap = boxes.gap(0);
        for axis in 1..7 {
            gap = gap.max(boxes.gap(axis));
        }
        gap.simd_le(0.0).select(dot(&boxes.between, &boxes.between), f32x8::splat(boxes.simd, f32::INFINITY))
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        f32::MAX
    }

    #[inline(always)]
    fn visit(&mut self, faces: [usize; 2]) -> ControlFlow<()> {
        if !(self.accept)(faces) {
            return ControlFlow::Continue(());
        }
        self.found = Some(faces);
        ControlFlow::Break(())
    }

    #[inline(always)]
    fn pauses(&mut self) -> bool {
        self.steps.checked_sub(1).map(|left| self.steps = left).is_none()
    }
}

/// A vertex of a part that lies wholly in the other body's solid. If faces meet, it may also be one of
/// a part that lies partly in it.
pub(crate) fn enclosed_vertex(a: &Posed, b: &Posed) -> Option<Point> {
    vertex_within(a, b).or_else(|| vertex_within(b, a))
}

pub(crate) fn vertex_within(inner: &Posed, outer: &Posed) -> Option<Point> {
    let bounds = outer.mesh.bounds().grown(2.0 * outer.drift());
    inner.mesh.parts().extremes.iter().zip(0..).find_map(|(extremes, part)| {
        let in_bounds = |&vertex: &u32| bounds.contains(&outer.pose.unplace(&inner.vertex(vertex as usize)));
        let vertex = inner.vertex(extremes[0] as usize);
        let is_within = extremes.iter().all(in_bounds)
            && outer.winding_number(&vertex, 1) > 0
            && !reaches_through_a_hole(inner, part, outer);
        is_within.then_some(vertex)
    })
}

fn reaches_through_a_hole(inner: &Posed, part: u32, outer: &Posed) -> bool {
    let (parts, drift) = (inner.mesh.parts(), 2.0 * (inner.drift() + outer.drift()));
    let part_of = |face: usize| parts.part_of[parts.welded[inner.mesh.faces()[face][0] as usize] as usize];
    outer.mesh.solid().caps.iter().any(|cap| {
        let cap = cap.map(|corner| outer.pose.place(&corner));
        let bounds = Aabb::around(cap.map(|corner| inner.pose.unplace(&corner))).grown(drift);
        let meets = |face| part_of(face) == part && triangles_meet(&inner.triangle(face), &cap);
        inner.mesh.bvh().find_overlapping(&bounds, meets).is_some()
    })
}
