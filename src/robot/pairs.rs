//! Which pairs of links a planner need not test.

use rayon::prelude::*;

use super::Robot;
use super::checker::never_meeting;
use super::joints::{JointMotion, rest};
use super::semantics::{IgnoreReason, Ignored, LinkPair, all_pairs};
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::mesh::cached;
use crate::proximity::collide;
use crate::{Pose, Sphere};

/// Poses that decide whether two links always meet. Their seed is fixed, so that every command ignores
/// the same pairs.
const TRIALS: usize = 2000;

impl Robot {
    /// The pairs of links with spheres that a planner should not test, and why.
    pub(super) fn ignored_pairs(&self, spheres: &[Vec<Sphere>]) -> Vec<(LinkPair, IgnoreReason)> {
        let pairs = all_pairs((0..spheres.len()).filter(|&link| !spheres[link].is_empty()));
        pairs.into_iter().filter_map(|pair| Some((pair, self.reason_to_ignore(pair)?))).collect()
    }

    /// Why a pair is not tested, if it is not.
    pub(super) fn reason_to_ignore(&self, pair: LinkPair) -> Option<IgnoreReason> {
        self.reason_to_allow(pair).or_else(|| cached(&self.never, || self.find_never()).get(&pair).copied())
    }

    /// Why a pair may meet without that being a collision, if it may.
    pub(super) fn reason_to_allow(&self, pair @ [a, b]: LinkPair) -> Option<IgnoreReason> {
        if self.semantics.disabled.contains(&pair) {
            Some(IgnoreReason::User)
        } else if self.semantics.enabled.contains(&pair) {
            None
        } else if self.links[a].body == self.links[b].body {
            Some(IgnoreReason::Adjacent)
        } else if pair.iter().any(|&link| self.links[link].collision_mesh.is_none()) {
            matches!(self.joints_between(pair)[..], [(_, joint)] if !joint.is_floating)
                .then_some(IgnoreReason::Adjacent)
        } else {
            cached(&self.allowed, || self.find_allowed()).get(&pair).copied()
        }
    }

    /// The joints that are not fixed on the way from one link to the other, each with its child.
    fn joints_between(&self, pair: LinkPair) -> Vec<(usize, JointMotion)> {
        let [a, b] = pair.map(|link| Vec::from_iter(self.ancestors(link).chain([link])));
        let apart = a.iter().chain(&b).filter(|link| a.contains(link) != b.contains(link));
        apart.filter_map(|&link| Some((link, self.links[link].parent_joint.as_ref()?.motion?))).collect()
    }

    fn find_allowed(&self) -> Ignored {
        let poses: Vec<Vec<Pose>> =
            (0..TRIALS).map(|k| self.forward_kinematics(&self.random_pose(u64::MAX, k))).collect();
        let resting = self.forward_kinematics(&rest(&self.joints));
        let reason = |pair: LinkPair| {
            let joints = self.joints_between(pair);
            if joints.iter().any(|(_, motion)| motion.is_floating) {
                None
            } else if self.are_adjacent(pair, &joints, &resting) {
                Some(IgnoreReason::Adjacent)
            } else if joints.iter().any(|(_, motion)| self.has_no_range(motion)) {
                None
            } else if poses.iter().all(|frames| self.shapes_meet(pair, frames)) {
                Some(IgnoreReason::Always)
            } else {
                None
            }
        };
        self.moving_pairs().into_par_iter().filter_map(|pair| Some((pair, reason(pair)?))).collect()
    }

    /// An SRDF has its own word on the pairs that never meet.
    fn find_never(&self) -> Ignored {
        let mut pairs = if self.semantics.srdf.is_some() { Vec::new() } else { self.moving_pairs() };
        pairs.retain(|&pair| self.reason_to_allow(pair).is_none() && self.has_known_motion(pair));
        never_meeting(self, pairs).into_iter().map(|pair| (pair, IgnoreReason::Never)).collect()
    }

    /// Whether the limits of the joints between two links say where those can go.
    pub(super) fn has_known_motion(&self, pair: LinkPair) -> bool {
        self.joints_between(pair).iter().all(|(_, motion)| !motion.is_floating && !self.has_no_range(motion))
    }

    /// The pairs of links with shapes that move against each other, and that the SRDF does not disable.
    fn moving_pairs(&self) -> Vec<LinkPair> {
        let mut pairs =
            all_pairs((0..self.links.len()).filter(|&link| self.links[link].collision_mesh.is_some()));
        pairs.retain(|&[a, b]| {
            self.links[a].body != self.links[b].body && !self.semantics.disabled.contains(&[a, b])
        });
        pairs
    }

    /// Equal limits are mostly ones that an exporter left blank.
    fn has_no_range(&self, motion: &JointMotion) -> bool {
        motion.joint.is_some_and(|joint| self.joints[joint].limits[0] == self.joints[joint].limits[1])
    }

    /// Whether `a` is the nearest link above `b` that has shapes in the URDF, and the `joints` between are
    /// one, or several that turn about one point as a ball joint does.
    fn are_adjacent(&self, [a, b]: LinkPair, joints: &[(usize, JointMotion)], frames: &[Pose]) -> bool {
        let has_shapes =
            |&link: &usize| self.links[link].collision_mesh.is_some() || self.links[link].is_left_out;
        let are_concurrent = |two: &[(usize, JointMotion)]| {
            let [first, second] = [0, 1].map(|k| frames[two[k].0].translation());
            two.iter().all(|(_, motion)| !motion.is_prismatic)
                && (first - second).norm() <= FRAME_DRIFT * first.norm()
        };
        self.ancestors(b).find(has_shapes) == Some(a) && joints.windows(2).all(are_concurrent)
    }

    pub(super) fn shapes_meet(&self, pair: LinkPair, frames: &[Pose]) -> bool {
        match pair.map(|link| self.links[link].collision_mesh.as_ref().map(|mesh| mesh.at(frames[link]))) {
            [Some(a), Some(b)] => collide(a, b),
            _ => false,
        }
    }
}
