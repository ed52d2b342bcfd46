use osculate::robot::IgnoreReason::{self, Adjacent, Always, Never};
use osculate::robot::{Robot, RobotOptions, grow_to_cover, pack};
use rand::{RngExt, SeedableRng};

use crate::support::*;
use crate::twin::{Random, Twin, sorted};

fn reason(robot: &Robot, links: [&str; 2]) -> Option<IgnoreReason> {
    let spheres = model(&links.map(|link| (link, [0.0, 0.0, 0.0, 1.0])));
    audit(robot, &spheres).ignored_pairs.first().map(|ignored| ignored.reason)
}

/// For `a` and `c`, where `c` hangs by a joint from a far link that is fixed to `a`.
fn reason_across(kind: &str, inside: &str, xyz: &str) -> Option<IgnoreReason> {
    let links = [cube("a", "3 0 0"), cube("b", "0 0 9"), cube("c", xyz)].concat();
    let body = links + &joint("fixed", "a", "b", "") + &joint(kind, "b", "c", inside);
    reason(&Folder::new().robot(&body).unwrap(), ["a", "c"])
}

#[test]
fn never_is_proven_over_the_whole_range_of_the_joint() {
    let slide =
        |upper| reason_across("prismatic", &format!(r#"<limit lower="-5" upper="{upper}"/>"#), "0 0 0");
    assert_eq!([slide(1.99999), slide(2.00001)], [Some(Never), None]);
    let turn = |lower, upper| {
        reason_across(
            "revolute",
            &format!(r#"<axis xyz="0 0 1"/><limit lower="{lower}" upper="{upper}"/>"#),
            "0 3 0",
        )
    };
    // The cubes meet between -1.93 and -1.21, and a turn later.
    assert_eq!([turn(-1.0, 4.0), turn(-1.0, 5.0), turn(-1e16, 1e16)], [Some(Never), None, None]);
    assert_eq!(reason_across("continuous", "", "3 0 0"), Some(Always));
}

#[test]
fn nothing_is_guessed_across_a_joint_that_is_held_still() {
    for (kind, xyz) in
        ["planar", "floating", "prismatic"].into_iter().flat_map(|k| [(k, "0 0 0"), (k, "3 0 0")])
    {
        assert_eq!(reason_across(kind, "<limit/>", xyz), None, "{kind} {xyz}");
    }
    let body = cube("a", "0 0 0") + &cube("b", "5 0 0") + &joint("planar", "a", "b", "");
    assert_eq!(reason(&Folder::new().robot(&body).unwrap(), ["a", "b"]), None);
}

#[test]
fn links_are_adjacent_across_a_ball_joint_but_not_across_a_missing_link() {
    let skipping =
        arm_with(RobotOptions { skip: vec!["shoulder".into(), "upper_arm".into()], ..Default::default() });
    assert_eq!(reason(&skipping, ["base", "forearm"]), None);
    let spheres = grow_to_cover(&skipping, &model(&[]), &Default::default()).unwrap();
    assert_eq!(audit(&skipping, &spheres).skipped_links, ["shoulder", "upper_arm"]);
    for (xyz, wanted) in [("0 0 0", Some(Adjacent)), ("0 2 0", None)] {
        let links = cube("a", "0 0 0") + r#"<link name="b"/>"# + &cube("c", "0 2 0");
        let second = joint("continuous", "b", "c", &format!(r#"<origin xyz="{xyz}"/>"#));
        let body = links + &joint("continuous", "a", "b", r#"<origin xyz="0 0 1"/>"#) + &second;
        assert_eq!(reason(&Folder::new().robot(&body).unwrap(), ["a", "c"]), wanted);
    }
}

#[test]
fn a_pair_that_the_srdf_enables_is_tested() {
    let (folder, body) =
        (Folder::new(), cube("a", "0 0 0") + &cube("b", "0 0 0") + &joint("continuous", "a", "b", ""));
    for (srdf, wanted) in [("", Some(Adjacent)), (r#"<enable_collisions link1="b" link2="a"/>"#, None)] {
        assert_eq!(reason(&folder.robot_with(&body, &folder.srdf(srdf)).unwrap(), ["a", "b"]), wanted);
    }
}

#[test]
fn the_pairs_that_block_a_pose_equal_those_of_all_pairs_of_spheres() {
    let (folder, plain, mut rng) = (Folder::new(), arm(), rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1));
    let state = |k: usize| {
        let values = plain.joints().iter().map(|joint| {
            let value = rng.random_range(joint.limits[0]..joint.limits[1]);
            format!(r#"<joint name="{}" value="{value}"/>"#, joint.name)
        });
        format!(r#"<group_state name="{k}">{}</group_state>"#, String::from_iter(values))
    };
    let arm =
        Robot::read("data/arm/arm.urdf", &folder.srdf(&String::from_iter((0..300).map(state)))).unwrap();
    let model = pack(&arm, &quick(20)).unwrap();
    let found = audit(&arm, &model);
    for (pose, verdict) in arm.named_poses().iter().zip(&found.named_poses) {
        let frames = arm.link_poses(&pose.joint_values).unwrap();
        let placed = arm.links().iter().zip(&frames).flat_map(|(link, frame)| {
            let spheres = model.links.get(link.name()).into_iter().flatten();
            spheres.map(|sphere| (link.name().to_owned(), frame.place(&sphere.center), sphere.radius))
        });
        let (placed, mut pairs) = (Vec::from_iter(placed), std::collections::BTreeSet::new());
        for (k, (b, center, radius)) in placed.iter().enumerate() {
            let meeting = placed[..k].iter().filter(|a| a.0 != *b && (a.1 - center).norm() <= a.2 + radius);
            pairs.extend(meeting.map(|a| [a.0.clone(), b.clone()]));
        }
        pairs.retain(|pair| found.ignored_pairs.iter().all(|ignored| ignored.links != *pair));
        assert_eq!(pairs, verdict.blocking_pairs.iter().cloned().collect());
    }
    assert!(found.named_poses.iter().filter(|pose| !pose.blocking_pairs.is_empty()).count() > 20);
}

fn ball(name: &str, xyz: &str) -> String {
    cube(name, xyz).replace(r#"<box size="1 1 1"/>"#, r#"<sphere radius="0.5"/>"#)
}

#[test]
fn never_is_of_the_true_balls_and_of_every_turn_of_a_lead_screw() {
    let reason_of = |inside: &str, more: &str| {
        let links = ball("a", "3 0 0") + &cube("b", "0 0 9") + &ball("c", "0 0 0");
        let body = links + &joint("fixed", "a", "b", "") + &joint("prismatic", "b", "c", inside) + more;
        reason(&Folder::new().robot(&body).unwrap(), ["a", "c"])
    };
    let up_to = |upper| reason_of(&format!(r#"<limit lower="0" upper="{upper}"/>"#), "");
    assert_eq!([up_to(1.9999), up_to(2.0001)], [Some(Never), None]);
    let follower = r#"<limit lower="0" upper="1"/><mimic joint="to_d" multiplier="0.01"/>"#;
    let knob =
        |kind| r#"<link name="d"/>"#.to_owned() + &joint(kind, "b", "d", r#"<limit lower="0" upper="9"/>"#);
    assert_eq!(
        [reason_of(follower, &knob("revolute")), reason_of(follower, &knob("continuous"))],
        [Some(Never), None]
    );
}

#[test]
fn never_is_proven_across_two_joints_and_for_a_linkage() {
    let reason_of = |apart: f64, inside: &str| {
        let links = cube("hub", "0 0 9") + &cube("a", "0 0 0") + &cube("c", "0 0 0");
        let second = format!(r#"<origin xyz="0 {apart} 0"/>{inside}"#);
        let body = links + &joint("continuous", "hub", "a", "") + &joint("continuous", "hub", "c", &second);
        reason(&Folder::new().robot(&body).unwrap(), ["a", "c"])
    };
    // Two edges can meet at a distance of √2. They do not if the cubes are geared an eighth of a turn out of step.
    assert_eq!([reason_of(1.45, ""), reason_of(1.414, "")], [Some(Never), None]);
    let geared = |offset| format!(r#"<mimic joint="to_a" multiplier="-1" offset="{offset}"/>"#);
    assert_eq!([reason_of(1.414, &geared(0.785)), reason_of(1.414, &geared(0.0))], [Some(Never), None]);
}

#[test]
fn no_pair_that_never_meets_collides_in_a_random_pose() {
    let mut proven = 0;
    for seed in (0..40).filter(|seed| seed % 5 == 0) {
        let (twin, mut random) = (Twin::new(seed), Random::new(seed));
        let robot = Robot::read(twin.folder.path("robot.urdf"), &RobotOptions::default()).unwrap();
        let spheres =
            model(&["l0", "l1", "l2", "l3", "l4", "l5", "l6"].map(|link| (link, [0.0, 0.0, 0.0, 1.0])));
        let ignored = audit(&robot, &spheres).ignored_pairs.into_iter().filter(|pair| pair.reason == Never);
        let never = Vec::from_iter(ignored.map(|pair| pair.links));
        let checker = twin.checker();
        for _ in 0..3000 {
            // Links mostly come nearest at a limit.
            let value = |[low, high]: [f64; 2]| random.between(1.3 * low, 1.3 * high).clamp(low, high);
            let pose = Vec::from_iter(robot.joints().iter().map(|joint| joint.limits).map(value));
            for pair in checker.collisions(&pose).unwrap() {
                assert!(
                    !never.contains(&checker.names(sorted(pair)).unwrap().map(str::to_owned)),
                    "seed {seed}"
                );
            }
        }
        proven += never.len();
    }
    assert!(proven > 20, "{proven}");
}
