//! The step limiter.

use osculate::cloth::{CheckOptions, Cloth, StepOptions};
use osculate::{Mesh, Point, Vector, shapes};

use crate::support::{crumpled, joined, mesh, moved, rng};
use crate::sweep::features;

fn blend(start: &[Point], end: &[Point], share: f64) -> Vec<Point> {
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
    let options = StepOptions { thickness: 0.1, back_off: 0.5 };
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
            let step =
                cloth.safe_step(&now, wanted.vertices(), &StepOptions { thickness, back_off: 0.9 }).unwrap();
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
fn options_out_of_range_are_refused() {
    for (thickness, back_off) in [(-1.0, 0.5), (f64::NAN, 0.5), (f64::INFINITY, 0.5), (0.0, 0.0), (0.0, 1.5)]
    {
        assert!(StepOptions { thickness, back_off }.check().is_err());
    }
}
