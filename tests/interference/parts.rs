//! Meshes of many parts, whose containment is tested over a hierarchy.

use osculate::continuous::{SweepOptions, sweep};
use osculate::interference::intersect;
use osculate::mesh::SolidKind;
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

/// Each face with corners of its own, drawn in towards its centroid by `fraction`.
fn cracked(mesh: &Mesh, fraction: f64) -> Mesh {
    let shrunk =
        |[a, b, c]: [Point; 3]| [a, b, c].map(|p| p + ((a - p) + (b - p) + (c - p)) * (fraction / 3.0));
    from_triangles(triangles(at(mesh, [0.0; 3])).map(shrunk))
}

#[test]
fn a_chain_of_parts_through_the_hole_of_a_soup_collides() {
    let link = cuboid([0.1, 0.09, 0.1]);
    for (crack, step) in [(1e-6, 0.1), (1e-6, -0.1), (0.02, 0.1), (0.02, -0.1)] {
        let soup = cracked(&cup(), crack);
        let links =
            (0..30).flat_map(|k| triangles(at(&link, [0.0, 1.5 + step * (f64::from(k) - 14.5), 0.0])));
        assert_eq!(soup.solid_kind(), SolidKind::Soup);
        assert!(collide(at(&from_triangles(links), [0.0; 3]), at(&soup, [0.0; 3])), "{crack}, {step}");
    }
}

#[test]
fn a_hole_is_capped_although_the_faces_are_cracked() {
    let (soup, cube, still) = (cracked(&cup(), 1e-6), cuboid([0.5; 3]), Motion::still(Pose::identity()));
    assert!(!collide(at(&cube, [0.0, 0.9, 0.0]), at(&soup, [0.0; 3])));
    let fall = Motion::between(Pose::new(&[0.0, 2.0, 0.0]).unwrap(), Pose::identity());
    let entry = sweep(cube.along(&fall), soup.along(&still), &SweepOptions::default()).unwrap().unwrap();
    assert!(entry.through_hole && (entry.time - 0.625).abs() < 1e-4, "{entry:?}");
}

#[test]
fn loops_close_across_cracks() {
    let (mut rng, whole) = (rng(3), ring());
    let broken = cracked(&whole, 1e-6);
    for _ in 0..40 {
        let pose = pose(&mut rng, 0.8);
        let [expected, found] = [&whole, &broken].map(|mesh| intersect(mesh.at(pose), at(mesh, [0.0; 3])));
        assert!(
            found.open_curves.is_empty() && found.loops.iter().all(|points| points.first() == points.last())
        );
        assert!((found.loop_normal - expected.loop_normal).norm() < 1e-4);
    }
}
