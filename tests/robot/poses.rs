//! The checker at rest.

use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::robot::{Checker, CheckerOptions, CollisionShape, Item, Scene, SceneObject};
use osculate::{Point, Pose, Vector, shapes};

use crate::support::*;
use crate::twin::{FACETS, Random, Twin, sorted};

#[test]
fn poses_are_judged_as_all_pairs_of_shapes_judge_them() {
    let (mut free, mut colliding) = (0, 0);
    for seed in 0..30 {
        let (twin, mut random) = (Twin::new(seed), Random::new(seed));
        let checker = twin.checker();
        for _ in 0..20 {
            let pose = twin.random_pose(&mut random);
            for (ours, theirs) in checker.link_poses(&pose).unwrap().iter().zip(twin.frames(&pose)) {
                assert!((ours.isometry().to_matrix() - theirs.to_matrix()).amax() < 1e-9, "seed {seed}");
            }
            let (gaps, pairs) = (twin.gaps(&pose), checker.collisions(&pose).unwrap());
            let pairs = Vec::from_iter(pairs.into_iter().map(sorted));
            assert!(gaps.iter().all(|(pair, gap)| *gap > 0.0 || pairs.contains(pair)), "seed {seed}");
            assert!(
                pairs.iter().all(|a| gaps.iter().any(|(b, gap)| a == b && *gap <= FACETS)),
                "seed {seed}"
            );
            let one = checker.collide(&pose).unwrap();
            assert!(one.map_or(pairs.is_empty(), |pair| pairs.contains(&sorted(pair))), "seed {seed}");
            let found = checker.distance(&pose).unwrap().unwrap();
            let least = gaps.iter().fold(f64::INFINITY, |least, (_, gap)| least.min(gap.max(0.0)));
            assert_eq!(found.colliding, one.is_some());
            assert!((least - FACETS..=least + 1e-9).contains(&found.distance), "seed {seed}: {found:?}");
            assert!(
                ((found.points[0] - found.points[1]).norm() - found.distance).abs() < 1e-9,
                "seed {seed}"
            );
            *if found.colliding { &mut colliding } else { &mut free } += 1;
        }
    }
    assert!(free > 100 && colliding > 100, "{free} {colliding}");
}

#[test]
fn the_gradient_matches_differences() {
    let (mut smooth, mut all) = (0, 0);
    for seed in 0..30 {
        let (twin, mut random) = (Twin::new(seed), Random::new(seed));
        let (checker, joints) = (twin.checker(), twin.robot.joints().len());
        for pose in (0..10).map(|_| twin.random_pose(&mut random)) {
            let Some(found) = checker.distance(&pose).unwrap().filter(|found| !found.colliding) else {
                continue;
            };
            let mut gradient = vec![f64::NAN; pose.len() - usize::from(twin.has_base)];
            checker.gradient(&pose, &found, &mut gradient).unwrap();
            for (k, slope) in gradient.into_iter().enumerate() {
                let [before, after] = [-1e-7, 1e-7].map(|step| {
                    let mut moved = pose.clone();
                    if let Some(axis) = k.checked_sub(joints + 3) {
                        let turn = Pose::new(&pose[joints..]).unwrap().isometry().rotation;
                        let turned = UnitQuaternion::new(Vector::ith(axis, step)) * turn;
                        moved[joints + 3..].copy_from_slice(turned.coords.as_slice());
                    } else {
                        moved[k] += step;
                    }
                    (checker.distance(&moved).unwrap().unwrap().distance - found.distance) / step
                });
                assert!(
                    (before.min(after) - 1e-4..=before.max(after) + 1e-4).contains(&slope),
                    "seed {seed}"
                );
                (smooth, all) = (smooth + usize::from(slope.abs() > 0.01), all + 1);
            }
        }
    }
    assert!(smooth > 100, "{smooth} of {all}");
}

#[test]
fn the_jacobian_matches_differences() {
    for seed in 0..10 {
        let (robot, mut random) = (Twin::new(seed).robot, Random::new(seed));
        let values = Vec::from_iter(robot.joints().iter().map(|_| random.between(-1.0, 1.0)));
        for (link, joint) in (0..7).flat_map(|link| (0..values.len()).map(move |joint| (link, joint))) {
            let [before, after] = [-1e-6, 1e-6].map(|step| {
                let mut moved = values.clone();
                moved[joint] += step;
                *robot.link_poses(&moved).unwrap()[link].isometry()
            });
            let column = robot.jacobian(&values, link).unwrap().column(joint) * 2e-6;
            let turn = (after.rotation / before.rotation).scaled_axis();
            assert!((after.translation.vector - before.translation.vector - column.xyz()).norm() < 1e-12);
            assert!((turn - column.fixed_rows::<3>(3)).norm() < 1e-12);
        }
        assert!(robot.jacobian(&values, 7).is_err());
    }
}

/// A robot of one link with this geometry, whose pose is that of its base, beside one obstacle.
pub fn lone(geometry: &str, obstacle: CollisionShape, pose: Pose) -> Checker {
    let link = format!(r#"<link name="a"><collision><geometry>{geometry}</geometry></collision></link>"#);
    let (robot, mut scene) = (Folder::new().robot(&link).unwrap(), Scene::default());
    scene.objects.push(SceneObject::new("b", obstacle, pose));
    Checker::new(&robot, &scene, &CheckerOptions { moving_base: true, ..Default::default() }).unwrap()
}

pub fn numbers(placement: Isometry3<f64>) -> [f64; 7] {
    Pose::try_from(placement).unwrap().into()
}

#[test]
fn round_shapes_are_right_to_a_micrometre_and_never_unsafe() {
    let mut random = Random::new(1);
    for radius in [1e-4, 0.03, 2.0] {
        let cylinder = CollisionShape::Cylinder { radius, length: 0.4 };
        let ball = lone(r#"<sphere radius="0.05"/>"#, cylinder.clone(), Pose::identity());
        let rod = lone(r#"<cylinder radius="0.05" length="0.3"/>"#, cylinder, Pose::identity());
        for _ in 0..100 {
            let (around, gap) =
                (Isometry3::rotation(Vector::z() * random.between(0.0, 7.0)), random.between(0.0, 0.01));
            // The ball is off the side, the rim or the end, and the rod crosses the side at any angle.
            let (sine, cosine) = random.between(-1.0, 2.5).clamp(0.0, std::f64::consts::FRAC_PI_2).sin_cos();
            let off_rim =
                |gap| Isometry3::translation(radius + (0.05 + gap) * cosine, 0.0, 0.2 + (0.05 + gap) * sine);
            let tilt = Vector::x() * random.between(0.0, 3.0);
            let across = |gap| Isometry3::new(Vector::x() * (radius + 0.05 + gap), tilt);
            for (checker, place) in [(&ball, &off_rim as &dyn Fn(f64) -> _), (&rod, &across)] {
                let at = |gap| numbers(around * place(gap));
                let found = checker.distance(&at(gap)).unwrap().unwrap().distance;
                assert!((gap - 1e-6..=gap + 1e-14).contains(&found), "{radius}: {found} for {gap}");
                assert_eq!(
                    [-1e-14, 1e-6].map(|gap| checker.collide(&at(gap)).unwrap().is_some()),
                    [true, false]
                );
            }
        }
    }
}

#[test]
fn containment_counts_either_way_round() {
    let shapes = |size: f64| {
        [
            CollisionShape::Box { size: Vector::repeat(size) },
            CollisionShape::Sphere { radius: size },
            CollisionShape::Cylinder { radius: size, length: size },
            CollisionShape::Capsule { radius: size, length: size },
            CollisionShape::Mesh(shapes::sphere(size, 1).unwrap().into()),
            CollisionShape::Points {
                points: [Point::new(9.0, 9.0, 9.0), Point::origin()].into(),
                radius: size,
            },
        ]
    };
    let far = Isometry3::new(Vector::new(300.0, 0.0, -7.0), Vector::new(0.3, 0.2, 0.1));
    for (own, other) in [(0.01, 1.0), (1.0, 0.01)] {
        for (held, obstacle) in shapes(own).into_iter().flat_map(|a| shapes(other).map(|b| (a.clone(), b))) {
            let mut checker = lone(r#"<box size="0 0 0"/>"#, obstacle, far.try_into().unwrap());
            let offset = "0,0,20".parse().unwrap();
            checker.add(SceneObject::new("held", held, offset).attached_to("a")).unwrap();
            let at = |x| numbers(far * Isometry3::translation(x, 0.0, -20.0));
            assert_eq!(checker.collide(&at(0.2)).unwrap(), Some([Item::Object(1), Item::Object(0)]));
            assert_eq!(checker.distance(&at(0.2)).unwrap().unwrap().distance, 0.0);
            assert_eq!(checker.collide(&at(3.0)).unwrap(), None);
        }
    }
}

#[test]
fn flush_faces_touch_and_a_hair_more_is_free() {
    for obstacle in [
        CollisionShape::Box { size: Vector::new(4.0, 4.0, 1.0) },
        CollisionShape::Cylinder { radius: 0.5, length: 1.0 },
    ] {
        for geometry in [r#"<box size="1 1 1"/>"#, r#"<cylinder radius="0.5" length="1"/>"#] {
            let checker = lone(geometry, obstacle.clone(), Pose::identity());
            let meets = |z| checker.collide(&[0.0, 0.0, z, 0.0, 0.0, 0.0, 1.0]).unwrap().is_some();
            assert_eq!([1.0, 1.0 + 1e-12].map(meets), [true, false]);
        }
    }
}

#[test]
fn objects_are_added_moved_and_removed_and_a_failure_changes_nothing() {
    let (arm, ball) = (arm(), CollisionShape::Sphere { radius: 0.01 });
    let mut checker = Checker::new(&arm, &Scene::default(), &CheckerOptions::default()).unwrap();
    let meeting = |checker: &Checker| {
        let pairs = checker.collisions(&checker.rest()).unwrap();
        Vec::from_iter(pairs.into_iter().map(|pair| checker.names(pair).unwrap().join(" ")))
    };
    checker.add(SceneObject::new("far", ball.clone(), "2,0,0".parse().unwrap())).unwrap();
    checker.add(SceneObject::new("ball", ball.clone(), "0,0,0.3".parse().unwrap())).unwrap();
    assert_eq!(meeting(&checker), ["upper_arm ball"]);
    for (wrong, cause) in [
        (SceneObject::new("hand", ball.clone(), Pose::identity()), "already named"),
        (SceneObject::new("c", ball, Pose::identity()).attached_to("hnad"), "the nearest is `hand`"),
        (
            SceneObject::new("c", CollisionShape::Sphere { radius: f64::NAN }, Pose::identity()),
            "object `c`: a radius",
        ),
    ] {
        assert!(checker.add(wrong).unwrap_err().to_string().contains(cause), "{cause}");
    }
    checker.remove("far").unwrap();
    checker.move_object("ball", "0,0,0.02".parse().unwrap()).unwrap();
    assert_eq!(meeting(&checker), ["base ball"]);
    checker.remove("ball").unwrap();
    assert!(meeting(&checker).is_empty() && checker.remove("ball").is_err());
    assert!(checker.names([Item::Link(0), Item::Object(checker.scene().objects.len())]).is_err());
    assert!(checker.collide(&[0.0; 4]).is_err() && checker.collide(&[f64::NAN; 5]).is_err());
}
