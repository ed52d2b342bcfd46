//! The distance between two meshes.

use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use serde::Serialize;

use crate::bvh::oriented::{BoxPairs, Pair, Query, Subtree};
use crate::geometry::lanes::Vector8;
use crate::geometry::triangle::heights;
use crate::mesh::{PlaneCulling, Posed};
use crate::narrow::closest;
use crate::narrow::intersection::common_point;
use crate::narrow::witness::Witness;
use crate::{Point, Vector};

/// From this many times their radii apart, `f32` loses more of two meshes' detail than is lost by
/// measuring along the line between them alone.
const DISTANT: f64 = 200.0;

/// How far apart two bodies are, and where.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distance {
    /// Whether they touch or overlap. This is exact.
    pub colliding: bool,
    /// The least distance, up to rounding. It is 0 only if they collide.
    pub distance: f64,
    /// The point of A that is nearest to B. If they collide, a point of both.
    #[doc(alias = "witness")]
    pub point_a: Point,
    /// The point of B that is nearest to A. If they collide, the same point.
    pub point_b: Point,
}

impl Distance {
    pub(super) fn colliding_at(point: Point) -> Self {
        Self { colliding: true, distance: 0.0, point_a: point, point_b: point }
    }

    pub(super) fn apart([point_a, point_b]: [Point; 2]) -> Self {
        Self {
            colliding: false,
            distance: (point_a - point_b).norm().max(f64::MIN_POSITIVE),
            point_a,
            point_b,
        }
    }
}

/// The distance between the faces of two meshes, or 0 if they [`collide`](super::collide()).
pub fn distance(a: Posed<'_>, b: Posed<'_>) -> Distance {
    if !a.is_remote_from(&b) {
        let on_faces = a.intersecting_faces(&b).map(|[i, j]| common_point(&a.triangle(i), &b.triangle(j)));
        if let Some(point) = on_faces.or_else(|| a.enclosed_vertex(&b)) {
            return Distance::colliding_at(point);
        }
    }
    Distance::apart(closest_faces(&a, &b).1)
}

/// The closest faces of two meshes whose faces do not cross, and the witness points on those.
pub(crate) fn closest_faces(a: &Posed, b: &Posed) -> ([usize; 2], [Point; 2]) {
    closest_faces_within(a, b, f64::INFINITY).unwrap_or_default()
}

/// The same, unless they are `limit` or more apart.
pub(crate) fn closest_faces_within(a: &Posed, b: &Posed, limit: f64) -> Option<([usize; 2], [Point; 2])> {
    let (offset, radii) = a.spacing(b);
    let is_distant = offset.norm() > DISTANT * radii;
    let pair = a.pair(b, &if is_distant { Vector::zeros() } else { offset }, 0.0, 0.0);
    let omitted = is_distant.then(|| offset.norm() * (1.0 + 4.0 * f64::EPSILON));
    let mut query = DistanceQuery {
        bodies: [a, b],
        pair: &pair,
        omitted,
        direction: pair.relative(&offset.try_normalize(0.0).unwrap_or_default()),
        limit: (((limit - omitted.unwrap_or(0.0)) / pair.unit) as f32).min(f32::MAX),
        squared: limit * limit,
        faces: [0, 0],
        points: [Point::origin(); 2],
        culling: PlaneCulling::default(),
    };
    pair.walk(&mut query);
    (query.squared < limit * limit).then_some((query.faces, query.points))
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
    /// The least squared distance so far, and where it is.
    squared: f64,
    faces: [usize; 2],
    points: [Point; 2],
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
    fn visit(&mut self, faces: [usize; 2], _: f32) -> ControlFlow<()> {
        let (first, second) = (self.bodies[0].triangle(faces[0]), self.bodies[1].triangle(faces[1]));
        // Two cheap axes rule out most pairs that their boxes let through.
        let rules_out = |axis: Vector| {
            let gap = heights(&first, &first[0], &axis)[0] - heights(&second, &first[0], &axis)[1];
            gap > 0.0 && gap * gap > self.squared * axis.norm_squared()
        };
        let between_centroids = (first[0] - second[0]) + (first[1] - second[1]) + (first[2] - second[2]);
        if rules_out(self.points[0] - self.points[1]) || rules_out(between_centroids) {
            return ControlFlow::Continue(());
        }
        let points = closest::on_triangles(&first, &second, self.squared).points;
        let between = points[0] - points[1];
        if between.norm_squared() < self.squared {
            (self.faces, self.points, self.squared, self.culling.axis) =
                (faces, points, between.norm_squared(), None);
            self.limit = ((self.squared.sqrt() - self.omitted.unwrap_or(0.0)) / self.pair.unit) as f32;
            if let (None, Some(direction)) = (self.omitted, between.try_normalize(1e-100)) {
                self.direction = self.pair.relative(&direction);
            }
        }
        ControlFlow::Continue(())
    }

    /// Drops faces that are no closer than the closest so far, by more than the rounding of their poses.
    #[cold]
    fn culls(&mut self, subtrees: [Subtree; 2], _: f32) -> bool {
        let [a, b] = self.bodies;
        self.culling.axis.get_or_insert_with(|| {
            Witness::new(&a.triangle(self.faces[0]), &b.triangle(self.faces[1])).normal
        });
        let least_gap = self.squared.sqrt() - (a.drift() + b.drift()) / 4.0;
        self.culling.separates(self.bodies, subtrees, |_| least_gap)
    }
}
