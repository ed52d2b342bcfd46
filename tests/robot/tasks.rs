//! Spheres that leave poses free: by themselves, in scenes, and up to a share.

use osculate::robot::{
    Checker, CheckerOptions, CollisionShape, Robot, RobotMeasureOptions, RobotPackOptions, Scene,
    SceneObject, SphereModel, Task, measure, pack,
};
use osculate::{Point, Pose, Vector};
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn steered(count: usize) -> RobotPackOptions {
    RobotPackOptions { unblock: true, ..quick(count) }
}

fn link(name: &str, shape: &str) -> String {
    format!(r#"<link name="{name}"><collision><geometry>{shape}</geometry></collision></link>"#)
}

fn spinning(child: &str, xyz: &str) -> String {
    joint("continuous", "hub", child, &format!(r#"<origin xyz="{xyz}"/><axis xyz="0 0 1"/>"#))
}

/// With an SRDF, pairs that never meet are still tested.
fn with_empty_srdf(body: &[String]) -> Robot {
    let folder = Folder::new();
    folder.robot_with(&body.concat(), &folder.srdf("")).unwrap()
}

fn blocked(robot: &Robot, model: &SphereModel) -> f64 {
    audit(robot, model).blocked_poses.unwrap().share.value
}

#[test]
fn more_spheres_block_no_more_and_equal_links_get_equal_ones() {
    // One sphere around each disk clears the next disk. A few smaller ones stick out farther.
    let mut body = vec![link("hub", r#"<box size="0.5 0.2 0.05"/>"#)];
    for (name, x) in [("a", -0.166), ("b", 0.0), ("c", 0.166)] {
        body.extend([
            link(name, r#"<cylinder radius="0.08" length="0.003"/>"#),
            spinning(name, &format!("{x} 0 0.3")),
        ]);
    }
    let disks = with_empty_srdf(&body);
    for count in [4, 15, 50] {
        let model = pack(&disks, &steered(count)).unwrap();
        assert_eq!(blocked(&disks, &model), 0.0, "{count}");
        assert!(model.links["a"] == model.links["b"] && model.links["a"] == model.links["c"]);
    }
    assert!(blocked(&disks, &pack(&disks, &quick(50)).unwrap()) > 0.5);

    let arm = arm();
    let shares = [10, 16, 30, 60].map(|count| blocked(&arm, &pack(&arm, &steered(count)).unwrap()));
    assert!(shares.is_sorted_by(|more, less| more >= less), "{shares:?}");
}

#[test]
fn a_blocked_share_is_met_with_few_spheres_or_warned_of() {
    let arm = arm();
    let until = |share, limit| {
        let model = pack(&arm, &RobotPackOptions { max_blocked: Some(share), ..steered(limit) }).unwrap();
        measure(&arm, &model, &RobotMeasureOptions::default()).unwrap()
    };
    let [loose, strict] = [0.1, 0.02].map(|share| (share, until(share, 300)));
    for (share, found) in [&loose, &strict] {
        assert!(found.covers_surface && found.blocked_poses.as_ref().unwrap().share.value <= *share);
    }
    assert!(loose.1.spheres < strict.1.spheres && strict.1.spheres < 150, "{}", strict.1.spheres);
    assert!(until(0.0, 10).warnings.iter().any(|warning| warning.contains("still block")));
}

#[test]
fn a_pair_that_no_budget_frees_is_named_with_a_remedy_and_stays_tested() {
    let plate = r#"<box size="0.3 0.3 0.01"/>"#;
    let body = [link("hub", r#"<sphere radius="0.01"/>"#), link("lower", plate), link("upper", plate)];
    let plates = with_empty_srdf(
        &[&body[..], &[spinning("lower", "0 0 1"), spinning("upper", "0 0 1.0101")]].concat(),
    );
    let found = audit(&plates, &pack(&plates, &steered(20)).unwrap());
    assert_eq!(found.blocked_poses.unwrap().share.value, 1.0);
    let [warning] = &found.warnings[..] else { panic!("{:?}", found.warnings) };
    assert!(warning.starts_with("`lower` and `upper` block 100%") && warning.contains("disable_collisions"));
}

#[test]
fn the_inner_faces_of_a_gripper_fit_closely() {
    let finger = r#"<box size="0.02 0.01 0.08"/>"#;
    let mut body =
        vec![link("hub", r#"<box size="0.4 0.4 0.4"/>"#), link("palm", r#"<box size="0.03 0.1 0.02"/>"#)];
    body.push(spinning("palm", "0 0 0.8"));
    for (name, y) in [("left", 0.045), ("right", -0.045)] {
        body.extend([
            link(name, finger),
            joint("fixed", "palm", name, &format!(r#"<origin xyz="0 {y} 0.05"/>"#)),
        ]);
    }
    let gripper = with_empty_srdf(&body);
    let [plain, steered] = [quick(40), steered(40)].map(|options| {
        let spheres = &pack(&gripper, &options).unwrap().links["left"];
        spheres.iter().map(|sphere| sphere.radius - sphere.center.y - 0.005).fold(0.0, f64::max)
    });
    assert!(steered < plain / 3.0, "{steered} {plain}");
}

fn box_at(name: &str, side: f64, center: Point) -> SceneObject {
    let pose = Pose::identity().translated(&center.coords).unwrap();
    SceneObject::new(name, CollisionShape::Box { size: Vector::repeat(side) }, pose)
}

#[test]
fn poses_like_the_given_ones_stay_free() {
    let (arm, mut rng) = (arm(), rand::rngs::Xoshiro256PlusPlus::seed_from_u64(5));
    let upper_arm = arm.links().iter().position(|link| link.name() == "upper_arm").unwrap();
    // A crumb passes 5 to 7 mm from one side of the upper arm.
    let task = |_| {
        let pose = arm.joint_values(&format!("turn={},lift=0.3", rng.random_range(-1.0..1.0))).unwrap();
        let beside = Point::new(rng.random_range(0.041..0.043), 0.0, rng.random_range(0.1..0.2));
        let mut scene = Scene::default();
        scene.objects.push(box_at("crumb", 0.002, arm.link_poses(&pose).unwrap()[upper_arm].place(&beside)));
        Task::new(scene, vec![pose])
    };
    let tasks = Vec::from_iter((0..40).map(task));
    let [unaided, taught] = [&[], &tasks[..20]].map(|given| {
        let model = pack(&arm, &RobotPackOptions { keep_free: given.to_vec(), ..steered(30) }).unwrap();
        let options = RobotMeasureOptions { poses: 0, keep_free: tasks[20..].to_vec(), ..Default::default() };
        let found = measure(&arm, &model, &options).unwrap();
        assert!(found.covers_surface);
        found.keep_free.unwrap()
    });
    assert!(taught.free == 20 && taught.kept >= 19 && unaided.kept < 15, "{taught:?} {unaided:?}");

    let wrong =
        RobotPackOptions { keep_free: vec![Task::new(Scene::default(), vec![vec![0.0]])], ..steered(30) };
    assert!(pack(&arm, &wrong).unwrap_err().to_string().contains("task 0: the pose has 1 values"));
}

/// The twin is the exact checker, on the same robot with its spheres as its shapes.
#[test]
fn a_scene_blocks_spheres_where_the_exact_checker_says() {
    let (arm, folder) = (arm(), Folder::new());
    let model = pack(&arm, &quick(14)).unwrap();
    write_model(folder.path("s.urdf"), &arm, &model, &Default::default()).unwrap();
    let srdf = osculate::robot::RobotOptions { srdf: Some(folder.path("s.srdf")), ..Default::default() };
    let mut scene = Scene::read("data/arm/scene.json").unwrap();
    let cloud = CollisionShape::Points {
        points: [Point::new(0.1, 0.2, 0.4), Point::new(-0.2, 0.0, 0.6)].into(),
        radius: 0.01,
    };
    scene.objects.push(SceneObject::new("cloud", cloud, Pose::identity()));
    scene.objects.push(box_at("held", 0.02, Point::new(0.0, 0.0, 0.17)).attached_to("hand"));
    scene.base = "0.01,0,0,0,0,0.6,0.8".parse().unwrap();
    let robots = [&arm, &Robot::read(folder.path("s.urdf"), &srdf).unwrap()];
    let [shapes, spheres] =
        robots.map(|robot| Checker::new(robot, &scene, &CheckerOptions::default()).unwrap());
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(2);
    let mut pose = || {
        Vec::from_iter(arm.joints().iter().map(|joint| rng.random_range(joint.limits[0]..joint.limits[1])))
    };
    let poses = Vec::from_iter((0..1500).map(|_| pose()));
    let is_free = |checker: &Checker, pose: &[f64]| checker.collide(pose).unwrap().is_none();
    let free = Vec::from_iter(poses.iter().filter(|pose| is_free(&shapes, pose)));
    let blocked = free.iter().filter(|pose| !is_free(&spheres, pose)).count();
    let options = RobotMeasureOptions {
        poses: 0,
        keep_free: vec![Task::new(scene, poses.clone())],
        ..Default::default()
    };
    let found = measure(&arm, &model, &options).unwrap().keep_free.unwrap().blocked_poses.unwrap();
    assert!(blocked > 20 && blocked < free.len(), "{blocked} of {}", free.len());
    assert_eq!(
        (found.free, found.share.value, found.missed),
        (free.len(), blocked as f64 / free.len() as f64, 0)
    );
}
