//! The configuration-space obstacle: the translations of A at which it collides with B. It is never built, only
//! probed at points and along rays.

use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::bvh::oriented::{BoxPairs, Pending, Query, Subtree};
use crate::error::ensure;
use crate::geometry::lanes::Vector8;
use crate::mesh::{OverlapQuery, PlaneCulling, Posed};
use crate::narrow::minkowski::{self, HalfSpace};
use crate::{Point, Result, Vector};

/// The gap that a separation leaves, as a fraction of the sum of the two meshes' radii. It outlasts the
/// rounding of any other program that places the bodies.
const SEPARATION_MARGIN: f64 = 1e-9;

/// Far from the origin the margin grows with the rounding. Beyond this fraction of the size, separation is refused.
const COARSEST_MARGIN: f64 = 1e-2;

/// Open meshes only touch if nothing crosses strictly, and a move of this many margins frees them.
const TOUCHING_MARGINS: f64 = 8.0;

/// Faces that one plane keeps this many margins apart are free without a test of each pair. It is below the
/// half at which a ray stops, so that the faces which tie with its contact are among them.
const CULLING_MARGINS: f64 = 0.45;

/// A body this many margins from a contact plane rests on it.
const RESTING_MARGINS: f64 = 1.0 / 64.0;

/// A body within the other may leave by a hole, so it moves at most this fraction of the size at a time.
const HOLE_STEP: f64 = 1.0 / 256.0;

/// A face of each body, and the translations on the free side of the plane in which they touch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPlane {
    pub faces: [usize; 2],
    pub plane: HalfSpace,
}

/// A translation is free if no two faces are within about half the margin, and neither body is in the other.
pub(crate) struct CSpaceObstacle<'a> {
    a: &'a Posed<'a>,
    b: &'a Posed<'a>,
    /// The sum of the bodies' radii.
    pub size: f64,
    /// The gap that a move leaves.
    pub margin: f64,
}

impl<'a> CSpaceObstacle<'a> {
    pub fn new(a: &'a Posed<'a>, b: &'a Posed<'a>) -> Self {
        let size = a.spacing(b).1;
        Self { a, b, size, margin: SEPARATION_MARGIN * size + 8.0 * (a.drift() + b.drift()) }
    }

    pub fn check(&self) -> Result<()> {
        ensure!(
            self.margin <= COARSEST_MARGIN * self.size,
            "the bodies are so far from the origin, for their size, that rounding hides their shape"
        );
        Ok(())
    }

    /// A move this long may be all margin.
    pub fn touching_depth(&self) -> f64 {
        TOUCHING_MARGINS * self.margin
    }

    pub fn bodies(&self) -> [&'a Posed<'a>; 2] {
        [self.a, self.b]
    }

    pub fn triangles(&self, [i, j]: [usize; 2]) -> [[Point; 3]; 2] {
        [self.a.triangle(i), self.b.triangle(j)]
    }

    /// Two faces that are too close at the translation `at`.
    fn colliding_faces(&self, at: &Vector) -> Option<[usize; 2]> {
        let mut are_close = |faces| minkowski::contains(&self.triangles(faces), at, self.margin);
        let mut query = OverlapQuery::new([self.a, self.b], &mut are_close);
        (query.shift, query.margin) = (*at, CULLING_MARGINS * self.margin);
        query.resume(&mut Pending::new())
    }

    /// Whether a part of one body lies in the other at `at`, where no faces collide.
    pub fn encloses(&self, at: &Vector) -> bool {
        self.a.shifted(at).enclosed_vertex(self.b).is_some()
    }

    pub fn is_free(&self, at: &Vector) -> bool {
        self.colliding_faces(at).is_none() && !self.encloses(at)
    }

    /// The first free translation along the unit `direction` from `start`, unless it is farther than
    /// `limit` from there. Each step passes one pair of faces for good, and skips nothing that is free.
    pub fn exit(&self, start: &Vector, direction: &Vector, limit: f64) -> Option<Vector> {
        let (mut length, stride) = (0.0, HOLE_STEP * self.size);
        while length <= limit {
            let at = start + direction * length;
            let faces = match self.colliding_faces(&at) {
                None if !self.encloses(&at) => return Some(at),
                None => self.cast_ray(&at, direction, stride, &[]).map(|contact| contact.faces),
                found => found,
            };
            let step = faces
                .map_or(stride, |faces| minkowski::exit(&self.triangles(faces), &at, direction, self.margin));
            length += step.max(self.margin / 2.0);
        }
        None
    }

    /// Moves from the free translation `from` towards `to`. Gives where it stops, and the contact plane there.
    /// The faces of `known` contacts are tried first.
    pub fn advance(
        &self,
        from: &Vector,
        to: &Vector,
        known: &[ContactPlane],
    ) -> (Vector, Option<ContactPlane>) {
        let length = (to - from).norm();
        let direction = (to - from) / length.max(f64::MIN_POSITIVE);
        let Some(contact @ ContactPlane { plane, .. }) = self.cast_ray(from, &direction, length, known)
        else {
            return (*to, None);
        };
        let (gap, approach) = (plane.normal.dot(from) - plane.offset, -plane.normal.dot(&direction));
        let travel = if gap > RESTING_MARGINS * self.margin && approach > 0.0 {
            (gap / approach).min(length)
        } else {
            0.0
        };
        (from + direction * travel, Some(contact))
    }

    /// The first faces to collide as A moves from `origin` along the unit `direction`, and their contact plane.
    fn cast_ray(
        &self,
        origin: &Vector,
        direction: &Vector,
        length: f64,
        known: &[ContactPlane],
    ) -> Option<ContactPlane> {
        let pair = self.a.pair(self.b, &(self.a.spacing(self.b).0 + origin), 2.0 * self.margin, length);
        let (relative, unit, culling) = (pair.relative(direction), pair.unit, PlaneCulling::default());
        let limit = (length / unit) as f32;
        let mut query = RayQuery {
            obstacle: self,
            origin,
            direction,
            relative,
            length,
            limit,
            unit,
            first: None,
            culling,
        };
        // A body that rests on a plane which it is heading into does not move, whatever else it touches.
        let is_blocked = known.iter().any(|contact| {
            let _ = query.visit(contact.faces, 0.0);
            query.first.is_some_and(|ContactPlane { plane, .. }| {
                plane.normal.dot(origin) - plane.offset <= RESTING_MARGINS * self.margin
            })
        });
        if !is_blocked {
            pair.walk(&mut query);
        }
        query.first
    }
}

struct RayQuery<'a> {
    obstacle: &'a CSpaceObstacle<'a>,
    origin: &'a Vector,
    direction: &'a Vector,
    /// The direction for either side's boxes.
    relative: [[f32; 3]; 2],
    /// How far the first contact so far is, and the same in the pair's `unit`.
    length: f64,
    limit: f32,
    unit: f64,
    first: Option<ContactPlane>,
    culling: PlaneCulling,
}

impl Query for RayQuery<'_> {
    /// How far A moves before the boxes overlap on all seven axes.
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &BoxPairs<S>) -> f32x8<S> {
        let direction = Vector8::splat(boxes.simd, self.relative[boxes.side]);
        let never = f32x8::splat(boxes.simd, f32::INFINITY);
        let (mut entry, mut exit) = (-never, never);
        for k in 0..7 {
            let rate = boxes.axis(k).dot(direction);
            let inverse = f32x8::splat(boxes.simd, 1.0) / rate.abs().max(1e-20);
            let (middle, half) = (-boxes.offsets[k] * inverse.copysign(rate), boxes.radii[k] * inverse);
            (entry, exit) = (entry.max(middle - half), exit.min(middle + half));
        }
        entry.max(0.0).simd_le(exit).select(entry, never)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(never)]
    fn visit(&mut self, faces: [usize; 2], _: f32) -> ControlFlow<()> {
        let (triangles, margin) = (self.obstacle.triangles(faces), self.obstacle.margin);
        if let Some((length, plane)) =
            minkowski::cast_ray(&triangles, self.origin, self.direction, self.length, margin)
        {
            (self.length, self.limit) = (length, (length / self.unit) as f32);
            (self.first, self.culling.axis) = (Some(ContactPlane { faces, plane }), Some(plane.normal));
        }
        if self.length > 0.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// A plane that separates the faces at both ends of the ray does so between them.
    #[cold]
    fn culls(&mut self, subtrees: [Subtree; 2], _: f32) -> bool {
        let CSpaceObstacle { a, b, margin, .. } = *self.obstacle;
        self.culling.separates([a, b], subtrees, |axis| {
            let gained = axis.dot(self.origin) + axis.dot(self.direction).min(0.0) * self.length;
            CULLING_MARGINS * margin * axis.lp_norm(1) - gained
        })
    }
}
