//! The translations of A at which it collides with B, explored along lines.

use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::slabs::{self, HalfSpace};
use crate::Vector;
use crate::mesh::Posed;
use crate::proximity::walk::{Boxes, Pair, Query, dot, spacing, splat};
use crate::proximity::{enclosed_vertex, find_faces};

/// The gap that a separation leaves, as a share of the sum of the two meshes' radii. It outlasts the
/// rounding of any other program that places the bodies.
const SEPARATION_MARGIN: f64 = 1e-9;

/// A body within the other may leave by a hole, so it moves at most this share of the size at a time.
const HOLE_STEP: f64 = 1.0 / 256.0;

/// A translation is free if no two faces are within half the margin, and neither body is in the other.
pub(super) struct Obstacle<'a> {
    a: &'a Posed<'a>,
    b: &'a Posed<'a>,
    offset: Vector,
    /// The sum of the bodies' radii.
    pub size: f64,
    /// The gap that a move leaves.
    pub margin: f64,
}

impl<'a> Obstacle<'a> {
    pub fn new(a: &'a Posed<'a>, b: &'a Posed<'a>) -> Self {
        let (offset, size) = spacing(a, b);
        Self { a, b, offset, size, margin: SEPARATION_MARGIN * size + 8.0 * (a.drift() + b.drift()) }
    }

    fn pair(&self, at: &Vector, travel: f64) -> Pair<'a> {
        Pair::with_offset(self.a, self.b, &(self.offset + at), travel, 2.0 * self.margin)
    }

    /// Two faces that are too near each other at `at`.
    fn blockage(&self, at: &Vector) -> Option<[usize; 2]> {
        let pair = self.pair(at, 0.0);
        find_faces(&pair, |faces| slabs::blocks(&pair.triangles(faces), at, self.margin))
    }

    pub fn encloses(&self, at: &Vector) -> bool {
        enclosed_vertex(&self.a.shifted(at), self.b).is_some()
    }

    pub fn is_free(&self, at: &Vector) -> bool {
        self.blockage(at).is_none() && !self.encloses(at)
    }

    /// The first free translation along the unit `direction` from `start`, unless it is farther than
    /// `limit` from there. Each step passes one pair of faces for good, and skips nothing that is free.
    pub fn exit(&self, start: &Vector, direction: &Vector, limit: f64) -> Option<Vector> {
        let (mut length, stride) = (0.0, HOLE_STEP * self.size);
        while length <= limit {
            let at = start + direction * length;
            let faces = match self.blockage(&at) {
                None if !self.encloses(&at) => return Some(at),
                None => self.first_wall(&at, direction, stride).map(|(faces, _)| faces),
                found => found,
            };
            let step = faces.map_or(stride, |[i, j]| {
                slabs::exit(&[self.a.triangle(i), self.b.triangle(j)], &at, direction, self.margin)
            });
            length += step.max(self.margin / 2.0);
        }
        None
    }

    /// Moves from the free translation `from` towards `to`. Gives where it stops, and what stops it.
    pub fn advance(&self, from: &Vector, to: &Vector) -> (Vector, Option<HalfSpace>) {
        let length = (to - from).norm();
        let direction = (to - from) / length.max(f64::MIN_POSITIVE);
        let Some((_, before)) = self.first_wall(from, &direction, length) else {
            return (*to, None);
        };
        let (room, approach) = (before.normal.dot(from) - before.offset, -before.normal.dot(&direction));
        let travel = if room > 0.0 && approach > 0.0 { (room / approach).min(length) } else { 0.0 };
        (from + direction * travel, Some(before))
    }

    fn first_wall(
        &self,
        origin: &Vector,
        direction: &Vector,
        length: f64,
    ) -> Option<([usize; 2], HalfSpace)> {
        let pair = &self.pair(origin, length);
        let (relative, limit, margin) = (pair.relative(direction), (length / pair.unit) as f32, self.margin);
        let mut cast = Cast { pair, origin, direction, relative, length, limit, margin, first: None };
        pair.walk(&mut cast);
        cast.first
    }
}

/// Looks for the first faces to meet as A moves along a line.
struct Cast<'a> {
    pair: &'a Pair<'a>,
    origin: &'a Vector,
    direction: &'a Vector,
    relative: [[f32; 3]; 2],
    length: f64,
    limit: f32,
    margin: f64,
    first: Option<([usize; 2], HalfSpace)>,
}

impl Query for Cast<'_> {
    /// How far A moves before the boxes overlap on all seven axes.
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &Boxes<S>) -> f32x8<S> {
        let (direction, never) =
            (splat(boxes.simd, self.relative[boxes.side]), f32x8::splat(boxes.simd, f32::INFINITY));
        let ([ux, uy, uz], [vx, vy, vz]) = (boxes.axes[0], boxes.axes[3]);
        let across = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
        let (mut entry, mut exit) = (-never, never);
        for k in 0..7 {
            let rate = dot(boxes.axes.get(k).unwrap_or(&across), &direction);
            let slowness = f32x8::splat(boxes.simd, 1.0) / rate.abs().max(1e-20);
            let (middle, half) = (-boxes.offsets[k] * slowness.copysign(rate), boxes.reaches[k] * slowness);
            (entry, exit) = (entry.max(middle - half), exit.min(middle + half));
        }
        entry.max(0.0).simd_le(exit).select(entry, never)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(never)]
    fn visit(&mut self, faces: [usize; 2]) -> ControlFlow<()> {
        let triangles = self.pair.triangles(faces);
        if let Some((length, wall)) =
            slabs::entry(&triangles, self.origin, self.direction, self.length, self.margin)
        {
            (self.length, self.limit, self.first) =
                (length, (length / self.pair.unit) as f32, Some((faces, wall)));
        }
        if self.length > 0.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
