//! The kinds of intersection curves.

use osculate::cloth::CurveKind::{self, Border, Closed, LoopVertex, Touch};
use osculate::cloth::{CheckOptions, Cloth};
use osculate::nalgebra::Rotation3;
use osculate::{Mesh, Point, Vector, shapes};

use crate::support::{joined, mesh, moved};

fn kinds(cloth: &Mesh, obstacles: &[Mesh]) -> Vec<CurveKind> {
    let found =
        Cloth::new(cloth, obstacles).unwrap().check(cloth.vertices(), &CheckOptions::default()).unwrap();
    assert_eq!(found.all_curves().count(), found.all_curve_kinds().count());
    found.all_curve_kinds().collect()
}

#[test]
fn each_kind_is_known_wherever_the_cloth_stands() {
    let sheet = shapes::sheet(1.0, 1.0, 9, 9).unwrap();
    let ball = moved(&shapes::sphere(0.3, 2).unwrap(), |p| p + Vector::new(0.01, 0.11, 0.02));
    let upright = |x: f64| moved(&sheet, |p| Point::new(0.5 * p.x + x, p.z + 0.3, 0.013));
    // Whitney's umbrella crosses itself along a line from its middle vertex to its border.
    let umbrella = moved(&shapes::sheet(2.0, 2.0, 8, 8).unwrap(), |p| {
        Point::new(p.x * p.z + 0.1 * p.z.powi(3), p.x, p.z * p.z + 0.03 * p.z.powi(3))
    });
    let cases = [
        (joined(&sheet, &ball), Closed),
        (joined(&sheet, &upright(0.003)), Border),
        (joined(&sheet, &upright(0.503)), Border),
        (umbrella, LoopVertex),
    ];
    for (cloth, kind) in cases {
        for offset in [0.0, 1e5] {
            let turn = Rotation3::new(Vector::new(0.3, -0.9, 0.5));
            assert_eq!(kinds(&moved(&cloth, |p| turn * p + Vector::repeat(offset)), &[]), [kind]);
        }
    }
    assert_eq!(kinds(&sheet, &[ball, upright(0.003)]), [Closed, Border]);
}

#[test]
fn a_tip_or_a_ridge_that_rests_on_a_face_only_touches() {
    let floor = mesh(&[[-20, 0, -20], [40, 0, -20], [-20, 0, 40]], &[[0, 1, 2]]);
    for height in [0, 1] {
        let corners = [[0, 0, 0], [2, height, 0], [1, 3, 1], [1, 3, -1]];
        let tetrahedron = mesh(&corners, &[[0, 1, 2], [1, 0, 3], [0, 2, 3], [1, 3, 2]]);
        assert_eq!(kinds(&joined(&floor, &tetrahedron), &[]), [Touch]);
    }
}
