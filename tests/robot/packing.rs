use std::f64::consts::TAU;

use osculate::pack::Budget;
use osculate::robot::{Mount, Robot, RobotOptions, RobotPackOptions, pack};
use osculate::{Point, Sphere};

use crate::support::*;

fn depth(spheres: &[Sphere], point: [f64; 3]) -> f64 {
    spheres.iter().map(|sphere| -sphere.signed_distance(&Point::from(point))).fold(f64::MIN, f64::max)
}

#[test]
fn the_true_shapes_are_covered_within_the_budget() {
    let arm = arm();
    for count in [8, 40] {
        let model = pack(&arm, &quick(count)).unwrap();
        let found = audit(&arm, &model);
        assert!(found.spheres <= count && found.links.iter().all(|link| link.covers_solid == Some(true)));
        assert_eq!(found.blocked_poses.unwrap().missed, 0);
        assert_eq!(model.links["shoulder"], [Sphere::from([0.0, 0.0, 0.0, 0.06])]);
        for (k, step) in (0..999).flat_map(|k| (0..=20).map(move |step| (k, f64::from(step) / 20.0))) {
            let (sine, cosine) = (TAU * f64::from(k) / 999.0).sin_cos();
            assert!(
                depth(&model.links["upper_arm"], [0.045 * cosine, 0.1 * step - 0.05, 0.3 + 0.045 * sine])
                    >= 0.0
            );
            assert!(
                depth(&model.links["upper_arm"], [0.035 * cosine, 0.035 * sine, 0.05 + 0.24 * step]) >= 0.0
            );
        }
        assert!(depth(&model.links["right_finger"], [0.01, -0.002, 0.075]) >= 0.0);
        assert!(depth(&model.links["right_finger"], [-0.01, -0.022, 0.0]) >= 0.0);
    }
}

#[test]
fn sharing_wastes_less_than_equal_counts() {
    let arm = arm();
    let links = ["base", "upper_arm", "forearm", "hand", "left_finger", "right_finger"];
    let equal = RobotPackOptions { link_spheres: links.map(|link| (link.into(), 6)).into(), ..quick(37) };
    let [shared, equal] =
        [quick(37), equal].map(|options| audit(&arm, &pack(&arm, &options).unwrap()).waste_volume);
    assert!(shared.high < equal.low, "{shared:?} {equal:?}");
}

#[test]
fn counts_margins_skips_and_limits_are_kept() {
    let arm = arm_with(RobotOptions { skip: vec!["base".into()], ..RobotOptions::default() });
    let link_margins = [("hand".into(), 0.01), ("shoulder".into(), 0.002)].into();
    let options = RobotPackOptions { link_spheres: [("hand".into(), 9)].into(), link_margins, ..quick(20) };
    let model = pack(&arm, &options).unwrap();
    assert_eq!((model.links["hand"].len(), model.links.get("base")), (9, None));
    assert!(depth(&model.links["hand"], [0.02, 0.055, 0.065]) >= 0.01);
    assert!((0.062..0.0621).contains(&model.links["shoulder"][0].radius));

    let limited = pack(&arm, &RobotPackOptions { budget: Budget::MaxProtrusion(0.02), ..quick(1) }).unwrap();
    let found = audit(&arm, &limited);
    assert!(found.covers_surface && found.links.iter().all(|link| link.worst_protrusion.unwrap() <= 0.02));
}

#[test]
fn wrong_requests_say_what_is_right() {
    let refusal = |options| pack(&arm(), &options).unwrap_err().to_string();
    let fixed =
        |link: &str, count| RobotPackOptions { link_spheres: [(link.into(), count)].into(), ..quick(20) };
    assert!(refusal(quick(7)).contains("7 links need at least 8"));
    assert!(refusal(fixed("fore_arm", 3)).contains("the nearest is `forearm`"));
    assert!(refusal(fixed("forearm", 1)).contains("needs at least 2"));
    assert!(refusal(fixed("hand", 19)).contains("at least 26"));
    assert!(refusal(fixed("tool", 1)).contains("no shape"));
}

/// A pin skims a face of a cube, where spheres for the least waste bulge most.
fn skimmer() -> Robot {
    let part = |size: &str, xyz: &str| {
        format!(r#"<collision><origin xyz="{xyz}"/><geometry><box size="{size}"/></geometry></collision>"#)
    };
    let body = [
        format!(r#"<link name="wall">{}</link><link name="hub"/>"#, part("1 1 1", "0 0 0")),
        format!(r#"<link name="pin">{}</link>"#, part("0.1 0.1 0.1", "0 0 0")),
        format!(r#"<link name="stem">{}</link>"#, part("0.1 0.1 0.1", "0 0 3")),
        joint("continuous", "wall", "hub", r#"<origin xyz="0 0 0.68"/><axis xyz="0 0 1"/>"#),
        joint("fixed", "hub", "stem", ""),
        joint("prismatic", "stem", "pin", r#"<limit lower="-0.3" upper="0.3"/>"#),
    ];
    // With an SRDF, a pair that never meets is still tested.
    let folder = Folder::new();
    folder.robot_with(&body.concat(), &folder.srdf("")).unwrap()
}

#[test]
fn a_greatest_protrusion_is_cut_only_for_the_links_that_block() {
    let robot = skimmer();
    let [plain, steered] = [false, true].map(|unblock| {
        let options = RobotPackOptions { budget: Budget::MaxProtrusion(0.25), unblock, ..quick(1) };
        audit(&robot, &pack(&robot, &options).unwrap())
    });
    assert!(steered.covers_surface && steered.worst_protrusion.unwrap() <= 0.25);
    assert_eq!(plain.links[1], steered.links[1]);
    let [plain, steered] = [plain, steered].map(|found| found.blocked_poses.unwrap().share);
    assert!(steered.high < plain.low / 2.0, "{steered:?} {plain:?}");
}

#[test]
fn unblocking_frees_poses_whatever_the_threads() {
    let robot = skimmer();
    let on = |threads, unblock| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| pack(&robot, &RobotPackOptions { unblock, ..quick(20) })).unwrap()
    };
    let steered = on(1, true);
    assert_eq!(steered, on(3, true));
    let [plain, steered] = [on(1, false), steered].map(|model| audit(&robot, &model).blocked_poses.unwrap());
    assert_eq!(plain.pairs[0].links, ["wall", "pin"]);
    assert!(steered.share.high < plain.share.low / 2.0, "{steered:?} {plain:?}");
}

#[test]
fn a_mounted_base_is_covered_above_the_band_and_reaches_less_far_down() {
    let mounted = arm_with(RobotOptions {
        mount: Some(Mount { band: 0.02, ..Default::default() }),
        ..RobotOptions::default()
    });
    let options = RobotPackOptions { link_spheres: [("base".into(), 20)].into(), ..quick(30) };
    let [plain, model] = [&arm(), &mounted].map(|robot| pack(robot, &options).unwrap());
    let [before, after] = [&plain, &model].map(|model| audit(&mounted, model).below_mount.unwrap());
    let lowest = plain.links["base"].iter().map(|sphere| sphere.radius - sphere.center.z).fold(0.0, f64::max);
    assert!(before == lowest && after < before / 2.0, "{before} {after}");
    for [x, y, z] in (0..363).map(|k| [k % 11, k / 11 % 11, k / 121].map(f64::from)) {
        assert!(depth(&model.links["base"], [0.02 * x - 0.1, 0.016 * y - 0.08, 0.02 + 0.01 * z]) >= 0.0);
    }
}
