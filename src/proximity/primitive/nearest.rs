//! The nearest points of two primitives.

use super::{Plane, Shape};
use crate::narrow::closest::{self, Closest};
use crate::narrow::intersection::common_point;
use crate::narrow::triangles;
use crate::{Point, Sphere, Vector};

/// A point of each, as near each other as any. If the shapes are `colliding`, each is a point of both.
pub(super) fn nearest(first: &Shape, second: &Shape, colliding: bool) -> [Point; 2] {
    match (first, second) {
        (Shape::Ball(ball), _) => {
            let other = second.closest_point(&ball.center);
            [if colliding { other } else { closest_in_ball(ball, &other) }, other]
        }
        (Shape::Triangle(a), Shape::Triangle(b)) => on_surfaces(&[*a], &[*b], colliding),
        (Shape::Triangle(corners), Shape::Cuboid(cuboid)) if colliding && cuboid.contains(&corners[0]) => {
            [corners[0]; 2]
        }
        (Shape::Triangle(corners), Shape::Cuboid(cuboid)) => {
            on_surfaces(&[*corners], &cuboid.triangles(), colliding)
        }
        (Shape::Triangle(corners), Shape::Plane(plane)) => plane.nearest_to_hull(corners),
        (Shape::Cuboid(a), Shape::Cuboid(b)) => {
            let held =
                [(a, b), (b, a)].map(|(inner, outer)| Some(inner.corners()[0]).filter(|p| outer.contains(p)));
            held[0]
                .or(held[1])
                .map_or_else(|| on_surfaces(&a.triangles(), &b.triangles(), colliding), |p| [p; 2])
        }
        (Shape::Cuboid(cuboid), Shape::Plane(plane)) => plane.nearest_to_hull(&cuboid.corners()),
        (Shape::Plane(a), Shape::Plane(b)) => {
            let steepest = a.unit_normal().cross(&b.unit_normal()).cross(&a.unit_normal());
            let on_line = a.point - steepest * (b.height(&a.point) / steepest.dot(&b.unit_normal()));
            let point = if colliding && on_line.iter().all(|c| c.is_finite()) { on_line } else { a.point };
            [point, second.closest_point(&point)]
        }
        _ => {
            let [q, p] = nearest(second, first, colliding);
            [p, q]
        }
    }
}

impl Shape {
    pub(super) fn closest_point(&self, point: &Point) -> Point {
        match self {
            Self::Ball(ball) => closest_in_ball(ball, point),
            Self::Triangle(corners) => closest::closest_point(corners, point),
            Self::Cuboid(cuboid) => cuboid.pose.place(&cuboid.local_nearest(point)[1]),
            Self::Plane(plane) => point - plane.unit_normal() * plane.height(point),
        }
    }
}

fn closest_in_ball(ball: &Sphere, point: &Point) -> Point {
    let offset = point - ball.center;
    if ball.contains(point) { *point } else { ball.center + offset * (ball.radius / offset.norm()) }
}

fn on_surfaces(first: &[[Point; 3]], second: &[[Point; 3]], colliding: bool) -> [Point; 2] {
    let pairs = || first.iter().flat_map(|a| second.iter().map(move |b| (a, b)));
    if colliding && let Some((a, b)) = pairs().find(|(a, b)| triangles::intersect(a, b)) {
        return [common_point(a, b); 2];
    }
    let nearer = |best: Closest, (a, b)| {
        let next = closest::on_triangles(a, b, best.squared());
        if next.squared() < best.squared() { next } else { best }
    };
    pairs().fold(Closest::between(&first[0][..1], &second[0][..1]), nearer).points
}

impl Plane {
    fn unit_normal(&self) -> Vector {
        (self.normal / self.normal.amax()).normalize()
    }

    fn height(&self, point: &Point) -> f64 {
        self.unit_normal().dot(&(point - self.point))
    }

    /// The point nearest to the plane lies between the lowest corner and the highest.
    fn nearest_to_hull(&self, corners: &[Point]) -> [Point; 2] {
        let (mut low, mut high) = ((f64::INFINITY, corners[0]), (f64::NEG_INFINITY, corners[0]));
        for rated in corners.iter().map(|corner| (self.height(corner), *corner)) {
            (low, high) =
                (if rated.0 < low.0 { rated } else { low }, if rated.0 > high.0 { rated } else { high });
        }
        let point = match (low.0 >= 0.0, high.0 <= 0.0) {
            (true, _) => low.1,
            (_, true) => high.1,
            _ => low.1 + (high.1 - low.1) * (low.0 / (low.0 - high.0)),
        };
        [point, Shape::Plane(*self).closest_point(&point)]
    }
}
