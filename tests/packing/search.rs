//! The search of `tight`: on tubes, from given spheres, and under limits.

use osculate::measure::union_volume;
use osculate::pack::{Budget, Method, PackOptions, grow_to_cover, pack, verify};
use osculate::{Mesh, Point, Sphere, Vector, shapes};

use crate::broken_solids::pipe;
use crate::support::*;

/// A faceted ball of radius 1, drawn out along z.
fn capsule(length: f64) -> Mesh {
    mapped(&shapes::sphere(1.0, 3).unwrap(), |p| p + Vector::z() * (length / 2.0).copysign(p.z + 1e-9))
}

fn waste(mesh: &Mesh, spheres: &[Sphere]) -> f64 {
    union_volume(spheres).unwrap() - mesh.volume().unwrap().value
}

#[test]
fn a_row_on_the_axis_of_a_tube_is_no_better() {
    for (mesh, count) in [(capsule(12.0), 20), (capsule(12.0), 70), (pipe([0.8, 1.0], [-6.0, 6.0], 16), 48)] {
        let on_axis = |k: usize| Point::new(0.0, 0.0, 12.0 * k as f64 / (count - 1) as f64 - 6.0);
        let row =
            grow_to_cover(&mesh, &Vec::from_iter((0..count).map(|k| Sphere::new(on_axis(k), 0.9)))).unwrap();
        let found = packed(&turned(&mesh), Method::Tight, Budget::Spheres(count));
        assert!(waste(&mesh, found.leaves()) < 1.03 * waste(&mesh, &row), "{count}");

        let hurried = PackOptions {
            start: row.clone(),
            budget: Budget::Spheres(count),
            time_limit: Some(0.0),
            ..no_retries()
        };
        assert!(
            waste(&mesh, pack(&mesh, &hurried).unwrap().leaves()) < 1.0001 * waste(&mesh, &row),
            "{count}"
        );
    }
}

#[test]
fn a_thin_ring_is_not_taken_for_a_band_of_a_tube() {
    let ring = shapes::torus(1.0, 0.05, 64, 8).unwrap();
    assert!(
        packed(&ring, Method::Tight, Budget::Spheres(32)).leaves().iter().all(|sphere| sphere.radius < 0.2)
    );
}

#[test]
fn the_lowest_effort_beats_medial_on_a_ring() {
    let mesh = shapes::torus(2.0, 0.5, 48, 24).unwrap();
    let of = |method, seed| {
        let options = PackOptions { method, seed, budget: Budget::Spheres(36), effort: 1, ..no_retries() };
        waste(&mesh, pack(&mesh, &options).unwrap().leaves())
    };
    assert!((1..4).all(|seed| of(Method::Tight, seed) < of(Method::Medial, seed)));
}

#[test]
fn given_spheres_are_a_start_however_many_they_are() {
    let mesh = builtin("gear");
    let given = |method, count| packed(&mesh, method, Budget::Spheres(count)).leaves().to_vec();
    let good = given(Method::Tight, 20);
    for (start, most) in [
        (good.clone(), 1.005),
        (given(Method::Inner, 5), 1.3),
        (given(Method::Octree, 200), 1.3),
        (vec![Sphere::new(Point::origin(), 1.0); 40], 1.3),
    ] {
        let options = PackOptions { start, budget: Budget::Spheres(20), effort: 2, ..no_retries() };
        let found = pack(&mesh, &options).unwrap();
        verify(&mesh, &found, &options).unwrap();
        assert!(waste(&mesh, found.leaves()) < most * waste(&mesh, &good), "{}", options.start.len());
    }
    let options = PackOptions { start: good.clone(), budget: Budget::MaxProtrusion(0.15), ..no_retries() };
    verify(&mesh, &pack(&mesh, &options).unwrap(), &options).unwrap();
    let refusal = pack(&mapped(&mesh, |p| p * 1e3), &options).unwrap_err().to_string();
    assert!(refusal.contains("do not fit"), "{refusal}");
    assert!(PackOptions { method: Method::Medial, ..options.clone() }.check().is_err());
    assert!(PackOptions { budget: Budget::tree(8), ..options }.check().is_err());
}

#[test]
fn no_time_still_gives_a_proven_cover() {
    let (mesh, tree) = (builtin("gear"), Budget::Tree { branch: 8, depth: 3 });
    for (budget, kept) in [
        (Budget::Spheres(900), Budget::Spheres(1)),
        (tree, tree),
        (Budget::MaxProtrusion(0.02), Budget::Spheres(1)),
    ] {
        let options = PackOptions { budget, effort: 9, time_limit: Some(0.0), ..no_retries() };
        verify(&mesh, &pack(&mesh, &options).unwrap(), &PackOptions { budget: kept, ..options }).unwrap();
    }
    let ample = PackOptions { budget: Budget::Spheres(9), time_limit: Some(f64::INFINITY), ..no_retries() };
    assert_eq!(pack(&mesh, &ample).unwrap(), packed(&mesh, Method::Tight, Budget::Spheres(9)));
    assert!(PackOptions { time_limit: Some(f64::NAN), ..ample }.check().is_err());
}

#[test]
fn a_protrusion_out_of_reach_is_refused_before_any_search() {
    let progress = osculate::Progress::new(|stage, _| panic!("it began: {stage}"));
    let options = PackOptions { budget: Budget::MaxProtrusion(0.002), progress, ..Default::default() };
    let plate = shapes::cuboid(Vector::new(100.0, 60.0, 1.0)).unwrap();
    let refusal = pack(&turned(&plate), &options).unwrap_err().to_string();
    // A sphere of radius 1/2 holds two disks of area about π times the limit. That is a floor: the edges, which
    // only small spheres fit, need about as many again.
    let expected = 100.0 * 60.0 / (std::f64::consts::PI * 0.002);
    let count: f64 = refusal.split(' ').skip_while(|&word| word != "about").nth(1).unwrap().parse().unwrap();
    assert!((expected..4.0 * expected).contains(&count), "{refusal}");
}

#[test]
fn a_trees_leaves_waste_little_more_than_a_flat_set() {
    let mesh = builtin("figure");
    let [tree, flat] = [Budget::Tree { branch: 8, depth: 2 }, Budget::Spheres(64)]
        .map(|budget| waste(&mesh, packed(&mesh, Method::Tight, budget).leaves()));
    assert!(tree < 1.35 * flat, "{tree} and {flat}");
}
