//! Meshes of many parts, whose containment is tested over a hierarchy.

use osculate::continuous::{SweepOptions, sweep};
use osculate::motion::{Frame, FrameTree, Motion, Screw};
use osculate::proximity::collide;
use osculate::world::{Forecast, forecast};
use osculate::{Mesh, Point, Pose, Vector, shapes};

use crate::support::*;

/// The faces of a ball, each shrunk about its centroid so that it is a part of its own.
fn shards(radius: f64, scale: f64) -> Vec<[Point; 3]> {
    let shrunk = |corners: [Point; 3]| {
        let centroid = Point::from((corners[0].coords + corners[1].coords + corners[2].coords) / 3.0);
        corners.map(|corner| centroid + (corner - centroid) * scale)
    };
    triangles(at(&shapes::sphere(radius, 1).unwrap(), [0.0; 3])).map(shrunk).collect()
}

#[test]
fn many_parts_collide_if_any_one_does() {
    let (mut rng, mut enclosed) = (rng(1), 0);
    for case in 0..400 {
        // Two rows of tiles, with a gap between them that a wall can pass through.
        let tile = |k: usize| {
            let corner = Point::new(0.05 * (k / 2) as f64 - 0.5, [0.002, -0.042][k % 2], 0.0);
            [corner, corner + Vector::x() * 0.048, corner + Vector::y() * 0.04]
        };
        let parts = if case % 2 == 0 { (0..40).map(tile).collect() } else { shards(0.3, 0.9) };
        let (whole, outer) = (from_triangles(parts.clone()), [cup(), cuboid([2.0; 3])][case / 2 % 2].clone());
        let pose = match case % 8 {
            0 | 2 | 4 => Pose::new(&[0.1, [1.0, -1.0, 1.01][case / 8 % 3], vector(&mut rng, 1.1).z]).unwrap(),
            _ => pose(&mut rng, 1.3),
        };
        let b = at(&outer, [0.0; 3]);
        let expected = parts.iter().any(|part| collide(from_triangles([*part]).at(pose), b));
        assert_eq!(
            (collide(whole.at(pose), b), collide(b, whole.at(pose))),
            (expected, expected),
            "case {case}"
        );
        enclosed += usize::from(expected && plain_distance(whole.at(pose), b) > 0.0);
    }
    assert!(enclosed > 100, "{enclosed}");
}

#[test]
fn the_first_part_to_enter_a_hole_ends_a_sweep_and_a_forecast() {
    let (mut rng, cup, options) =
        (rng(2), cup(), SweepOptions { tolerance: Some(1e-6), ..Default::default() });
    let (parts, still) = (shards(0.3, 0.9), Motion::still(Pose::identity()));
    let whole = from_triangles(parts.clone());
    for _ in 0..8 {
        let start = pose(&mut rng, 0.2).translated(&(Vector::y() * 2.0)).unwrap();
        let screw =
            Screw::from_velocity(&(Vector::y() * -2.0), &vector(&mut rng, 0.3), &Point::new(0.0, 2.0, 0.0))
                .unwrap();
        let motion = Motion::screw(start, screw);
        let entry = |mesh: &Mesh| sweep(mesh.along(&motion), cup.along(&still), &options).unwrap().unwrap();
        let first = parts.iter().map(|part| entry(&from_triangles([*part])).time).fold(1.0, f64::min);
        assert!(entry(&whole).through_hole && (entry(&whole).time - first).abs() < 2e-6);

        let mut frames = FrameTree::default();
        let frame = frames.add(Frame::WORLD, start, screw).unwrap();
        let bodies = [(frame, at(&whole, [0.0; 3]).into()), (Frame::WORLD, at(&cup, [0.0; 3]).into())];
        let Ok(Forecast::Contact { time, .. }) = forecast(&frames, bodies, 0.0..=1.0, &options) else {
            panic!()
        };
        let collides = |time| collide(whole.at(motion.pose_at(time)), at(&cup, [0.0; 3]));
        assert!((time - first).abs() < 2e-6 && !collides(time) && collides(time + 1e-5));
    }
}
