//! Near pairs and safe moves.

use nalgebra::Rotation3;
use osculate::cloth::{Cloth, Near, NearOptions, Positions, StepOptions, SweepOptions};
use osculate::continuous::FeaturePair;
use osculate::{Mesh, Point, Vector, shapes};
use rand::RngExt;

use crate::support::{crumpled, joined, moved, on_threads, rng, soup, spindle};
use crate::sweep::features;

pub fn within(within: f64) -> NearOptions {
    NearOptions { within, ..Default::default() }
}

/// The vector from the second witness point to the first.
fn between(kind: FeaturePair, corners: [Point; 4], weights: [f64; 4]) -> Vector {
    let signs = [1.0, if kind == FeaturePair::EdgeEdge { 1.0 } else { -1.0 }, -1.0, -1.0];
    assert!(weights.iter().all(|&w| w >= 0.0) && (weights.iter().sum::<f64>() - 2.0).abs() < 1e-12);
    (0..4).map(|k| (corners[k] - corners[0]) * weights[k] * signs[k]).sum()
}

pub fn assert_matches_brute_force(cloth: &mut Cloth, mesh: &Mesh, distance: f64) -> Near {
    let at = |corners: [u32; 4]| corners.map(|vertex| mesh.vertices()[vertex as usize]);
    let all =
        features(mesh).into_iter().map(|(kind, corners, _)| (kind, corners, kind.distance(&at(corners))));
    let (expected, near) = (
        Vec::from_iter(all.filter(|pair| pair.2 <= distance)),
        cloth.near(mesh.vertices(), &within(distance)).unwrap(),
    );
    let with_faces = near.vertex_face.iter().map(|pair| {
        let [a, b, c] = mesh.faces()[pair.face as usize];
        ((FeaturePair::VertexFace, [pair.vertex, a, b, c], pair.distance), pair.weights, pair.normal)
    });
    let with_edges = near.edge_edge.iter().map(|pair| {
        let [[a, b], [c, d]] = pair.edges;
        ((FeaturePair::EdgeEdge, [a, b, c, d], pair.distance), pair.weights, pair.normal)
    });
    let found: Vec<_> = with_faces.chain(with_edges).collect();
    assert_eq!(Vec::from_iter(found.iter().map(|pair| pair.0)), expected);
    for ((kind, corners, distance), weights, normal) in found {
        let error = (between(kind, at(corners), weights) - normal * distance).norm();
        assert!(error <= 1e-7 * mesh.bounds().diagonal() && (normal.norm() - 1.0).abs() < 1e-12);
    }
    near
}

#[test]
fn degenerate_soups_match_brute_force() {
    let mut rng = rng(21);
    for case in 0..600 {
        let soup = soup(&mut rng, case);
        assert_matches_brute_force(
            &mut Cloth::new(&soup, &[]).unwrap(),
            &soup,
            [0.0, 0.5, 1.0, 1e20][case % 4],
        );
    }
}

#[test]
fn turned_far_and_tiny_cloth_and_fans_of_slivers_match_brute_force() {
    let (mut rng, turn) = (rng(22), Rotation3::new(Vector::new(0.4, 0.9, -0.3)));
    let pipe = spindle(60.0, 30.0, 70);
    let layers = |mesh: &Mesh, gap: f64| joined(mesh, &moved(mesh, |p| p + Vector::new(0.3, 1.0, 0.2) * gap));
    for (scale, shift, gap) in [(1.0, 0.0, 3.0), (1.0, 1e9, 1.0), (1e-20, 0.0, 1e-5), (1e20, 1e21, 1e-9)] {
        for mesh in [layers(&crumpled(&mut rng, 7, [50.0; 3]), gap), pipe.clone()] {
            let mesh = moved(&mesh, |p| turn * p * scale + Vector::repeat(shift));
            let near =
                assert_matches_brute_force(&mut Cloth::new(&mesh, &[]).unwrap(), &mesh, 2.0 * gap * scale);
            assert!(gap < 3.0 || !near.edge_edge.is_empty());
        }
    }
}

/// The layers creep towards each other and apart, slowly enough for a list to be kept, and now and then jump.
#[test]
fn a_creeping_cloth_never_gets_a_stale_list() {
    let mut rng = rng(26);
    let sheet = crumpled(&mut rng, 3, [5.0; 3]);
    let (both, floor) = (
        joined(&sheet, &moved(&sheet, |p| p + Vector::y() * 11.0)),
        moved(&sheet, |p| p - Vector::y() * 12.0),
    );
    let new = Cloth::new(&both, std::slice::from_ref(&floor)).unwrap();
    let (mut cloth, mut alone) = (new.clone(), Cloth::new(&both, &[]).unwrap());
    let (mut now, mut body, mut counts) = (both.clone(), floor, std::collections::BTreeSet::new());
    for step in 0..900 {
        let (pace, mut vertex) = (0.07 * (f64::from(step) / 25.0).cos(), 0..);
        let jumper = if step % 37 == 0 { rng.random_range(0..32) } else { 32 };
        // First all of the cloth sinks, then its upper layer, and then the obstacle rises.
        now = moved(&now, |p| {
            let vertex = vertex.next().unwrap();
            let sinks = step < 314 || step < 628 && vertex >= 16;
            let jitter = Vector::from_fn(|_, _| rng.random_range(-1.0..1.0));
            p - Vector::y() * pace * f64::from(u8::from(sinks)) * 2.0
                + jitter * if vertex == jumper { 2.0 } else { 0.005 }
        });
        body = moved(&body, |p| p + Vector::y() * if step < 628 { 0.0 } else { 2.0 * pace });
        let at = Positions {
            cloth: now.vertices(),
            obstacles: Vec::from_iter((step >= 600).then_some(body.vertices())),
        };
        let distance = [9.0, 9.0, 10.5, 3.0][step as usize / 11 % 4];
        let near = cloth.near(at.clone(), &within(distance)).unwrap();
        assert_eq!(near, new.clone().near(at, &within(distance)).unwrap(), "step {step}");
        assert_matches_brute_force(&mut alone, &now, distance);
        counts.insert([near.edge_edge.len(), near.obstacles[0].edge_edge.len()]);
    }
    assert!(counts.len() > 40, "{counts:?}");
}

#[test]
fn every_contact_of_a_sweep_has_its_weights_and_normal() {
    let mut rng = rng(23);
    let [start, end] = [(); 2].map(|()| crumpled(&mut rng, 12, [150.0; 3]));
    let options = SweepOptions { thickness: 0.5, ..Default::default() };
    let found = Cloth::new(&start, &[]).unwrap().sweep(start.vertices(), end.vertices(), &options).unwrap();
    let check = |kind, corners: [u32; 4], time: f64, weights, normal: Vector| {
        let at = corners.map(|v| start.vertices()[v as usize].lerp(&end.vertices()[v as usize], time));
        assert!(time == 0.0 || (between(kind, at, weights) - normal * 0.5).norm() < 1e-4);
    };
    assert!(found.vertex_face.len() > 10 && found.edge_edge.len() > 10);
    for hit in found.vertex_face {
        let [a, b, c] = start.faces()[hit.face as usize];
        check(FeaturePair::VertexFace, [hit.vertex, a, b, c], hit.time, hit.weights, hit.normal);
    }
    for hit in found.edge_edge {
        let [[a, b], [c, d]] = hit.edges;
        check(FeaturePair::EdgeEdge, [a, b, c, d], hit.time, hit.weights, hit.normal);
    }
}

#[test]
fn safe_moves_match_brute_force_and_keep_every_gap() {
    let mut rng = rng(24);
    for thickness in [0.0, 2.0] {
        let sheet = crumpled(&mut rng, 5, [9.0; 3]);
        let mesh = joined(&sheet, &moved(&sheet, |p| p + Vector::y() * (0.5 + 0.2 * (p.x + 230.0))));
        let (options, pairs) = (StepOptions { thickness, ..Default::default() }, features(&mesh));
        let moves =
            Cloth::new(&mesh, &[]).unwrap().safe_moves(mesh.vertices(), 12.0, &options).unwrap().cloth;
        let (mut expected, mut radii) = (vec![12.0_f64; moves.len()], moves.iter());
        let mut direction = || Vector::from_fn(|_, _| rng.random_range(-1.0..1.0)).normalize();
        let after = moved(&mesh, |p| p + direction() * *radii.next().unwrap());
        for (kind, corners, _) in pairs {
            let [gap, left] =
                [&mesh, &after].map(|at| kind.distance(&corners.map(|v| at.vertices()[v as usize])));
            let kept = thickness.min(0.9 * gap);
            corners.iter().for_each(|&v| expected[v as usize] = expected[v as usize].min(0.4 * (gap - kept)));
            assert!(left > kept);
        }
        assert!(moves.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-9));
        assert!(moves.contains(&12.0) && moves.iter().any(|&radius| radius < 4.0));
    }
}

#[test]
fn threads_do_not_matter() {
    let mesh = crumpled(&mut rng(25), 70, [40.0; 3]);
    let near =
        |threads| on_threads(threads, || Cloth::new(&mesh, &[]).unwrap().near(mesh.vertices(), &within(3.0)));
    assert_eq!(near(1).unwrap(), near(3).unwrap());
}

#[test]
fn bad_input_is_refused_and_a_large_thickness_gets_a_warning() {
    let sheet = shapes::sheet(4.0, 4.0, 4, 4).unwrap();
    let (mut cloth, at) = (Cloth::new(&sheet, &[]).unwrap(), sheet.vertices());
    for distance in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(cloth.near(at, &within(distance)).unwrap_err().to_string().contains("`within` must"));
        assert!(cloth.safe_moves(at, distance, &StepOptions::default()).is_err());
    }
    assert!(cloth.near(&at[1..], &within(1.0)).unwrap_err().to_string().contains("25 vertices, but 24"));
    assert!(
        cloth.thickness_warning(0.7).is_none()
            && cloth.thickness_warning(0.8).unwrap().contains("32 of the 32")
    );
}
