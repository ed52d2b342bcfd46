use std::array::from_fn;

use osculate::continuous::FeaturePair::{self, EdgeEdge, VertexFace};
use osculate::continuous::{FeatureHit, LinearOptions};
use osculate::{Point, Vector};

use crate::support::{PAIRS, Random, peer_distance, times};

type Frames = [[Point; 4]; 2];

fn test(pair: FeaturePair, [start, end]: &Frames) -> Option<FeatureHit> {
    pair.linear(start, end, &LinearOptions::default()).unwrap()
}

fn at([start, end]: &Frames, time: f64) -> [Point; 4] {
    from_fn(|i| start[i].lerp(&end[i], time))
}

/// A vertex from `from` to `to`, and the unit triangle at rest in the plane z = 0.
fn over_triangle(from: [f64; 3], to: [f64; 3]) -> Frames {
    [from, to].map(|vertex| [vertex, [0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(Point::from))
}

#[test]
fn a_contact_built_with_no_rounding_is_found_in_time() {
    let mut random = Random::new(1);
    for case in 0..4000 {
        let (pair, flat, time) = (PAIRS[case % 2], case % 3 == 0, (case % 17) as f64 / 16.0);
        let mut corners: [Point; 4] = from_fn(|_| random.grid_vector(flat).into());
        let [u, v] = [case % 5, case / 5 % 5].map(|quarters| quarters as f64 / 4.0);
        match pair {
            VertexFace => corners[0] = corners[1].lerp(&corners[2], u).lerp(&corners[3], v),
            EdgeEdge => {
                let shift = corners[2].lerp(&corners[3], v) - corners[0].lerp(&corners[1], u);
                (corners[0], corners[1]) = (corners[0] + shift, corners[1] + shift);
            }
        }
        let speeds: [Vector; 4] = from_fn(|_| random.grid_vector(flat));
        let frames = [0.0, 1.0].map(|t| from_fn(|i| corners[i] + speeds[i] * (t - time)));
        let hit = pair.linear(
            &frames[0],
            &frames[1],
            &LinearOptions { until: time, clearance: 0.0, ..Default::default() },
        );
        let hit = hit.unwrap().unwrap_or_else(|| panic!("case {case} was missed"));
        assert!(hit.time <= time && pair.distance(&at(&frames, hit.time)) < 2e-5, "case {case}");
        assert!((hit.normal.norm() - 1.0).abs() < 1e-12, "case {case}");
    }
}

#[test]
fn answers_survive_swaps_and_exact_changes_of_frame() {
    let mut random = Random::new(2);
    for case in 0..3000 {
        let pair = PAIRS[case % 2];
        let step = [1.0, 0.1][case / 2 % 2];
        let frames: Frames = from_fn(|_| from_fn(|_| Point::from(random.grid_vector(case % 3 == 0) * step)));
        let order = if pair == VertexFace { [0, 3, 2, 1] } else { [3, 2, 0, 1] };
        let scale = 2f64.powi([0, 1022, -960, 110, -300][case % 5]);
        let changed = frames.map(|c| order.map(|i| Point::new(-c[i].z, c[i].x, c[i].y) * scale));
        let [first, second] = [frames, changed].map(|frames| test(pair, &frames));
        assert_eq!(first.is_some(), second.is_some(), "case {case}");
        assert_eq!(first.is_some(), test(pair, &[frames[1], frames[0]]).is_some(), "case {case} backwards");
        if let (Some(first), Some(second)) = (first, second) {
            assert!((first.time - second.time).abs() <= 1e-6, "case {case}");
            assert!((second.normal.norm() - 1.0).abs() < 1e-12 && second.weights.iter().all(|w| *w >= 0.0));
        }
    }
}

#[test]
fn the_smallest_step_tells_a_hit_from_a_miss() {
    let hit = |from, to| test(VertexFace, &over_triangle(from, to)).map(|hit| hit.time);
    let is_just_before = |time: Option<f64>, truth: f64| time.is_some_and(|t| truth - 1e-8 < t && t <= truth);
    let (tiny, past) = (5e-324, 0.5f64.next_up());
    assert!(is_just_before(hit([0.5, 0.5, 1.0], [0.5, 0.5, -2.0]), 1.0 / 3.0));
    assert_eq!(hit([0.5, past, 1.0], [0.5, past, -2.0]), None);
    assert!(is_just_before(hit([0.2, 0.2, 1.0], [0.2, 0.2, 0.0]), 1.0));
    assert_eq!(hit([0.2, 0.2, 1.0], [0.2, 0.2, tiny]), None);
    assert!(is_just_before(hit([0.2, 0.2, 0.0], [0.2, 0.2, 1.0]), 0.0));
    assert_eq!(hit([-1.0, 0.2, tiny], [1.0, 0.2, tiny]), None);
    assert!(is_just_before(hit([-1.0, 0.2, tiny], [1.0, 0.2, -tiny]), 0.5));
    assert!(is_just_before(hit([-1e308, 0.2, 0.0], [1e308, 0.2, 0.0]), 0.5));
}

#[test]
fn a_hit_names_the_meeting_point_and_the_side_of_approach() {
    let mut random = Random::new(3);
    let mut hits = 0;
    for pair in PAIRS.repeat(1500) {
        let frames = [random.corners(), random.corners()];
        let Some(hit) = test(pair, &frames) else { continue };
        let split = if pair == VertexFace { 1 } else { 2 };
        let points = |time| {
            let corners = at(&frames, time);
            [0..split, split..4].map(|side| side.map(|i| corners[i].coords * hit.weights[i]).sum::<Vector>())
        };
        assert!(points(hit.time).iter().all(|point| (point - hit.point.coords).norm() < 1e-7));
        let [first, second] = points(hit.time - 1e-3);
        assert!(hit.normal.dot(&(first - second)) > 0.0);
        let corners = at(&frames, hit.time);
        assert!(hit.normal.dot(&(corners[3] - corners[2])).abs() < 1e-5);
        hits += 1;
    }
    assert!(hits > 200);
    let sliding = test(VertexFace, &over_triangle([-1.0, 0.3, 0.0], [1.0, 0.3, 0.0])).unwrap();
    assert!((sliding.normal + Vector::x()).norm() < 1e-6);
}

#[test]
fn a_clearance_is_kept_until_the_hit_and_reached_at_it() {
    let mut random = Random::new(4);
    for case in 0..2000 {
        let (pair, clearance) = (PAIRS[case % 2], [0.2, 1e-2, 1e-6][case % 3]);
        let (frames, until) = ([random.corners(), random.corners()], [1.0, 0.6][case / 2 % 2]);
        let scale = 2f64.powi([0, 0, 0, 700, -700][case % 5]);
        let [start, end] = frames.map(|corners| corners.map(|corner| corner * scale));
        let hit = pair
            .linear_time(
                &start,
                &end,
                &LinearOptions { until, clearance: clearance * scale, ..Default::default() },
            )
            .unwrap();
        let distance = |time| peer_distance(pair, &at(&frames, time));
        assert!(
            hit == Some(0.0) || times(hit.unwrap_or(until), 100).all(|t| distance(t) > clearance - 1e-12)
        );
        assert!(hit.is_none_or(|time| distance(time) <= clearance * 1.0001 + 1e-12), "case {case}");
        let touch = test(pair, &frames).filter(|touch| touch.time < until);
        assert!(touch.is_none_or(|touch| hit.is_some_and(|time| time <= touch.time)), "case {case}");
    }
}

#[test]
fn degenerate_features_stop_at_their_clearance_and_not_before() {
    let mut random = Random::new(5);
    for case in 0..4000 {
        let (pair, clearance) = (PAIRS[case % 2], [0.5, 1e-3, 1e-9][case % 3]);
        let turn = *random.pose(1.0).isometry();
        let frames: Frames = from_fn(|_| from_fn(|_| turn * Point::from(random.grid_vector(case % 5 < 3))));
        let hit = pair
            .linear_time(
                &frames[0],
                &frames[1],
                &LinearOptions { until: 1.0, clearance, ..Default::default() },
            )
            .unwrap();
        let distance = |time| pair.distance(&at(&frames, time));
        assert!(hit.is_none_or(|time| distance(time) <= clearance * 1.0001 + 1e-13), "case {case}");
        assert!(hit == Some(0.0) || times(hit.unwrap_or(1.0), 12).all(|t| distance(t) > clearance - 1e-13));
    }
}

#[test]
fn a_vertex_that_rides_a_turning_face_just_outside_the_clearance_passes() {
    // The face turns a right angle about x. The vertex's height is least halfway, at 1e-6 / √2.
    let start = [[0.3, 0.3, 1e-6], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(Point::from);
    let end = start.map(|p| Point::new(p.x, -p.z, p.y));
    let hit = |clearance| {
        VertexFace
            .linear_time(&start, &end, &LinearOptions { until: 1.0, clearance, ..Default::default() })
            .unwrap()
    };
    assert_eq!(hit(0.705e-6), None);
    assert!(hit(0.71e-6).is_some_and(|time| (0.4..0.5).contains(&time)));
}

#[test]
fn numbers_out_of_range_are_refused() {
    let [start, end] = over_triangle([0.2, 0.2, 1.0], [0.2, f64::NAN, 2.0]);
    let refusal = |end, until, clearance| {
        VertexFace
            .linear(&start, end, &LinearOptions { until, clearance, ..Default::default() })
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(&end, 1.0, 0.0).contains("not a finite number"));
    assert!(refusal(&start, 1.5, 0.0).contains("until"));
    assert!(refusal(&start, 1.0, -1.0).contains("clearance"));
}
