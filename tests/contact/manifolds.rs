use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_4, TAU};

use osculate::contact::{ContactOptions, ContactPoint, contacts};
use osculate::interference::{SeparateOptions, separate};
use osculate::mesh::Posed;
use osculate::nalgebra::Isometry3;
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Vector, shapes};

use crate::support::{
    at, cuboid, from_triangles, mapped, moved, plain_distance, pose, ring, rng, triangles, vector,
};

fn within(a: Posed, b: Posed, within: f64) -> Vec<ContactPoint> {
    let found = contacts(a, b, &ContactOptions { within, ..Default::default() }).unwrap();
    assert!(found.is_sorted_by_key(|contact| contact.distance) && ids(&found).len() == found.len());
    assert!(found.iter().all(|contact| (contact.normal.norm() - 1.0).abs() < 1e-12));
    found
}

fn ids(found: &[ContactPoint]) -> BTreeSet<u64> {
    found.iter().map(|contact| contact.id).collect()
}

fn placed(translation: [f64; 3], turn: Vector) -> Pose {
    Isometry3::new(translation.into(), turn).try_into().unwrap()
}

/// How far the ends of a contact are from the two surfaces.
fn off_surface([a, b]: [Posed; 2], contact: &ContactPoint) -> f64 {
    let off = |body: Posed, half: f64| {
        let end = contact.point + contact.normal * (half * contact.distance);
        body.mesh.closest_point(&body.pose.isometry().inverse_transform_point(&end)).distance
    };
    off(a, 0.5).max(off(b, -0.5))
}

#[track_caller]
fn assert_rests(found: &[ContactPoint], count: usize, normal: Vector, gap: f64) {
    let is_right = |c: &ContactPoint| (c.normal - normal).norm() < 1e-6 && (c.distance - gap).abs() < 1e-6;
    assert!(found.len() == count && found.iter().all(is_right), "gap {gap}: {found:#?}");
}

/// A solid of revolution about Y, from an outline of radii and heights that closes or ends on the axis.
pub fn turned(outline: &[[f64; 2]], sides: u32) -> Mesh {
    let point = |[radius, height]: [f64; 2], side: u32| {
        let (sin, cos) = (TAU * f64::from(side % sides) / f64::from(sides)).sin_cos();
        Point::new(radius * sin, height, radius * cos)
    };
    from_triangles(outline.windows(2).flat_map(|ends| {
        (0..sides).flat_map(move |side| {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, k)| point(ends[end], side + k));
            [[a, b, c], [a, c, d]]
        })
    }))
}

pub fn peg(radius: f64) -> Mesh {
    turned(&[[0.0, -25.0], [radius, -25.0], [radius, 25.0], [0.0, 25.0]], 64)
}

pub fn bore() -> Mesh {
    turned(&[[10.0, -15.0], [40.0, -15.0], [40.0, 15.0], [10.0, 15.0], [10.0, -15.0]], 64)
}

#[test]
fn a_box_rests_on_four_corners_on_any_floor_in_any_frame() {
    let (cube, slab, mut rng) = (cuboid([1.0; 3]), cuboid([8.0, 1.0, 8.0]), rng(1));
    let mirrored = mapped(&slab, |p| Point::new(-p.x, p.y, p.z));
    let sheet = mapped(&shapes::sheet(8.0, 8.0, 19, 23).unwrap(), |p| p + Vector::y() * 0.5);
    let tile = cuboid([4.0, 1.0, 8.0]);
    let tiles = from_triangles([-2.0, 2.0].into_iter().flat_map(|x| triangles(at(&tile, [x, 0.0, 0.0]))));
    let cracked = from_triangles(
        triangles(at(&slab, [0.0; 3])).map(|corners| corners.map(|corner| corner + vector(&mut rng, 1e-8))),
    );
    for floor in [&slab, &mirrored, &sheet, &tiles, &cracked, &cube] {
        for (case, gap) in [-0.2, -0.01, -1e-5, 0.0, 1e-5, 0.01].repeat(6).into_iter().enumerate() {
            let frame = [Pose::identity(), pose(&mut rng, 1.0), pose(&mut rng, 1e4)][case / 6 % 3];
            let own = placed([0.0, 1.0 + gap, 0.0], Vector::y() * [0.0, FRAC_PI_4][case / 18]);
            let (a, b) = (cube.at((frame.isometry() * own.isometry()).try_into().unwrap()), floor.at(frame));
            let up = frame.rotation() * Vector::y();
            for (found, normal) in [(within(a, b, 0.02), up), (within(b, a, 0.02), -up)] {
                // The cracked floor is uneven, so its highest point may be a fifth.
                let is_uneven = std::ptr::eq(floor, &cracked) && found.len() == 5;
                assert_rests(&found, 4 + usize::from(is_uneven), normal, gap);
            }
            assert_eq!(within(a, b, 1e-6).is_empty(), gap > 0.0);
        }
    }
}

#[test]
fn a_sheet_has_two_sides() {
    let (cube, sheet) = (cuboid([1.0; 3]), shapes::sheet(8.0, 8.0, 3, 3).unwrap());
    assert_rests(&within(at(&cube, [0.1, -0.49, 0.2]), at(&sheet, [0.0; 3]), 0.0), 4, -Vector::y(), -0.01);
}

#[test]
fn a_body_at_the_rim_of_a_sheet_has_no_contact_on_its_far_side() {
    let (ring, sheet, mut rng) =
        (shapes::torus(1.0, 0.2, 16, 6).unwrap(), shapes::sheet(2.0, 2.0, 4, 4).unwrap(), rng(7));
    for _ in 0..200 {
        let (a, b) = (ring.at(pose(&mut rng, 1.5)), at(&sheet, [0.0; 3]));
        let nearest = distance(a, b);
        if let Some(normal) = (nearest.point_a - nearest.point_b).try_normalize(0.0) {
            let deepest = within(moved(a, &(normal * -(nearest.distance + 1e-4))), b, 0.0)[0];
            assert!((-2e-4..0.0).contains(&deepest.distance), "{deepest:?}");
        }
    }
}

#[test]
fn ids_last_while_a_body_slides_rocks_and_sinks() {
    let (floor, mut rng) = (cuboid([20.0, 1.0, 20.0]), rng(2));
    let drum = turned(&[[0.0, -0.5], [1.0, -0.5], [1.0, 0.5], [0.0, 0.5]], 50);
    for (body, count) in [(&cuboid([1.0; 3]), 4), (&drum, 5)] {
        let first = ids(&within(at(body, [0.0, 1.0, 0.0]), at(&floor, [0.0; 3]), 0.02));
        for _ in 0..50 {
            let shift = vector(&mut rng, 1.0).component_mul(&Vector::new(5.0, 0.01, 5.0)) + Vector::y();
            let found =
                within(body.at(placed(shift.into(), vector(&mut rng, 1e-4))), at(&floor, [0.0; 3]), 0.02);
            assert!(first.len() == 4 && first.is_subset(&ids(&found)) && found.len() <= count, "{found:#?}");
        }
    }
}

#[test]
fn a_tilted_peg_presses_on_opposite_sides() {
    let (peg, bore) = (peg(9.9), bore());
    let (a, b) = (peg.at(placed([0.0; 3], Vector::x() * 0.02)), at(&bore, [0.0; 3]));
    let found = within(a, b, 0.0);
    assert!(
        found.len() <= 24 && found.iter().all(|c| c.distance > -0.21 && c.normal.y.abs() < 0.03),
        "{found:#?}"
    );
    for side in [1.0, -1.0] {
        assert!(
            found.iter().any(|c| c.distance < -0.19 && side * c.normal.z < -0.99 && side * c.point.y > 14.0)
        );
    }
    assert!(separate(a, b, &SeparateOptions::default()).unwrap().vector.norm() > 20.0);
}

#[test]
fn a_press_fit_presses_all_round() {
    let (peg, bore) = (peg(10.1), bore());
    for (height, turn) in [(0.0, 0.0), (0.0, 0.03), (30.0, 0.0), (30.0, 0.03)] {
        let found = within(peg.at(placed([0.0, height, 0.0], Vector::y() * turn)), at(&bore, [0.0; 3]), 0.0);
        assert!(
            found.iter().all(|c| (-0.13..-0.07).contains(&c.distance) && c.normal.y.abs() < 1e-6),
            "{found:#?}"
        );
        for side in [Vector::x(), -Vector::x(), Vector::z(), -Vector::z()] {
            assert!(found.iter().any(|contact| contact.normal.dot(&side) > 0.9));
        }
    }
}

#[test]
fn a_corner_of_a_room_has_a_normal_for_each_wall() {
    // A tray of four sides, whose inner walls are 2 from its axis.
    let [inner, outer] = [2.0, 3.0].map(|half| half * 2f64.sqrt());
    let room = turned(&[[0.0, -1.0], [outer, -1.0], [outer, 3.0], [inner, 3.0], [inner, 0.0], [0.0, 0.0]], 4);
    let (cube, room) = (cuboid([1.0; 3]), room.at(placed([0.0; 3], Vector::y() * FRAC_PI_4)));
    let found = within(at(&cube, [1.52, 0.49, 0.0]), room, 0.0);
    let of = |normal: Vector, depth: f64| {
        found.iter().filter(|c| (c.normal - normal).norm() + (c.distance + depth).abs() < 1e-9).count()
    };
    let (floor, wall) = (of(Vector::y(), 0.01), of(-Vector::x(), 0.02));
    assert!(floor >= 2 && wall >= 2 && floor + wall == found.len(), "{found:#?}");
}

#[test]
fn feet_are_kept_under_a_wider_top() {
    let (top, foot, floor) = (cuboid([4.0, 0.2, 4.0]), cuboid([0.1, 0.2, 0.1]), cuboid([20.0, 1.0, 20.0]));
    let feet = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| at(&foot, [x, 0.1, z]));
    let table = from_triangles(feet.into_iter().chain([at(&top, [0.0, 0.2, 0.0])]).flat_map(triangles));
    let found = within(at(&table, [0.0, 0.5, 0.0]), at(&floor, [0.0; 3]), 0.15);
    let quadrants = found.iter().filter(|c| c.distance < 1e-9).map(|c| [c.point.x > 0.0, c.point.z > 0.0]);
    assert_eq!(BTreeSet::from_iter(quadrants).len(), 4, "{found:#?}");
}

/// Random bodies are brought to a touch along the line of their nearest points, and then a little past it.
#[test]
fn contacts_agree_with_the_exact_queries_near_a_touch() {
    let (meshes, mut rng) = ([ring(), cuboid([2.0, 0.5, 1.0]), shapes::builtin("gear").unwrap()], rng(3));
    for case in 0..270 {
        let (a, b) = (meshes[case % 3].at(pose(&mut rng, 2.0)), meshes[case / 3 % 3].at(pose(&mut rng, 0.1)));
        let nearest = distance(a, b);
        if nearest.colliding {
            let depth = separate(a, b, &SeparateOptions::default()).unwrap().vector.norm();
            assert!(depth > 0.0 && within(a, b, 0.0)[0].distance < 0.0, "case {case}");
            continue;
        }
        let (gap, normal) = (nearest.distance, (nearest.point_a - nearest.point_b).normalize());
        assert!(within(a, b, 0.999 * gap).is_empty());
        let found = within(a, b, gap + 0.05);
        let least = if case % 9 < 2 { plain_distance(a, b) } else { gap };
        assert!((found[0].distance - least).abs() < 1e-12, "case {case}");
        let pressed = moved(a, &(normal * -(gap + 1e-4)));
        let deepest = within(pressed, b, 0.0)[0];
        assert!(
            collide(pressed, b) && (-1.2e-4..0.0).contains(&deepest.distance),
            "case {case}: {deepest:?}"
        );
        for (a, contact) in found.iter().map(|contact| (a, contact)).chain([(pressed, &deepest)]) {
            assert!(
                off_surface([a, b], contact) < 1e-12 + (-contact.distance).max(0.0),
                "case {case}: {contact:?}"
            );
        }
    }
}

#[test]
fn a_distance_changes_with_the_velocity_along_its_normal() {
    let (mesh, mut rng, mut compared) = (ring(), rng(4), 0);
    for _ in 0..150 {
        let (a, b) = (mesh.at(pose(&mut rng, 2.0)), at(&mesh, [0.0; 3]));
        let (shift, turn) = (vector(&mut rng, 1e-7), vector(&mut rng, 1e-7));
        let after =
            within(mesh.at((Isometry3::new(shift, turn) * a.pose.isometry()).try_into().unwrap()), b, 0.2);
        for contact in within(a, b, 0.2).into_iter().filter(|contact| off_surface([a, b], contact) < 1e-12) {
            let change = (shift + turn.cross(&contact.point.coords)).dot(&contact.normal);
            if let Some(later) = after.iter().find(|later| later.id == contact.id) {
                assert!((later.distance - contact.distance - change).abs() < 1e-10, "{contact:?} {later:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn a_body_inside_or_right_through_another_gets_the_way_out() {
    let (small, large, sheet) = (cuboid([1.0; 3]), cuboid([6.0; 3]), shapes::sheet(2.0, 2.0, 4, 4).unwrap());
    assert_rests(&within(at(&small, [0.0, 2.0, 0.0]), at(&large, [0.0; 3]), 0.0), 1, Vector::y(), -1.5);
    assert_rests(&within(at(&large, [0.0; 3]), at(&small, [0.0, 2.0, 0.0]), 0.0), 1, -Vector::y(), -1.5);
    let pair = from_triangles([3.5, 1.0].into_iter().flat_map(|y| triangles(at(&small, [0.0, y, 0.0]))));
    assert!(within(at(&pair, [0.0; 3]), at(&large, [0.0; 3]), 0.0)[0].distance < -1.0);
    let (a, b) = (sheet.at(placed([0.1, 0.7, 0.1], Vector::x() * 1.3)), at(&sheet, [0.0; 3]));
    let deepest = within(a, b, 0.0)[0];
    assert!(!collide(moved(a, &(deepest.normal * -1.001 * deepest.distance)), b));
}

#[test]
fn bodies_that_meet_at_a_corner_or_have_no_area_still_have_a_contact() {
    let (cube, needle) =
        (cuboid([1.0; 3]), from_triangles([[Point::origin(), Point::origin(), Point::new(0.0, 1.0, 0.0)]]));
    assert_eq!(within(at(&cube, [1.0; 3]), at(&cube, [0.0; 3]), 0.0)[0].distance, 0.0);
    assert_rests(&within(at(&needle, [0.1, 0.75, 0.2]), at(&cube, [0.0; 3]), 1.0), 1, Vector::y(), 0.25);
    for within in [-1.0, f64::NAN, f64::INFINITY] {
        let options = ContactOptions { within, ..Default::default() };
        assert!(contacts(at(&cube, [0.0; 3]), at(&cube, [0.0; 3]), &options).is_err());
    }
}
