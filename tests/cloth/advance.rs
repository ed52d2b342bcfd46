//! The collision response. A twin that tries every pair holds each leg to the guarantee.

use nalgebra::Rotation3;
use osculate::cloth::{Advance, AdvanceOptions, CheckOptions, Cloth, Positions, StepOptions};
use osculate::continuous::LinearOptions;
use osculate::{Mesh, Point, Vector, shapes};
use rand::RngExt;

use crate::support::{crumpled, joined, moved, on_threads, rng};
use crate::sweep::features;

fn thick(thickness: f64) -> AdvanceOptions {
    AdvanceOptions { thickness: Some(thickness), ..Default::default() }
}

fn shifted(points: &[Point], by: [f64; 3]) -> Vec<Point> {
    points.iter().map(|point| point + Vector::from(by)).collect()
}

fn farthest(points: &[Point], others: &[Point]) -> f64 {
    points.iter().zip(others).map(|(p, q)| (p - q).norm()).fold(0.0, f64::max)
}

/// `whole` has the cloth and then its one obstacle, and `from` their vertices. The thickness must be below half of
/// the heights of the cloth's triangles.
fn assert_keeps_its_gaps(whole: &Mesh, from: &[Point], step: &Advance, thickness: f64) {
    let (count, mut now) = (step.end.cloth.len(), from.to_vec());
    let mut pairs = features(whole);
    pairs.retain(|(_, corners, _)| corners.iter().any(|&vertex| (vertex as usize) < count));
    for waypoint in step.via.iter().chain([&step.end]) {
        let next =
            [&waypoint.cloth[..], waypoint.obstacles.first().map_or(&from[count..], |own| own)].concat();
        for (kind, corners, _) in &pairs {
            let [start, end] = [&now, &next].map(|at| corners.map(|vertex| at[vertex as usize]));
            let gap = kind.distance(&start);
            assert!(kind.distance(&end) >= if gap >= thickness { thickness } else { 0.9 * gap });
            let options = LinearOptions { clearance: 0.499 * thickness.min(gap), ..Default::default() };
            assert_eq!(kind.linear_time(&start, &end, &options).unwrap(), None);
        }
        now = next;
    }
}

#[test]
fn wild_wishes_keep_the_thickness_and_never_cross() {
    let (mut rng, turn) = (rng(51), Rotation3::new(Vector::new(0.3, 0.8, 0.5)));
    for (case, shift) in [0.0, 1e7, 0.0].into_iter().enumerate() {
        let place = |mesh: &Mesh| moved(mesh, |p| turn * p + Vector::repeat(shift));
        let flat = shapes::sheet(400.0, 400.0, 3, 3).unwrap();
        let sheets = place(&joined(&moved(&flat, |p| p + Vector::y() * [30.0, 30.0, 0.01][case]), &flat));
        let ball = place(&moved(&shapes::sphere(80.0, 0).unwrap(), |p| p - Vector::y() * 100.0));
        let (whole, count) = (joined(&sheets, &ball), sheets.vertices().len());
        let (mut cloth, mut now) = (Cloth::new(&sheets, &[ball]).unwrap(), whole.vertices().to_vec());
        let inverse_masses = (0..count).map(|_| 10f64.powf(rng.random_range(-1.0..1.0))).collect();
        let (options, mut contacts) = (AdvanceOptions { inverse_masses, friction: 0.2, ..thick(4.0) }, 0);
        for round in 0..12 {
            let wish = place(&joined(&crumpled(&mut rng, 3, [60.0; 3]), &crumpled(&mut rng, 3, [60.0; 3])));
            let share = [1.0, 0.1, 0.3][round % 3];
            let wanted = crate::step::blend(&now[..count], wish.vertices(), share);
            let lifted = shifted(&now[count..], (turn * Vector::y() * [0.0, 9.0][round % 2]).into());
            let from = Positions { cloth: &now[..count], obstacles: vec![&now[count..]] };
            let step = cloth
                .advance(from, Positions { cloth: &wanted, obstacles: vec![&lifted] }, &options)
                .unwrap();
            assert_keeps_its_gaps(&whole, &now, &step, 4.0);
            assert!(cloth.check(&step.end, &CheckOptions::default()).unwrap().is_free());
            assert!(step.crushed.is_none() && step.fraction == 1.0 && step.end.obstacles[0] == lifted);
            (now, contacts) = ([step.end.cloth, lifted].concat(), contacts + step.self_contacts);
        }
        assert!(contacts > 50);
    }
}

#[test]
fn it_slides_where_a_safe_step_stalls_and_friction_holds_it_back() {
    let (sheet, floor) = (shapes::sheet(1.0, 1.0, 6, 6).unwrap(), shapes::sheet(9.0, 9.0, 37, 41).unwrap());
    let at = |x: f64, y: f64| shifted(sheet.vertices(), [x, y, 0.3 * x]);
    let mut cloth = Cloth::new(&sheet, &[floor]).unwrap();
    let (from, wanted) = (at(0.0, 0.011), at(0.5, -0.089));
    let limits = StepOptions { thickness: 0.01, ..Default::default() };
    assert!(cloth.safe_step(&from, &wanted, &limits).unwrap().fraction < 0.02);
    for (friction, x) in [(0.0, 0.5), (1.0, 0.5 - 0.1 / 0.3_f64.hypot(1.0)), (9.0, 0.0)] {
        let step = cloth.advance(&from, &wanted, &AdvanceOptions { friction, ..thick(0.01) }).unwrap();
        assert!(farthest(&step.end.cloth, &at(x, 0.011)) < 0.002 && step.via.is_empty() && step.held == 0);
    }
    let free = cloth.advance(&from, &at(0.5, 0.1), &thick(0.01)).unwrap();
    assert_eq!((free.end.cloth, free.obstacle_contacts), (at(0.5, 0.1), 0));
    assert!(cloth.advance(&at(0.0, 0.0), &from, &thick(0.01)).unwrap().touching > 0);
}

#[test]
fn masses_share_a_push_and_pinned_vertices_go_where_they_are_wanted() {
    let low = shapes::sheet(1.0, 1.0, 3, 3).unwrap();
    let both = joined(&low, &moved(&low, |p| p + Vector::y() * 0.1));
    let wanted = [shifted(low.vertices(), [0.0, 0.1, 0.0]), low.vertices().to_vec()].concat();
    for (lower, height) in [(1.0, 0.0445), (1.0 / 3.0, 0.07225), (0.0, 0.1)] {
        let options = AdvanceOptions { inverse_masses: [[lower; 16], [1.0; 16]].concat(), ..thick(0.01) };
        let end =
            Cloth::new(&both, &[]).unwrap().advance(both.vertices(), &wanted, &options).unwrap().end.cloth;
        let expected = [height, height + 0.011].map(|y| shifted(low.vertices(), [0.0, y, 0.0])).concat();
        assert!(farthest(&end, &expected) < 0.001 && (lower > 0.0 || end[..16] == wanted[..16]));
    }
}

#[test]
fn a_press_that_crushes_the_cloth_is_stopped_and_named() {
    let sheet = moved(&shapes::sheet(1.0, 1.0, 3, 3).unwrap(), |p| p + Vector::y() * 0.3);
    let floor = shapes::sheet(9.0, 9.0, 1, 1).unwrap();
    let plates = joined(&floor, &moved(&floor, |p| p + Vector::y()));
    let pressed = joined(&floor, &moved(&floor, |p| p - Vector::y()));
    let (mut cloth, whole) =
        (Cloth::new(&sheet, std::slice::from_ref(&plates)).unwrap(), joined(&sheet, &plates));
    let wanted = Positions { cloth: sheet.vertices(), obstacles: vec![pressed.vertices()] };
    let step = cloth.advance(sheet.vertices(), wanted, &thick(0.02)).unwrap();
    assert_keeps_its_gaps(&whole, whole.vertices(), &step, 0.02);
    assert!((0.47..=0.48).contains(&step.fraction), "{}", step.fraction);
    let crushed = step.crushed.unwrap();
    assert!(crushed.obstacle == Some(0) && crushed.point.y < 0.06 && crushed.time == step.fraction);

    let pinned = AdvanceOptions { inverse_masses: vec![0.0; 16], ..thick(0.02) };
    let step =
        cloth.advance(sheet.vertices(), &shifted(sheet.vertices(), [0.0, -0.6, 0.0]), &pinned).unwrap();
    assert!(step.crushed.is_some() && (0.49..0.5).contains(&step.fraction));
}

#[test]
fn slivers_in_the_mesh_are_not_blown_up_to_the_thickness() {
    let sheet = moved(&shapes::sheet(8.0, 8.0, 8, 8).unwrap(), |p| {
        if p.x == 1.0 { Point::new(0.001, p.y, p.z) } else { *p }
    });
    let wanted = shifted(sheet.vertices(), [0.2, 0.1, 0.0]);
    let step = Cloth::new(&sheet, &[]).unwrap().advance(sheet.vertices(), &wanted, &thick(0.1)).unwrap();
    assert_eq!(step.end.cloth, wanted);
}

#[test]
fn threads_do_not_matter() {
    let (flat, wanted) =
        (shapes::sheet(400.0, 400.0, 24, 24).unwrap(), crumpled(&mut rng(52), 24, [120.0; 3]));
    let advance = || Cloth::new(&flat, &[]).unwrap().advance(flat.vertices(), wanted.vertices(), &thick(1.0));
    let (one, three) = (on_threads(1, advance).unwrap(), on_threads(3, advance).unwrap());
    assert!(one == three && one.self_contacts > 0);
}

#[test]
fn bad_options_are_refused() {
    let sheet = shapes::sheet(4.0, 4.0, 4, 4).unwrap();
    let masses = |inverse_masses| AdvanceOptions { inverse_masses, ..Default::default() };
    for (options, cause) in [
        (thick(0.0), "above 0"),
        (thick(f64::NAN), "not NaN"),
        (thick(0.8), "median height"),
        (AdvanceOptions { friction: -1.0, ..Default::default() }, "friction"),
        (masses(vec![1.0; 3]), "25 vertices, but 3"),
        (masses(vec![f64::NAN; 25]), "inverse mass of vertex 0"),
    ] {
        let error = Cloth::new(&sheet, &[]).unwrap().advance(sheet.vertices(), sheet.vertices(), &options);
        assert!(error.unwrap_err().to_string().contains(cause), "{cause}");
    }
}
