//! Finds the near misses of a robot's spheres, and weighs them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::near_misses::{NearMiss, NearMisses, REACH};
use super::sample::{BATCH, PoseSample};
use crate::robot::sphere_checker::{Passing, SphereChecker};
use crate::robot::task::Surroundings;
use crate::robot::{Checker, Link, Robot};
use crate::{Progress, Result};

/// A gap starts to cost at this fraction of the smaller link's diagonal.
const SOFTNESS: f64 = 0.03;

/// The most near misses that stand for one pair in one set of poses.
const PER_PAIR: usize = 400;

/// The random poses together weigh 1. These are the weights of the named poses, and of the tasks'.
const NAMED_WEIGHT: f64 = 0.5;
const TASKS_WEIGHT: f64 = 6.0;

/// A pair weighs its fraction of a set's poses to this power. Rare pairs then count for more than their fraction, since a
/// robot's real poses are not uniform: a stowed arm is one pose in millions, and the start of every task.
const FRACTION_POWER: f64 = 0.72;

/// A link, and the other link or else `None` for any obstacle.
type Pair = (usize, Option<usize>);

/// Joint values, and the checker of their scene if there is one.
type InScene<'a> = (&'a [f64], Option<&'a Checker>);

pub(super) struct Survey<'a> {
    robot: &'a Robot,
    surroundings: &'a Surroundings<'a>,
    sample: PoseSample<'a>,
    /// For each link.
    softness: Vec<f64>,
}

impl<'a> Survey<'a> {
    /// One that takes at most `poses` random poses.
    pub fn new(robot: &'a Robot, surroundings: &'a Surroundings<'a>, seed: u64, poses: usize) -> Self {
        let size = |link: &Link| link.mesh().map_or(0.0, |mesh| mesh.bounds().diagonal());
        let softness = robot.links.iter().map(|link| (SOFTNESS * size(link)).max(1e-9)).collect();
        let sample = PoseSample::new(robot, surroundings.scene.as_ref(), seed, poses);
        Self { robot, surroundings, sample, softness }
    }

    /// The near misses in the named poses, in the tasks', and in up to `poses` random ones.
    pub fn run(&self, checker: &SphereChecker<'_>, poses: usize, progress: &Progress) -> Result<NearMisses> {
        let scene = self.surroundings.scene.as_ref();
        let named = self.robot.named_poses().iter().map(|pose| (&pose.joint_values[..], scene));
        let mut all = self.in_given_poses(checker, named.collect(), NAMED_WEIGHT);
        all.extend(self.in_given_poses(checker, self.surroundings.task_poses().collect(), TASKS_WEIGHT));
        all.extend(self.in_random_poses(checker, poses.min(self.sample.is_free.len()), progress)?);
        Ok(NearMisses::new(all, self.robot.links.len()))
    }

    /// A pair that has enough near misses is left out of later batches, and its weights make up for that. So the
    /// rare pairs get many poses at little cost.
    fn in_random_poses(
        &self,
        checker: &SphereChecker<'_>,
        poses: usize,
        progress: &Progress,
    ) -> Result<Vec<NearMiss>> {
        let sample = &self.sample;
        let free_share = sample.count_free(checker, BATCH).max(1) as f64 / BATCH as f64;
        // For each pair, the number of poses that were searched for it, and what was found.
        let mut pairs = BTreeMap::<Pair, (usize, Vec<NearMiss>)>::new();
        for start in (0..poses).step_by(BATCH) {
            progress.report("testing poses", start, poses)?;
            let wanted = |pair| pairs.get(&pair).is_none_or(|(_, misses)| misses.len() < PER_PAIR);
            let search = |index: usize| {
                self.in_pose(checker, (&sample.pose(index), sample.scene), &sample.is_free[index], wanted)
            };
            let found: Vec<_> = (start..poses.min(start + BATCH)).into_par_iter().map(search).collect();
            for (seen, found) in (start + 1..).zip(found) {
                for (_, miss) in found {
                    let (searched, misses) = pairs.entry(miss.passing.links()).or_default();
                    if misses.len() < PER_PAIR {
                        misses.push(miss);
                        *searched = if misses.len() == PER_PAIR { seen } else { poses };
                    }
                }
            }
        }
        Ok(pairs
            .into_values()
            .flat_map(|(searched, misses)| weighted(misses, searched as f64 * free_share, 1.0))
            .collect())
    }

    /// For each pair, the narrowest ones.
    fn in_given_poses(
        &self,
        checker: &SphereChecker<'_>,
        poses: Vec<InScene<'_>>,
        weight: f64,
    ) -> Vec<NearMiss> {
        let search = |&pose| self.in_pose(checker, pose, &OnceLock::new(), |_| true);
        let mut found: Vec<_> = poses.par_iter().flat_map_iter(search).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut pairs = BTreeMap::<Pair, Vec<NearMiss>>::new();
        for (_, miss) in found {
            let misses = pairs.entry(miss.passing.links()).or_default();
            misses.extend((misses.len() < PER_PAIR).then_some(miss));
        }
        pairs.into_values().flat_map(|misses| weighted(misses, poses.len() as f64, weight)).collect()
    }

    /// Those of one pose with their gaps, if it is free for the shapes.
    fn in_pose(
        &self,
        checker: &SphereChecker<'_>,
        (values, scene): InScene<'_>,
        is_free: &OnceLock<bool>,
        wanted: impl Fn(Pair) -> bool,
    ) -> Vec<(f64, NearMiss)> {
        if is_free.get() == Some(&false) {
            return Vec::new();
        }
        let near_miss = |passing: Passing| {
            let (link, other) = passing.links();
            let softness = self.softness[link].min(self.softness[other.unwrap_or(link)]);
            let gap = passing.gap_below(|link| checker.link(link), REACH * softness)?;
            Some((gap, NearMiss { passing, weight: 0.0, softness }))
        };
        let placed = checker.at(values, scene);
        let passings = placed.passings(|link| REACH * self.softness[link], wanted);
        let found = Vec::from_iter(passings.into_iter().filter_map(near_miss));
        if found.is_empty() || *is_free.get_or_init(|| placed.is_free()) { found } else { Vec::new() }
    }
}

/// One pair's near misses among this many free `poses`, of a set with this `weight`.
fn weighted(misses: Vec<NearMiss>, poses: f64, weight: f64) -> impl Iterator<Item = NearMiss> {
    let weight = weight * libm::pow(misses.len() as f64 / poses, FRACTION_POWER) / misses.len() as f64;
    misses.into_iter().map(move |miss| NearMiss { weight, ..miss })
}
