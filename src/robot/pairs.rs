//! Which pairs of links a planner tests, and whether their shapes or their spheres meet in a pose.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Robot;
use crate::mesh::cached;
use crate::proximity::collide;
use crate::{Point, Pose, Sphere};

/// Poses that decide whether two links always or never meet. Their seed is fixed, so that every
/// command ignores the same pairs.
const TRIALS: usize = 2000;

/// Two links, the lower index first.
pub(super) type Pair = [usize; 2];

/// Pairs of links with shapes that are not tested, each with its reason in MoveIt's words.
pub(super) type Ignored = BTreeMap<Pair, &'static str>;

pub(super) fn pair(a: usize, b: usize) -> Pair {
    [a.min(b), a.max(b)]
}

/// Every pair of the `links`, which are in rising order.
pub(super) fn all_pairs(links: impl Iterator<Item = usize> + Clone) -> Vec<Pair> {
    links.clone().flat_map(|a| links.clone().filter(move |&b| a < b).map(move |b| [a, b])).collect()
}

impl Robot {
    /// Why a pair is not tested, if it is not.
    pub(super) fn reason_to_ignore(&self, pair @ [a, b]: Pair) -> Option<&'static str> {
        let lacks_shapes = pair.iter().any(|&link| self.links[link].geometry.is_none());
        if self.semantics.disabled.contains(&pair) {
            Some("User")
        } else if self.links[a].body == self.links[b].body || lacks_shapes && self.are_one_joint_apart(pair) {
            Some("Adjacent")
        } else {
            cached(&self.ignored, || self.find_ignored()).get(&pair).copied()
        }
    }

    fn are_one_joint_apart(&self, [a, b]: Pair) -> bool {
        let [a, b] = [a, b].map(|link| self.links[link].body);
        self.ancestors(a.max(b)).next().is_some_and(|parent| self.links[parent].body == a.min(b))
    }

    fn find_ignored(&self) -> Ignored {
        let poses: Vec<Vec<Pose>> = (0..TRIALS).map(|k| self.place(&self.random_pose(u64::MAX, k))).collect();
        let reason = |pair @ [a, b]: Pair| {
            let mut meetings = poses.iter().map(|frames| self.shapes_meet(pair, frames));
            if self.ancestors(b).find(|&above| self.links[above].geometry.is_some()) == Some(a) {
                Some("Adjacent")
            } else if meetings.clone().all(|meet| meet) {
                Some("Always")
            } else {
                // Samples leave little unseen along one joint, and far too much along several.
                let may_guess = self.semantics.srdf.is_none() && self.are_one_joint_apart(pair);
                (may_guess && meetings.all(|meet| !meet)).then_some("Never")
            }
        };
        let mut pairs = all_pairs(self.shaped().map(|(link, _)| link));
        pairs.retain(|&[a, b]| {
            self.links[a].body != self.links[b].body && !self.semantics.disabled.contains(&[a, b])
        });
        pairs.into_par_iter().filter_map(|pair| Some((pair, reason(pair)?))).collect()
    }

    fn shapes_meet(&self, pair: Pair, frames: &[Pose]) -> bool {
        match pair.map(|link| self.links[link].mesh().map(|mesh| mesh.at(frames[link]))) {
            [Some(a), Some(b)] => collide(a, b),
            _ => false,
        }
    }
}

/// A robot with spheres on its links, ready for many poses.
pub(super) struct Checker<'a> {
    robot: &'a Robot,
    spheres: &'a [Vec<Sphere>],
    /// A sphere around each link's spheres.
    hulls: Vec<Sphere>,
    pairs: Vec<Pair>,
}

/// The two spheres of a pair of links that overlap the most, each in its link's frame.
pub(super) struct Clash {
    pub links: Pair,
    pub spheres: [Sphere; 2],
}

impl<'a> Checker<'a> {
    pub fn new(robot: &'a Robot, spheres: &'a [Vec<Sphere>]) -> Self {
        let hull = |spheres: &Vec<Sphere>| {
            let centers: Vec<Point> = spheres.iter().map(|sphere| sphere.center).collect();
            let center = Sphere::enclosing(&centers).map_or(Point::origin(), |around| around.center);
            let reach = |sphere: &Sphere| (sphere.center - center).norm() + sphere.radius;
            Sphere::new(center, spheres.iter().map(reach).fold(0.0, f64::max))
        };
        let takes_part = |&link: &usize| robot.links[link].geometry.is_some() || !spheres[link].is_empty();
        let mut pairs = all_pairs((0..spheres.len()).filter(takes_part));
        pairs.retain(|&pair| robot.reason_to_ignore(pair).is_none());
        Self { robot, spheres, hulls: spheres.iter().map(hull).collect(), pairs }
    }

    /// The pairs whose shapes meet.
    pub fn collisions(&self, frames: &[Pose]) -> impl Iterator<Item = Pair> {
        self.pairs.iter().copied().filter(move |&pair| self.robot.shapes_meet(pair, frames))
    }

    pub fn shapes_are_free(&self, frames: &[Pose]) -> bool {
        self.collisions(frames).next().is_none()
    }

    pub fn clashes(&self, frames: &[Pose]) -> Vec<Clash> {
        let clash = |&links @ [a, b]: &Pair| {
            let in_a = |sphere: &Sphere| frames[a].unplace(&frames[b].place(&sphere.center));
            let is_near = |sphere: &Sphere| self.hulls[a].signed_distance(&in_a(sphere)) <= sphere.radius;
            let near =
                is_near(&self.hulls[b]).then_some(&self.spheres[b])?.iter().filter(|sphere| is_near(sphere));
            let gaps = near.flat_map(|second| {
                let center = in_a(second);
                self.spheres[a]
                    .iter()
                    .map(move |first| (first.signed_distance(&center) - second.radius, first, second))
            });
            let (gap, &first, &second) = gaps.min_by(|x, y| x.0.total_cmp(&y.0))?;
            (gap <= 0.0).then_some(Clash { links, spheres: [first, second] })
        };
        self.pairs.iter().filter_map(clash).collect()
    }
}
