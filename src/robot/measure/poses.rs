//! Poses that are free for the true shapes and blocked for the spheres.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::options::RobotMeasureOptions;
use crate::robot::sphere_checker::SphereChecker;
use crate::robot::task::Surroundings;
use crate::robot::{Checker, Item, NamedPose, Robot};
use crate::{Estimate, Progress, Result};

/// Poses that are tested between two reports of progress.
const BATCH: usize = 2048;

/// What the spheres cost a planner in a set of poses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockedPoses {
    /// The number of poses that were tested.
    pub poses: usize,
    /// How many of them are free for the shapes.
    pub free: usize,
    /// The fraction of those that the spheres block.
    #[doc(alias = "false_positive_rate")]
    pub share: Estimate,
    /// How many poses are free for the spheres although the shapes collide. 0 if the spheres cover,
    /// but for what a mounting plane exempts.
    #[doc(alias = "false_negatives")]
    pub missed: usize,
    /// The pairs to blame, the worst first.
    pub pairs: Vec<BlockedPair>,
}

/// Two links, or a link and an object of a scene, whose spheres meet where no shapes do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockedPair {
    /// Their names.
    pub links: [String; 2],
    /// The fraction of the free poses that they block.
    pub share: f64,
}

/// What the spheres leave of the user's [`Task`](crate::robot::Task)s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KeptTasks {
    /// The number of tasks.
    pub tasks: usize,
    /// How many of them have only poses that are free for the shapes.
    pub free: usize,
    /// In how many of those the spheres block no pose.
    pub kept: usize,
    /// The indices of the others.
    pub lost: Vec<usize>,
    /// The same, pose by pose; `None` if no pose is free for the shapes.
    pub blocked_poses: Option<BlockedPoses>,
}

/// What meets in one of the SRDF's poses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PoseVerdict {
    /// Its name.
    pub name: String,
    /// The pairs of links whose shapes meet in it. If there are none, it is free.
    pub colliding_pairs: Vec<[String; 2]>,
    /// The pairs of links whose spheres meet in it.
    pub blocking_pairs: Vec<[String; 2]>,
}

impl PoseVerdict {
    /// Whether it is free for the shapes and blocked for the spheres.
    pub fn is_blocked(&self) -> bool {
        self.colliding_pairs.is_empty() && !self.blocking_pairs.is_empty()
    }
}

/// Tests a robot's spheres in poses.
pub(super) struct PoseTests<'a> {
    pub robot: &'a Robot,
    pub checker: SphereChecker<'a>,
    pub surroundings: Surroundings<'a>,
}

/// Whether a pose is free for the shapes, and the pairs that block it for the spheres.
type Verdict<'a> = (bool, Vec<[&'a str; 2]>);

/// Verdicts, as they are counted.
#[derive(Default)]
struct Tally<'a> {
    poses: usize,
    free: usize,
    blocked: usize,
    missed: usize,
    pairs: BTreeMap<[&'a str; 2], usize>,
}

impl PoseTests<'_> {
    /// In poses that are uniform within the joints' limits.
    pub fn random(&self, options: &RobotMeasureOptions) -> Result<Option<BlockedPoses>> {
        let (mut tally, scene) = (Tally::default(), self.surroundings.scene.as_ref());
        for start in (0..options.poses).step_by(BATCH) {
            options.progress.report("testing poses", start, options.poses)?;
            let batch = (start..options.poses.min(start + BATCH)).into_par_iter();
            tally.add(batch.map(|k| self.verdict(&self.robot.random_pose(options.seed, k), scene)).collect());
        }
        Ok(tally.blocked_poses())
    }

    /// `None` if there are no tasks.
    pub fn tasks(&self, progress: &Progress) -> Result<Option<KeptTasks>> {
        let (tasks, mut tally, mut free, mut lost) =
            (&self.surroundings.tasks, Tally::default(), 0, Vec::new());
        for (index, (task, scene)) in tasks.iter().enumerate() {
            progress.report("testing the tasks", index, tasks.len())?;
            let verdicts: Vec<_> =
                task.poses.par_iter().map(|pose| self.verdict(pose, scene.as_ref())).collect();
            if verdicts.iter().all(|(is_free, _)| *is_free) {
                free += 1;
                lost.extend(verdicts.iter().any(|(_, pairs)| !pairs.is_empty()).then_some(index));
            }
            tally.add(verdicts);
        }
        let (kept, blocked_poses) = (free - lost.len(), tally.blocked_poses());
        Ok((!tasks.is_empty()).then_some(KeptTasks { tasks: tasks.len(), free, kept, lost, blocked_poses }))
    }

    pub fn named(&self) -> Vec<PoseVerdict> {
        let scene = self.surroundings.scene.as_ref();
        let names =
            |pairs| Vec::from_iter(self.names(pairs, scene).into_iter().map(|pair| pair.map(String::from)));
        let verdict = |NamedPose { name, joint_values }: &NamedPose| {
            let placed = self.checker.at(joint_values, scene);
            let (colliding_pairs, blocking_pairs) = (names(placed.collisions()), names(placed.blocking()));
            PoseVerdict { name: name.clone(), colliding_pairs, blocking_pairs }
        };
        self.robot.named_poses().iter().map(verdict).collect()
    }

    fn verdict<'a>(&'a self, values: &[f64], scene: Option<&'a Checker>) -> Verdict<'a> {
        let placed = self.checker.at(values, scene);
        let (is_free, mut blocking) = (placed.is_free(), placed.blocking());
        if !is_free && blocking.is_empty() {
            // A held object that hits an obstacle does so whatever the spheres.
            blocking.extend(
                placed
                    .collisions()
                    .into_iter()
                    .filter(|pair| matches!(pair, [Item::Object(_), Item::Object(_)])),
            );
        }
        (is_free, self.names(blocking, scene))
    }

    fn names<'a>(&'a self, pairs: Vec<[Item; 2]>, scene: Option<&'a Checker>) -> Vec<[&'a str; 2]> {
        let name = |item| match item {
            Item::Link(link) => self.robot.links[link].name(),
            Item::Object(object) => &scene.expect("an object is in a scene").scene().objects[object].name,
        };
        pairs.into_iter().map(|pair| pair.map(name)).collect()
    }
}

impl<'a> Tally<'a> {
    fn add(&mut self, verdicts: Vec<Verdict<'a>>) {
        for (is_free, pairs) in verdicts {
            self.poses += 1;
            self.free += usize::from(is_free);
            self.blocked += usize::from(is_free && !pairs.is_empty());
            self.missed += usize::from(!is_free && pairs.is_empty());
            pairs.into_iter().filter(|_| is_free).for_each(|pair| *self.pairs.entry(pair).or_default() += 1);
        }
    }

    /// `None` if no pose is free.
    fn blocked_poses(self) -> Option<BlockedPoses> {
        let Self { poses, free, blocked, missed, pairs } = self;
        let blame = |(pair, count): ([&str; 2], usize)| BlockedPair {
            links: pair.map(String::from),
            share: count as f64 / free as f64,
        };
        let mut pairs: Vec<BlockedPair> = pairs.into_iter().map(blame).collect();
        pairs.sort_by(|a, b| b.share.total_cmp(&a.share));
        (free > 0).then(|| BlockedPoses { poses, free, share: proportion(blocked, free), missed, pairs })
    }
}

/// A binomial proportion with Wilson's 95% score interval, which holds near 0 and 1 too.
fn proportion(hits: usize, trials: usize) -> Estimate {
    let (value, spread) = (hits as f64 / trials as f64, 1.96 * 1.96 / trials as f64);
    let half_width = (spread * value * (1.0 - value) + spread * spread / 4.0).sqrt();
    let [low, high] = [-half_width, half_width].map(|side| (value + spread / 2.0 + side) / (1.0 + spread));
    Estimate { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) }
}
