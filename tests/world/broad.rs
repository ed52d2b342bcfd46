use osculate::proximity::collide;
use osculate::world::{Body, BroadPhase, Groups, Role, Triggers, touching};
use osculate::{Aabb, Point, Pose, Sphere, Vector, shapes};
use rand::RngExt;

use crate::support::{pose, random, refusal, vector};

fn assert_finds_all(broad: &mut BroadPhase, boxes: &[Aabb], groups: &[Groups]) -> usize {
    let all = (0..boxes.len()).flat_map(|a| (a + 1..boxes.len()).map(move |b| [a, b]));
    let expected: Vec<_> = all
        .filter(|&[a, b]| boxes[a].overlaps(&boxes[b]) && (groups.is_empty() || groups[a].meets(groups[b])))
        .collect();
    let mut found = broad.pairs(boxes, groups).unwrap().to_vec();
    found.sort_unstable();
    assert!(found == expected, "{} pairs of {} boxes, not {}", found.len(), boxes.len(), expected.len());
    found.len()
}

#[test]
fn the_grid_finds_what_all_pairs_do_at_any_size_and_place() {
    let (mut rng, mut broad, mut pairs) = (random(1), BroadPhase::default(), 0);
    for case in 0..240 {
        let count = [0, 1, 2, 40, 300, 1200][case % 6];
        let (spread, side) = ([0.0, 1.0, 3.0, 9.0][case / 6 % 4], rng.random_range(0.2..8.0));
        let (offset, scale) =
            [(0.0, 1.0), (1e9, 1.0), (-3e15, 1.0), (0.0, 1e-40), (0.0, 1e27)][case / 24 % 5];
        let flat = Vector::new(1.0, rng.random_range(0..2).into(), 1.0);
        let mut draw = |_| {
            let min = Point::from(vector(&mut rng, side).component_mul(&flat).add_scalar(offset) * scale);
            let size = 10f64.powf(-spread * rng.random_range(0.0..1.0f64).sqrt()) * scale;
            let groups = Groups { member: rng.random_range(0..8), hits: rng.random_range(0..8) };
            (Aabb { min, max: min + vector(&mut rng, size).abs() }, groups)
        };
        let (boxes, groups): (Vec<_>, Vec<_>) = (0..count).map(&mut draw).unzip();
        pairs += assert_finds_all(&mut broad, &boxes, if case < 120 { &groups } else { &[] });
    }
    assert!(pairs > 100_000);
}

#[test]
fn boxes_that_only_touch_points_and_outliers_are_found() {
    for side in [1.0, 0.1, 1.0 / 3.0] {
        let corner =
            |k: i32, step| Point::from([k % 9, k / 9 % 9, k / 81].map(|c| f64::from(c - 4 + step) * side));
        let mut boxes: Vec<Aabb> = (0..729).map(|k| [corner(k, 0), corner(k, 1)].into()).collect();
        assert_eq!(assert_finds_all(&mut BroadPhase::default(), &boxes, &[]), (25 * 25 * 25 - 729) / 2);
        boxes.extend((0..5000).step_by(2).map(|k| Aabb::around([corner(k % 729, 0)])));
        boxes.extend([Aabb::around([Point::new(1e30, 0.0, -1e30)]); 2]);
        boxes.push(Aabb::around([Point::origin()]).grown(1e30));
        assert_finds_all(&mut BroadPhase::default(), &boxes, &[]);
    }
}

#[test]
fn bad_boxes_are_named() {
    let (mut broad, good) = (BroadPhase::default(), Aabb::around([Point::origin()]));
    for bad in
        [Aabb::EMPTY, good.grown(f64::NAN), good.grown(-1.0), good.grown(f64::INFINITY), good.grown(1.1e30)]
    {
        assert!(refusal(broad.pairs(&[good, bad, good], &[])).starts_with("box 1 "));
    }
    assert!(refusal(broad.pairs(&[good; 2], &[Groups::ALL])).contains("groups for 1"));
}

#[test]
fn lasers_hit_craft_but_not_lasers() {
    let (craft, laser) = (Groups { member: 1, hits: 3 }, Groups { member: 2, hits: 1 });
    let body = |groups| Body { groups, ..Body::new(Sphere::new(Point::origin(), 1.0)) };
    let pairs = touching(&[craft, craft, laser, laser].map(body)).unwrap();
    assert_eq!(pairs, [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3]]);
}

#[test]
fn a_trigger_reports_each_entry_and_exit_once() {
    let (ring, mut triggers) = (shapes::builtin("torus").unwrap(), Triggers::default());
    let zone = Body { role: Role::Trigger, ..Body::new(ring.at(Pose::identity())) };
    let ball = |x| Body::new(Sphere::from([x, 0.0, 0.0, 0.15]));
    let mut seen = Vec::new();
    for step in -20..=10 {
        for event in triggers.update(&[ball(f64::from(step) / 10.0), zone], &[]).unwrap() {
            assert_eq!((event.trigger, event.body), (1, 0));
            seen.push((step, event.entered));
        }
    }
    assert_eq!(seen, [(-15, true), (-4, false), (5, true)]);
    let gone = triggers.update(&[zone, zone], &[]).unwrap();
    assert!(gone.len() == 1 && !gone[0].entered);
}

#[test]
fn a_few_wide_boxes_among_many_small_ones_are_paired_once() {
    let (mut rng, mut broad) = (random(10), BroadPhase::default());
    for case in 0..60 {
        let (count, wide) = ([60, 250, 1000, 5000][case % 4], 4.01 + 0.06 * case as f64);
        let reach = (count as f64).cbrt() * 0.9;
        let mut cube = |index: usize| {
            let min = Point::from(vector(&mut rng, reach));
            Aabb { min, max: min + Vector::repeat(if index.is_multiple_of(60) { wide } else { 1.0 }) }
        };
        if count < 5000 || case % 20 == 3 {
            assert!(assert_finds_all(&mut broad, &(0..count).map(&mut cube).collect::<Vec<_>>(), &[]) > 10);
        }
    }
}

#[test]
fn a_heap_that_ignores_itself_still_meets_the_rest() {
    // Trying the pairs within the heap would take minutes, and listing them 160 GB.
    let (count, ball) = (200_000, Body::new(Sphere::new(Point::origin(), 1.0)));
    let mut bodies = vec![ball; count];
    bodies[7].role = Role::Trigger;
    assert_eq!(Triggers::default().update(&bodies, &[]).unwrap().len(), count - 1);
    bodies.fill(Body { groups: Groups { member: 2, hits: 1 }, ..ball });
    bodies[7].groups = Groups { member: 1, hits: 3 };
    assert_eq!(touching(&bodies).unwrap().len(), count - 1);
}

#[test]
fn touching_meshes_are_those_that_collide_even_if_flush_turned_or_far() {
    let (mut rng, cube, mut pairs) = (random(11), shapes::cuboid(Vector::repeat(1.0)).unwrap(), 0);
    for case in 0..30 {
        let turned = if case < 3 { Pose::identity() } else { pose(&mut rng, 1.0) };
        let base = turned.translated(&Vector::repeat([0.0, 1e6, 1e13][case % 3])).unwrap();
        let step = |k: i32| base.rotation() * Vector::from([k % 3, k / 3 % 3, k / 9].map(f64::from));
        let meshes: Vec<_> = (0..18).map(|k| cube.at(base.translated(&step(k)).unwrap())).collect();
        let all = (0..18).flat_map(|a| (a + 1..18).map(move |b| [a, b]));
        let expected: Vec<_> = all.filter(|&[a, b]| collide(meshes[a], meshes[b])).collect();
        assert_eq!(touching(&meshes.into_iter().map(Body::new).collect::<Vec<_>>()).unwrap(), expected);
        pairs += expected.len();
    }
    assert!(pairs > 500);
}

#[test]
fn keys_follow_bodies_that_come_and_go() {
    let ball = |x| Body::new(Sphere::from([x, 0.0, 0.0, 1.0]));
    let (zone, mut triggers) = (Body { role: Role::Trigger, ..ball(0.0) }, Triggers::default());
    let mut update = |bodies: &[Body], keys: &[u64]| {
        let events = triggers.update(bodies, keys)?;
        Ok(events.iter().map(|event| (event.trigger, event.body, event.entered)).collect::<Vec<_>>())
    };
    assert_eq!(update(&[ball(9.0), ball(1.0), zone], &[10, 11, 5]).unwrap(), [(5, 11, true)]);
    assert_eq!(update(&[ball(1.0), zone], &[11, 5]).unwrap(), []);
    assert!(refusal(update(&[ball(1.0), zone], &[5, 5])).contains("the key 5"));
    assert!(refusal(update(&[ball(1.0), zone], &[5])).contains("keys for 1"));
    assert_eq!(update(&[ball(1.0), zone], &[12, 5]).unwrap(), [(5, 11, false), (5, 12, true)]);
}
