use osculate::interference::{SeparateOptions, Separation, separate};
use osculate::mesh::Posed;
use osculate::proximity::{collide, distance};
use osculate::{Point, Pose, Vector, shapes};
use rand::RngExt;

use crate::support::*;

fn parted(a: Posed, b: Posed) -> Separation {
    let found = separate(a, b, &SeparateOptions::default()).unwrap();
    assert_eq!(found.retries, 0);
    assert_eq!(found.colliding, collide(a, b));
    assert!(found.lower_bound <= found.vector.norm(), "{found:?}");
    for vector in found.loop_vector.iter().chain([&found.vector]).filter(|vector| **vector != Vector::zeros())
    {
        assert!(!collide(moved(a, vector), b) && found.vector.norm() <= vector.norm() * (1.0 + 1e-9));
    }
    found
}

#[test]
fn boxes_on_a_grid_move_by_their_least_overlap() {
    let mut rng = rng(1);
    for case in 0..200 {
        let [first, second] = [(); 2].map(|()| cuboid([(); 3].map(|()| f64::from(rng.random_range(1..5)))));
        let offset = [(); 3].map(|()| f64::from(rng.random_range(-3..4)) / 2.0);
        let depth =
            (first.bounds().max.coords + second.bounds().max.coords - Vector::from(offset).abs()).min();
        let found = parted(at(&first, offset), at(&second, [0.0; 3]));
        assert_eq!((found.colliding, found.vector != Vector::zeros()), (depth >= 0.0, depth > 0.0), "{case}");
        assert!((found.vector.norm() - depth.max(0.0)).abs() < 1e-7, "{case}: {} for {depth}", found.vector);
    }
}

#[test]
fn vectors_are_as_short_as_a_search_finds_and_the_bound_is_below_it() {
    let (mut rng, ring) = (rng(2), ring());
    for _ in 0..20 {
        let (a, b) = (ring.at(pose(&mut rng, 0.9)), ring.at(pose(&mut rng, 0.1)));
        let found = parted(a, b);
        assert!(!plain_collide(moved(a, &found.vector), b));
        for _ in 0..if found.colliding { 1000 } else { 0 } {
            let line = vector(&mut rng, 1.0).normalize();
            assert!(
                [found.vector.norm() / 1.02, found.lower_bound]
                    .iter()
                    .all(|&length| collide(moved(a, &(line * length)), b))
            );
        }
    }
}

#[test]
fn the_gap_left_is_a_billionth_at_every_scale() {
    let mut rng = rng(3);
    for scale in [1e-25, 1e-3, 1.0, 1e25] {
        let ring = mapped(&ring(), |p| p * scale);
        let (a, b) = (ring.at(pose(&mut rng, 0.3 * scale)), ring.at(pose(&mut rng, 0.1 * scale)));
        let gap = distance(moved(a, &parted(a, b).vector), b).distance / scale;
        assert!((1e-9..1e-6).contains(&gap), "{gap:e}");
    }
}

#[test]
fn far_from_the_origin_works_until_rounding_hides_the_shape() {
    let ring = ring();
    assert!(
        (parted(at(&ring, [1e8, 0.7, 0.0]), at(&ring, [1e8, 0.0, 0.0])).vector.norm() - 0.05).abs() < 0.02
    );
    let refusal =
        separate(at(&ring, [1e14, 0.0, 0.0]), at(&ring, [1e14, 0.0, 0.0]), &SeparateOptions::default());
    assert!(refusal.unwrap_err().to_string().contains("far from the origin"));
}

#[test]
fn containment_and_loops_that_cancel_have_answers() {
    let (slab, rod, die) = (cuboid([4.0, 1.0, 3.0]), cuboid([0.1, 9.0, 0.1]), cuboid([0.2; 3]));
    let through = parted(at(&rod, [1.0, 0.0, 0.0]), at(&slab, [0.0; 3]));
    assert_eq!((through.intersection.loops.len(), through.loop_vector), (2, None));
    assert!((through.vector - Vector::x() * 1.05).norm() < 1e-7);
    let within = parted(at(&die, [0.3, -0.1, 0.2]), at(&slab, [0.0; 3]));
    assert!((within.vector + Vector::y() * 0.5).norm() < 1e-7 && within.lower_bound > 0.45);
    assert!((within.intersection.overlap_volume.unwrap() - 0.008).abs() < 1e-15);
}

#[test]
fn a_peg_is_centred_in_its_hole_and_not_pulled_out() {
    let (wall, peg) = (cuboid([1.0, 4.0, 1.0]), cuboid([0.998, 6.0, 0.998]));
    let sides = [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];
    let socket = from_triangles(sides.iter().flat_map(|&side| triangles(at(&wall, side))));
    for [x, z] in [[0.05, 0.0], [0.05, 0.02], [-0.2, 0.01]] {
        let found = parted(at(&peg, [x, 0.0, z]), at(&socket, [0.0; 3]));
        assert!((found.vector + Vector::new(x, 0.0, z)).norm() < 0.002, "{}", found.vector);
    }
}

#[test]
fn a_ball_is_centred_in_a_round_cavity() {
    let (ball, block) = (shapes::sphere(1.0, 2).unwrap(), cuboid([5.0; 3]));
    let cavity = triangles(at(&ball, [0.0; 3])).map(|[a, b, c]| [c, b, a].map(|corner| corner * 1.001));
    let housing = from_triangles(triangles(at(&block, [0.0; 3])).chain(cavity));
    let offset = [0.11, -0.2, 0.07];
    let found = parted(at(&ball, offset), at(&housing, [0.0; 3]));
    assert!((found.vector + Vector::from(offset)).norm() < 0.002, "{}", found.vector);
}

#[test]
fn the_thinnest_flush_overlap_is_no_touch() {
    let cube = cuboid([2.0; 3]);
    assert!(parted(at(&cube, [2.0 - 1e-11, 0.0, 0.0]), at(&cube, [0.0; 3])).vector.x > 0.0);
}

#[test]
fn a_given_direction_stops_at_the_first_free_place() {
    let (slab, die) = (cuboid([4.0, 1.0, 4.0]), cuboid([0.5; 3]));
    let shelves = from_triangles([0.0, 1.501].into_iter().flat_map(|y| triangles(at(&slab, [0.0, y, 0.0]))));
    let along = |direction| {
        let options = SeparateOptions { direction: Some(direction), ..Default::default() };
        separate(at(&die, [0.0, -0.1, 0.0]), at(&shelves, [0.0; 3]), &options).map(|found| found.vector)
    };
    assert!((along(Vector::y() * 1e-300).unwrap() - Vector::y() * 0.85).norm() < 1e-7);
    assert!((along(Vector::x() * 1e300).unwrap() - Vector::x() * 2.25).norm() < 1e-7);
    assert!(along(Vector::zeros()).is_err() && along(Vector::new(1.0, f64::NAN, 0.0)).is_err());
}

#[test]
fn open_meshes_stop_crossing() {
    let (mut rng, meshes) = (rng(4), [shapes::sheet(2.0, 2.0, 3, 3).unwrap(), cup(), cuboid([0.4; 3])]);
    for case in 0..54 {
        let (a, b) = (meshes[case % 3].at(pose(&mut rng, 0.6)), meshes[case / 3 % 2].at(pose(&mut rng, 0.1)));
        let found = parted(a, b);
        assert_eq!(
            (found.colliding, found.intersection.overlap_volume),
            (found.vector != Vector::zeros(), None)
        );
    }
}

#[test]
fn a_sheet_tells_resting_from_crossing_along_its_own_edges() {
    let (sheet, die) = (shapes::sheet(2.0, 2.0, 2, 2).unwrap(), cuboid([1.0; 3]));
    let floor = sheet.at(Pose::identity());
    let wall = mapped(&sheet, |p| Point::new(p.x, p.z, 0.0));
    for resting in [at(&die, [0.0, 0.5, 0.0]), at(&die, [0.0, -0.5, 0.0]), at(&wall, [0.0, 1.0, 0.0]), floor]
    {
        let found = parted(resting, floor);
        assert!(found.colliding && found.vector == Vector::zeros(), "{found:?}");
    }
    assert!((parted(at(&wall, [0.0; 3]), floor).vector.norm() - 1.0).abs() < 1e-7);
}

#[test]
fn a_sheet_on_a_solid_is_moved_out_too() {
    let cube = cuboid([2.0; 3]);
    let [p, q, r, s] =
        [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [2.0, 1.0, 1.0], [2.0, -1.0, -1.0]].map(Point::from);
    let finned = from_triangles(triangles(at(&cube, [0.0; 3])).chain([[p, q, r], [r, q, s]]));
    let sunk = parted(at(&finned, [0.0; 3]), at(&cube, [2.0, 0.0, 0.0]));
    assert!((sunk.vector + Vector::x()).norm() < 1e-7, "{}", sunk.vector);
    let resting = parted(at(&finned, [0.0; 3]), at(&cube, [3.0, 0.0, 0.0]));
    assert!(resting.colliding && resting.vector == Vector::zeros());
}
