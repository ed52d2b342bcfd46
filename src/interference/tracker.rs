//! Distance and depth along a trajectory, each query starting from the last answer.

use super::obstacle::CSpaceObstacle;
use super::proof::{DepthBounds, local_bound, narrow};
use super::separate::SeparateOptions;
use super::signed_distance::{check, depth_from, search_depth};
use crate::bvh::oriented::Front;
use crate::mesh::Posed;
use crate::proximity::{Distance, distance_from};
use crate::{Mesh, Pose, Result, Vector};

/// After a move of more than this fraction of the smaller body's radius, the last distance is of no use.
const LONGEST_STEP: f64 = 0.1;

/// A way out is followed while it is at most this many times the depth that is proven, or else expected.
const LONGEST_DETOUR: f64 = 1.25;

/// Two meshes that are asked about at one pair of poses after another.
///
/// The poses may be any. The nearer they are to the last, the less work is left.
///
/// ```
/// use osculate::{Pose, interference::Tracker, shapes};
///
/// let (knot, ring) = (shapes::builtin("knot")?, shapes::builtin("torus")?);
/// let mut tracker = Tracker::new(&knot, &ring);
/// for step in 0..100 {
///     let pose = Pose::new(&[0.0, 4.0 - 0.01 * f64::from(step), 0.0])?;
///     assert!(tracker.distance(pose, Pose::identity()).distance > 0.0);
/// }
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("warm_start", "temporal_coherence", "front_tracking"))]
pub struct Tracker<'a> {
    /// At the last poses.
    bodies: [Posed<'a>; 2],
    /// The closest faces there, if the bodies were apart.
    faces: Option<[usize; 2]>,
    front: Front,
    /// How far the bodies moved to get there.
    travel: f64,
    way_out: Option<WayOut>,
}

#[derive(Clone, Copy, Debug)]
struct WayOut {
    /// In B's frame.
    vector: Vector,
    /// What the last full search found, less the travel since.
    expected: f64,
}

impl<'a> Tracker<'a> {
    /// For the meshes A and B. The first query starts from nothing.
    pub fn new(a: &'a Mesh, b: &'a Mesh) -> Self {
        let bodies = [a, b].map(|mesh| mesh.at(Pose::identity()));
        Self { bodies, faces: None, front: Front::default(), travel: 0.0, way_out: None }
    }

    /// What [`distance`](crate::proximity::distance()) gives, up to rounding and the choice among ties.
    pub fn distance(&mut self, pose_a: Pose, pose_b: Pose) -> Distance {
        let [a, b] = [self.bodies[0].mesh.at(pose_a), self.bodies[1].mesh.at(pose_b)];
        (self.travel, self.bodies, self.way_out) = (travel(&self.bodies, &[a, b]), [a, b], None);
        let radius = a.mesh.box_tree().radius.min(b.mesh.box_tree().radius);
        let faces = self.faces.filter(|_| self.travel <= LONGEST_STEP * radius);
        match faces {
            Some(_) => self.front.age(self.travel),
            None => self.front.clear(),
        }
        let found = distance_from([&a, &b], faces.map(|faces| (faces, &mut self.front)));
        self.faces = found.faces;
        found
    }

    /// As [`signed_distance`](super::signed_distance()), with the same promises. But a depth is the local optimum
    /// that the last one leads to, where a full search may find another. That search is made whenever the depth is
    /// over 1.25 times both its bound and what the last full search found, less the travel since. With a gap, the
    /// bound is first raised by a proof, as far as the budget allows.
    pub fn signed_distance(
        &mut self,
        pose_a: Pose,
        pose_b: Pose,
        options: &SeparateOptions,
    ) -> Result<Distance> {
        check(options)?;
        let (last, unsigned) = (self.way_out, self.distance(pose_a, pose_b));
        if !unsigned.colliding {
            return Ok(unsigned);
        }
        let (found, expected) = match last.and_then(|last| self.follow(last, options)) {
            Some(followed) => followed,
            None => search_depth(self.bodies.each_ref(), unsigned, options)
                .map(|found| (found, -found.distance))?,
        };
        let vector = pose_b.rotation().tr_mul(&found.normal) * -found.distance;
        self.way_out = (found.distance < 0.0).then_some(WayOut { vector, expected });
        Ok(found)
    }

    /// The depth that `last` leads to and the one expected now, unless a full search is due.
    fn follow(&self, last: WayOut, options: &SeparateOptions) -> Option<(Distance, f64)> {
        let [a, b] = &self.bodies;
        let (obstacle, start) = (CSpaceObstacle::new(a, b), b.pose.rotation() * last.vector);
        obstacle.check().ok()?;
        // Whether so shallow an overlap is only a touch is for the full search to say.
        let is_deep = |depth: f64| depth > obstacle.touching_depth();
        let reach = (4.0 * (self.travel + obstacle.margin)).min(obstacle.size);
        // A step back by the travel is free as a rule, and costs one query. In a pocket it may not be.
        let outward = start.normalize();
        let stepped_back = Some(start + outward * (reach / 4.0)).filter(|at| obstacle.is_free(at));
        let vector = stepped_back.or_else(|| obstacle.exit(&start, &outward, reach))?;
        let found = depth_from(&obstacle, DepthBounds { vector, lower: 0.0 });
        let (depth, expected) = (-found.distance, last.expected - self.travel);
        let lower = local_bound(&obstacle, &found);
        let found = match options.gap {
            Some(gap) => {
                let bounds = DepthBounds { vector: found.normal * depth, lower };
                depth_from(&obstacle, narrow(&obstacle, bounds, gap, options.budget))
            }
            None => Distance { depth_bound: lower, ..found },
        };
        let (depth, bound) = (-found.distance, found.depth_bound);
        let is_proven = options.gap.is_some_and(|gap| depth <= (1.0 + gap) * bound);
        let is_short = is_proven || depth <= LONGEST_DETOUR * bound.max(expected);
        (is_short && is_deep(depth) && bound.max(expected) > 0.0).then_some((found, expected))
    }
}

/// A bound on how far any point of one body has moved against the other, rounding included.
fn travel(before: &[Posed; 2], after: &[Posed; 2]) -> f64 {
    let of_body = |side: usize| {
        let tree = after[side].mesh.box_tree();
        let [(from, first), (to, second)] = [before, after].map(|bodies| {
            let (own, other) = (&bodies[side].pose, &bodies[1 - side].pose);
            (other.unplace(&own.place(&tree.origin)), other.rotation().tr_mul(own.rotation()))
        });
        // Two rotations differ by at most their Frobenius distance over √2 on a unit vector.
        (to - from).norm() + (second - first).norm() * std::f64::consts::FRAC_1_SQRT_2 * tree.radius
    };
    of_body(0).min(of_body(1)) + 4.0 * before.iter().chain(after).map(Posed::drift).sum::<f64>()
}
