use std::f64::consts::PI;

use osculate::Estimate;
use osculate::robot::{Mount, RobotOptions, grow_to_cover};

use crate::support::*;

fn assert_near(found: Estimate, truth: f64) {
    assert!(
        (found.value - truth).abs() <= 2.0 * found.half_width() && found.half_width() < 0.03,
        "{found:?} {truth}"
    );
}

#[test]
fn spheres_on_fixed_links_count_and_unknown_links_are_flagged() {
    let origin = r#"<origin xyz="1 0 0" rpy="0 0 1.5707963267948966"/>"#;
    let body = format!(
        r#"<link name="cube">{CUBE}</link><link name="tag"/>{}"#,
        joint("fixed", "cube", "tag", origin)
    );
    let robot = Folder::new().robot(&body).unwrap();
    let theirs = model(&[("tag", [0.0, 1.0, 0.0, 0.6]), ("cub", [0.0, 0.0, 0.0, 9.0])]);
    let found = audit(&robot, &theirs);
    assert_near(found.surface_uncovered, 1.0 - PI * 0.11);
    assert_near(found.waste_volume, 6.0 * PI * 0.01 * (0.6 - 0.1 / 3.0));
    assert!((found.worst_gap.unwrap() - (0.75f64.sqrt() - 0.6)).abs() < 1e-4);
    assert_eq!((found.spheres, &found.unknown_links[..]), (1, &["cub".to_owned()][..]));
    assert!(found.warnings[0].contains("the nearest is `cube`"));

    let grown = grow_to_cover(&robot, &theirs, &Default::default()).unwrap();
    assert!(
        (grown.links["tag"][0].radius - 0.75f64.sqrt()).abs() < 1e-9 && audit(&robot, &grown).covers_surface
    );
}

#[test]
fn a_ball_that_is_barely_missed_is_not_called_covered() {
    let body = r#"<link name="a"><collision><geometry><sphere radius="1"/></geometry></collision></link>"#;
    let robot = Folder::new().robot(body).unwrap();
    assert!(audit(&robot, &model(&[("a", [0.0, 0.0, 0.0, 1.0])])).covers_surface);
    assert!(!audit(&robot, &model(&[("a", [1e-17, 0.0, 0.0, 1.0])])).covers_surface);
    let short = model(&[("a", [0.0, 0.0, 0.0, 1.0 - 1e-13])]);
    assert!(!audit(&robot, &short).covers_surface);
    assert!(grow_to_cover(&robot, &short, &Default::default()).unwrap().links["a"][0].radius >= 1.0);
}

#[test]
fn the_blocked_share_equals_that_of_a_slider() {
    let far = CUBE.replace("<geometry>", r#"<origin xyz="0 9 0"/><geometry>"#);
    let body = format!(
        r#"<link name="a">{CUBE}</link><link name="b">{far}</link><link name="c">{CUBE}</link>{}{}"#,
        joint("fixed", "a", "b", ""),
        joint("prismatic", "b", "c", r#"<limit lower="0" upper="5"/>"#)
    );
    let robot = Folder::new().robot(&body).unwrap();
    let found = audit(&robot, &model(&[("a", [0.0, 0.0, 0.0, 1.0]), ("c", [0.0, 0.0, 0.0, 1.0])]));
    let blocked = found.blocked_poses.unwrap();
    assert_near(blocked.share, 0.25);
    assert!(blocked.free.abs_diff(1600) < 70 && blocked.pairs[0].links == ["a", "c"]);
}

#[test]
fn named_poses_tell_the_shapes_from_the_spheres() {
    let arm = arm();
    let found = audit(&arm, &model(&[("base", [0.0, 0.0, 0.0, 0.4]), ("hand", [0.0, 0.0, 0.05, 0.07])]));
    let verdicts = found
        .named_poses
        .iter()
        .map(|pose| (pose.name.as_str(), pose.colliding_pairs.len(), pose.blocking_pairs.len()));
    assert_eq!(Vec::from_iter(verdicts), [("ready", 0, 0), ("folded", 0, 1)]);
    assert_eq!((found.worst_gap, found.covers_surface), (None, false));
    assert!(found.warnings[0].contains("block named poses") && found.warnings[0].ends_with("`folded`"));
}

#[test]
fn a_hollow_shell_of_spheres_does_not_cover_the_robot_s_solid() {
    let robot = Folder::new().robot(&cube("a", "0 0 0")).unwrap();
    let grid = (0..125).map(|k| [k % 5, k / 5 % 5, k / 25].map(|k| f64::from(k) / 4.0 - 0.5));
    let shell = grid.filter(|center| center.iter().any(|x| x.abs() == 0.5));
    let found = audit(&robot, &model(&Vec::from_iter(shell.map(|[x, y, z]| ("a", [x, y, z, 0.2])))));
    assert_eq!((found.covers_surface, found.covers_solid), (true, Some(false)));
    assert!((0.2..=0.2021).contains(&found.worst_protrusion.unwrap()));
}

#[test]
fn what_a_mounting_plane_leaves_out_is_told_and_can_still_be_hit() {
    let body = [
        cube("base", "0 0 0.5"),
        cube("table", "3 0 -0.5"),
        cube("tool", "0 0 -0.2"),
        joint("fixed", "base", "table", ""),
        joint("prismatic", "base", "tool", r#"<limit lower="0" upper="4"/>"#),
    ];
    let on = |plane| {
        let options =
            RobotOptions { mount: Some(Mount { plane, ..Default::default() }), ..RobotOptions::default() };
        Folder::new().robot_with(&body.concat(), &options).unwrap()
    };
    let robot = on(0.0);
    assert!(robot.warnings()[0].contains("wholly below") && robot.warnings()[0].ends_with("`table`"));
    let found = audit(&robot, &grow_to_cover(&robot, &model(&[]), &Default::default()).unwrap());
    assert!(found.covers_surface && found.skipped_links == ["table"] && found.mount.is_some());
    assert!(found.blocked_poses.unwrap().missed.abs_diff(1000) < 80);
    assert!(on(-2.0).warnings()[0].contains("starts at z = -1.0000"));
}
