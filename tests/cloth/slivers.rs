//! Meshes as CAD programs export them: long slivers, and many faces around one vertex.

use std::f64::consts::TAU;

use osculate::cloth::{CheckOptions, Cloth};
use osculate::nalgebra::Rotation3;
use osculate::{Mesh, Point, Vector};
use rand::RngExt;

use crate::support::{Rng, grid_point, joined, moved, rng};
use crate::sweep::assert_matches_brute_force;

#[derive(Clone, Copy)]
enum Caps {
    CentralFan,
    CornerFan,
    Annulus,
}

const ALL_CAPS: [Caps; 3] = [Caps::CentralFan, Caps::CornerFan, Caps::Annulus];

/// A closed cylinder or pipe along Z, whose side triangles run its whole length.
fn cylinder(sides: u32, radius: f64, length: f64, caps: Caps) -> Mesh {
    let ring = |radius: f64, z: f64| {
        let angles = (0..sides).map(move |k| TAU * f64::from(k) / f64::from(sides));
        angles.map(move |angle| Point::new(radius * angle.cos(), radius * angle.sin(), z))
    };
    let rings = [(radius, 0.0), (radius, length), (radius / 2.0, length), (radius / 2.0, 0.0)];
    let mut vertices: Vec<Point> = rings.into_iter().flat_map(|(radius, z)| ring(radius, z)).collect();
    vertices.extend([Point::origin(), Point::new(0.0, 0.0, length)]);
    let at = |ring: u32, k: u32| ring % 4 * sides + k % sides;
    let mut faces = Vec::new();
    for k in 0..sides {
        for ring in 0..if matches!(caps, Caps::Annulus) { 4 } else { 1 } {
            let [a, b, c, d] = [at(ring, k), at(ring, k + 1), at(ring + 1, k + 1), at(ring + 1, k)];
            faces.extend([[a, b, c], [a, c, d]]);
        }
        let [bottom, top] = match caps {
            Caps::CentralFan => [4 * sides, 4 * sides + 1],
            Caps::CornerFan if (1..sides - 1).contains(&k) => [0, sides],
            _ => continue,
        };
        faces.extend([[bottom, at(0, k + 1), at(0, k)], [top, at(1, k), at(1, k + 1)]]);
    }
    Mesh::new(vertices, faces).unwrap()
}

fn turned(rng: &mut Rng, mesh: &Mesh) -> Mesh {
    let rotation = Rotation3::new(Vector::from([(); 3].map(|()| rng.random_range(-2.0..2.0))));
    moved(mesh, |p| rotation * p)
}

/// On integers, with one vertex in twenty moved by up to `reach` along each axis.
fn dented(rng: &mut Rng, mesh: &Mesh, reach: [i32; 3]) -> Mesh {
    moved(mesh, |p| {
        let dent = if rng.random_ratio(1, 20) { grid_point(rng, reach).coords } else { Vector::zeros() };
        p.map(f64::round) + dent
    })
}

#[test]
fn dented_and_crossing_cylinders_match_the_oracle() {
    let mut rng = rng(1);
    for caps in ALL_CAPS {
        let (long, thin) = (cylinder(56, 200.0, 1500.0, caps), cylinder(70, 300.0, 2.0, caps));
        let (long_turned, thin_turned) = (turned(&mut rng, &long), turned(&mut rng, &thin));
        // The first is flush with a copy of itself, end to end.
        let flush = joined(&long, &moved(&long, |p| p + Vector::z() * 1500.0));
        let crossing = joined(&long_turned, &thin_turned);
        for (mesh, reach) in
            [(flush, [1; 3]), (thin, [90, 90, 1]), (long_turned, [90; 3]), (crossing, [9; 3])]
        {
            crate::check::assert_matches_oracle(&dented(&mut rng, &mesh, reach));
        }
    }
}

#[test]
fn moving_cylinders_match_brute_force() {
    let mut rng = rng(2);
    for (caps, length) in ALL_CAPS.into_iter().zip([1500.0, 900.0, 2500.0]) {
        let aligned = cylinder(48, 200.0, length, caps);
        for (start, reach, thickness) in
            [(turned(&mut rng, &aligned), [120; 3], 2.0), (aligned, [120, 120, 1], 0.0)]
        {
            let start = dented(&mut rng, &start, [1; 3]);
            let end = moved(&dented(&mut rng, &start, reach), |p| p + Vector::new(300.0, -70.0, 40.0));
            let mut cloth = Cloth::new(&start, &[]).unwrap();
            for step in [[&start, &end], [&end, &start]] {
                assert!(assert_matches_brute_force(&mut cloth, step, thickness).first.is_some());
            }
        }
    }
}

#[test]
fn a_pleated_fan_matches_the_oracle_and_brute_force() {
    let mut rng = rng(4);
    let rim = (0..150).map(|k| (TAU * f64::from(k) / 150.0, f64::from(k % 2) * 300.0));
    let rim = rim.map(|(angle, z)| Point::new(400.0 * angle.cos(), 400.0 * angle.sin(), z).map(f64::round));
    let faces = (0..150).map(|k| [k, (k + 1) % 150, 150]).collect();
    let start = Mesh::new(rim.chain([Point::origin()]).collect(), faces).unwrap();
    let end = dented(&mut rng, &start, [400, 400, 100]);
    crate::check::assert_matches_oracle(&end);
    let contacts = assert_matches_brute_force(&mut Cloth::new(&start, &[]).unwrap(), [&start, &end], 0.0);
    assert!(contacts.first.is_some());
}

#[test]
fn the_tests_grow_with_the_faces_however_a_cylinder_is_turned() {
    let mut rng = rng(3);
    for caps in ALL_CAPS {
        let aligned = cylinder(2000, 1.0, 5.0, caps);
        for mesh in [turned(&mut rng, &aligned), aligned] {
            let found =
                Cloth::new(&mesh, &[]).unwrap().check(mesh.vertices(), &CheckOptions::default()).unwrap();
            assert!(found.is_free() && found.tests < 20 * mesh.faces().len(), "{}", found.tests);
        }
    }
}
