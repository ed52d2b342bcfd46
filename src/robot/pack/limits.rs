//! Packs within a greatest protrusion. Links whose spheres block poses get a lower limit, and so more spheres.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::options::RobotPackOptions;
use super::parts::{Part, Parts};
use crate::pack::{Budget, pack};
use crate::random::mix;
use crate::robot::names::of_link;
use crate::robot::sphere_checker::SphereChecker;
use crate::robot::task::Surroundings;
use crate::robot::{Checker, Item, Robot};
use crate::{Error, Result, Sphere};

/// The most times that a link's limit is lowered, and the factor by which it is.
const ROUNDS: usize = 3;
const LIMIT_FACTOR: f64 = 0.7;

/// The number of random poses in which a packing is tested.
const POSES: usize = 3000;

/// The limits of a pair of links are lowered if it blocks a given pose, or more than this fraction of all poses.
const TOLERATED_FRACTION: f64 = 0.02;

/// With `surroundings`, the spheres of the last round that frees a given pose, or at least a tenth of the blocked ones.
pub(super) fn pack_within(
    limit: f64,
    robot: &Robot,
    parts: &Parts<'_>,
    surroundings: Option<&Surroundings<'_>>,
    options: &RobotPackOptions,
) -> Result<Vec<Vec<Sphere>>> {
    let pack_part = |part: &Part<'_>, limit: f64| {
        let budget = part.count.map_or(Budget::MaxProtrusion(limit), Budget::Spheres);
        let tree = pack(part.mesh, &options.for_mesh(budget, part.margin));
        Ok(tree.map_err(|error| of_link(robot.links[part.links[0]].name(), error))?.leaves().to_vec())
    };
    let packed: Vec<Result<_>> =
        parts.parts.par_iter().with_max_len(1).map(|part| pack_part(part, limit)).collect();
    let mut packed = packed.into_iter().collect::<Result<Vec<_>>>()?;
    let mut best = parts.by_link(&packed);
    let Some(surroundings) = surroundings else { return Ok(best) };
    let mut kept = FalsePositives::new(robot, &best, surroundings, options.seed);
    let (mut offenders, mut limits) = (kept.links.clone(), vec![limit; packed.len()]);
    for _ in 0..ROUNDS {
        let offends =
            |part: &Part<'_>| part.count.is_none() && part.links.iter().any(|link| offenders.contains(link));
        if !parts.parts.iter().any(offends) {
            break;
        }
        let jobs = (&parts.parts, &mut limits, &mut packed).into_par_iter().filter(|job| offends(job.0));
        let tightened = jobs.try_for_each(|(part, limit, spheres)| {
            let margin = part.margin.max(0.0);
            *limit = margin + (*limit - margin) * LIMIT_FACTOR;
            pack_part(part, *limit).map(|new| *spheres = new)
        });
        match tightened {
            // The lowered limit takes too many spheres, and the one that was asked for is met already.
            Err(Error::Invalid(_)) => break,
            other => other?,
        }
        let spheres = parts.by_link(&packed);
        let found = FalsePositives::new(robot, &spheres, surroundings, options.seed);
        offenders.clone_from(&found.links);
        if (found.given, 10 * found.random) < (kept.given, 9 * kept.random) {
            (best, kept) = (spheres, found);
        }
    }
    Ok(best)
}

/// The numbers of given and of random poses that only the spheres block, and the links that cause them.
struct FalsePositives {
    given: usize,
    random: usize,
    links: BTreeSet<usize>,
}

impl FalsePositives {
    fn new(robot: &Robot, spheres: &[Vec<Sphere>], surroundings: &Surroundings<'_>, seed: u64) -> Self {
        let (checker, scene) = (SphereChecker::new(robot, spheres), surroundings.scene.as_ref());
        let blocking = |(values, scene): (&[f64], Option<&Checker>)| {
            let placed = checker.at(values, scene);
            Some(placed.blocking()).filter(|pairs| !pairs.is_empty() && placed.is_free())
        };
        let named = robot.named_poses().iter().map(|pose| (&pose.joint_values[..], scene));
        let given = Vec::from_iter(named.chain(surroundings.task_poses()).filter_map(blocking));
        let random: Vec<_> = (0..POSES)
            .into_par_iter()
            .filter_map(|k| blocking((&robot.random_pose(mix(seed), k), scene)))
            .collect();
        let mut counts = BTreeMap::<&[Item; 2], usize>::new();
        random.iter().flatten().for_each(|pair| *counts.entry(pair).or_default() += 1);
        counts.retain(|_, count| *count as f64 > TOLERATED_FRACTION * POSES as f64);
        let items = given.iter().flatten().chain(counts.into_keys()).flatten();
        let links =
            items.filter_map(|item| if let Item::Link(link) = item { Some(*link) } else { None }).collect();
        Self { given: given.len(), random: random.len(), links }
    }
}
