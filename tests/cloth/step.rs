//! The step limiter.

use osculate::cloth::{CheckOptions, Cloth, StepOptions};
use osculate::{Mesh, Point, Vector, shapes};

use crate::support::{crumpled, joined, mesh, moved, rng};
use crate::sweep::features;

pub fn blend(start: &[Point], end: &[Point], share: f64) -> Vec<Point> {
    start.iter().zip(end).map(|(p, q)| p + (q - p) * share).collect()
}

/// A small sheet at `shift` from a point of a large triangle.
fn layers(shift: [f64; 3]) -> Mesh {
    let top = moved(&shapes::sheet(1.0, 1.0, 2, 2).unwrap(), |p| p + Vector::from(shift));
    joined(&top, &mesh(&[[-9, 0, -9], [-9, 0, 30], [30, 0, -9]], &[[0, 1, 2]]))
}

#[test]
fn near_pairs_slide_and_part_freely_but_come_little_closer() {
    let mut cloth = Cloth::new(&layers([0.0; 3]), &[]).unwrap();
    let options = StepOptions { thickness: 0.1, back_off: 0.5, ..Default::default() };
    let mut step =
        |from, to| cloth.safe_step(layers(from).vertices(), layers(to).vertices(), &options).unwrap();
    assert!((step([0.0, 1.1, 0.0], [0.0, -0.9, 0.0]).fraction - 0.25).abs() < 1e-4);
    for gap in [0.1002, 0.1, 0.05, 1e-9] {
        assert_eq!(step([0.0, gap, 0.0], [0.7, gap, 0.2]).fraction, 1.0);
        assert_eq!(step([0.0, gap, 0.0], [0.0, 1.0, 0.0]).fraction, 1.0);
        assert!((step([0.0, gap, 0.0], [0.0, 0.0, 0.0]).fraction - 0.05).abs() < 1e-3);
    }
    let resting = step([0.0; 3], [0.0, 1.0, 0.0]);
    assert!(resting.fraction == 1.0 && resting.touching > 0);
}

#[test]
fn limited_steps_keep_every_gap_and_never_stall() {
    let mut rng = rng(1);
    for thickness in [0.0, 4.0] {
        let start = joined(
            &moved(&crumpled(&mut rng, 4, [5.0; 3]), |p| p + Vector::y() * 60.0),
            &crumpled(&mut rng, 4, [5.0; 3]),
        );
        let (mut cloth, mut now, pairs) =
            (Cloth::new(&start, &[]).unwrap(), start.vertices().to_vec(), features(&start));
        for _ in 0..12 {
            let wanted = joined(&crumpled(&mut rng, 4, [60.0; 3]), &crumpled(&mut rng, 4, [60.0; 3]));
            let step = cloth
                .safe_step(
                    &now,
                    wanted.vertices(),
                    &StepOptions { thickness, back_off: 0.9, ..Default::default() },
                )
                .unwrap();
            assert!(step.fraction > 0.0 && step.limit.is_some() && step.touching == 0);
            let next = blend(&now, wanted.vertices(), step.fraction);
            for moment in [blend(&now, &next, 0.5), next.clone()] {
                for (kind, corners, _) in &pairs {
                    let [before, after] =
                        [&now, &moment].map(|at| kind.distance(&corners.map(|v| at[v as usize])));
                    assert!(after > thickness.min(0.9 * before));
                }
            }
            now = next;
            assert!(cloth.check(&now, &CheckOptions::default()).unwrap().is_free());
        }
    }
}

#[test]
fn a_pair_that_is_pressed_for_long_keeps_a_gap_and_can_part() {
    let slope = mesh(&[[-90, 3, -90], [-90, 17, 300], [300, 9, -90]], &[[0, 1, 2]]);
    for (case, (thickness, back_off)) in
        (0..).zip([(0.0, 0.8), (0.0, 0.99), (0.01, 0.8), (0.01, 1.0)].repeat(3))
    {
        let spike = mesh(&[[case, 20, 4], [case, 40, 9], [case + 5, 40, 4]], &[[0, 1, 2]]);
        let mut cloth = Cloth::new(&spike, std::slice::from_ref(&slope)).unwrap();
        let (options, mut now) =
            (StepOptions { thickness, back_off, ..Default::default() }, spike.vertices().to_vec());
        let shifted = |now: &[Point], y: f64| now.iter().map(|p| p + Vector::y() * y).collect::<Vec<_>>();
        let mut pressed = 0;
        for _ in 0..1000 {
            let wanted = shifted(&now, -7.0);
            let step = cloth.safe_step(&now, &wanted, &options).unwrap();
            assert!((step.fraction == 0.0) == (step.pressed > 0) && step.touching == 0, "{step:?}");
            (now, pressed) = (blend(&now, &wanted, step.fraction), step.pressed);
        }
        let [a, b, c] = slope.triangle(0);
        let gap = (b - a).cross(&(c - a)).normalize().dot(&(now[0] - a));
        assert!(pressed == 1 && (1e-12..1e-9).contains(&gap), "{pressed} {gap}");
        assert_eq!(cloth.safe_step(&now, &shifted(&now, 1.0), &options).unwrap().fraction, 1.0);
    }
}

#[test]
fn options_out_of_range_are_refused() {
    for (thickness, back_off) in
        [(-1.0, 0.5), (f64::NAN, 0.5), (f64::INFINITY, 0.5), (0.0, 0.0), (0.0, 1.5), (0.0, 1.0)]
    {
        assert!(StepOptions { thickness, back_off, ..Default::default() }.check().is_err());
    }
}
