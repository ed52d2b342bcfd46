//! The generated meshes are what their documentation says.

use std::collections::HashSet;
use std::f64::consts::{PI, TAU};

use osculate::{Aabb, Mesh, Point, Vector, formats, shapes};

fn signed_volume(mesh: &Mesh) -> f64 {
    let triangles = (0..mesh.faces().len()).map(|face| mesh.triangle(face));
    triangles.map(|[a, b, c]| a.coords.dot(&b.coords.cross(&c.coords)) / 6.0).sum()
}

/// Whether an edge of `first` passes through the inside of `second`.
fn pierces(first: [Point; 3], [a, b, c]: [Point; 3]) -> bool {
    let side = |a: Point, b: Point, c: Point, d: Point| (b - a).cross(&(c - a)).dot(&(d - a));
    (0..3).map(|k| (first[k], first[(k + 1) % 3])).any(|(p, q)| {
        let turns = [side(p, q, a, b), side(p, q, b, c), side(p, q, c, a)];
        side(a, b, c, p) * side(a, b, c, q) < -1e-24
            && (turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0))
    })
}

#[test]
fn solids_are_closed_manifolds_that_face_outward() {
    for (name, genus) in
        [("box", 0), ("sphere", 0), ("torus", 1), ("rod", 0), ("knot", 1), ("gear", 1), ("figure", 0)]
    {
        let mesh = shapes::builtin(name).unwrap();
        let edges: HashSet<_> = mesh.faces().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert_eq!(edges.len(), 3 * mesh.faces().len(), "{name} repeats an edge");
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "{name} is open");
        let euler = (mesh.vertices().len() + mesh.faces().len()) as i64 - edges.len() as i64 / 2;
        assert_eq!(euler, 2 - 2 * genus, "{name}");
        assert!(signed_volume(&mesh) > 0.0, "{name} faces inward");
    }
}

#[test]
fn no_shape_crosses_itself() {
    for name in shapes::BUILTIN_NAMES {
        let mesh = shapes::builtin(name).unwrap();
        let boxes: Vec<_> = (0..mesh.faces().len()).map(|face| Aabb::around(mesh.triangle(face))).collect();
        for i in 0..boxes.len() {
            for j in (0..i).filter(|&j| boxes[i].overlaps(&boxes[j])) {
                let (a, b) = (mesh.triangle(i), mesh.triangle(j));
                assert!(!pierces(a, b) && !pierces(b, a), "faces {i} and {j} of {name} cross");
            }
        }
    }
}

#[test]
fn generators_approach_their_exact_measures() {
    let near = |value: f64, exact: f64| assert!((value / exact - 1.0).abs() < 2e-3, "{value} is not {exact}");
    assert_eq!(signed_volume(&shapes::cuboid(Vector::new(1.0, 2.0, 3.0)).unwrap()), 6.0);
    near(signed_volume(&shapes::sphere(2.0, 5).unwrap()), 32.0 / 3.0 * PI);
    near(signed_volume(&shapes::torus(2.0, 0.5, 200, 100).unwrap()), TAU * 2.0 * PI * 0.25);
    let sheet = shapes::sheet(2.0, 3.0, 4, 5).unwrap();
    near(sheet.area(), 6.0);
    assert_eq!(sheet.faces().len(), 40);
    assert!((0..40).map(|face| sheet.triangle(face)).all(|[a, b, c]| (b - a).cross(&(c - a)).y > 0.0));
}

#[test]
fn bad_arguments_are_named() {
    for (result, words) in [
        (shapes::builtin("teapot"), "box, sphere, torus"),
        (shapes::cuboid(Vector::new(1.0, 0.0, 1.0)), "side"),
        (shapes::sphere(f64::NAN, 1), "radius"),
        (shapes::sphere(1.0, usize::MAX), "limit"),
        (shapes::torus(1.0, 1.0, 8, 8), "less than"),
        (shapes::torus(1.0, 0.5, 2, 8), "3 segments"),
        (shapes::torus(1.0, 0.5, usize::MAX, usize::MAX), "limit"),
        (shapes::sheet(1.0, 1.0, 0, 1), "1 segment"),
        (shapes::sheet(1.0, 1.0, usize::MAX, 1), "limit"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_data_folder_holds_the_builtin_shapes() {
    for name in shapes::BUILTIN_NAMES {
        let file = formats::read_mesh(format!("{}/data/{name}.obj", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let shape = shapes::builtin(name).unwrap();
        assert!(
            file.vertices() == shape.vertices() && file.faces() == shape.faces(),
            "data/{name}.obj is stale: cargo run --no-default-features --example write_shapes"
        );
    }
}
