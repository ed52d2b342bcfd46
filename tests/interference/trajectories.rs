//! Queries that start from the last answer, and thresholds, against queries from cold.

use osculate::interference::{SeparateOptions, Tracker, signed_distance};
use osculate::nalgebra::Isometry3;
use osculate::proximity::{collide, distance, within};
use osculate::{Pose, Vector, shapes};

use crate::support::*;

/// A smooth way in and out of the origin's neighbourhood, with a jump now and then.
fn wandering(step: usize, pace: f64, reach: f64) -> Pose {
    let time = pace * step as f64 + (step / 170) as f64;
    let place = Vector::new((1.3 * time).sin(), (0.7 * time).cos(), (0.9 * time + 1.0).sin()) * reach;
    Isometry3::new(place, Vector::new(0.5 * time, 1.0, (0.8 * time).sin())).try_into().unwrap()
}

#[test]
fn a_tracked_distance_is_the_cold_one() {
    let meshes = [shapes::torus(1.0, 0.4, 40, 20).unwrap(), cuboid([0.1, 0.1, 0.2]), cup()];
    let mut collisions = 0;
    for (first, second, pace) in [(0, 0, 0.004), (0, 0, 1e-5), (1, 0, 0.002), (1, 2, 0.001), (2, 0, 0.02)] {
        let (a, b) = (&meshes[first], &meshes[second]);
        let mut tracker = Tracker::new(a, b);
        for step in 0..1200 {
            let reach = if first == 1 { 1.0 } else { 2.0 };
            let poses = [wandering(step, pace, reach), wandering(step, -pace / 2.0, 0.1)];
            let (warm, cold) =
                (tracker.distance(poses[0], poses[1]), distance(a.at(poses[0]), b.at(poses[1])));
            assert!(
                warm.colliding == cold.colliding && (warm.distance - cold.distance).abs() < 1e-13,
                "{step}"
            );
            collisions += usize::from(cold.colliding);
        }
    }
    assert!((500..5000).contains(&collisions), "{collisions}");
}

#[test]
fn parallel_sheets_whose_faces_all_tie_are_tracked_down_to_a_touch() {
    let sheet = shapes::sheet(2.0, 2.0, 30, 30).unwrap();
    let mut tracker = Tracker::new(&sheet, &sheet);
    for height in [0.03, 0.02, 0.02, 1e-9, 1e-20, 0.0, -0.01] {
        let found = tracker.distance(Pose::new(&[0.01, height, 0.0]).unwrap(), Pose::identity());
        assert!(found.colliding == (height == 0.0) && (found.distance - height.abs()).abs() < 1e-14);
    }
}

#[test]
fn a_tracked_depth_parts_the_bodies_and_stays_near_the_cold_one() {
    let (ring, mut depths) = (ring(), 0);
    for (gap, detour) in [(None, 1.25), (Some(0.03), 1.03)] {
        let (mut tracker, options) =
            (Tracker::new(&ring, &ring), SeparateOptions { gap, ..Default::default() });
        for step in 0..if gap.is_some() { 60 } else { 400 } {
            let [a, b] = [wandering(step, 0.01, 1.1), wandering(step, -0.003, 0.1)].map(|pose| ring.at(pose));
            let warm = tracker.signed_distance(a.pose, b.pose, &options).unwrap();
            let cold = signed_distance(a, b, &SeparateOptions::default()).unwrap();
            assert_eq!(warm.colliding, cold.colliding);
            if cold.colliding {
                assert!(!collide(moved(a, &(warm.normal * -warm.distance)), b));
                assert!(
                    warm.depth_bound <= -cold.distance && warm.distance >= detour * cold.distance,
                    "{step}"
                );
                assert!(gap.is_none() || -warm.distance <= detour * warm.depth_bound);
                depths += 1;
            }
        }
    }
    assert!(depths > 150, "{depths}");
}

#[test]
fn a_tracked_depth_stays_short_when_the_budget_proves_no_gap() {
    // A block sinks through a ring, so that the way back up grows to many times the way on down.
    let (block, ring) = (cuboid([0.4; 3]), shapes::torus(3.0, 1.0, 24, 12).unwrap());
    let options = SeparateOptions { gap: Some(0.01), budget: 1, ..Default::default() };
    let mut tracker = Tracker::new(&block, &ring);
    for step in 0..45 {
        let [a, b] = [at(&block, [3.0, 1.1 - 0.05 * f64::from(step), 0.0]), at(&ring, [0.0; 3])];
        let warm = tracker.signed_distance(a.pose, b.pose, &options).unwrap();
        let cold = signed_distance(a, b, &SeparateOptions::default()).unwrap();
        assert!(cold.colliding && warm.distance >= 1.25 * cold.distance, "{step}: {warm:?}");
    }
}

#[test]
fn within_is_the_distance_against_a_threshold() {
    let (mut rng, meshes) = (rng(1), [ring(), cup(), cuboid([0.1; 3])]);
    for case in 0..450 {
        let reach = [1.0, 3.0, 3.0, 3.0, 1e4][case % 5];
        let (a, b) =
            (meshes[case % 3].at(pose(&mut rng, reach)), meshes[case / 3 % 3].at(pose(&mut rng, 0.1)));
        let found = distance(a, b);
        for limit in [0.0, 1e-300, 0.3, 1e30, found.distance * (1.0 - 1e-9), found.distance * (1.0 + 1e-9)] {
            assert_eq!(within(a, b, limit).unwrap(), found.distance <= limit, "{case}: {limit}");
        }
    }
    let (a, b) = (at(&meshes[1], [2.5, 0.0, 0.0]), at(&meshes[1], [0.0; 3]));
    assert!(within(a, b, 0.5).unwrap());
    assert!([-1.0, f64::NAN, f64::INFINITY].into_iter().all(|limit| within(a, b, limit).is_err()));
}
