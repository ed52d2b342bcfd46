//! Whether two primitives share a point.

use super::{Plane, Shape};
use crate::geometry::exact::{Number, cross, difference, dot, exact_sign};
use crate::narrow::triangles;
use crate::{Point, Sphere, Vector};

pub(super) fn overlap(first: &Shape, second: &Shape) -> bool {
    match (first, second) {
        (Shape::Ball(a), Shape::Ball(b)) => is_within(&a.center, &b.center, [a.radius, b.radius]),
        (Shape::Ball(ball), Shape::Triangle(corners)) => ball_meets_triangle(ball, corners),
        (Shape::Ball(ball), Shape::Cuboid(cuboid)) => {
            let [center, nearest] = cuboid.local_nearest(&ball.center);
            is_within(&center, &nearest, [ball.radius, 0.0])
        }
        (Shape::Ball(ball), Shape::Plane(Plane { point, normal })) => {
            exact_sign!(|N| plane_excess::<N>(ball, point, &numbers(normal))) <= 0
        }
        (Shape::Triangle(a), Shape::Triangle(b)) => triangles::intersect(a, b),
        (Shape::Triangle(corners), Shape::Cuboid(cuboid)) => {
            cuboid.contains(&corners[0])
                || cuboid.triangles().iter().any(|face| triangles::intersect(corners, face))
        }
        (Shape::Triangle(corners), Shape::Plane(plane)) => plane.meets_hull(corners),
        (Shape::Cuboid(a), Shape::Cuboid(b)) => a.clearly_overlaps(b).unwrap_or_else(|| {
            a.contains(&b.corners()[0])
                || a.triangles().iter().any(|&face| overlap(&Shape::Triangle(face), second))
        }),
        (Shape::Cuboid(cuboid), Shape::Plane(plane)) => plane.meets_hull(&cuboid.corners()),
        (Shape::Plane(a), Shape::Plane(b)) => {
            let tilt =
                |k: usize| exact_sign!(|N| cross::<N>(&numbers(&a.normal), &numbers(&b.normal))[k].clone());
            (0..3).any(|k| tilt(k) != 0) || a.meets_hull(&[b.point])
        }
        _ => overlap(second, first),
    }
}

impl Plane {
    fn meets_hull(&self, corners: &[Point]) -> bool {
        let side = |p: &Point| exact_sign!(|N| dot::<N>(&numbers(&self.normal), &difference(p, &self.point)));
        let first = side(&corners[0]);
        first == 0 || corners[1..].iter().any(|corner| side(corner) != first)
    }
}

fn numbers<N: Number>(vector: &Vector) -> [N; 3] {
    [0, 1, 2].map(|k| vector[k].into())
}

fn squared_length<N: Number>(vector: [N; 3]) -> N {
    dot(&vector, &vector)
}

/// Positive if the ball is clear of the plane.
fn plane_excess<N: Number>(ball: &Sphere, point: &Point, normal: &[N; 3]) -> N {
    dot(normal, &difference(&ball.center, point)).squared()
        - N::from(ball.radius).squared() * dot(normal, normal)
}

fn is_within(p: &Point, q: &Point, [r, s]: [f64; 2]) -> bool {
    exact_sign!(|N| squared_length::<N>(difference(p, q)) - (N::from(r) + N::from(s)).squared()) <= 0
}

/// The triangle's nearest point is a corner, or the centre's foot on an edge or on the face.
fn ball_meets_triangle(ball: &Sphere, [a, b, c]: &[Point; 3]) -> bool {
    fn normal<N: Number>(a: &Point, b: &Point, c: &Point) -> [N; 3] {
        cross(&difference(b, a), &difference(c, a))
    }
    let (center, edges) = (&ball.center, [(a, b), (b, c), (c, a)]);
    let is_ahead = |p, q| exact_sign!(|N| dot::<N>(&difference(q, p), &difference(center, p))) > 0;
    let reaches_line = |p, q| {
        exact_sign!(|N| squared_length::<N>(normal(p, q, center))
            - N::from(ball.radius).squared() * squared_length(difference(q, p)))
            <= 0
    };
    let is_inward = |&(p, q)| exact_sign!(|N| dot::<N>(&normal(p, q, center), &normal(a, b, c))) > 0;
    [a, b, c].iter().any(|corner| is_within(center, corner, [ball.radius, 0.0]))
        || edges.iter().any(|&(p, q)| reaches_line(p, q) && is_ahead(p, q) && is_ahead(q, p))
        || (edges.iter().all(is_inward) && exact_sign!(|N| plane_excess::<N>(ball, a, &normal(a, b, c))) <= 0)
}
