use osculate::{Point, Sphere, SphereTree, Vector};

use crate::meshes::{awkward_meshes, cube, flipped, gap_at, on_threads, points_in, points_on};
use crate::motions::Random;
use crate::support::*;

#[test]
fn a_mesh_s_field_equals_a_scan_of_its_faces() {
    for (name, mesh) in awkward_meshes() {
        let (bounds, size) = (mesh.bounds(), mesh.bounds().diagonal());
        let mut points = [0.1, 1e3].map(|margin| points_in(&bounds.grown(margin * size), 60)).concat();
        points.extend(points_on(&mesh, 2).into_iter().step_by(11));
        let batch = mesh.signed_distance_each(&points).unwrap();
        for (point, found) in points.iter().zip(batch) {
            assert_eq!(found, mesh.signed_distance(point).unwrap(), "{name}");
            let to = |point: &Point, face| ball_to_face(&Sphere::new(*point, 0.0), &mesh, face);
            let truth = (0..mesh.faces().len()).map(|face| to(point, face)).fold(f64::INFINITY, f64::min);
            let rounding = 1e-13 * (size + point.coords.amax() + bounds.max.coords.amax()) + 1e-300;
            assert!(
                (found.distance - if mesh.contains(point) { -truth } else { truth }).abs() <= rounding,
                "{name}"
            );
            assert!(
                to(&found.point, found.face) <= rounding && (found.gradient.norm() - 1.0).abs() < 1e-12,
                "{name}"
            );
            assert!((found.point + found.gradient * found.distance - point).norm() <= rounding, "{name}");
        }
    }
}

#[test]
fn on_a_face_the_gradient_points_out_however_the_face_is_wound() {
    for mesh in [cube(2.0, [0.0; 3]), flipped(&cube(2.0, [0.0; 3]))] {
        let found = mesh.signed_distance(&Point::new(0.3, -1.0, 0.2)).unwrap();
        assert!(found.distance.abs() < 1e-15);
        assert_eq!(found.gradient, -Vector::y());
    }
}

#[test]
fn a_tree_s_field_equals_a_scan_of_its_leaves() {
    let mut random = Random::new(1);
    for count in [1, 8, 9, 700] {
        let tree = unlinked(&mut random, &[2, count]);
        let mut points = Vec::from_iter((0..3000).map(|k| Point::from(random.vector() * [1.0, 30.0][k % 2])));
        points.push(tree.leaves()[0].center);
        let batch = on_threads(3, || tree.signed_distance_each(&points)).unwrap();
        for (point, found) in points.iter().zip(batch) {
            let Sphere { center, radius } = tree.leaves()[found.sphere];
            assert_eq!(
                (found, found.distance),
                (tree.signed_distance(point).unwrap(), gap_at(tree.leaves(), point))
            );
            assert!((center + found.gradient * (radius + found.distance) - point).norm() < 1e-12);
        }
    }
}

#[test]
fn a_point_that_is_no_number_is_named() {
    let (mesh, tree) = (ring(), SphereTree::flat(vec![[0.0; 4].into()]).unwrap());
    let points = [Point::origin(), Point::new(0.0, f64::NAN, 0.0)];
    for error in
        [mesh.signed_distance_each(&points).unwrap_err(), tree.signed_distance_each(&points).unwrap_err()]
    {
        assert!(error.to_string().starts_with("point 1: a coordinate is not a number"));
    }
    assert!(mesh.signed_distance(&points[1]).is_err() && tree.signed_distance(&points[1]).is_err());
    assert!(mesh.signed_distance_each(&[]).unwrap().is_empty());
}
