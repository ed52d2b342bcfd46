use osculate::nalgebra::Point2;
use osculate::proximity::{Primitive, polygon_contains};
use osculate::{Aabb, Point, Pose, Sphere, Vector};
use rand::RngExt;

use crate::support::*;

/// A primitive, and a bound on its height along a unit direction.
type Sample = (Primitive, Box<dyn Fn(&Vector) -> f64>);

fn sample(kind: usize, on_grid: bool, rng: &mut Rng) -> Sample {
    let turn = if on_grid { Pose::identity() } else { pose(rng, 0.5) };
    let [a, b, c] =
        [(); 3].map(|()| Point::from(vector(rng, 2.0).map(|x| if on_grid { x.round() } else { x })));
    let hull = |corners: Vec<Point>, radius: f64| {
        Box::new(move |axis: &Vector| {
            corners.iter().map(|p| p.coords.dot(axis) + radius).fold(f64::MIN, f64::max)
        })
    };
    match kind {
        0 => (Primitive::point(a).unwrap(), hull(vec![a], 0.0)),
        1 => (Primitive::sphere(Sphere::new(a, b.x.abs())).unwrap(), hull(vec![a], b.x.abs())),
        2 => (Primitive::triangle([a, b, c]).unwrap(), hull(vec![a, b, c], 0.0)),
        3 => {
            let corners = (0..8).map(|bits| turn.place(&[0, 1, 2].map(|k| [a, b][bits >> k & 1][k]).into()));
            (Primitive::cuboid(Aabb::around([a, b]), turn).unwrap(), hull(corners.collect(), 0.0))
        }
        _ => {
            let normal = if on_grid { Vector::ith(b.coords.iamax(), 3.0) } else { b.coords };
            let height = move |axis: &Vector| {
                if axis.cross(&normal).norm() < 1e-9 { a.coords.dot(axis) } else { f64::MAX }
            };
            (Primitive::plane(a, normal).unwrap(), Box::new(height))
        }
    }
}

/// A point of both proves a collision, and a slab as wide as the distance proves the distance.
#[test]
fn every_pairing_comes_with_a_proof() {
    let mut rng = rng(1);
    for case in 0..20_000 {
        let [(a, top_a), (b, top_b)] =
            [case % 5, case / 5 % 5].map(|kind| sample(kind, case / 25 % 2 == 0, &mut rng));
        let found = a.distance(&b);
        assert_eq!([a.collide(&b), b.collide(&a), found.distance == 0.0], [found.colliding; 3]);
        for (shape, point) in [(a, found.point_a), (b, found.point_b)] {
            let off = shape.distance(&Primitive::point(point).unwrap()).distance;
            assert!(off < 1e-12 * (1.0 + point.coords.norm()), "{a:?} {b:?} {found:?}");
        }
        if !found.colliding {
            let axis = (found.point_b - found.point_a) / found.distance;
            assert!((-top_b(&-axis) - top_a(&axis) - found.distance).abs() < 1e-9, "{a:?} {b:?} {found:?}");
        }
    }
}

#[test]
fn touching_is_decided_to_the_last_bit() {
    let [p, q, r] = [[3.0, 4.0, -1.0], [3.0, 4.0, 1.0], [9.0, 9.0, 0.0]].map(Point::from);
    let others = [
        Primitive::point(Point::new(3.0, 4.0, 0.0)),
        Primitive::sphere(Sphere::new(Point::new(6.0, 8.0, 0.0), 5.0)),
        Primitive::triangle([p, q, r]),
        Primitive::triangle([p, q, q]),
        Primitive::triangle([[7.0, 1.0, -1.0], [-1.0, 7.0, -1.0], [3.0, 4.0, 5.0]].map(Point::from)),
        Primitive::cuboid(Aabb::around([p, q, r]), Pose::identity()),
        Primitive::plane(p, Vector::new(3.0, 4.0, 0.0)),
    ];
    for other in others.map(Result::unwrap) {
        let reaches =
            |radius| Primitive::sphere(Sphere::new(Point::origin(), radius)).unwrap().collide(&other);
        assert!(reaches(5.0) && !reaches(5f64.next_down()), "{other:?}");
    }
}

#[test]
fn wrong_numbers_are_refused() {
    let (origin, nowhere) = (Point::origin(), Point::new(0.0, f64::NAN, 0.0));
    assert!(Primitive::point(nowhere).is_err() && Primitive::triangle([origin, origin, nowhere]).is_err());
    assert!(
        Primitive::plane(origin, Vector::zeros()).is_err()
            && Primitive::sphere(Sphere::new(origin, -1.0)).is_err()
    );
    assert!(Primitive::cuboid(Aabb { min: origin + Vector::x(), max: origin }, Pose::identity()).is_err());
    assert!(polygon_contains(&[nowhere.xy()], &origin.xy()).is_err());
}

#[test]
fn a_polygon_holds_its_outline_and_what_it_winds_around() {
    let mut rng = rng(2);
    for case in 0..20_000 {
        let mut corner = || Point2::from([(); 2].map(|()| f64::from(rng.random_range(0..6))));
        let (point, corners): (_, Vec<_>) = (corner(), (0..case % 8).map(|_| corner()).collect());
        let arms =
            || (0..corners.len()).map(|k| (corners[k] - point, corners[(k + 1) % corners.len()] - point));
        let on_outline = arms().any(|(u, v)| u.perp(&v) == 0.0 && u.dot(&v) <= 0.0);
        let angle: f64 = arms().map(|(u, v)| u.perp(&v).atan2(u.dot(&v))).sum();
        assert_eq!(polygon_contains(&corners, &point).unwrap(), on_outline || angle.abs() > 1.0);
    }
}
