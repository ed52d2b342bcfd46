//! The descent that finds the closest faces of two meshes.

use std::ops::{ControlFlow, RangeInclusive};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::bvh::oriented::{BoxPairs, Front, Pair, Query, Subtree};
use crate::geometry::lanes::Vector8;
use crate::geometry::triangle::heights;
use crate::mesh::{PlaneCulling, Posed};
use crate::narrow::intersection::common_point;
use crate::narrow::witness::Witness;
use crate::narrow::{closest, triangles};
use crate::{Point, Vector};

/// From this many times their radii apart, `f32` loses more of two meshes' detail than is lost by
/// measuring along the line between them alone.
const DISTANT: f64 = 200.0;

/// A face of each mesh, and the witness points on those.
pub(crate) type ClosestFaces = ([usize; 2], [Point; 2]);

/// The closest faces, up to rounding. If faces cross by more than that, it is two of those and a point of both.
pub(crate) fn closest_faces(a: &Posed, b: &Posed) -> ClosestFaces {
    closest_faces_within(a, b, f64::INFINITY).unwrap_or_default()
}

/// The same, unless they are `limit` or more apart.
pub(crate) fn closest_faces_within(a: &Posed, b: &Posed, limit: f64) -> Option<ClosestFaces> {
    search([a, b], 0.0..=limit, None)
}

/// The closest faces, if they are closer than the end of `wanted`. Any that are within its start end the search.
/// A `start` has the faces and the front of the last search, which is brought up to date.
pub(super) fn search(
    bodies @ [a, b]: [&Posed; 2],
    wanted: RangeInclusive<f64>,
    start: Option<([usize; 2], &mut Front)>,
) -> Option<ClosestFaces> {
    let ((enough, limit), (offset, radii)) = (wanted.into_inner(), a.spacing(b));
    let is_distant = offset.norm() > DISTANT * radii;
    let pair = a.pair(b, &if is_distant { Vector::zeros() } else { offset }, 0.0, 0.0);
    let omitted = is_distant.then(|| offset.norm() * (1.0 + 4.0 * f64::EPSILON));
    let mut query = DistanceQuery {
        bodies,
        pair: &pair,
        omitted,
        direction: pair.relative(&offset.try_normalize(0.0).unwrap_or_default()),
        limit: (((limit - omitted.unwrap_or(0.0)) / pair.unit) as f32).min(f32::MAX),
        enough,
        distance: limit,
        tie: 0.0,
        closest: ClosestFaces::default(),
        culling: PlaneCulling::default(),
    };
    match start.filter(|_| !is_distant) {
        Some((faces, front)) => {
            if query.visit(faces, 0.0).is_continue() {
                pair.walk_from(front, &mut query);
            }
        }
        // With no limit yet, the faces whose boxes overlap come first. They are few, and end the search or bound it well.
        None => {
            let has_ended = limit == f64::INFINITY
                && !is_distant
                && a.find_faces(b, |faces| query.visit(faces, 0.0).is_break()).is_some();
            if !has_ended {
                pair.walk(&mut query);
            }
        }
    }
    (query.distance < limit).then_some(query.closest)
}

/// Branch and bound: a key is a lower bound on the distance, and the limit is the least distance so far.
struct DistanceQuery<'a> {
    bodies: [&'a Posed<'a>; 2],
    pair: &'a Pair<'a>,
    /// For distant meshes: the distance between their middles, which the boxes' places leave out.
    omitted: Option<f64>,
    /// From B to A, between the closest points so far. It is a good separating axis for their neighbours too.
    direction: [[f32; 3]; 2],
    limit: f32,
    enough: f64,
    /// The least distance so far, and where it is.
    distance: f64,
    closest: ClosestFaces,
    /// Faces that are closer than those by no more than this, a part of the poses' rounding, may be dropped.
    tie: f64,
    culling: PlaneCulling,
}

impl Query for DistanceQuery<'_> {
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &BoxPairs<S>) -> f32x8<S> {
        let direction = Vector8::splat(boxes.simd, self.direction[boxes.side]);
        let along = boxes.between.dot(direction) - boxes.radius_along(direction);
        if self.omitted.is_some() {
            return along;
        }
        // The gaps along three perpendicular axes add up by Pythagoras.
        let first = Vector8([boxes.gap(0).max(0.0), boxes.gap(1).max(0.0), boxes.gap(2).max(0.0)]);
        let second = Vector8([boxes.gap(3).max(0.0), boxes.gap(4).max(0.0), boxes.gap(5).max(0.0)]);
        let bound = first.dot(first).max(second.dot(second)).sqrt().max(along).max(boxes.gap(6));
        // Among boxes that overlap, those with near centres come first. Their keys stay negative.
        bound.simd_gt(0.0).select(bound, boxes.between.norm() - 4.0)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(never)]
    fn visit(&mut self, faces: [usize; 2], key: f32) -> ControlFlow<()> {
        if self.distance <= self.enough {
            return ControlFlow::Break(());
        }
        let [a, b] = self.bodies;
        let (first, second) = (a.triangle(faces[0]), b.triangle(faces[1]));
        // Two cheap axes rule out most pairs that their boxes let through, and the faces around a closest vertex.
        let rules_out = |axis: Vector| {
            let gap = heights(&first, &first[0], &axis)[0] - heights(&second, &first[0], &axis)[1];
            gap > 0.0 && gap * gap > (self.distance - self.tie).powi(2) * axis.norm_squared()
        };
        let between_centroids = (first[0] - second[0]) + (first[1] - second[1]) + (first[2] - second[2]);
        if rules_out(self.closest.1[0] - self.closest.1[1]) || rules_out(between_centroids) {
            return ControlFlow::Continue(());
        }
        let points = match key <= 0.0 && triangles::intersect(&first, &second) {
            true => [common_point(&first, &second); 2],
            false => closest::on_triangles(&first, &second, self.distance * self.distance).points,
        };
        let (between, distance) = (points[0] - points[1], (points[0] - points[1]).norm());
        if distance < self.distance {
            (self.closest, self.distance, self.culling.axis) = ((faces, points), distance, None);
            self.tie = ((a.drift() + b.drift()) / 4.0).min(distance);
            self.limit = ((distance - self.omitted.unwrap_or(0.0)) / self.pair.unit) as f32;
            if self.omitted.is_none() && distance > 1e-100 {
                self.direction = self.pair.relative(&(between / distance));
            }
        }
        if self.distance <= self.enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    #[cold]
    fn culls(&mut self, subtrees: [Subtree; 2], _: f32) -> bool {
        let ([a, b], ([i, j], _)) = (self.bodies, self.closest);
        self.culling.axis.get_or_insert_with(|| Witness::new(&a.triangle(i), &b.triangle(j)).normal);
        self.culling.separates(self.bodies, subtrees, |_| self.distance - self.tie)
    }
}
