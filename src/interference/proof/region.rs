//! Convex sets of translations at which the bodies collide.

use crate::geometry::triangle::centroid;
use crate::interference::inner_balls::InnerBalls;
use crate::mesh::Posed;
use crate::narrow::minkowski::penetration_depth;
use crate::narrow::triangles::intersect;
use crate::proximity::closest_faces_within;
use crate::{Point, Sphere, Vector};

/// The corners of a tetrahedron that holds the unit ball.
const AROUND_UNIT_BALL: [[f64; 3]; 4] =
    [[2.0, 2.0, 2.0], [2.0, -2.0, -2.0], [-2.0, 2.0, -2.0], [-2.0, -2.0, 2.0]];

/// A convex part of the obstacle.
pub(super) struct Region {
    /// A ball that holds it.
    pub bounds: Sphere,
    kind: Kind,
}

enum Kind {
    /// All of `bounds`, since these balls meet there.
    Balls(InnerBalls),
    /// The Minkowski difference of a face of each body.
    Faces([[Point; 3]; 2]),
}

impl Region {
    pub fn of_faces(triangles: [[Point; 3]; 2]) -> Self {
        let [(a, r), (b, s)] = triangles.map(|corners| {
            let middle = centroid(&corners);
            (middle, corners.iter().map(|corner| (corner - middle).norm()).fold(0.0, f64::max))
        });
        Self { bounds: Sphere::new((b - a).into(), r + s), kind: Kind::Faces(triangles) }
    }

    /// Where a cap closes a hole, solids can meet without a collision, if a body reaches through the cap. So the
    /// region is cut down to a ball about `at` in which no cap touches the other body.
    pub fn of_balls(bodies: [&Posed; 2], balls: InnerBalls, at: &Vector) -> Self {
        let (bounds, depth) = (balls.translations(), balls.depth(at));
        let extent = 2.0 * bounds.radius - depth;
        let clearance = cap_clearance(bodies, at, extent);
        let bounds =
            if clearance < extent { Sphere::new((*at).into(), depth.min(clearance)) } else { bounds };
        Self { bounds, kind: Kind::Balls(balls) }
    }

    pub fn balls(&self) -> Option<InnerBalls> {
        if let Kind::Balls(balls) = self.kind { Some(balls) } else { None }
    }

    /// How deep `at` is in it. Outside, it is minus a lower bound on the distance. A value at or below `floor` may be
    /// too high.
    pub fn depth(&self, at: &Vector, floor: f64) -> f64 {
        let in_bounds = -self.bounds.signed_distance(&Point::from(*at));
        match &self.kind {
            Kind::Faces([a, b]) if in_bounds > floor => penetration_depth(&[a.map(|corner| corner + at), *b]),
            _ => in_bounds,
        }
    }

    /// Whether it holds all within `margin` of the convex hull of `corners`. Since it is convex, they decide.
    pub fn covers(&self, corners: &[Vector; 8], margin: f64) -> bool {
        let Sphere { center, radius } = self.bounds;
        let is_in_bounds =
            |corner: &Vector| (corner - center.coords).norm_squared() <= (radius - margin).powi(2);
        let Kind::Faces([a, b]) = &self.kind else {
            return radius > margin && corners.iter().all(is_in_bounds);
        };
        corners.iter().all(is_in_bounds)
            && AROUND_UNIT_BALL.iter().all(|&offset| {
                let mut shifts = corners.iter().map(|corner| corner + Vector::from(offset) * margin);
                shifts.all(|shift| intersect(&a.map(|corner| corner + shift), b))
            })
    }
}

/// How far A can move from `at` before a cap of one body touches the other or its caps, up to `limit`.
pub(super) fn cap_clearance([a, b]: [&Posed; 2], at: &Vector, limit: f64) -> f64 {
    let (a, b) = (a.shifted(at), *b);
    let caps = [a, b].map(|body| body.mesh.solid().is_bounded().then(|| body.caps()).flatten());
    let pairs = [[caps[0], Some(b)], [Some(a), caps[1]], caps]
        .into_iter()
        .filter_map(|[first, second]| first.zip(second));
    pairs.fold(limit, |limit, (first, second)| {
        match limit == 0.0 || first.intersecting_faces(&second).is_some() {
            true => 0.0,
            false => closest_faces_within(&first, &second, limit).map_or(limit, |(_, [p, q])| (p - q).norm()),
        }
    })
}
