use std::f64::consts::TAU;

use osculate::nalgebra::Rotation3;
use osculate::{Mesh, Vector};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{assert_refused, boundary, mesh};

fn polygon(corners: &[Vector]) -> osculate::Result<Mesh> {
    let vertices: String = corners.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    let indices: String = (1..=corners.len()).map(|index| format!(" {index}")).collect();
    mesh("a.obj", format!("{vertices}f{indices}\n"))
}

fn outline(count: usize) -> Vec<(u32, u32)> {
    (0..count as u32).map(|k| (k, (k + 1) % count as u32)).collect()
}

#[test]
fn concave_faces_keep_their_area_and_winding() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..200 {
        let count = rng.random_range(4..120);
        let turn = Rotation3::new(Vector::from_fn(|_, _| rng.random_range(-3.0..3.0)));
        let mut corner = |k: usize| {
            let angle = TAU * k as f64 / count as f64;
            turn * Vector::new(angle.cos(), angle.sin(), 0.0) * rng.random_range(0.1..1.0)
        };
        let corners: Vec<Vector> = (0..count).map(&mut corner).collect();
        let area: f64 = (0..count).map(|k| corners[k].cross(&corners[(k + 1) % count]).norm() / 2.0).sum();
        let mesh = polygon(&corners).unwrap();
        assert_eq!(mesh.faces().len(), count - 2);
        assert!((mesh.area() - area).abs() < 1e-12);
        assert_eq!(boundary(&mesh), outline(count));
    }
}

/// On a small grid, corners lie in line, coincide and cross over.
#[test]
fn no_outline_opens_a_mesh() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..1000 {
        let count = rng.random_range(4..12);
        let mut coordinate = || f64::from(rng.random_range(0..4));
        let corners: Vec<Vector> = (0..count).map(|_| Vector::new(coordinate(), coordinate(), 0.0)).collect();
        assert_eq!(boundary(&polygon(&corners).unwrap()), outline(count), "{corners:?}");
    }
}

#[test]
fn a_recut_face_keeps_its_place_in_the_order() {
    let text = "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 1 1\nf 1 2 3 4\nf 2 2 2\n";
    let mesh = mesh("a.obj", text).unwrap();
    assert_eq!((mesh.faces()[0], mesh.faces()[3], mesh.area()), ([0; 3], [1; 3], 4.0));
}

#[test]
fn a_huge_concave_face_is_refused() {
    let count = osculate::formats::limits::MAX_CONCAVE_CORNERS + 1;
    let zigzag: Vec<Vector> = (0..count).map(|k| Vector::new(k as f64, (k % 2) as f64, 0.0)).collect();
    assert_refused(polygon(&zigzag), "more than the limit");
}
