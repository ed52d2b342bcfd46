use osculate::mesh::{Interior, SolidKind};
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Vector, shapes};
use rand::RngExt;

use crate::support::*;

#[test]
fn answers_equal_a_scan_of_all_faces_at_every_scale() {
    let mut rng = rng(1);
    for (case, scale) in [1.0, 1e-20, 1e20].into_iter().cycle().take(60).enumerate() {
        let other = [ring(), cuboid([0.2; 3]), cuboid([4.0, 0.01, 0.01]), cuboid([5.0; 3])][case % 4].clone();
        let [first, second] = [ring(), other].map(|mesh| mapped(&mesh, |p| (p + Vector::x()) * scale));
        let (a, b) = (first.at(pose(&mut rng, 1.5 * scale)), second.at(pose(&mut rng, scale)));
        let (found, colliding) = (distance(a, b), plain_collide(a, b));
        assert_eq!((collide(a, b), collide(b, a), found.colliding), (colliding, colliding, colliding));
        let expected = if colliding { 0.0 } else { plain_distance(a, b) };
        assert!((found.distance - expected).abs() <= 1e-14 * scale);
        for (body, point) in [(a, found.point_a), (b, found.point_b)] {
            let local = body.pose.isometry().inverse_transform_point(&point);
            assert!(
                body.mesh.closest_point(&local).distance < 1e-13 * scale
                    || (colliding && body.mesh.contains(&local))
            );
        }
    }
}

#[test]
fn the_last_bit_of_a_graze_is_exact_far_from_the_origin_too() {
    let (mut rng, first, second) = (rng(2), shapes::sphere(1.0, 1).unwrap(), cuboid([1.0, 2.0, 0.5]));
    for case in 0..60 {
        let far = Vector::repeat([0.0, 1e7, 1e13][case % 3]);
        let (a, b) =
            (moved(first.at(pose(&mut rng, 0.1)), &far), moved(second.at(pose(&mut rng, 0.1)), &far));
        let (line, mut range) = (vector(&mut rng, 1.0).normalize(), [0.0, 4.0]);
        for _ in 0..56 {
            let middle = (range[0] + range[1]) / 2.0;
            range[usize::from(!collide(moved(a, &(line * middle)), b))] = middle;
        }
        assert_eq!(range.map(|reach| plain_collide(moved(a, &(line * reach)), b)), [true, false]);
        assert!(distance(moved(a, &(line * range[1])), b).distance > 0.0);
    }
}

#[test]
fn a_body_within_rounding_of_the_wall_is_placed_on_the_right_side() {
    let (mut rng, cube) = (rng(3), cuboid([2.0; 3]));
    let mut insides = 0;
    for _ in 0..300 {
        let b = cube.at(pose(&mut rng, 1.0));
        let speck = from_triangles([[b.pose.place(&Point::new(1.0, rng.random(), rng.random())); 3]]);
        let a = speck.at(Pose::identity());
        assert_eq!(collide(a, b), plain_collide(a, b));
        insides += usize::from(collide(a, b));
    }
    assert!((50..250).contains(&insides));
}

#[test]
fn any_one_part_inside_counts_but_not_in_a_cavity_or_a_sheet() {
    let (die, cube, large) = (cuboid([0.5; 3]), cuboid([2.0; 3]), cuboid([4.0; 3]));
    let dice = from_triangles(triangles(at(&die, [9.0, 0.0, 0.0])).chain(triangles(at(&die, [0.0; 3]))));
    assert!(collide(at(&dice, [0.0; 3]), at(&cube, [0.0; 3])));
    let cavity = triangles(at(&cube, [0.0; 3])).map(|[a, b, c]| [c, b, a]);
    let hollow = from_triangles(triangles(at(&large, [0.0; 3])).chain(cavity));
    assert_eq!(distance(at(&die, [0.0; 3]), at(&hollow, [0.0; 3])).distance, 0.75);
    assert!(collide(at(&die, [1.5, 0.0, 0.0]), at(&hollow, [0.0; 3])));
    assert!(!collide(at(&die, [0.0; 3]), at(&cube.with_interior(Interior::Sheet), [0.0; 3])));
}

#[test]
fn reaching_through_a_hole_is_no_collision() {
    let (cup, die) = (cup(), cuboid([0.5; 3]));
    assert_eq!(cup.solid_kind(), SolidKind::Capped);
    assert_eq!(
        [0.0, 1.0, 2.0].map(|y| collide(at(&die, [0.0, y, 0.0]), at(&cup, [0.0; 3]))),
        [true, false, false]
    );
}

#[test]
fn distant_meshes_keep_their_detail() {
    let (mut rng, ring) = (rng(4), ring());
    for reach in [300.0, 1e3, 1e6, 1e12, 1e29] {
        let (a, b) = (ring.at(pose(&mut rng, reach)), ring.at(pose(&mut rng, 1.0)));
        assert!((distance(a, b).distance / plain_distance(a, b) - 1.0).abs() < 1e-14);
    }
}

#[test]
fn faces_without_area_collide_as_segments_and_points() {
    let mut rng = rng(5);
    let mut scraps = || -> Mesh {
        let mut corner = || Point::from([(); 3].map(|()| f64::from(rng.random_range(0..5))));
        from_triangles((0..3).map(|_| [corner(), corner()]).map(|[p, q]| [p, q, p]))
    };
    for _ in 0..300 {
        let (first, second) = (scraps(), scraps());
        let (a, b) = (at(&first, [0.0; 3]), at(&second, [1.0, 0.0, 0.0]));
        assert_eq!(collide(a, b), plain_distance(a, b) == 0.0);
        assert!((distance(a, b).distance - plain_distance(a, b)).abs() < 1e-14);
    }
}
