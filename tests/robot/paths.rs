//! The checker in motion.

use osculate::continuous::SweepOptions;
use osculate::nalgebra::Isometry3;
use osculate::robot::{Checker, CheckerOptions, CollisionShape, Item, JointPath, Scene, SceneObject};
use osculate::{Mesh, Point, Pose, Vector, shapes};

use crate::poses::{lone, numbers};
use crate::support::*;
use crate::twin::{FACETS, Random, Twin};

/// Two or three poses, and for every other one a spline's velocities.
struct Route {
    poses: Vec<Vec<f64>>,
    velocities: Option<Vec<Vec<f64>>>,
    rows: [Vec<f64>; 2],
}

impl Route {
    /// Each pose goes this `fraction` of the way to a random one.
    fn new(twin: &Twin, start: Vec<f64>, fraction: f64, random: &mut Random) -> Self {
        let mut poses = vec![start];
        for last in 0..1 + random.below(2) {
            poses.push(twin.along(&[poses[last].clone(), twin.random_pose(random)], None, fraction));
        }
        let is_spline = random.below(2) == 0;
        let velocity = |pose: &Vec<f64>| pose.iter().map(|_| random.between(-3.0, 3.0) * fraction).collect();
        let velocities = is_spline.then(|| Vec::from_iter(poses.iter().map(velocity)));
        let rows = [poses.concat(), velocities.as_deref().unwrap_or_default().concat()];
        Self { poses, velocities, rows }
    }

    fn path(&self) -> JointPath<'_> {
        match self.velocities {
            Some(_) => JointPath::cubic(&self.rows[0], &self.rows[1], self.poses[0].len()).unwrap(),
            None => JointPath::straight(&self.rows[0], self.poses[0].len()).unwrap(),
        }
    }

    fn at(&self, twin: &Twin, time: f64) -> Vec<f64> {
        twin.along(&self.poses, self.velocities.as_deref(), time)
    }
}

#[test]
fn sweeps_are_never_later_than_dense_samples_and_end_within_the_tolerance() {
    let (mut hits, mut free) = (0, 0);
    for seed in 0..40 {
        let (twin, mut random) = (Twin::new(seed), Random::new(seed));
        let checker = twin.checker();
        for case in 0..12 {
            let (clearance, tolerance) = ([0.0, 0.0, 0.01][case % 3], [1e-3, 1e-6][case % 2]);
            let options = SweepOptions { tolerance: Some(tolerance), clearance, ..Default::default() };
            let route =
                Route::new(&twin, twin.random_pose(&mut random), random.between(0.05, 1.0), &mut random);
            let (path, label) = (route.path(), format!("seed {seed}, case {case}"));
            let contact = checker.sweep(&path, &options).unwrap();
            let end = contact.map_or(1.0, |contact| contact.time);
            // The twin is slow, so it judges one sample in 25, and the checker at rest the others.
            for step in (0..=200).filter(|_| end > 0.0) {
                let pose = route.at(&twin, end * f64::from(step) / 200.0);
                assert!(checker.distance(&pose).unwrap().unwrap().distance > clearance, "{label}: late");
                assert!(step % 25 > 0 || twin.gap(&pose) > clearance, "{label}: late");
            }
            if let Some(contact) = contact {
                let (pose, ours) = (route.at(&twin, end), checker.pose_on(&path, end).unwrap());
                let frames = twin.frames(&pose).into_iter().zip(twin.frames(&ours));
                assert!(
                    frames.into_iter().all(|(a, b)| (a.to_matrix() - b.to_matrix()).amax() < 1e-9),
                    "{label}"
                );
                assert!(twin.gap_of(contact.pair, &pose) <= clearance + tolerance + FACETS, "{label}: early");
                assert!(contact.distance <= clearance + tolerance, "{label}: early");
            }
            // Only a pass within the tolerance may be answered either way.
            if checker.is_free(&path, &options).unwrap() != contact.is_none() {
                let [narrow, wide] = [0.0, 1.1 * tolerance].map(|more| {
                    let options =
                        SweepOptions { tolerance: Some(1e-7), clearance: clearance + more, ..options };
                    checker.sweep(&path, &options).unwrap()
                });
                assert!(narrow.is_none() && wide.is_some(), "{label}");
            }
            (hits, free) =
                (hits + usize::from(end > 0.0 && end < 1.0), free + usize::from(contact.is_none()));
        }
    }
    assert!(hits > 50 && free > 50, "{hits} {free}");
}

/// No sampling would find these. The grain stands in the scene, or another link holds it.
#[test]
fn a_grain_that_a_shape_brushes_for_an_instant_is_never_missed() {
    let mut brushed = 0;
    for seed in 0..40 {
        let (twin, mut random) = (Twin::new(seed), Random::new(seed));
        let mut checker = twin.checker();
        for case in 0..50 {
            let route =
                Route::new(&twin, twin.random_pose(&mut random), random.between(0.02, 1.0), &mut random);
            let moving = Vec::from_iter(twin.solids.iter().filter(|solid| solid.link.is_some()));
            let (solid, holder) = (moving[random.below(moving.len())], random.below(14).checked_sub(7));
            if twin.body(holder) == twin.body(solid.link) {
                continue;
            }
            let when = random.between(0.0, 0.999);
            let [now, soon] = [when, when + 1e-6].map(|time| {
                let frames = twin.frames(&route.at(&twin, time));
                let own = frames[solid.link.unwrap()] * solid.offset;
                holder.map_or(own, |holder| frames[holder].inv_mul(&own))
            });
            let corner = solid.mesh.vertices()[0];
            let outward =
                (soon * corner - now * corner).cross(&random.vector()).try_normalize(0.0).unwrap_or_default();
            let corners =
                solid.mesh.faces().as_flattened().iter().map(|&v| now * solid.mesh.vertices()[v as usize]);
            let tip =
                corners.max_by(|a, b| a.coords.dot(&outward).total_cmp(&b.coords.dot(&outward))).unwrap();
            let (place, size) = (tip + outward * solid.radius, 1e-8);
            let shape =
                [CollisionShape::Sphere { radius: size }, CollisionShape::Box { size: Vector::repeat(size) }]
                    [case % 2]
                    .clone();
            let mut grain = SceneObject::new("grain", shape, Isometry3::from(place).try_into().unwrap());
            grain.link = holder.map(|link| format!("l{link}"));
            let mut scene = twin.scene.clone();
            scene.objects.truncate(1);
            let names = (0..7)
                .map(|link| (Item::Link(link), format!("l{link}")))
                .chain([(Item::Object(0), "o0".into())]);
            scene.allowed =
                names.filter(|(item, _)| *item != solid.item).map(|(_, name)| [name, "*".into()]).collect();
            scene.objects.push(grain);
            checker.set_scene(&scene).unwrap();
            let options = SweepOptions { tolerance: Some(1e-7), ..Default::default() };
            let time = checker.sweep(&route.path(), &options).unwrap().map(|contact| contact.time);
            assert!(time.is_some_and(|time| time <= when), "seed {seed}, case {case}: {time:?} for {when}");
            assert!(!checker.is_free(&route.path(), &options).unwrap(), "seed {seed}, case {case}");
            brushed += usize::from(time.is_some_and(|time| time > when - 0.01));
        }
    }
    assert!(brushed > 800, "{brushed}");
}

#[test]
fn a_spline_is_natural_and_hits_what_its_straight_path_misses() {
    let arm = arm();
    let mut checker = Checker::new(&arm, &Scene::default(), &CheckerOptions::default()).unwrap();
    let poses = [-2.0, 0.0, 0.0, -2.0].map(|turn| [turn, 1.0, 0.0, 0.0, 0.0]).concat();
    let spline = JointPath::spline(&poses, 5).unwrap();
    let turn = |time: f64| checker.pose_on(&spline, time).unwrap()[0];
    let bend = |time: f64| (turn(time - 1e-4) - 2.0 * turn(time) + turn(time + 1e-4)) * 1e8;
    assert!(turn(1.0 / 3.0).abs() < 1e-12 && (turn(0.5) - 0.3).abs() < 1e-12);
    assert!(bend(1e-4).abs() < 0.01 && (bend(0.333) - bend(0.334)).abs() < 0.1);
    let wire = CollisionShape::Cylinder { radius: 0.0005, length: 3.0 };
    checker.add(SceneObject::new("wire", wire, "0.39,0.1,0".parse().unwrap())).unwrap();
    let is_free = |path: &JointPath| checker.is_free(path, &SweepOptions::default()).unwrap();
    let straight = JointPath::straight(&poses, 5).unwrap();
    assert!(is_free(&straight) && !is_free(&spline));
}

#[test]
fn a_part_that_enters_an_open_solid_by_its_hole_is_a_contact() {
    let cube = shapes::cuboid(Vector::repeat(1.0)).unwrap();
    let is_lid = |face: &&[u32; 3]| face.iter().all(|&vertex| cube.vertices()[vertex as usize].z > 0.0);
    let cup = Mesh::new(
        cube.vertices().to_vec(),
        cube.faces().iter().filter(|face| !is_lid(face)).copied().collect(),
    );
    let cup = CollisionShape::Mesh(cup.unwrap().into());
    // A box must be wholly inside, and a ball need only touch the solid.
    for (geometry, height) in [(r#"<box size="0.2 0.2 0.2"/>"#, 0.4), (r#"<sphere radius="0.1"/>"#, 0.6)] {
        let checker = lone(geometry, cup.clone(), Pose::identity());
        let [from, to] = [1.0, 0.0].map(|z| numbers(Isometry3::translation(0.0, 0.0, z)));
        let contact = checker.sweep(&JointPath::edge(&from, &to), &SweepOptions::default()).unwrap().unwrap();
        assert!((height..height + 2e-5).contains(&(1.0 - contact.time)), "{contact:?}");
        assert!(checker.collide(&to).unwrap().is_some());
    }
}

#[test]
fn a_disc_turns_and_slides_flush_over_another_without_a_hit() {
    let checker = lone(
        r#"<cylinder radius="0.2" length="1"/>"#,
        CollisionShape::Cylinder { radius: 0.2, length: 1.0 },
        Pose::identity(),
    );
    let [from, to] =
        [0.0, 1.0].map(|k| numbers(Isometry3::new(Vector::new(0.1 * k, 0.0, 1.00002), Vector::z() * k)));
    assert_eq!(checker.sweep(&JointPath::edge(&from, &to), &SweepOptions::default()).unwrap(), None);
}

#[test]
fn wrong_paths_are_refused() {
    let checker = Checker::new(&arm(), &Scene::default(), &CheckerOptions::default()).unwrap();
    let cause = |to: &[f64], tolerance| {
        let options = SweepOptions { tolerance, ..Default::default() };
        checker.sweep(&JointPath::edge(&[0.0; 5], to), &options).unwrap_err().to_string()
    };
    assert!(cause(&[0.0; 4], None).contains("pose 1: the pose has 4 values"));
    assert!(cause(&[0.0, f64::NAN, 0.0, 0.0, 0.0], None).contains("value 1"));
    assert!(cause(&[1e9, 0.0, 0.0, 0.0, 0.0], None).contains("turns"));
    assert!(cause(&[1.0; 5], Some(1e-17)).contains("rounding"));
    assert!(JointPath::straight(&[0.0; 7], 5).is_err() && JointPath::spline(&[], 5).is_err());
    assert!(JointPath::cubic(&[0.0; 10], &[0.0; 5], 5).is_err());
}

#[test]
fn queries_allocate_nothing_and_threads_agree() {
    for seed in 0..10 {
        let (twin, mut random) = (Twin::new(seed), Random::new(seed));
        let (mut checker, options) = (twin.checker(), SweepOptions::default());
        let cloud = CollisionShape::Points {
            points: (0..500).map(|_| Point::from(random.vector() * 2.0)).collect(),
            radius: 0.0,
        };
        checker.add(SceneObject::new("cloud", cloud, twin.scene.base)).unwrap();
        let routes = Vec::from_iter(
            (0..30).map(|_| Route::new(&twin, twin.random_pose(&mut random), 0.5, &mut random)),
        );
        let answer = |route: &Route| {
            let (pose, path, mut gradient) = (&route.poses[0], route.path(), [0.0; 12]);
            let found = checker.distance(pose).unwrap().unwrap();
            checker.gradient(pose, &found, &mut gradient[..pose.len() - usize::from(twin.has_base)]).unwrap();
            let at_rest = (checker.collide(pose).unwrap(), found, gradient);
            (at_rest, checker.sweep(&path, &options).unwrap(), checker.is_free(&path, &options).unwrap())
        };
        let mut answers = Vec::with_capacity(routes.len());
        assert_eq!(allocation_counter::measure(|| answers.extend(routes.iter().map(answer))).count_total, 0);
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| assert!(routes.iter().map(answer).eq(answers.iter().copied())));
            }
        });
    }
}
