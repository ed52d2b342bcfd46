//! Convex sets of translations at which the bodies collide, and the search for one around a given translation.

use crate::geometry::triangle::centroid;
use crate::interference::inner_balls::InnerBalls;
use crate::interference::obstacle::CSpaceObstacle;
use crate::mesh::Posed;
use crate::narrow::intersection::common_point;
use crate::narrow::minkowski::penetration_depth;
use crate::narrow::triangles::intersect;
use crate::proximity::closest_faces_within;
use crate::{Point, Sphere, Vector};

/// The corners of a tetrahedron that holds the unit ball.
const AROUND_UNIT_BALL: [[f64; 3]; 4] =
    [[2.0, 2.0, 2.0], [2.0, -2.0, -2.0], [-2.0, 2.0, -2.0], [-2.0, -2.0, 2.0]];

/// A cover gains more from large balls than from the last of their depth, so they may give up this fraction of it.
const SLACK: f64 = 0.2;

/// The most places on the intersection curves from which one search grows balls.
const SEEDS: usize = 4;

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
    pub fn of_balls(bodies @ [a, b]: [&Posed; 2], balls: InnerBalls, at: &Vector) -> Self {
        let (bounds, depth) = (balls.translations(), balls.depth(at));
        let extent = 2.0 * bounds.radius - depth;
        let (moved, mut clearance) = (a.shifted(at), extent);
        let caps = [0, 1]
            .map(|side| bodies[side].mesh.solid().is_bounded().then(|| [&moved, b][side].caps()).flatten());
        for pair in [[caps[0], Some(*b)], [Some(moved), caps[1]], caps] {
            if let [Some(first), Some(second)] = pair
                && clearance > 0.0
            {
                clearance = match first.intersecting_faces(&second) {
                    Some(_) => 0.0,
                    None => closest_faces_within(&first, &second, clearance)
                        .map_or(clearance, |(_, [p, q])| (p - q).norm()),
                };
            }
        }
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

/// Regions that hold `at`: the deepest of either kind that is found. The search ends at the depth `wanted`. It tries
/// balls near `hint` first, then the faces that cross and balls grown from those, then a part that is enclosed.
pub(super) fn regions_around(
    obstacle: &CSpaceObstacle,
    at: &Vector,
    wanted: f64,
    hint: Option<InnerBalls>,
) -> [Option<Region>; 2] {
    let bodies @ [a, b] = obstacle.bodies();
    let mut deepest = Deepest { at, regions: [None, None], depths: [0.0; 2] };
    let grow = |balls: InnerBalls, first| {
        Region::of_balls(bodies, balls.ascend(bodies, first, at, wanted, SLACK), at)
    };
    let solid = bodies.iter().position(|body| body.mesh.solid().is_bounded());
    if hint.is_some_and(|balls| deepest.offer(grow(balls, 0)) >= wanted) {
        return deepest.regions;
    }
    let (moved, mut seeds, mut crosses) = (a.shifted(at), Vec::<Point>::new(), false);
    moved.find_faces(b, |faces @ [i, j]| {
        let (first, second) = (moved.triangle(i), b.triangle(j));
        if !intersect(&first, &second) {
            return false;
        }
        crosses = true;
        let mut depth = deepest.offer(Region::of_faces([a.triangle(i), second]));
        if let Some(side) = solid.filter(|_| seeds.len() < SEEDS) {
            let point = common_point(&first, &second);
            if seeds.iter().all(|seed| (seed - point).norm() > obstacle.size / 16.0) {
                seeds.push(point);
                depth = deepest.offer(grow(InnerBalls::on_faces([point - at, point], faces), side));
            }
        }
        depth >= 4.0 * wanted
    });
    for outer in (0..2).filter(|&outer| !crosses && bodies[outer].mesh.solid().is_bounded()) {
        let placed = [&moved, b];
        if let Some(vertex) = placed[1 - outer].vertex_inside(placed[outer]) {
            let mut points = [vertex - at, vertex];
            points[outer] = bodies[outer].triangle(0)[0];
            deepest.offer(grow(InnerBalls::on_faces(points, [0, 0]), outer));
        }
    }
    deepest.regions
}

/// The region of each kind in which a translation is deepest so far.
struct Deepest<'a> {
    at: &'a Vector,
    regions: [Option<Region>; 2],
    depths: [f64; 2],
}

impl Deepest<'_> {
    /// Gives the greatest depth so far.
    fn offer(&mut self, region: Region) -> f64 {
        let kind = usize::from(region.balls().is_some());
        let depth = region.depth(self.at, self.depths[kind]);
        if depth > self.depths[kind] {
            (self.regions[kind], self.depths[kind]) = (Some(region), depth);
        }
        self.depths[0].max(self.depths[1])
    }
}
