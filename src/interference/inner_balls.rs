//! A ball in each of two solids, chosen to overlap deeply.
//!
//! If A holds a ball of radius r about a, and B one of radius s about b, the solids meet at every translation of A
//! within r + s of b - a. A body with no inside still holds the points of its faces, as balls of radius 0.
//!
//! The search alternates between the bodies. It takes the point of one that is deepest in the other's ball, and
//! grows a ball from there towards the medial axis. That leaves the overlap about as deep, and makes the ball of
//! translations larger. Each radius is a measured distance to the boundary, so nothing rests on how the search went.

use crate::mesh::Posed;
use crate::{Point, Sphere, Vector};

/// The first radius to be tried is twice the last, and this many times the depth.
const FIRST_RADIUS: f64 = 12.0;

/// The most radii that are tried for one ball.
const SHRINKS: usize = 4;

/// The most balls that one ascent grows. It goes on while two in a row deepen the overlap by `GAIN`.
const STEPS: usize = 8;
const GAIN: f64 = 1.1;

/// A ball in A, before any translation, and one in B.
#[derive(Clone, Copy, Debug)]
pub(super) struct InnerBalls {
    balls: [Sphere; 2],
    /// A face near each, which speeds up the next search.
    faces: [usize; 2],
}

impl InnerBalls {
    /// A point on a face of each body.
    pub fn on_faces(points: [Point; 2], faces: [usize; 2]) -> Self {
        Self { balls: points.map(|point| Sphere::new(point, 0.0)), faces }
    }

    /// The translations of A at which the two balls meet.
    pub fn translations(&self) -> Sphere {
        let [a, b] = self.balls;
        Sphere::new((b.center - a.center).into(), a.radius + b.radius)
    }

    /// How deeply they overlap at the translation `at`.
    pub fn depth(&self, at: &Vector) -> f64 {
        -self.translations().signed_distance(&Point::from(*at))
    }

    /// Balls nearby that overlap more deeply at `at`, as a rule. The ball of body `first` is replaced first.
    /// `wanted` is a depth that would be of use. A ball may give up the fraction `slack` of the depth in order to
    /// grow, as on a faceted surface it must.
    pub fn ascend(mut self, bodies: [&Posed; 2], first: usize, at: &Vector, wanted: f64, slack: f64) -> Self {
        let (mut best, mut depths) = (self, [f64::NEG_INFINITY, self.depth(at)]);
        for side in (first..first + STEPS).map(|step| step % 2) {
            self.replace(bodies[side], side, at, wanted, slack);
            let depth = self.depth(at);
            if depth > (1.0 - slack) * best.depth(at) {
                best = self;
            }
            if depth <= GAIN * depths[0].max(0.0) && depths[0].is_finite() {
                break;
            }
            depths = [depths[1], depth];
        }
        best
    }

    /// Replaces the ball of `body` by the shrinking ball method (Ma, Bae and Choi 2012): a ball that touches
    /// the surface at one point shrinks until the nearest other point is no longer in it.
    fn replace(&mut self, body: &Posed, side: usize, at: &Vector, wanted: f64, slack: f64) {
        let (mesh, other) = (body.mesh, self.balls[1 - side]);
        let target = body.pose.unplace(&if side == 0 { other.center - at } else { other.center + at });
        let foot = mesh.signed_distance_from(self.faces[side], &target);
        let mut ball = Sphere::new(foot.point, 0.0);
        if mesh.solid().is_bounded() {
            if foot.distance < 0.0 {
                ball = Sphere::new(target, -foot.distance);
            }
            let depth = (other.radius - foot.distance).max(wanted);
            let (mut radius, slack) =
                (2.0 * self.balls[side].radius.max(ball.radius) + FIRST_RADIUS * depth, slack * depth);
            radius = radius.min(mesh.bounds().extents().min() / 2.0);
            for _ in 0..SHRINKS {
                if radius.is_nan() || radius <= ball.radius + slack {
                    break;
                }
                let center = foot.point - foot.gradient * radius;
                let nearest = mesh.signed_distance_from(foot.face, &center);
                if -nearest.distance >= (radius - slack).max(0.0) {
                    ball = Sphere::new(center, -nearest.distance);
                    break;
                }
                // The radius at which that point is half the slack deep in the ball.
                let (chord, depth) = (nearest.point - foot.point, slack / 2.0);
                let shrunk =
                    (chord.norm_squared() - depth * depth) / (-2.0 * (chord.dot(&foot.gradient) + depth));
                radius = if shrunk < radius { shrunk } else { radius / 2.0 };
            }
            // The solid ends at a cap too.
            if let Some(caps) = mesh.solid().cap_mesh() {
                ball.radius = ball.radius.min(caps.closest_point(&ball.center).distance);
            }
        }
        (self.balls[side], self.faces[side]) =
            (Sphere::new(body.pose.place(&ball.center), ball.radius), foot.face);
    }
}
