//! The proof of a depth, against `collide` at many shorter moves, and against ways out that are known.

use osculate::interference::{SeparateOptions, Separation, separate};
use osculate::mesh::{Interior, Posed, SolidKind};
use osculate::proximity::collide;
use osculate::{Mesh, Point, Pose, Vector, shapes};
use rand::RngExt;

use crate::support::*;

/// With no probes, a better way out is the proof's to find.
fn with_gap(gap: f64) -> SeparateOptions {
    SeparateOptions { gap: Some(gap), probes: 0, ..Default::default() }
}

/// The answer, once no move that is tried within its bound has parted the bodies.
fn sound(a: Posed, b: Posed, options: &SeparateOptions) -> Separation {
    let (found, mut rng) = (separate(a, b, options).unwrap(), rng(1));
    assert_eq!(found.retries, 0);
    assert_eq!(found.proven, options.gap.map(|gap| found.vector.norm() <= (1.0 + gap) * found.lower_bound));
    if found.vector != Vector::zeros() {
        assert!(!collide(moved(a, &found.vector), b));
        assert!(found.lower_bound <= separate(a, b, &SeparateOptions::default()).unwrap().vector.norm());
        for trial in 0..300 {
            let line =
                (vector(&mut rng, 1.0) + found.vector.normalize() * f64::from(trial % 3 * 4)).normalize();
            let length = found.lower_bound * rng.random_range(0.0..3.0f64).min(1.0);
            assert!(collide(moved(a, &(line * length)), b), "{line} at {length}");
        }
    }
    found
}

fn assert_all_proven(meshes: [&Mesh; 2], place: Vector, size: f64, cases: u64) {
    let mut overlaps = 0;
    for mut rng in (0..cases).map(rng) {
        let [a, b] = meshes.map(|mesh| moved(mesh.at(pose(&mut rng, 0.4 * size)), &place));
        let found = sound(a, b, &with_gap(0.02));
        assert_eq!(found.proven, Some(true), "{} for {}", found.lower_bound, found.vector.norm());
        overlaps += u64::from(found.colliding);
    }
    assert!(2 * overlaps >= cases);
}

#[test]
fn closed_meshes_are_proven_mirrored_far_away_and_at_any_scale() {
    assert_all_proven([&ring(), &ring()], Vector::zeros(), 1.0, 10);
    assert_all_proven(
        [&ring(), &mapped(&ring(), |p| Point::new(-p.x, p.y, p.z))],
        Vector::repeat(1e7),
        1.0,
        3,
    );
    for scale in [1e-20, 1e20] {
        let ring = mapped(&ring(), |p| p * scale);
        assert_all_proven([&ring, &ring], Vector::zeros(), scale, 2);
    }
}

#[test]
fn sheets_open_solids_and_soups_are_proven_by_their_faces() {
    let (sheet, ring, mut rng) = (shapes::sheet(2.0, 2.0, 3, 3).unwrap(), ring(), rng(5));
    let soup = from_triangles(triangles(at(&ring, [0.0; 3])).map(|t| t.map(|p| p + vector(&mut rng, 0.01))));
    assert_eq!(soup.solid_kind(), SolidKind::Soup);
    for meshes in [[&sheet, &sheet], [&sheet, &ring], [&ring, &cup()], [&cup(), &cup()], [&soup, &soup]] {
        assert_all_proven(meshes, Vector::zeros(), 1.0, 4);
    }
}

#[test]
fn flush_and_enclosed_boxes_are_proven() {
    let mut rng = rng(1);
    for case in 0..60 {
        let [first, second] = [(); 2].map(|()| cuboid([(); 3].map(|()| f64::from(rng.random_range(1..6)))));
        let offset = [(); 3].map(|()| f64::from(rng.random_range(-3..4)) / 2.0);
        let depth =
            (first.bounds().max.coords + second.bounds().max.coords - Vector::from(offset).abs()).min();
        let turn = if case % 2 == 0 || depth <= 0.0 { Pose::identity() } else { pose(&mut rng, 9.0) };
        let a = first.at(turn.translated(&(turn.rotation() * Vector::from(offset))).unwrap());
        let found = sound(a, second.at(turn), &with_gap(0.01));
        assert!(found.proven == Some(true) && found.lower_bound <= depth.max(0.0), "{case}");
    }
}

#[test]
fn a_body_in_an_open_solid_is_free_once_it_reaches_through_the_hole() {
    let (die, cup) = (cuboid([0.4; 3]), cup());
    let found = sound(at(&die, [0.1, 0.5, 0.0]), at(&cup, [0.0; 3]), &with_gap(0.02));
    assert!(found.proven == Some(true) && (0.29..=0.3).contains(&found.lower_bound), "{found:?}");
}

#[test]
fn no_ball_reaches_out_of_an_open_solid() {
    let (die, cup, mut rng) = (cuboid([0.5; 3]), mapped(&cup(), |p| Point::new(p.x, 0.3 * p.y, p.z)), rng(3));
    let cup = cup.with_interior(Interior::Solid);
    for _ in 0..40 {
        let a = moved(die.at(pose(&mut rng, 0.15)), &Vector::new(0.9, 0.3, 0.0));
        sound(a, at(&cup, [0.0; 3]), &SeparateOptions { budget: 20_000, ..with_gap(0.02) });
    }
    let found = sound(at(&cuboid([0.1; 3]), [0.0, -0.02, 0.0]), at(&cup, [0.0; 3]), &with_gap(0.02));
    assert!(found.proven == Some(true) && found.lower_bound <= 0.27, "{found:?}");
}

/// A block with a cavity that takes a die of side 1, with this much play, at (0.75, 1.5, -0.5).
fn block_with_pocket(play: f64) -> Mesh {
    let (block, pocket) = (cuboid([8.0; 3]), cuboid([1.0 + play; 3]));
    let inward = triangles(at(&pocket, [0.75, 1.5, -0.5])).map(|[a, b, c]| [c, b, a]);
    from_triangles(triangles(at(&block, [0.0; 3])).chain(inward))
}

#[test]
fn the_proof_finds_a_pocket_that_the_search_misses() {
    let (die, block, way) = (cuboid([1.0; 3]), block_with_pocket(1e-4), Vector::new(0.75, 1.5, -0.5));
    let (a, b) = (at(&die, [0.0; 3]), at(&block, [0.0; 3]));
    assert!(separate(a, b, &SeparateOptions::default()).unwrap().vector.norm() > 4.0);
    let found = sound(a, b, &with_gap(0.01));
    assert!(found.proven == Some(true) && (found.vector - way).norm() < 1e-3, "{found:?}");
}

#[test]
fn a_fit_with_no_play_stops_the_bound_and_says_so() {
    let (die, block, way) = (cuboid([1.0; 3]), block_with_pocket(0.0), Vector::new(0.75, 1.5, -0.5));
    let found = sound(at(&die, [0.0; 3]), at(&block, [0.0; 3]), &with_gap(0.01));
    assert!(
        found.proven == Some(false) && (0.98..=1.0).contains(&(found.lower_bound / way.norm())),
        "{found:?}"
    );
}

#[test]
fn a_small_budget_says_that_it_ended_and_keeps_its_promises() {
    let (ring, mut rng) = (ring(), rng(2));
    let (a, b) = (ring.at(pose(&mut rng, 0.3)), ring.at(pose(&mut rng, 0.1)));
    let found = [0, 300, 1_000_000].map(|budget| sound(a, b, &SeparateOptions { budget, ..with_gap(0.002) }));
    assert_eq!(found.each_ref().map(|found| found.proven), [false, false, true].map(Some));
    assert!(found.is_sorted_by(|first, second| first.lower_bound <= second.lower_bound));
}

#[test]
fn wrong_gaps_are_refused() {
    for gap in [0.0, -0.1, 2.0, f64::NAN] {
        assert!(with_gap(gap).check().unwrap_err().to_string().contains("gap must be"));
    }
    assert!(SeparateOptions { direction: Some(Vector::x()), ..with_gap(0.1) }.check().is_err());
    assert!(SeparateOptions { budget: usize::MAX, ..with_gap(0.1) }.check().is_err());
}
