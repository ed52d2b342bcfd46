//! Witnesses, and gradients against central differences.

use osculate::interference::{SeparateOptions, intersect, separate, signed_distance};
use osculate::mesh::{Feature, Posed};
use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::proximity::{Distance, distance};
use osculate::{SphereTree, Vector, shapes};

use crate::support::*;

const STEP: f64 = 1e-5;

/// The body after `amount` of one component of its twist.
fn twisted(body: Posed<'_>, component: usize, amount: f64) -> Posed<'_> {
    let (Isometry3 { rotation, translation }, step) =
        (*body.pose.isometry(), Vector::ith(component % 3, amount));
    let (shift, turn) = if component < 3 { (step, Vector::zeros()) } else { (Vector::zeros(), step) };
    let pose =
        Isometry3::from_parts((translation.vector + shift).into(), UnitQuaternion::new(turn) * rotation);
    body.mesh.at(pose.try_into().unwrap())
}

/// Checks each of the twelve slopes on which the two one-sided differences agree, and counts those.
fn smooth_slopes(bodies: [Posed; 2], gradients: [[f64; 6]; 2], value: impl Fn([Posed; 2]) -> f64) -> usize {
    let middle = value(bodies);
    let is_smooth = |&index: &usize| {
        let [ahead, behind] = [STEP, -STEP].map(|step| {
            let mut bodies = bodies;
            bodies[index / 6] = twisted(bodies[index / 6], index % 6, step);
            (value(bodies) - middle) / step
        });
        let (slope, is_smooth) = (gradients[index / 6][index % 6], (ahead - behind).abs() < 1e-3);
        assert!(!is_smooth || ((ahead + behind) / 2.0 - slope).abs() < 1e-3, "{index}: {slope} for {ahead}");
        is_smooth
    };
    (0..12).filter(is_smooth).count()
}

fn assert_witnesses(bodies: [Posed; 2], found: &Distance) {
    assert!((found.point_a - found.point_b - found.normal * found.distance).norm() < 1e-7, "{found:?}");
    assert!((found.normal.norm() - 1.0).abs() < 1e-12);
    for (side, point) in [found.point_a, found.point_b].into_iter().enumerate() {
        let (face, weights) = (found.faces.unwrap()[side], found.weights.unwrap()[side]);
        let blend: Vector = bodies[side].triangle(face).iter().zip(weights).map(|(p, w)| p.coords * w).sum();
        assert!((blend - point.coords).norm() < 1e-7);
        let corners = bodies[side].mesh.faces()[face].into_iter().zip(weights);
        let mut used = Vec::from_iter(corners.filter(|&(_, weight)| weight > 0.0).map(|(vertex, _)| vertex));
        used.sort_unstable();
        match found.features.unwrap()[side] {
            Feature::Vertex(vertex) => assert_eq!(used, [vertex]),
            Feature::Edge(ends) => assert_eq!(used, ends),
            Feature::Face(named) => assert_eq!((used.len(), named), (3, face)),
        }
    }
}

fn signed([a, b]: [Posed; 2]) -> Distance {
    signed_distance(a, b, &SeparateOptions { probes: 64, ..Default::default() }).unwrap()
}

#[test]
fn a_signed_distance_has_its_witnesses_and_its_slopes() {
    let (mut rng, meshes) =
        (rng(1), [ring(), cuboid([0.5, 1.0, 2.0]), shapes::sheet(2.0, 2.0, 2, 2).unwrap()]);
    let (mut smooth, mut overlaps, mut creases) = (0, 0, 0);
    for case in 0..48 {
        let bodies @ [a, b] = [meshes[case % 3].at(pose(&mut rng, 1.3)), meshes[0].at(pose(&mut rng, 0.4))];
        let found = signed(bodies);
        assert_witnesses(bodies, &found);
        if found.colliding {
            let plain = separate(a, b, &SeparateOptions { probes: 64, ..Default::default() }).unwrap();
            assert!((plain.lower_bound..=plain.vector.norm() + 1e-8).contains(&-found.distance));
            assert!(!plain_collide(moved(a, &(found.normal * -found.distance)), b));
            let one_contact = (found.point_a.coords - a.pose.translation()).cross(&found.normal);
            creases +=
                usize::from((one_contact - Vector::from_row_slice(&found.gradient_a[3..])).norm() > 0.01);
            overlaps += 1;
        } else {
            assert_eq!(found, distance(a, b));
        }
        smooth +=
            smooth_slopes(bodies, [found.gradient_a, found.gradient_b], |bodies| signed(bodies).distance);
    }
    assert!(
        smooth > 46 * 12 && (15..45).contains(&overlaps) && creases >= 3,
        "{smooth} {overlaps} {creases}"
    );
}

#[test]
fn a_box_keeps_its_normal_as_it_sinks_through_a_touch() {
    let (die, floor) = (cuboid([1.0; 3]), cuboid([9.0, 1.0, 9.0]));
    for height in [0.25, 1e-12, 0.0, -1e-12, -1e-6, -0.25] {
        let bodies = [at(&die, [2.0, 1.0 + height, -1.0]), at(&floor, [0.0; 3])];
        let found = signed(bodies);
        assert_witnesses(bodies, &found);
        assert!(
            (found.distance - height).abs() < 1e-7 && (found.normal - Vector::y()).norm() < 1e-6,
            "{found:?}"
        );
        assert_eq!((found.colliding, found.distance < 0.0), (height <= 0.0, height < 0.0));
    }
}

#[test]
fn an_enclosed_body_has_a_depth_and_a_wedged_one_no_normal() {
    let (die, block) = (cuboid([1.0; 3]), cuboid([4.0; 3]));
    let found = signed([at(&die, [0.0, 0.0, -0.5]), at(&block, [0.0; 3])]);
    assert!((found.distance + 2.0).abs() < 1e-7 && (found.normal + Vector::z()).norm() < 1e-6);
    let vice = from_triangles([-2.5, 2.5].into_iter().flat_map(|x| triangles(at(&block, [x, 0.0, 0.0]))));
    let found = signed([at(&die, [0.0; 3]), at(&vice, [0.0; 3])]);
    assert_eq!(
        (found.colliding, found.distance, found.normal, found.faces),
        (true, 0.0, Vector::zeros(), None)
    );
    let directed = SeparateOptions { direction: Some(Vector::x()), ..Default::default() };
    assert!(signed_distance(at(&die, [9.0; 3]), at(&die, [0.0; 3]), &directed).is_err());
}

#[test]
fn the_distance_of_a_sphere_tree_has_its_slopes() {
    let (mut rng, ring) = (rng(2), ring());
    let tree = SphereTree::flat(vec![[-1.0, 0.0, 0.0, 0.3].into(), [1.0, 0.5, 0.0, 0.2].into()]).unwrap();
    let measure = |[a, b]: [Posed; 2]| tree.distance(&a.pose, b.mesh, &b.pose);
    for _ in 0..10 {
        let bodies = [ring.at(pose(&mut rng, 3.0)), ring.at(pose(&mut rng, 0.5))];
        let found = measure(bodies);
        assert_eq!(
            smooth_slopes(bodies, [found.gradient_a, found.gradient_b], |at| measure(at).distance),
            12
        );
    }
}

#[test]
fn the_overlap_volume_has_its_slopes_far_from_the_origin_too() {
    let (mut rng, meshes) = (rng(3), [ring(), mapped(&cuboid([0.5, 1.0, 2.0]), |p| p + Vector::x())]);
    for case in 0..20 {
        let place = Vector::repeat([0.0, 1e3][case / 2 % 2]);
        let bodies @ [a, b] = [case % 2, 0].map(|k| moved(meshes[k].at(pose(&mut rng, 0.6)), &place));
        let found = intersect(a, b);
        let gradients = [found.overlap_gradient_a, found.overlap_gradient_b].map(Option::unwrap);
        assert!(smooth_slopes(bodies, gradients, |[a, b]| intersect(a, b).overlap_volume.unwrap()) >= 11);
    }
    assert_eq!(intersect(at(&cup(), [0.0; 3]), at(&meshes[0], [0.0; 3])).overlap_gradient_a, None);
}
