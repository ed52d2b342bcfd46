use std::f64::consts::{FRAC_PI_2, TAU};

use osculate::continuous::{Contact, Feature, FeaturePair, Start, SweepOptions, sweep};
use osculate::mesh::Interior;
use osculate::motion::{Motion, Screw};
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Vector, shapes};

use crate::support::{PAIRS, Random, judge, peer_distance, times, top_speed};

fn tight() -> SweepOptions {
    SweepOptions { tolerance: Some(1e-7), ..Default::default() }
}

fn pose(text: &str) -> Pose {
    text.parse().unwrap()
}

fn block(x: f64, y: f64, z: f64) -> Mesh {
    shapes::cuboid(Vector::new(x, y, z)).unwrap()
}

fn against_still(a: &Mesh, motion: &Motion, b: &Mesh) -> Option<Contact> {
    sweep(a.along(motion), b.along(&Motion::still(Pose::identity())), &tight()).unwrap()
}

/// Each lies within 1 of its origin.
fn bodies() -> [Mesh; 5] {
    let needle = Mesh::new(vec![Point::origin(), Point::new(0.9, 0.0, 0.0)], vec![[0, 1, 1]]);
    let (ring, sheet) = (shapes::torus(0.6, 0.15, 24, 8), shapes::sheet(1.2, 1.2, 6, 6));
    [
        ring.unwrap(),
        block(1.8, 0.003, 0.003),
        sheet.unwrap(),
        shapes::sphere(0.3, 2).unwrap(),
        needle.unwrap(),
    ]
}

#[test]
fn sweeps_match_plain_advancement_either_way_round() {
    let (mut random, meshes, mut hits) = (Random::new(1), bodies(), 0);
    for case in 0..500 {
        let (a, b) = (&meshes[case % 5], &meshes[case / 5 % 4]);
        let motions = [random.motion(1 + case / 20 % 4, 1.2), random.motion(case % 7, 0.4)];
        let (clearance, tolerance) = ([0.0, 0.0, 0.1][case % 3], [1e-4, 1e-7][case % 2]);
        let options = SweepOptions { tolerance: Some(tolerance), clearance, ..Default::default() };
        let (a, b) = (a.along(&motions[0]), b.along(&motions[1]));
        let gap =
            |time| distance(a.mesh.at(a.motion.pose_at(time)), b.mesh.at(b.motion.pose_at(time))).distance;
        let (first, second) = if case % 11 < 5 { (a, b) } else { (b, a) };
        let contact = sweep(first, second, &options).unwrap();
        let speed = top_speed(&motions[0], 1.0) + top_speed(&motions[1], 1.0);
        if judge(case, contact.map(|contact| contact.time), tolerance, speed, |time| gap(time) - clearance) {
            let Contact { time, point, normal, distance, .. } = contact.unwrap();
            assert!(distance > clearance && distance <= clearance + tolerance, "case {case}");
            for (body, side) in [(first, 0.5), (second, -0.5)] {
                let on_body =
                    body.motion.pose_at(time).isometry().inverse() * (point + normal * distance * side);
                assert!(body.mesh.closest_point(&on_body).distance < 1e-9, "case {case}");
            }
            hits += 1;
        }
    }
    assert!(hits > 150, "{hits}");
}

#[test]
fn scaling_by_a_power_of_two_changes_nothing() {
    let (mut random, [ring, rod, ..]) = (Random::new(2), bodies());
    for _ in 0..40 {
        let (start, axis, angle) = (random.pose(0.8), random.vector(), random.between(0.0, 9.0));
        let [plain, tiny, huge] = [1.0, 2f64.powi(-70), 2f64.powi(80)].map(|scale| {
            let scaled = |mesh: &Mesh| {
                Mesh::new(mesh.vertices().iter().map(|p| p * scale).collect(), mesh.faces().to_vec()).unwrap()
            };
            let mut numbers: [f64; 7] = start.into();
            numbers[..3].iter_mut().for_each(|number| *number *= scale);
            let screw = Screw::about(&axis, &Point::origin(), angle, 0.5 * scale).unwrap();
            let (motion, rest) =
                (Motion::screw(Pose::new(&numbers).unwrap(), screw), Motion::still(Pose::identity()));
            let contact =
                sweep(scaled(&rod).along(&motion), scaled(&ring).along(&rest), &SweepOptions::default());
            contact.unwrap().map(|contact| (contact.time, contact.features))
        });
        assert_eq!((plain, plain), (tiny, huge));
    }
}

#[test]
fn features_under_a_screw_match_plain_advancement() {
    let (mut random, mut hits) = (Random::new(3), 0);
    for case in 0..1500 {
        let (pair, corners) = (PAIRS[case % 2], random.corners());
        let screw = random.motion(1 + case % 3, 1.0).screw_at(0.0);
        let (clearance, moving) =
            ([0.0, 0.05][case / 2 % 2], if pair == FeaturePair::VertexFace { 1 } else { 2 });
        let hit = pair.screw(&corners, &screw, &SweepOptions { clearance, ..tight() }).unwrap();
        let gap = |time| {
            let pose = screw.pose_at(&Pose::identity(), time).unwrap();
            let placed =
                std::array::from_fn(|i| if i < moving { pose.place(&corners[i]) } else { corners[i] });
            peer_distance(pair, &placed) - clearance
        };
        let speed = screw.velocity_at(&corners[0]).norm().max(screw.velocity_at(&corners[1]).norm());
        if judge(case, hit.map(|hit| hit.time), 1e-7, speed, gap) {
            let hit = hit.unwrap();
            assert!(hit.normal.dot(&screw.velocity_at(&hit.point)) < 1e-6, "case {case}");
            hits += 1;
        }
    }
    assert!(hits > 150, "{hits}");
}

#[test]
fn flush_and_degenerate_triangles_stop_within_the_finest_tolerance() {
    let (mut random, options) =
        (Random::new(4), SweepOptions { tolerance: Some(1e-10), clearance: 0.0, ..Default::default() });
    for case in 0..2000 {
        let flat = case % 2 == 0;
        let [a, b] = [(); 2].map(|()| {
            Mesh::new((0..3).map(|_| random.grid_vector(flat).into()).collect(), vec![[0, 1, 2]]).unwrap()
        });
        let start = random.pose(1.0);
        let axis = start.rotation() * Vector::ith(case % 3, 1.0);
        let (point, slide) = (start.place(&random.grid_vector(flat).into()), [0.0, 2.0][case / 6 % 2]);
        let motion =
            Motion::screw(start, Screw::about(&axis, &point, [0.0, TAU][case / 12 % 2], slide).unwrap());
        let contact = sweep(a.along(&motion), b.along(&Motion::still(start)), &options).unwrap();
        let gap = |time| distance(a.at(motion.pose_at(time)), b.at(start)).distance;
        let time = contact.map(|contact| contact.time);
        assert!(time.is_none_or(|time| gap(time) <= 1e-10), "case {case}");
        assert!(
            time == Some(0.0) || times(1.0, 16).all(|t| t >= time.unwrap_or(2.0) || gap(t) > 1e-13),
            "case {case}"
        );
    }
}

#[test]
fn a_contact_names_its_features() {
    let (cube, slab) = (block(1.0, 1.0, 1.0), block(9.0, 1.0, 9.0));
    let falling =
        |turn: &str| Motion::between(pose(&format!("1,3,2,{turn}")), pose(&format!("1,0,2,{turn}")));
    let corner = against_still(&cube, &falling("0.3,0.1,0.2,0.93"), &slab).unwrap();
    assert!(matches!(corner.features, [Feature::Vertex(_), Feature::Face(_)]));
    assert!((corner.normal - Vector::y()).norm() < 1e-12 && (corner.point.y - 0.5).abs() < 1e-7);
    let edge = against_still(&cube, &falling("0.3,0,0,0.95"), &block(0.01, 1.0, 9.0));
    assert_eq!(edge, None);
    let crossing = Motion::between(pose("0,3,2,0.3,0,0.01,0.95"), pose("0,0,2,0.3,0,0.01,0.95"));
    let edges = against_still(&cube, &crossing, &block(0.01, 1.0, 9.0)).unwrap();
    assert!(matches!(edges.features, [Feature::Edge(_), Feature::Edge(_)]));
}

#[test]
fn the_start_and_the_end_count() {
    let (small, large) = (block(1.0, 1.0, 1.0), block(3.0, 3.0, 3.0));
    let outcome = |a, from, to, b| {
        against_still(a, &Motion::between(pose(from), pose(to)), b)
            .map(|contact| (contact.start, contact.time))
    };
    assert_eq!(outcome(&small, "0,2,0", "0,9,0", &large), Some((Start::Touching, 0.0)));
    assert_eq!(outcome(&small, "0,0,0", "0,9,0", &large), Some((Start::AInsideB, 0.0)));
    assert_eq!(outcome(&large, "0,0,0", "0,0,0", &small), Some((Start::BInsideA, 0.0)));
    assert_eq!(outcome(&small, "0,3,0", "0,3,0", &large), None);
    assert!(
        outcome(&small, "0,9,0", "0,2,0", &large).is_some_and(|(_, time)| 1.0 - 1e-7 < time && time <= 1.0)
    );
    assert!(
        outcome(&small, "0,1e5,0", "0,-1e5,0", &large).is_some_and(|(_, time)| (time - 0.49999).abs() < 1e-9)
    );
}

#[test]
fn sliding_at_a_small_gap_ends() {
    let (cube, rod, gap) = (block(1.0, 1.0, 1.0), block(4.0, 0.01, 0.01), 2e-7);
    let screw = |axis, angle, slide| Screw::about(&axis, &Point::origin(), angle, slide).unwrap();
    let at = |y: f64| Pose::new(&[0.0, y, 0.0]).unwrap();
    let passes =
        |mesh, height, screw| against_still(mesh, &Motion::screw(at(height + gap), screw), mesh).is_none();
    assert!(passes(&cube, 1.0, screw(Vector::x(), 0.0, 5.0)));
    assert!(passes(&cube, 1.0, screw(Vector::y(), 500.0 * TAU, 0.0)));
    assert!(passes(&cube, 1.0, screw(Vector::y(), 20.0 * TAU, gap)));
    assert!(passes(&rod, 0.01, screw(Vector::x(), 0.0, 5.0)));
    assert!(!passes(&cube, 1.0, screw(Vector::y(), 50.0 * TAU, -2.0 * gap)));

    // Two bodies that tumble as one have no relative motion at all.
    let [upper, lower] =
        [1.0 + gap, 0.0].map(|y| Motion::screw(at(y), screw(Vector::new(1.0, 2.0, 3.0), 300.0, 9.0)));
    assert_eq!(sweep(cube.along(&upper), cube.along(&lower), &tight()).unwrap(), None);

    // An edge that pivots about a still one, with their common normal turning all the while.
    let corners = [[0.0, gap, -1.0], [0.0, gap, 1.0], [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]].map(Point::from);
    let pivot = screw(Vector::new(1.0, 1.0, 0.0), FRAC_PI_2 / 2.0, 0.0);
    assert_eq!(FeaturePair::EdgeEdge.screw(&corners, &pivot, &tight()).unwrap(), None);
}

#[test]
fn a_spin_finds_a_contact_at_the_very_end_of_its_first_turn() {
    let corners = [[1.0, 0.001, 0.0], [0.5, 0.0, -1.0], [3.0, 0.0, 0.0], [0.5, 0.0, 1.0]].map(Point::from);
    let spin = Screw::about(&Vector::z(), &Point::origin(), 10.0 * TAU, 0.0).unwrap();
    let hit = FeaturePair::VertexFace.screw(&corners, &spin, &tight()).unwrap().unwrap();
    assert!((hit.time * 10.0 * TAU - (TAU - 0.001)).abs() < 1e-6);
}

#[test]
fn margins_out_of_range_are_refused() {
    let (cube, motion) = (block(1.0, 1.0, 1.0), Motion::still(pose("1e12,0,0")));
    for (tolerance, clearance, cause) in [
        (Some(1e-9), 0.0, "give at least"),
        (None, 0.0, "too small for how far out"),
        (Some(0.0), 0.0, "above 0"),
        (None, f64::NAN, "clearance"),
    ] {
        let refusal = sweep(
            cube.along(&motion),
            cube.along(&motion),
            &SweepOptions { tolerance, clearance, ..Default::default() },
        );
        assert!(refusal.unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_resting_body_gets_the_normal_of_what_it_rests_on() {
    let (cube, sheet) = (block(1.0, 1.0, 1.0), shapes::sheet(3.0, 3.0, 2, 2).unwrap());
    let normal = |a, numbers: &[f64], b| {
        against_still(a, &Motion::still(Pose::new(numbers).unwrap()), b).unwrap().normal
    };
    for (axis, sign, aside) in (0..18).map(|k| (k % 3, [1.0, -1.0][k / 3 % 2], [0.0, 0.25, -0.5][k / 6])) {
        let up = Vector::ith(axis, sign);
        assert_eq!(normal(&cube, (up + Vector::ith((axis + 1) % 3, aside)).as_slice(), &cube), up);
    }
    for sign in [1.0, -1.0] {
        assert_eq!(normal(&cube, &[0.0, 0.5 * sign, 0.0], &sheet), Vector::y() * sign);
        assert_eq!(normal(&sheet, &[0.0, 0.5 * sign, 0.0], &cube), Vector::y() * sign);
    }
}

#[test]
fn getting_inside_by_a_hole_is_reported_no_later_than_collide_sees_it() {
    let (mut random, cube, still) = (Random::new(5), block(2.0, 2.0, 2.0), Motion::still(Pose::identity()));
    let walls = cube.faces().iter().filter(|face| face.iter().any(|&v| cube.vertices()[v as usize].y < 1.0));
    let cup = Mesh::new(cube.vertices().to_vec(), walls.copied().collect()).unwrap();
    let (ball, mut entries) = (shapes::sphere(0.3, 1).unwrap(), 0);
    for case in 0..60 {
        let path = [2.0, random.between(0.0, 1.2), 2.0]
            .map(|height| random.pose(0.2).translated(&(Vector::y() * height)).unwrap());
        let motion = Motion::through(&path).unwrap();
        let bodies = [ball.along(&motion), cup.along(&still)];
        let contact = sweep(bodies[case % 2], bodies[1 - case % 2], &tight()).unwrap();
        let collides = |time| collide(ball.at(motion.pose_at(time)), cup.at(Pose::identity()));
        assert!(!times(contact.map_or(1.0, |contact| contact.time), 400).any(collides), "case {case}");
        if let Some(contact) = contact.filter(|contact| contact.through_hole) {
            let sunk = motion.pose_at(contact.time).translated(&(Vector::y() * -1e-7)).unwrap();
            assert!(collide(ball.at(sunk), cup.at(Pose::identity())), "case {case}");
            entries += 1;
        }
    }
    assert!(entries > 20, "{entries}");
    let dropped = Motion::between(pose("0,2,0"), pose("0,-2,0"));
    let floor = against_still(&ball, &dropped, &cup.with_interior(Interior::Sheet)).unwrap();
    assert!(!floor.through_hole && (floor.point.y + 1.0).abs() < 1e-6);
}

#[test]
fn an_axle_with_both_ends_in_open_sockets_is_inside_neither() {
    let (cube, mut vertices, mut faces) = (block(2.0, 2.0, 2.0), Vec::new(), Vec::new());
    for side in [1.0, -1.0] {
        let is_wall = |face: &&[u32; 3]| face.iter().any(|&v| cube.vertices()[v as usize].y * side > 0.0);
        faces.extend(cube.faces().iter().filter(is_wall).map(|face| face.map(|v| v + vertices.len() as u32)));
        vertices.extend(cube.vertices().iter().map(|vertex| vertex + Vector::y() * 1.1 * side));
    }
    let (sockets, axle) = (Mesh::new(vertices, faces).unwrap(), block(0.2, 1.0, 0.2));
    let drilling = |slide| {
        let screw = Screw::about(&Vector::y(), &Point::origin(), 3.0 * TAU, slide).unwrap();
        against_still(&axle, &Motion::screw(pose("0.1,0,0"), screw), &sockets)
    };
    assert!(!collide(axle.at(pose("0.1,0,0")), sockets.at(Pose::identity())));
    assert_eq!(drilling(0.3), None);
    // Its lower end passes the upper socket's mouth after a slide of 0.6.
    let contact = drilling(1.0).unwrap();
    assert!(contact.through_hole && (0.6 - 1e-6..=0.6).contains(&contact.time), "{contact:?}");
}

#[test]
fn a_shaft_that_spins_close_to_its_bore_is_followed_to_the_end() {
    let (bore, shaft) = (shapes::torus(1.0, 0.3, 24, 8).unwrap(), shapes::torus(0.5, 0.19, 24, 8).unwrap());
    let drilling = |shaft: &Mesh, turns: f64, slide| {
        let screw = Screw::about(&Vector::y(), &Point::origin(), turns * TAU, slide).unwrap();
        let motion = Motion::screw(pose("0,-0.4,0"), screw);
        (against_still(shaft, &motion, &bore).map(|contact| contact.time), motion)
    };
    assert_eq!(drilling(&shaft, 10_000.0, 0.8).0, None);
    let wide = shapes::torus(0.55, 0.19, 24, 8).unwrap();
    let (time, motion) = drilling(&wide, 40.0, 0.8);
    let gap = |time| distance(wide.at(motion.pose_at(time)), bore.at(Pose::identity())).distance;
    assert!(judge(0, time, 1e-7, top_speed(&motion, 1.0), gap));
}

#[test]
fn a_contact_reports_the_tolerance_that_was_used() {
    let cube = block(1.0, 1.0, 1.0);
    let [near, far] = [0.0, 1e9].map(|x| {
        let [from, to, rest] = [3.0, 0.0, 0.0].map(|y| Pose::new(&[x, y, 0.0]).unwrap());
        let (falling, still) = (Motion::between(from, to), Motion::still(rest));
        sweep(cube.along(&falling), cube.along(&still), &SweepOptions::default()).unwrap().unwrap()
    });
    assert_eq!(near.tolerance, 1e-6 * 3f64.sqrt());
    assert!(far.tolerance > 100.0 * near.tolerance && far.distance <= far.tolerance);

    let corners = [[0.2, 1.0, 0.2], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|p| Point::from(p) + Vector::x() * 1e9);
    let fall = Screw::about(&Vector::y(), &corners[0], 0.0, -2.0).unwrap();
    let hit = FeaturePair::VertexFace.screw(&corners, &fall, &SweepOptions::default());
    assert!(hit.unwrap().unwrap().tolerance > Some(1e-4));
}

#[test]
fn straight_travel_with_spin_matches_plain_advancement() {
    let (mut random, meshes, mut hits) = (Random::new(9), bodies(), 0);
    for case in 0..200 {
        let (a, b, start) = (&meshes[case % 5], &meshes[case / 5 % 4], random.pose(1.5));
        let center = Point::from(random.vector() * 0.3);
        let (travel, turn) = (start.translation() * -1.7, random.vector() * [1.0, 9.0][case % 2]);
        let flight = Motion::spinning(start, &center, &travel, &turn).unwrap();
        assert!((flight.pose_at(0.3).place(&center) - start.place(&center) - travel * 0.3).norm() < 1e-12);
        let ends = [random.pose(0.4), random.pose(0.4)];
        let (other, other_speed) = match case % 3 {
            0 => (Motion::straight_through(&ends, &Point::origin()).unwrap(), 5.0),
            _ => {
                let screws = random.motion(case % 7, 0.4);
                let speed = top_speed(&screws, 1.0);
                (screws, speed)
            }
        };
        let (a, b) = (a.along(&flight), b.along(&other));
        let gap = |time| distance(a.mesh.at(flight.pose_at(time)), b.mesh.at(other.pose_at(time))).distance;
        let contact = if case % 11 < 5 { sweep(a, b, &tight()) } else { sweep(b, a, &tight()) }.unwrap();
        let speed = travel.norm() + 1.6 * turn.norm() + other_speed;
        hits += usize::from(judge(case, contact.map(|contact| contact.time), 1e-7, speed, gap));
    }
    assert!(hits > 60, "{hits}");
}
