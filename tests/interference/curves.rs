use osculate::interference::intersect;
use osculate::{Point, Pose, Vector, shapes};
use rand::RngExt;

use crate::support::*;

#[test]
fn boxes_on_a_grid_give_closed_loops_and_the_exact_volume() {
    let mut rng = rng(1);
    for case in 0..600 {
        let [first, second] = [(); 2].map(|()| cuboid([(); 3].map(|()| f64::from(rng.random_range(1..4)))));
        let offset = Vector::from([(); 3].map(|()| f64::from(rng.random_range(-3..4)) / 2.0));
        let (p, q) = (first.bounds(), second.bounds());
        let sides = (p.max + offset).inf(&q.max) - (p.min + offset).sup(&q.min);
        // Turned as a whole, the ties become near ties.
        let whole = if case % 2 == 0 { Pose::identity() } else { pose(&mut rng, 1.0) };
        let found = intersect(moved(first.at(whole), &(whole.rotation() * offset)), second.at(whole));
        assert!(
            (found.overlap_volume.unwrap() - sides.sup(&Vector::zeros()).product()).abs() < 1e-11,
            "{case}"
        );
        assert!(
            found.open_curves.is_empty() && found.loops.iter().all(|points| points.first() == points.last())
        );
    }
}

#[test]
fn a_mesh_overlaps_itself_by_its_volume() {
    let (mut rng, ring) = (rng(2), ring());
    for shift in [0.0, 1e-16, 1e-13] {
        let body = ring.at(pose(&mut rng, 1.0));
        let found = intersect(moved(body, &Vector::repeat(shift)), body);
        assert!(found.open_curves.is_empty() && !found.loops.is_empty());
        assert!((found.overlap_volume.unwrap() - ring.volume().unwrap().value).abs() < 1e-10);
    }
}

#[test]
fn the_loop_normal_is_minus_the_gradient_of_the_volume() {
    let (mut rng, ring) = (rng(3), ring());
    for _ in 0..40 {
        let (a, b, step) =
            (ring.at(pose(&mut rng, 0.8)), ring.at(pose(&mut rng, 0.2)), vector(&mut rng, 1e-6));
        let volume = |step: Vector| intersect(moved(a, &step), b).overlap_volume.unwrap();
        let found = intersect(a, b);
        assert!((volume(-step) - volume(step) - 2.0 * found.loop_normal.dot(&step)).abs() < 1e-12);
        assert!((found.loop_normal + intersect(b, a).loop_normal).norm() < 1e-12);
        for (body, point) in found.loops.iter().flatten().flat_map(|point| [(a, point), (b, point)]) {
            assert!(
                body.mesh.closest_point(&body.pose.isometry().inverse_transform_point(point)).distance
                    < 1e-12
            );
        }
    }
}

#[test]
fn the_volume_equals_a_count_of_points() {
    let (mut rng, ring) = (rng(4), ring());
    let (a, b) = (ring.at(pose(&mut rng, 0.3)), ring.at(Pose::identity()));
    let points: Vec<Point> = (0..200_000).map(|_| vector(&mut rng, 1.5).into()).collect();
    let inside = [&mapped(&ring, |p| a.pose.place(p)), &ring].map(|mesh| mesh.contains_each(&points));
    let counted = 27.0 * (0..points.len()).filter(|&k| inside[0][k] && inside[1][k]).count() as f64
        / points.len() as f64;
    assert!((intersect(a, b).overlap_volume.unwrap() / counted - 1.0).abs() < 0.05);
}

#[test]
fn unwelded_flipped_and_repeated_faces_change_nothing() {
    let (mut rng, ring) = (rng(5), ring());
    let faces = || triangles(at(&ring, [0.0; 3]));
    let flipped =
        faces().enumerate().map(|(face, [a, b, c])| if face % 3 == 0 { [a, b, c] } else { [c, b, a] });
    let messy = from_triangles(flipped.chain(faces().take(9)).chain(faces().map(|[a, b, _]| [a, b, a])));
    for _ in 0..20 {
        let poses = [pose(&mut rng, 0.8), pose(&mut rng, 0.2)];
        let [clean, found] = [&ring, &messy].map(|mesh| intersect(mesh.at(poses[0]), mesh.at(poses[1])));
        assert_eq!((found.loops.len(), found.open_curves.len()), (clean.loops.len(), 0));
        assert!((found.loop_normal - clean.loop_normal).norm() < 1e-12);
        assert!((found.overlap_volume.unwrap() - clean.overlap_volume.unwrap()).abs() < 1e-12);
    }
}

#[test]
fn a_sheet_gives_a_loop_or_an_open_curve_and_no_volume() {
    let (sheet, die) = (shapes::sheet(2.0, 2.0, 4, 4).unwrap(), cuboid([1.0; 3]));
    let [middle, rim] = [0.0, 1.0].map(|x| intersect(at(&die, [x, 0.2, 0.0]), at(&sheet, [0.0; 3])));
    assert_eq!((middle.loops.len(), middle.open_curves.len(), middle.overlap_volume), (1, 0, None));
    assert!((middle.loop_normal.abs() - Vector::y()).norm() < 1e-14);
    assert_eq!((rim.loops.len(), rim.open_curves.len()), (0, 1));
    let length: f64 = rim.open_curves[0].windows(2).map(|ends| (ends[1] - ends[0]).norm()).sum();
    assert!((length - 2.0).abs() < 1e-14);
}
