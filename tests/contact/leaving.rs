use osculate::continuous::{Contact, Start, SweepOptions, sweep, sweep_leaving};
use osculate::interference::{SeparateOptions, separate};
use osculate::mesh::Posed;
use osculate::motion::{Motion, Screw};
use osculate::proximity::distance;
use osculate::{Mesh, Point, Pose, Vector, shapes};

use crate::manifolds::{bore, peg};
use crate::support::{at, cuboid, from_triangles, mapped, moved, pose, ring, rng, triangles, vector};

const TOLERANCE: f64 = 1e-6;

fn options(clearance: f64) -> SweepOptions {
    SweepOptions { tolerance: Some(TOLERANCE), clearance, ..Default::default() }
}

fn leave(a: Posed, screw: Screw, b: Posed, clearance: f64) -> Option<Contact> {
    let motions = [Motion::screw(a.pose, screw), Motion::still(b.pose)];
    sweep_leaving(a.mesh.along(&motions[0]), b.mesh.along(&motions[1]), &options(clearance)).unwrap()
}

fn shift(vector: Vector) -> Screw {
    Screw::from_velocity(&vector, &Vector::zeros(), &Point::origin()).unwrap()
}

/// A floor at a height of 0, with a wall from x = 3.
fn room() -> Mesh {
    let (floor, wall) = (cuboid([10.0, 1.0, 10.0]), cuboid([1.0, 4.0, 9.0]));
    from_triangles(triangles(at(&floor, [0.0, -0.5, 0.0])).chain(triangles(at(&wall, [3.5, 1.5, 0.0]))))
}

#[test]
fn a_resting_box_lifts_slides_spins_and_tips_but_does_not_sink() {
    let (cube, room, mut rng) = (cuboid([1.0; 3]), room(), rng(5));
    for (gap, clearance) in
        [(0.0, 0.0), (1e-7, 0.0), (1e-13, 0.0), (-3e-7, 0.0), (0.1, 0.1), (0.05, 0.1), (0.0, 0.1)]
    {
        for frame in [Pose::identity(), pose(&mut rng, 100.0)] {
            let turned = |vector: [f64; 3]| frame.rotation() * Vector::from(vector);
            let (a, b) = (moved(cube.at(frame), &turned([0.0, 0.5 + gap, 0.0])), room.at(frame));
            let time = |screw| leave(a, screw, b, clearance).map(|contact| contact.time);
            let about = |axis, point: [f64; 3], angle| {
                Screw::about(&turned(axis), &frame.place(&point.into()), angle, 0.0).unwrap()
            };
            assert_eq!(time(shift(turned([0.0, 2.0, 0.0]))), None, "{gap}");
            assert_eq!(time(shift(turned([-9.0, 0.0, 1.0]))), None, "{gap}");
            assert_eq!(time(about([0.0, 1.0, 0.0], [0.0; 3], 20.0)), None, "{gap}");
            assert_eq!(time(about([0.0, 0.0, 1.0], [-0.5, gap, 0.0], 1.5)), None, "{gap}");
            assert_eq!(time(shift(turned([0.0, -1.0, 0.0]))), Some(0.0), "{gap}");
            let wall = time(shift(turned([5.0, 0.0, 0.0]))).unwrap();
            assert!((2.5 - gap.max(0.0) - 5.0 * wall).abs() < TOLERANCE, "{gap}: {wall}");
        }
    }
}

#[test]
fn it_slides_over_a_sheet_out_of_a_corner_and_along_a_bore() {
    let (cube, room) = (cuboid([1.0; 3]), room());
    let sheet = mapped(&shapes::sheet(8.0, 8.0, 20, 20).unwrap(), |p| p - Vector::y() * 0.5);
    assert_eq!(
        leave(at(&cube, [0.0; 3]), shift(Vector::new(3.0, 0.0, 1.0)), at(&sheet, [0.0; 3]), 0.0),
        None
    );
    assert_eq!(leave(at(&cube, [2.5, 0.5, 0.0]), shift(Vector::z()), at(&room, [0.0; 3]), 0.0), None);
    let (loose, tight, bore) = (peg(9.9), peg(10.0), bore());
    assert_eq!(leave(at(&loose, [0.0, 0.0, 0.1]), shift(Vector::y() * 50.0), at(&bore, [0.0; 3]), 0.0), None);
    // With no play, no lift proves that the bodies only touch.
    let stuck = leave(at(&tight, [0.0; 3]), shift(Vector::y()), at(&bore, [0.0; 3]), 0.0).unwrap();
    assert_eq!((stuck.time, stuck.start), (0.0, Start::Touching));
}

#[test]
fn a_deep_overlap_is_a_hit_and_a_distant_start_is_a_plain_sweep() {
    let (small, large) = (cuboid([1.0; 3]), cuboid([4.0; 3]));
    let (b, up) = (at(&large, [0.0; 3]), shift(Vector::y() * 9.0));
    for (height, start) in [(2.4, Start::Touching), (0.0, Start::AInsideB)] {
        let contact = leave(at(&small, [0.0, height, 0.0]), up, b, 0.0).unwrap();
        assert_eq!((contact.time, contact.start), (0.0, start));
    }
    let (a, still) = (at(&small, [0.0, -5.0, 0.0]), Motion::still(b.pose));
    let plain = sweep(small.along(&Motion::screw(a.pose, up)), large.along(&still), &options(0.0)).unwrap();
    assert!(plain.is_some() && plain == leave(a, up, b, 0.0));
    let fine = SweepOptions { tolerance: Some(1e-11), ..Default::default() };
    assert!(
        sweep_leaving(small.along(&still), large.along(&still), &fine)
            .unwrap_err()
            .to_string()
            .contains("at least")
    );
}

#[test]
fn the_promise_holds_at_sampled_times_of_random_motions() {
    let (meshes, mut rng, mut counts) = ([ring(), cuboid([2.0, 0.5, 1.0])], rng(6), [0; 3]);
    for case in 0..240 {
        let (a, b) = (meshes[case % 2].at(pose(&mut rng, 2.5)), meshes[case / 2 % 2].at(pose(&mut rng, 0.1)));
        let (nearest, gap) = (distance(a, b), [5e-7, 0.0, -2e-7][case % 3]);
        let Some(normal) = (nearest.point_a - nearest.point_b).try_normalize(0.0) else { continue };
        let a = moved(a, &(normal * (gap - nearest.distance)));
        let screw = Screw::from_velocity(
            &(vector(&mut rng, 1.0) + normal * 0.5),
            &vector(&mut rng, 4.0),
            &nearest.point_b,
        );
        let (motion, hit) =
            (Motion::screw(a.pose, *screw.as_ref().unwrap()), leave(a, screw.unwrap(), b, 0.0));
        let until = hit.map_or(1.0, |contact| contact.time);
        for step in 0..=60 {
            let fraction = if step < 30 { 0.5f64.powi(step) } else { f64::from(step - 30) / 30.0 };
            let then = a.mesh.at(motion.pose_at(until * fraction));
            if gap > 0.0 {
                assert!(distance(then, b).distance >= gap - TOLERANCE / 8.0, "case {case}");
            } else {
                let depth = separate(then, b, &SeparateOptions::default()).unwrap().vector.norm();
                assert!(depth < TOLERANCE, "case {case}: {depth}");
            }
        }
        assert!(hit.is_none() || distance(a.mesh.at(motion.pose_at(until)), b).distance <= TOLERANCE);
        counts[usize::from(hit.is_none()) + usize::from(until > 0.0)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_box_that_hops_lands_late_and_a_pressed_one_is_hit_at_a_point_of_both() {
    let (cube, still) = (cuboid([1.0; 3]), Motion::still(Pose::identity()));
    let through = |heights: &[f64]| {
        let poses = Vec::from_iter(heights.iter().map(|&height| Pose::new(&[0.0, height, 0.0]).unwrap()));
        let path = Motion::through(&poses).unwrap();
        sweep_leaving(cube.along(&path), cube.along(&still), &options(0.0)).unwrap().unwrap()
    };
    assert!((through(&[1.0, 3.0, 0.0]).time - 5.0 / 6.0).abs() < 1e-5);
    let pressed = through(&[1.0, 0.9]);
    assert!(pressed.time == 0.0 && (pressed.point.y - 0.5).abs() < 1e-12, "{pressed:?}");
}
