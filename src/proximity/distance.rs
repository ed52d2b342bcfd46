//! The distance between two meshes.

use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use serde::Serialize;

use super::collide::{are_remote, enclosed_vertex, meeting_faces};
use super::walk::{Boxes, Pair, Query, dot, spacing, splat};
use crate::geometry::nearest;
use crate::mesh::Posed;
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
    if !are_remote(&a, &b) {
        let meeting =
            meeting_faces(&a, &b).map(|[i, j]| nearest::common_point(&a.triangle(i), &b.triangle(j)));
        if let Some(point) = meeting.or_else(|| enclosed_vertex(&a, &b)) {
            return Distance::colliding_at(point);
        }
    }
    Distance::apart(nearest_faces(&a, &b).1)
}

/// The nearest faces of two meshes whose faces do not cross, and the nearest points on those.
pub(crate) fn nearest_faces(a: &Posed, b: &Posed) -> ([usize; 2], [Point; 2]) {
    let (offset, radii) = spacing(a, b);
    let is_distant = offset.norm() > DISTANT * radii;
    let pair = Pair::with_offset(a, b, &if is_distant { Vector::zeros() } else { offset }, 0.0, 0.0);
    let mut query = Nearest {
        pair: &pair,
        omitted: is_distant.then(|| offset.norm() * (1.0 + 4.0 * f64::EPSILON)),
        direction: pair.relative(&offset.try_normalize(0.0).unwrap_or_default()),
        limit: f32::MAX,
        squared: f64::INFINITY,
        best: ([0, 0], [Point::origin(); 2]),
    };
    pair.walk(&mut query);
    query.best
}

struct Nearest<'a> {
    pair: &'a Pair<'a>,
    /// For distant meshes: the distance between their middles, which the boxes' places leave out.
    omitted: Option<f64>,
    /// From B to A, along the best pair so far. Its neighbours are parted best along it too.
    direction: [[f32; 3]; 2],
    limit: f32,
    squared: f64,
    best: ([usize; 2], [Point; 2]),
}

impl Query for Nearest<'_> {
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &Boxes<S>) -> f32x8<S> {
        let direction = splat(boxes.simd, self.direction[boxes.side]);
        let along = dot(&boxes.between, &direction) - boxes.reach_along(&direction);
        if self.omitted.is_some() {
            return along;
        }
        let first = [boxes.gap(0).max(0.0), boxes.gap(1).max(0.0), boxes.gap(2).max(0.0)];
        let second = [boxes.gap(3).max(0.0), boxes.gap(4).max(0.0), boxes.gap(5).max(0.0)];
        let bound = dot(&first, &first).max(dot(&second, &second)).sqrt().max(along).max(boxes.gap(6));
        // Among boxes that overlap, those with near centres come first.
        bound.simd_gt(0.0).select(bound, dot(&boxes.between, &boxes.between).sqrt() - 4.0)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(never)]
    fn visit(&mut self, faces: [usize; 2]) -> ControlFlow<()> {
        let [first, second] = self.pair.triangles(faces);
        // Two cheap slabs rule out most pairs that their boxes let through.
        let parts = |axis: Vector| {
            let slab =
                nearest::span(&first, &first[0], &axis)[0] - nearest::span(&second, &first[0], &axis)[1];
            slab > 0.0 && slab * slab > self.squared * axis.norm_squared()
        };
        let middles = (first[0] - second[0]) + (first[1] - second[1]) + (first[2] - second[2]);
        if parts(self.best.1[0] - self.best.1[1]) || parts(middles) {
            return ControlFlow::Continue(());
        }
        if let Some(points) = nearest::on_triangles(&first, &second, self.squared) {
            let between = points[0] - points[1];
            (self.best, self.squared) = ((faces, points), between.norm_squared());
            self.limit = ((self.squared.sqrt() - self.omitted.unwrap_or(0.0)) / self.pair.unit) as f32;
            if let (None, Some(direction)) = (self.omitted, between.try_normalize(1e-100)) {
                self.direction = self.pair.relative(&direction);
            }
        }
        ControlFlow::Continue(())
    }
}
