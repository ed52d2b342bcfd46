//! Poses that are free for the true shapes and blocked for the spheres.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::options::RobotMeasureOptions;
use crate::robot::self_collision::SelfCollision;
use crate::robot::semantics::LinkPair;
use crate::robot::{NamedPose, Robot};
use crate::{Estimate, Result, Sphere};

/// What the spheres cost a planner, from poses that are uniform within the joints' limits.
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
    /// The pairs of links to blame, the worst first.
    pub pairs: Vec<BlockedPair>,
}

/// Two links whose spheres meet where no shapes do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockedPair {
    /// Their names.
    pub links: [String; 2],
    /// The fraction of the free poses that they block.
    pub share: f64,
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

pub(super) fn measure(
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    options: &RobotMeasureOptions,
) -> Result<(Option<BlockedPoses>, Vec<PoseVerdict>)> {
    let checker = SelfCollision::new(robot, spheres);
    let test = |values: &[f64]| -> (bool, Vec<LinkPair>) {
        let frames = robot.forward_kinematics(values);
        (
            checker.shapes_are_free(&frames),
            checker.overlaps(&frames).iter().map(|overlap| overlap.links).collect(),
        )
    };
    let names = |pair: LinkPair| pair.map(|link| robot.links[link].name.clone());
    let named = robot.named_poses().iter().map(|NamedPose { name, joint_values: values }| {
        let colliding_pairs = checker.collisions(&robot.forward_kinematics(values)).map(names).collect();
        PoseVerdict {
            name: name.clone(),
            colliding_pairs,
            blocking_pairs: test(values).1.into_iter().map(names).collect(),
        }
    });
    let (poses, mut counts) = (options.poses, BTreeMap::<LinkPair, usize>::new());
    let (mut free, mut blocked, mut missed) = (0, 0, 0);
    const BATCH: usize = 2048;
    for start in (0..poses).step_by(BATCH) {
        options.progress.report("testing poses", start, poses)?;
        let batch = (start..poses.min(start + BATCH)).into_par_iter();
        for (is_free, pairs) in batch.map(|k| test(&robot.random_pose(options.seed, k))).collect::<Vec<_>>() {
            free += usize::from(is_free);
            blocked += usize::from(is_free && !pairs.is_empty());
            missed += usize::from(!is_free && pairs.is_empty());
            pairs.into_iter().filter(|_| is_free).for_each(|pair| *counts.entry(pair).or_default() += 1);
        }
    }
    let blame = |(pair, count)| BlockedPair { links: names(pair), share: count as f64 / free as f64 };
    let mut pairs: Vec<BlockedPair> = counts.into_iter().map(blame).collect();
    pairs.sort_by(|a, b| b.share.total_cmp(&a.share));
    let random =
        (free > 0).then(|| BlockedPoses { poses, free, share: proportion(blocked, free), missed, pairs });
    Ok((random, named.collect()))
}

/// A binomial proportion with Wilson's 95% score interval, which holds near 0 and 1 too.
fn proportion(hits: usize, trials: usize) -> Estimate {
    let (value, spread) = (hits as f64 / trials as f64, 1.96 * 1.96 / trials as f64);
    let half_width = (spread * value * (1.0 - value) + spread * spread / 4.0).sqrt();
    let [low, high] = [-half_width, half_width].map(|side| (value + spread / 2.0 + side) / (1.0 + spread));
    Estimate { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) }
}
