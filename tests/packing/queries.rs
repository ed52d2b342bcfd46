use std::f64::consts::PI;

use osculate::{Mesh, Point, Vector, shapes};

use crate::support::*;

/// The sum of the solid angles of all faces.
pub fn winding_number(mesh: &Mesh, point: &Point) -> f64 {
    let angle = |face| {
        let [a, b, c] = mesh.triangle(face).map(|corner| (corner - point).normalize());
        2.0 * a.dot(&b.cross(&c)).atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a))
    };
    (0..mesh.faces().len()).map(angle).sum::<f64>() / (4.0 * PI)
}

#[test]
fn inside_is_where_solid_angles_say() {
    // Rays through the fans at the ends of the cylinder use the OBB tree.
    let fans = crate::broken_solids::pipe([0.0, 1.0], [0.0, 1.0], 900);
    for mesh in [builtin("gear"), builtin("knot"), fans] {
        for point in points_in(&mesh.bounds(), 300) {
            assert_eq!(mesh.contains(&point), winding_number(&mesh, &point) > 0.5);
        }
    }
}

#[test]
fn many_inside_tests_equal_single_ones() {
    let rotation = nalgebra::Rotation3::new(Vector::new(0.6, 0.7, 0.2));
    let slivers = mapped(&builtin("gear"), |p| rotation * Point::new(p.x, p.y, 60.0 * p.z));
    for (name, mesh) in
        awkward_meshes().into_iter().chain([("figure", builtin("figure")), ("slivers", slivers)])
    {
        let points = [points_in(&mesh.bounds(), 20_000), points_on(&mesh, 1)].concat();
        let one_by_one: Vec<bool> = points.iter().map(|point| mesh.contains(point)).collect();
        assert!(mesh.contains_each(&points) == one_by_one, "{name}");
    }
}

#[test]
fn rays_through_edges_and_corners_count_once() {
    let mesh = joined(&[cube(2.0, [0.0; 3]), cube(2.0, [0.0, 0.0, 4.0])]);
    for index in 0..7 * 7 * 17 {
        let point =
            Point::from([index % 7 - 3, index / 7 % 7 - 3, index / 49 - 4].map(|k| f64::from(k) / 2.0));
        let expected =
            point.x.abs() <= 1.0 && point.y.abs() <= 1.0 && point.z.abs().min((point.z - 4.0).abs()) <= 1.0;
        assert_eq!(mesh.contains(&point), expected, "{point}");
    }
}

#[test]
fn closest_points_and_rays_equal_a_scan_of_the_faces() {
    let mesh = shapes::torus(1.0, 0.4, 20, 10).unwrap();
    let faces: Vec<Mesh> = (0..mesh.faces().len())
        .map(|f| Mesh::new(mesh.triangle(f).to_vec(), vec![[0, 1, 2]]).unwrap())
        .collect();
    for pair in points_in(&mesh.bounds().grown(0.5), 200).chunks(2) {
        let (from, direction) = (pair[0], pair[1] - pair[0]);
        let nearest = faces.iter().map(|face| face.closest_point(&from).distance).reduce(f64::min);
        assert_eq!(Some(mesh.closest_point(&from).distance), nearest);
        let first = faces
            .iter()
            .filter_map(|face| face.cast_ray(&from, &direction))
            .map(|hit| hit.distance)
            .reduce(f64::min);
        assert_eq!(mesh.cast_ray(&from, &direction).map(|hit| hit.distance), first);
    }
    let corner = cube(2.0, [0.0; 3]).cast_ray(&Point::origin(), &Vector::repeat(1.0)).unwrap();
    assert_close(corner.distance, 3f64.sqrt(), 1e-15);
}
