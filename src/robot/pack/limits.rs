//! Frees poses when the budget is a greatest protrusion. Links whose spheres block poses get a lower limit,
//! and so more spheres.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::options::RobotPackOptions;
use super::parts::LinkJobs;
use super::steer::{POSES, Steering};
use crate::random::mix;
use crate::robot::Robot;
use crate::robot::self_collision::SelfCollision;
use crate::robot::semantics::LinkPair;
use crate::{Error, Result, Sphere};

/// The most times that a link's limit is lowered, and the factor by which it is.
const ROUNDS: usize = 3;
const LIMIT_FACTOR: f64 = 0.7;

/// The limits of a pair of links are lowered if it blocks a named pose, or more than this fraction of all poses.
const TOLERATED_FRACTION: f64 = 0.02;

/// The spheres of the last round that frees a named pose, or at least a tenth of the blocked ones.
pub(super) fn unblock(
    robot: &Robot,
    parts: &mut LinkJobs<'_>,
    steering: &Steering<'_>,
    options: &RobotPackOptions,
) -> Result<Vec<Vec<Sphere>>> {
    let mut best = parts.pack(steering, options.effort)?;
    let mut kept = FalsePositives::new(robot, &best, options.seed);
    let mut offenders = kept.links.clone();
    for _ in 0..ROUNDS {
        if offenders.iter().filter(|&&link| parts.tighten(link, LIMIT_FACTOR)).count() == 0 {
            break;
        }
        let spheres = match parts.pack(steering, options.effort) {
            // The lowered limit takes too many spheres, and the one that was asked for is met already.
            Err(Error::Invalid(_)) => break,
            spheres => spheres?,
        };
        let found = FalsePositives::new(robot, &spheres, options.seed);
        offenders.clone_from(&found.links);
        if (found.named, 10 * found.random) < (kept.named, 9 * kept.random) {
            (best, kept) = (spheres, found);
        }
    }
    Ok(best)
}

/// The numbers of named and of random poses that only the spheres block, and the links that cause them.
struct FalsePositives {
    named: usize,
    random: usize,
    links: BTreeSet<usize>,
}

impl FalsePositives {
    fn new(robot: &Robot, spheres: &[Vec<Sphere>], seed: u64) -> Self {
        let checker = SelfCollision::new(robot, spheres);
        let blocking = |values: &[f64]| {
            let frames = robot.forward_kinematics(values);
            let pairs = Vec::from_iter(checker.overlaps(&frames).iter().map(|overlap| overlap.links));
            (!pairs.is_empty() && checker.shapes_are_free(&frames)).then_some(pairs)
        };
        let named =
            Vec::from_iter(robot.named_poses().iter().filter_map(|pose| blocking(&pose.joint_values)));
        let random: Vec<Vec<LinkPair>> =
            (0..POSES).into_par_iter().filter_map(|k| blocking(&robot.random_pose(mix(seed), k))).collect();
        let mut counts = BTreeMap::<&LinkPair, usize>::new();
        random.iter().flatten().for_each(|pair| *counts.entry(pair).or_default() += 1);
        counts.retain(|_, count| *count as f64 > TOLERATED_FRACTION * POSES as f64);
        let links = named.iter().flatten().chain(counts.into_keys()).flatten().copied().collect();
        Self { named: named.len(), random: random.len(), links }
    }
}
