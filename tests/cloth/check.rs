//! One frame.

use osculate::cloth::{CheckOptions, Cloth, Crossings, Culling, Positions, weld};
use osculate::{Mesh, Point, Vector, shapes};

use crate::oracle;
use crate::support::{crumpled, joined, mesh, moved, on_threads, rng, skewed, soup, spiral};

fn check(mesh: &Mesh, options: CheckOptions) -> Crossings {
    Cloth::new(mesh, &[]).unwrap().check(mesh.vertices(), &options).unwrap()
}

pub fn assert_matches_oracle(mesh: &Mesh) {
    let truth = oracle::pairs(mesh);
    for culling in [Culling::None, Culling::Fans, Culling::Cones] {
        assert_eq!(
            check(mesh, CheckOptions { culling, curves: false, ..Default::default() }).pairs,
            truth,
            "{culling:?} {mesh:?}"
        );
    }
    // These maps are exact, and leave `f32` nothing to go by.
    for (scale, shift) in
        [([2f64.powi(-80); 3], 0.0), ([1.0; 3], 2f64.powi(45)), ([1.0, 2f64.powi(-40), 2f64.powi(60)], 0.0)]
    {
        let mapped =
            moved(mesh, |p| Point::from(p.coords.component_mul(&Vector::from(scale)).add_scalar(shift)));
        assert_eq!(
            check(&mapped, CheckOptions { culling: Culling::Cones, ..Default::default() }).pairs,
            truth,
            "{scale:?}"
        );
    }
    let noisy = skewed(mesh, truth.len() as u64);
    assert_eq!(check(&noisy, CheckOptions { culling: Culling::Cones, ..Default::default() }).pairs, truth);
    let first = check(mesh, CheckOptions { first: true, ..Default::default() }).pairs;
    assert!(first.len() == truth.len().min(1) && first.iter().all(|pair| truth.contains(pair)));

    let curves = check(mesh, CheckOptions::default()).curves.unwrap().concat();
    let corners: Vec<Point> = truth.iter().flat_map(|&pair| oracle::common(mesh, pair).0).collect();
    let is_among = |p: &Point, all: &[Point]| all.iter().any(|q| (p - q).norm() < 1e-6);
    assert!(curves.iter().all(|p| is_among(p, &corners)), "{mesh:?}");
    // Along a face with no area, the oracle also lists points within a segment.
    let has_area = |&face: &u32| {
        let [a, b, c] = mesh.triangle(face as usize);
        (b - a).cross(&(c - a)) != Vector::zeros()
    };
    for &pair in truth.iter().filter(|pair| pair.iter().all(has_area)) {
        assert!(oracle::common(mesh, pair).0.iter().all(|p| is_among(p, &curves)), "{pair:?} {mesh:?}");
    }
}

#[test]
fn degenerate_soups_match_the_oracle() {
    let mut rng = rng(1);
    (0..1200).for_each(|case| assert_matches_oracle(&soup(&mut rng, case)));
}

#[test]
fn sheets_match_the_oracle() {
    let mut rng = rng(2);
    for heights in [[0.0; 3], [0.0, 40.0, 0.0], [50.0, 0.0, 50.0], [60.0, 15.0, 60.0], [70.0; 3]] {
        assert_matches_oracle(&crumpled(&mut rng, 11, heights));
    }
    assert_matches_oracle(&joined(&crumpled(&mut rng, 8, [9.0; 3]), &crumpled(&mut rng, 7, [20.0; 3])));
    [(0.9, 0.0), (1.0, 0.0), (1.4, 0.0), (1.4, 30.0)]
        .into_iter()
        .for_each(|(turns, rise)| assert_matches_oracle(&spiral(turns, rise)));
}

#[test]
fn a_fan_that_goes_round_twice_is_not_cleared() {
    let star = [[0, 0, 0], [10, 0, 0], [-8, 6, 1], [3, -10, -1], [3, 10, 0], [-8, -6, 0]];
    let fan = mesh(&star, &[[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5], [0, 5, 1]]);
    assert!(!oracle::pairs(&fan).is_empty());
    assert_matches_oracle(&fan);
}

#[test]
fn a_refitted_cloth_answers_like_a_new_one_on_any_threads() {
    let mut rng = rng(3);
    let frames: Vec<Mesh> =
        (0..16).map(|k| crumpled(&mut rng, 40, [[2.0; 3], [60.0; 3]][usize::from(k % 14 < 2)])).collect();
    let mut cloth = Cloth::new(&frames[0], &[]).unwrap();
    for frame in &frames {
        let kept = on_threads(3, || cloth.check(frame.vertices(), &CheckOptions::default()).unwrap());
        let new = on_threads(1, || check(frame, CheckOptions::default()));
        assert_eq!((kept.pairs, kept.curves), (new.pairs, new.curves));
    }
}

#[test]
fn a_large_cloth_answers_like_its_garments_on_any_threads() {
    let garment = crumpled(&mut rng(5), 11, [70.0; 3]);
    let (truth, faces) = (oracle::pairs(&garment), garment.faces().len() as u32);
    let mut all = garment.clone();
    for doubling in 0..7 {
        all =
            joined(&all, &moved(&all, |p| p + Vector::ith(doubling % 3, f64::from(2000 << (doubling / 3)))));
    }
    let shifted = |copy: u32| truth.iter().map(move |pair| pair.map(|face| face + copy * faces));
    let expected: Vec<[u32; 2]> = (0..128).flat_map(shifted).collect();
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || check(&all, CheckOptions::default())));
    assert!(!truth.is_empty() && one.pairs == expected && one == three);
}

#[test]
fn a_search_that_stops_at_a_pair_says_so() {
    let first = CheckOptions { first: true, ..Default::default() };
    assert!(!check(&spiral(1.4, 30.0), first.clone()).complete && check(&spiral(0.9, 0.0), first).complete);
}

#[test]
fn cones_that_do_not_pay_rest_after_a_search_for_one_pair_too() {
    let sheet = crumpled(&mut rng(6), 20, [200.0; 3]);
    let tests = |culling| check(&sheet, CheckOptions { culling, ..Default::default() }).tests;
    let mut cloth = Cloth::new(&sheet, &[]).unwrap();
    let mut next =
        |first| cloth.check(sheet.vertices(), &CheckOptions { first, ..Default::default() }).unwrap();
    (0..9).for_each(|_| drop(next(true)));
    assert!(tests(Culling::Cones) < tests(Culling::Fans));
    assert_eq!(next(false).tests, tests(Culling::Fans));
}

#[test]
fn obstacles_are_labelled_and_skip_each_other() {
    let sheet = crumpled(&mut rng(4), 10, [50.0, 20.0, 50.0]);
    let ball = |x: f64| moved(&shapes::sphere(120.0, 1).unwrap(), |p| (p + Vector::x() * x).map(f64::round));
    let mut cloth = Cloth::new(&sheet, &[ball(0.0), ball(50.0)]).unwrap();
    let balls = [ball(-70.0), ball(50.0)];
    let at = Positions { cloth: sheet.vertices(), obstacles: balls.iter().map(Mesh::vertices).collect() };
    let (found, count) = (cloth.check(at, &CheckOptions::default()).unwrap(), sheet.faces().len() as u32);
    assert_eq!(found.pairs, oracle::pairs(&sheet));
    for (ball, with) in balls.iter().zip(&found.obstacles) {
        let across =
            oracle::pairs(&joined(&sheet, ball)).into_iter().filter(|&[a, b]| a < count && b >= count);
        assert_eq!(with.pairs, across.map(|[a, b]| [a, b - count]).collect::<Vec<_>>());
        assert_eq!(with.vertices_inside, sheet.vertices().iter().filter(|p| ball.contains(p)).count());
        assert!(!with.pairs.is_empty() && with.vertices_inside > 0);
    }
}

#[test]
fn a_sheet_cuts_a_box_in_one_closed_curve() {
    // With 8 segments the box's sides run along the sheet's edges.
    for segments in [7, 8] {
        let (sheet, block) = (
            shapes::sheet(4.0, 4.0, segments, segments).unwrap(),
            shapes::cuboid(Vector::repeat(2.0)).unwrap(),
        );
        let curves = check(&joined(&sheet, &block), CheckOptions::default()).curves.unwrap();
        assert!(curves.len() == 1 && curves[0].first() == curves[0].last(), "{curves:?}");
        assert!((curves[0].array_windows().map(|[p, q]| (q - p).norm()).sum::<f64>() - 8.0).abs() < 1e-9);
    }
}

#[test]
fn welding_closes_a_seam_and_keeps_the_numbers() {
    let open = mesh(
        &[[1, 0, 0], [0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]],
        &[[1, 2, 3], [5, 4, 6]],
    );
    let found = check(&open, CheckOptions::default());
    assert_eq!((found.seam_pairs, found.pairs), (1, vec![[0, 1]]));
    let welded = weld(&open).unwrap();
    assert_eq!(welded.faces(), [[1, 2, 3], [3, 2, 6]]);
    assert!(check(&welded, CheckOptions::default()).is_free());
}

#[test]
fn wrong_positions_are_refused() {
    let sheet = shapes::sheet(1.0, 1.0, 1, 1).unwrap();
    let mut cloth = Cloth::new(&sheet, &[]).unwrap();
    let mut error = |at: Positions| cloth.check(at, &CheckOptions::default()).unwrap_err().to_string();
    assert_eq!(error((&sheet.vertices()[1..]).into()), "the cloth has 4 vertices, but 3 are given");
    assert!(error((&[Point::new(0.0, f64::NAN, 0.0); 4]).into()).starts_with("vertex 0 of the cloth"));
    assert!(error(Positions { cloth: sheet.vertices(), obstacles: vec![&[]] }).contains("1 obstacles"));
}
