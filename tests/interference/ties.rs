//! Fans and flush faces, where many pairs of faces tie and are culled by a plane.

use std::f64::consts::{PI, TAU};

use osculate::continuous::{SweepOptions, sweep};
use osculate::interference::{SeparateOptions, intersect, separate};
use osculate::motion::{Motion, Screw};
use osculate::nalgebra::Isometry3;
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Vector};
use rand::RngExt;

use crate::support::*;

/// Two fans on the unit circle, with their hubs at the heights `top` and -1. One rim vertex is raised by `burr`.
fn spindle(top: f64, burr: f64, rng: &mut Rng) -> Mesh {
    const SIDES: u32 = 96;
    let angles = (0..SIDES).map(|k| TAU * f64::from(k) / f64::from(SIDES));
    let mut vertices: Vec<Point> = angles.map(|angle| Point::new(angle.cos(), angle.sin(), 0.0)).collect();
    vertices[rng.random_range(0..SIDES as usize)].z += burr;
    vertices.extend([Point::new(0.0, 0.0, top), Point::new(0.0, 0.0, -1.0)]);
    let faces = (0..SIDES).flat_map(|k| [[k, (k + 1) % SIDES, SIDES], [(k + 1) % SIDES, k, SIDES + 1]]);
    Mesh::new(vertices, faces.collect()).unwrap()
}

/// Two flat or pointed spindles, and their poses when A hangs upside down `gap` above B, turned together.
fn facing(case: usize, gap: f64, rng: &mut Rng) -> ([Mesh; 2], [Pose; 2]) {
    let (tops, burr) = ([[0.0, 0.0], [0.5, 0.5], [0.5, 0.0]][case % 3], [0.0, 1e-9, 3e-6, 0.0][case % 4]);
    let aside = if tops[1] == 0.0 { 0.3 * (case % 2) as f64 } else { 0.0 };
    let together = if case.is_multiple_of(5) { Pose::identity() } else { pose(rng, 3.0) };
    let above = Isometry3::new(Vector::new(aside, 0.0, tops[0] + tops[1] + gap), Vector::x() * PI);
    (tops.map(|top| spindle(top, burr, rng)), [(together.isometry() * above).try_into().unwrap(), together])
}

#[test]
fn collide_and_distance_equal_a_scan_of_all_faces() {
    let mut rng = rng(1);
    for case in 0..36 {
        let (meshes, poses) = facing(case, [0.1, 1e-6, 5e-10][case / 12], &mut rng);
        let (a, b) = (meshes[0].at(poses[0]), meshes[1].at(poses[1]));
        let expected = plain_distance(a, b);
        assert_eq!(collide(a, b), expected == 0.0, "case {case}");
        assert!((distance(a, b).distance - expected).abs() < 1e-13, "case {case}");
    }
}

#[test]
fn a_landing_is_neither_late_nor_early() {
    let (mut rng, options) = (rng(2), SweepOptions { tolerance: Some(1e-7), ..Default::default() });
    for case in 0..24 {
        let (meshes, poses) = facing(case, 0.5, &mut rng);
        let (up, hub) = (poses[1].rotation() * Vector::z(), Point::from(*poses[1].translation()));
        let screw = |angle, slide| Screw::about(&up, &hub, angle, slide).unwrap();
        let motions = [
            Motion::screw(poses[0], screw((case / 12) as f64, -1.0)),
            Motion::screw(poses[1], screw(0.3, 0.0)),
        ];
        let time = sweep(meshes[0].along(&motions[0]), meshes[1].along(&motions[1]), &options)
            .unwrap()
            .unwrap()
            .time;
        // The gap only shrinks, so it is enough to look at the reported time.
        let gap =
            plain_distance(meshes[0].at(motions[0].pose_at(time)), meshes[1].at(motions[1].pose_at(time)));
        assert!(0.0 < gap && gap <= 1e-7 && (time - 0.5).abs() < 1e-5, "case {case}: {gap} at {time}");
    }
}

#[test]
fn flush_discs_part_by_their_depth() {
    let mut rng = rng(3);
    for case in [0, 3, 6, 9] {
        let (meshes, poses) = facing(case, -0.01, &mut rng);
        let (a, b) = (meshes[0].at(poses[0]), meshes[1].at(poses[1]));
        let found = separate(a, b, &SeparateOptions { probes: 64, ..Default::default() }).unwrap();
        assert!((found.vector.norm() - 0.01).abs() < 1e-5 && found.retries == 0, "case {case}");
        assert!(!plain_collide(moved(a, &found.vector), b));
    }
}

#[test]
fn a_curve_closes_across_a_face_with_no_area() {
    // A tetrahedron whose edge 0-1 is split at vertex 4 on one side, and mended by a face along it.
    let vertices =
        [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4], [2, 0, 0]].map(|p| Point::from(p.map(f64::from)));
    let faces = vec![[0, 2, 1], [0, 4, 3], [4, 1, 3], [0, 1, 4], [0, 3, 2], [1, 2, 3]];
    let (mended, wall) = (Mesh::new(vertices.to_vec(), faces).unwrap(), cuboid([10.0; 3]));
    let found = intersect(at(&mended, [0.0; 3]), at(&wall, [8.0, 0.3, 0.1]));
    assert_eq!((found.loops.len(), found.open_curves.len()), (1, 0));
    assert!((found.overlap_volume.unwrap() - 1.0 / 6.0).abs() < 1e-12);
}
