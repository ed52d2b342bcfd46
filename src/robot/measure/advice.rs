//! Says what would help where spheres block most of a robot's poses.

use super::poses::{BlockedPair, BlockedPoses};
use crate::proximity::distance;
use crate::robot::Robot;
use crate::robot::checker::never_meeting;
use crate::robot::semantics::LinkPair;

/// A share of the free poses that counts as most of them.
const MOST: f64 = 0.5;

/// The most pairs that get a warning each.
const NAMED: usize = 4;

/// The random poses in which a pair's gap is measured.
const POSES: usize = 15;

/// A warning for each pair that blocks most poses, or for the worst if only all together do.
pub(super) fn warnings(robot: &Robot, blocked: &BlockedPoses) -> Vec<String> {
    let most = blocked.pairs.iter().filter(|pair| pair.share > MOST).count();
    let blamed = blocked.pairs.iter().take(most.clamp(1, NAMED)).filter(|_| blocked.share.value > MOST);
    let mut warnings = Vec::from_iter(blamed.map(|pair| of_pair(robot, pair)));
    if most == 0 {
        let all = 100.0 * blocked.share.value;
        warnings
            .iter_mut()
            .for_each(|worst| *worst = format!("in all, {all:.0}% of the free poses are blocked; {worst}"));
    } else if most > NAMED {
        warnings.push(format!(
            "{} more pairs block most poses too: `blocked_poses.pairs` has them all",
            most - NAMED
        ));
    }
    warnings
}

fn of_pair(robot: &Robot, BlockedPair { links: [a, b], share }: &BlockedPair) -> String {
    let disable = format!(r#"add <disable_collisions link1="{a}" link2="{b}" reason="User"/> to the SRDF"#);
    let pair = robot.find_link(a).ok().zip(robot.find_link(b).ok()).map(LinkPair::from);
    let advice = match pair.and_then(|pair| Some((pair, median_gap(robot, pair)?))) {
        None => "give them more spheres, or allow the pair if it may touch".into(),
        Some((pair, _)) if robot.has_known_motion(pair) && !never_meeting(robot, vec![pair]).is_empty() => {
            format!("their shapes are proven never to meet, so {disable}")
        }
        Some((_, 0.0)) => {
            format!("their shapes themselves meet in most poses; if they are meant to touch, {disable}")
        }
        Some((_, gap)) => format!(
            "in half of all poses their shapes are within {:.2} mm, so their spheres must together stick out by \
             less than that. Give them many more spheres, or a negative margin, which gives up their cover; or, if \
             you know that they cannot collide, {disable}",
            1e3 * gap
        ),
    };
    format!("`{a}` and `{b}` block {:.0}% of the free poses: {advice}", 100.0 * share)
}

/// `None` if a link has no shapes.
fn median_gap(robot: &Robot, pair: LinkPair) -> Option<f64> {
    let [first, second] = pair.map(|link| robot.links[link].collision_mesh.as_ref());
    let (first, second) = (first?, second?);
    let gap = |index: usize| {
        let frames = robot.forward_kinematics(&robot.random_pose(u64::MAX, index));
        distance(first.at(frames[pair[0]]), second.at(frames[pair[1]])).distance
    };
    let mut gaps = Vec::from_iter((0..POSES).map(gap));
    Some(*gaps.select_nth_unstable_by(POSES / 2, f64::total_cmp).1)
}
