//! Which pairs of links a planner need not test.

use std::f64::consts::TAU;

use rayon::prelude::*;

use super::Robot;
use super::joints::{JointMotion, rest};
use super::semantics::{IgnoreReason, Ignored, LinkPair, all_pairs};
use crate::continuous::{SweepOptions, sweep};
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::mesh::cached;
use crate::motion::{Motion, Screw};
use crate::proximity::collide;
use crate::{Point, Pose, Sphere};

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
    pub(super) fn reason_to_ignore(&self, pair @ [a, b]: LinkPair) -> Option<IgnoreReason> {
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
            cached(&self.ignored, || self.find_ignored()).get(&pair).copied()
        }
    }

    /// The joints that are not fixed on the way from one link to the other, each with its child.
    fn joints_between(&self, pair: LinkPair) -> Vec<(usize, JointMotion)> {
        let [a, b] = pair.map(|link| Vec::from_iter(self.ancestors(link).chain([link])));
        let apart = a.iter().chain(&b).filter(|link| a.contains(link) != b.contains(link));
        apart.filter_map(|&link| Some((link, self.links[link].parent_joint.as_ref()?.motion?))).collect()
    }

    fn find_ignored(&self) -> Ignored {
        let poses: Vec<Vec<Pose>> =
            (0..TRIALS).map(|k| self.forward_kinematics(&self.random_pose(u64::MAX, k))).collect();
        let resting = self.forward_kinematics(&rest(&self.joints));
        let reason = |pair: LinkPair| {
            let joints = self.joints_between(pair);
            // Equal limits are mostly ones that an exporter left blank.
            let has_no_range = |motion: &JointMotion| {
                motion.joint.is_some_and(|joint| self.joints[joint].limits[0] == self.joints[joint].limits[1])
            };
            if joints.iter().any(|(_, motion)| motion.is_floating) {
                None
            } else if self.are_adjacent(pair, &joints, &resting) {
                Some(IgnoreReason::Adjacent)
            } else if joints.iter().any(|(_, motion)| has_no_range(motion)) {
                None
            } else if poses.iter().all(|frames| self.shapes_meet(pair, frames)) {
                Some(IgnoreReason::Always)
            } else if let ([(child, motion)], None) = (&joints[..], &self.semantics.srdf) {
                self.never_meet(pair, *child, motion).map(|()| IgnoreReason::Never)
            } else {
                None
            }
        };
        let mut pairs =
            all_pairs((0..self.links.len()).filter(|&link| self.links[link].collision_mesh.is_some()));
        pairs.retain(|&[a, b]| {
            self.links[a].body != self.links[b].body && !self.semantics.disabled.contains(&[a, b])
        });
        pairs.into_par_iter().filter_map(|pair| Some((pair, reason(pair)?))).collect()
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

    /// `Some` if continuous collision detection proves the pair apart over the whole range of the one joint
    /// between them, whose child link is `child`. That motion is a screw, so one sweep covers it.
    fn never_meet(&self, pair: LinkPair, child: usize, motion: &JointMotion) -> Option<()> {
        let (mut values, mut travel) = (rest(&self.joints), 0.0);
        if let Some(joint) = motion.joint {
            let [low, high] = self.joints[joint].limits;
            // A joint that mimics a continuous one can make a full turn, however small its multiplier.
            let is_continuous = high - low >= TAU && motion.multiplier != 0.0;
            let range = (high - low) * motion.multiplier;
            values[joint] = low;
            travel = if motion.is_prismatic {
                range
            } else if is_continuous {
                TAU
            } else {
                range.clamp(-TAU, TAU)
            };
        }
        let frames = self.forward_kinematics(&values);
        let (axis, point) = (frames[child].isometry() * motion.axis, frames[child].place(&Point::origin()));
        let (angle, slide) = if motion.is_prismatic { (0.0, travel) } else { (travel, 0.0) };
        let screw = Screw::about(&axis, &point, angle, slide).ok()?;
        let motions = pair.map(|link| {
            Motion::screw(frames[link], if self.links[link].body == child { screw } else { Screw::STILL })
        });
        let [a, b] = [0, 1].map(|k| Some(self.links[pair[k]].collision_mesh.as_ref()?.along(&motions[k])));
        sweep(a?, b?, &SweepOptions::default()).ok()?.is_none().then_some(())
    }

    pub(super) fn shapes_meet(&self, pair: LinkPair, frames: &[Pose]) -> bool {
        match pair.map(|link| self.links[link].collision_mesh.as_ref().map(|mesh| mesh.at(frames[link]))) {
            [Some(a), Some(b)] => collide(a, b),
            _ => false,
        }
    }
}
