//! Frees poses under a greatest protrusion: the links to blame are held to less, and take more spheres.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::parts::Parts;
use super::steer::Steering;
use super::{POSES, RobotPackOptions};
use crate::random::mix;
use crate::robot::Robot;
use crate::robot::checker::Checker;
use crate::robot::pairs::Pair;
use crate::{Error, Result, Sphere};

/// The most times that a link's limit is cut, and the share of it that is left each time.
const ROUNDS: usize = 3;
const CUT: f64 = 0.7;

/// A pair of links is to blame if it blocks a named pose, or more than this share of all poses.
const TOLERATED: f64 = 0.02;

/// The spheres of the last round that frees a named pose, or at least a tenth of the blocked ones.
pub(super) fn unblock(
    robot: &Robot,
    parts: &mut Parts<'_>,
    steering: &Steering<'_>,
    options: &RobotPackOptions,
) -> Result<Vec<Vec<Sphere>>> {
    let mut best = parts.pack(steering, options.effort)?;
    let mut kept = Blame::new(robot, &best, options.seed);
    let mut blamed = kept.links.clone();
    for _ in 0..ROUNDS {
        if blamed.iter().filter(|&&link| parts.tighten(link, CUT)).count() == 0 {
            break;
        }
        let spheres = match parts.pack(steering, options.effort) {
            // The cut limit takes too many spheres, and the one that was asked for is met.
            Err(Error::Invalid(_)) => break,
            spheres => spheres?,
        };
        let blame = Blame::new(robot, &spheres, options.seed);
        blamed.clone_from(&blame.links);
        if (blame.named, 10 * blame.random) < (kept.named, 9 * kept.random) {
            (best, kept) = (spheres, blame);
        }
    }
    Ok(best)
}

/// The numbers of named and of random poses that only the spheres block, and the links to blame.
struct Blame {
    named: usize,
    random: usize,
    links: BTreeSet<usize>,
}

impl Blame {
    fn new(robot: &Robot, spheres: &[Vec<Sphere>], seed: u64) -> Self {
        let checker = Checker::new(robot, spheres);
        let blocking = |values: &[f64]| {
            let frames = robot.place(values);
            let pairs = Vec::from_iter(checker.clashes(&frames).iter().map(|clash| clash.links));
            (!pairs.is_empty() && checker.shapes_are_free(&frames)).then_some(pairs)
        };
        let named =
            Vec::from_iter(robot.named_poses().iter().filter_map(|pose| blocking(&pose.joint_values)));
        let random: Vec<Vec<Pair>> =
            (0..POSES).into_par_iter().filter_map(|k| blocking(&robot.random_pose(mix(seed), k))).collect();
        let mut counts = BTreeMap::<&Pair, usize>::new();
        random.iter().flatten().for_each(|pair| *counts.entry(pair).or_default() += 1);
        counts.retain(|_, count| *count as f64 > TOLERATED * POSES as f64);
        let links = named.iter().flatten().chain(counts.into_keys()).flatten().copied().collect();
        Self { named: named.len(), random: random.len(), links }
    }
}
