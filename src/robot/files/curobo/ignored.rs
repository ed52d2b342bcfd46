//! The pairs of links that cuRobo is not to test: a map from a link to a list of others.

use serde_json::{Map, Value};

use super::link_name;
use crate::robot::Robot;
use crate::robot::semantics::{IgnoreReason, LinkPair};
use crate::{Pose, Sphere};

/// Random poses on which the pairs that could be left to test are compared.
const TRIALS: usize = 200;

/// Whether the map has these two links, in either order.
fn is_ignored(ignored: &Map<String, Value>, a: &str, b: &str) -> bool {
    let lists = |one: &str, other: &str| {
        let list = ignored.get(one).and_then(Value::as_array);
        list.is_some_and(|list| list.iter().any(|name| link_name(name) == other))
    };
    lists(a, b) || lists(b, a)
}

/// Whether no pair of the `links` is left to test.
pub(super) fn ignores_all(ignored: &Map<String, Value>, links: &[String]) -> bool {
    links.iter().enumerate().all(|(k, a)| links[..k].iter().all(|b| is_ignored(ignored, a, b)))
}

/// `old` with the robot's pairs to ignore in which a link is `wanted`.
///
/// cuRobo 0.8 fails if that leaves no pair of the `listed` links to test. Then one pair whose shapes never meet stays
/// out of the map: the one whose spheres meet the least.
pub(super) fn with_pairs(
    old: &Map<String, Value>,
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    listed: &[String],
    wanted: impl Fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Map<String, Value> {
    let names = |pair: LinkPair| pair.map(|link| robot.links[link].name());
    let mut new = robot.ignored_pairs(spheres);
    new.retain(|&(pair, _)| {
        let [a, b] = names(pair);
        (wanted(a) || wanted(b)) && !is_ignored(old, a, b)
    });
    let all_but = |tested: Option<LinkPair>| {
        let mut map = old.clone();
        for [a, b] in new.iter().filter(|(pair, _)| Some(*pair) != tested).map(|&(pair, _)| names(pair)) {
            let others = map.get(a).and_then(Value::as_array).cloned().unwrap_or_default();
            map.insert(a.into(), others.into_iter().chain([b.into()]).collect());
        }
        map
    };
    let all = all_but(None);
    if !ignores_all(&all, listed) {
        return all;
    }
    let poses = Vec::from_iter((0..TRIALS).map(|k| robot.forward_kinematics(&robot.random_pose(0, k))));
    let blocked = |pair: LinkPair| poses.iter().filter(|frames| spheres_meet(pair, spheres, frames)).count();
    let never = new.iter().filter(|(_, reason)| *reason == IgnoreReason::Never);
    let best = never.map(|&(pair, _)| (blocked(pair), pair)).min();
    if let Some((count @ 1.., pair)) = best {
        let ([a, b], percent) = (names(pair), (100 * count).div_ceil(TRIALS));
        warnings.push(format!(
            "cuRobo needs a pair of links to test, so it gets `{a}` and `{b}`, whose spheres meet in {percent}% of \
             poses though their shapes never do: give those two more spheres"
        ));
    }
    all_but(best.map(|(_, pair)| pair))
}

fn spheres_meet([a, b]: LinkPair, spheres: &[Vec<Sphere>], frames: &[Pose]) -> bool {
    spheres[b].iter().any(|second| {
        let center = frames[a].unplace(&frames[b].place(&second.center));
        spheres[a].iter().any(|first| first.signed_distance(&center) <= second.radius)
    })
}
