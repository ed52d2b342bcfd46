//! Which pairs of links a planner need not test.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Robot;
use super::kinematics::{Drive, rest};
use crate::continuous::{SweepOptions, sweep};
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::mesh::cached;
use crate::motion::{Motion, Screw};
use crate::proximity::collide;
use crate::{Point, Pose, Sphere};

/// Poses that decide whether two links always meet. Their seed is fixed, so that every command ignores
/// the same pairs.
const TRIALS: usize = 2000;

/// Two links, the lower index first.
pub(super) type Pair = [usize; 2];

/// Why two links are not tested against each other, in MoveIt's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IgnoreReason {
    /// The SRDF disables the pair.
    User,
    /// They are fixed to each other, or joined at one place with no shapes between.
    Adjacent,
    /// Their shapes meet in every pose of a random sample.
    Always,
    /// They are one joint apart, and a sweep of it proves that their shapes never meet.
    Never,
}

/// The pairs of links with shapes that are ignored for what those shapes do.
pub(super) type Ignored = BTreeMap<Pair, IgnoreReason>;

pub(super) fn pair(a: usize, b: usize) -> Pair {
    [a.min(b), a.max(b)]
}

/// Every pair of the `links`, which are in rising order.
pub(super) fn all_pairs(links: impl Iterator<Item = usize> + Clone) -> Vec<Pair> {
    links.clone().flat_map(|a| links.clone().filter(move |&b| a < b).map(move |b| [a, b])).collect()
}

impl Robot {
    /// The pairs of links with spheres that a planner should not test, and why.
    pub(super) fn ignored_pairs(&self, spheres: &[Vec<Sphere>]) -> Vec<(Pair, IgnoreReason)> {
        let pairs = all_pairs((0..spheres.len()).filter(|&link| !spheres[link].is_empty()));
        pairs.into_iter().filter_map(|pair| Some((pair, self.reason_to_ignore(pair)?))).collect()
    }

    /// Why a pair is not tested, if it is not.
    pub(super) fn reason_to_ignore(&self, pair @ [a, b]: Pair) -> Option<IgnoreReason> {
        if self.semantics.disabled.contains(&pair) {
            Some(IgnoreReason::User)
        } else if self.semantics.enabled.contains(&pair) {
            None
        } else if self.links[a].body == self.links[b].body {
            Some(IgnoreReason::Adjacent)
        } else if pair.iter().any(|&link| self.links[link].uncut.is_none()) {
            matches!(self.joints_between(pair)[..], [(_, joint)] if !joint.is_loose)
                .then_some(IgnoreReason::Adjacent)
        } else {
            cached(&self.ignored, || self.find_ignored()).get(&pair).copied()
        }
    }

    /// The joints that are not fixed on the way from one link to the other, each with its child.
    fn joints_between(&self, pair: Pair) -> Vec<(usize, Drive)> {
        let [a, b] = pair.map(|link| Vec::from_iter(self.ancestors(link).chain([link])));
        let apart = a.iter().chain(&b).filter(|link| a.contains(link) != b.contains(link));
        apart.filter_map(|&link| Some((link, self.links[link].attachment.as_ref()?.drive?))).collect()
    }

    fn find_ignored(&self) -> Ignored {
        let poses: Vec<Vec<Pose>> = (0..TRIALS).map(|k| self.place(&self.random_pose(u64::MAX, k))).collect();
        let resting = self.place(&rest(&self.joints));
        let reason = |pair: Pair| {
            let joints = self.joints_between(pair);
            // Equal limits are mostly ones that an exporter left blank.
            let is_stuck = |drive: &Drive| {
                drive.joint.is_some_and(|joint| self.joints[joint].limits[0] == self.joints[joint].limits[1])
            };
            if joints.iter().any(|(_, drive)| drive.is_loose) {
                None
            } else if self.are_adjacent(pair, &joints, &resting) {
                Some(IgnoreReason::Adjacent)
            } else if joints.iter().any(|(_, drive)| is_stuck(drive)) {
                None
            } else if poses.iter().all(|frames| self.shapes_meet(pair, frames)) {
                Some(IgnoreReason::Always)
            } else if let ([(child, drive)], None) = (&joints[..], &self.semantics.srdf) {
                self.never_meet(pair, *child, drive).map(|()| IgnoreReason::Never)
            } else {
                None
            }
        };
        let mut pairs = all_pairs((0..self.links.len()).filter(|&link| self.links[link].uncut.is_some()));
        pairs.retain(|&[a, b]| {
            self.links[a].body != self.links[b].body && !self.semantics.disabled.contains(&[a, b])
        });
        pairs.into_par_iter().filter_map(|pair| Some((pair, reason(pair)?))).collect()
    }

    /// Whether `a` is the nearest link above `b` that has shapes in the URDF, and the `joints` between are
    /// one, or several that turn about one point as a ball joint does.
    fn are_adjacent(&self, [a, b]: Pair, joints: &[(usize, Drive)], frames: &[Pose]) -> bool {
        let has_shapes = |&link: &usize| self.links[link].uncut.is_some() || self.links[link].is_left_out;
        let share_a_point = |two: &[(usize, Drive)]| {
            let [first, second] = [0, 1].map(|k| frames[two[k].0].translation());
            two.iter().all(|(_, drive)| !drive.slides)
                && (first - second).norm() <= FRAME_DRIFT * first.norm()
        };
        self.ancestors(b).find(has_shapes) == Some(a) && joints.windows(2).all(share_a_point)
    }

    /// `Some` if the pair stays apart over the whole range of the one joint between, above `child`.
    fn never_meet(&self, pair: Pair, child: usize, drive: &Drive) -> Option<()> {
        let (mut values, mut travel) = (rest(&self.joints), 0.0);
        if let Some(joint) = drive.joint {
            let [low, high] = self.joints[joint].limits;
            // A joint that mimics an endless one may go round, however slowly it follows.
            let is_endless = high - low >= TAU && drive.multiplier != 0.0;
            let range = (high - low) * drive.multiplier;
            values[joint] = low;
            travel = if drive.slides {
                range
            } else if is_endless {
                TAU
            } else {
                range.clamp(-TAU, TAU)
            };
        }
        let frames = self.place(&values);
        let (axis, point) = (frames[child].isometry() * drive.axis, frames[child].place(&Point::origin()));
        let (angle, slide) = if drive.slides { (0.0, travel) } else { (travel, 0.0) };
        let screw = Screw::about(&axis, &point, angle, slide).ok()?;
        let motions = pair.map(|link| {
            Motion::screw(frames[link], if self.links[link].body == child { screw } else { Screw::STILL })
        });
        let [a, b] = [0, 1].map(|k| Some(self.links[pair[k]].uncut.as_ref()?.along(&motions[k])));
        sweep(a?, b?, &SweepOptions::default()).ok()?.is_none().then_some(())
    }

    pub(super) fn shapes_meet(&self, pair: Pair, frames: &[Pose]) -> bool {
        match pair.map(|link| self.links[link].uncut.as_ref().map(|mesh| mesh.at(frames[link]))) {
            [Some(a), Some(b)] => collide(a, b),
            _ => false,
        }
    }
}
