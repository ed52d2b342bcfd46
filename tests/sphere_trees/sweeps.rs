use osculate::continuous::{SweepOptions, sweep};
use osculate::motion::Motion;
use osculate::pack::{Budget, PackOptions, pack};
use osculate::proximity::Collider;
use osculate::{Point, Pose, Sphere, SphereTree, Vector};

use crate::meshes::{cube, edited};
use crate::motions::{Random, judge, top_speed};
use crate::support::*;

#[test]
fn sweeps_match_plain_advancement_over_a_scan() {
    let (mut random, ring, primitives) = (Random::new(1), ring(), primitives());
    let trees = [1, 12, 70].map(|count| unlinked(&mut random, &[count]));
    let mut others = vec![Collider::Tree(&trees[1]), Collider::Mesh(&ring)];
    others.extend(primitives.iter().map(Collider::from));
    let mut hits = [0; 6];
    for case in 0..360 {
        let (tree, other) = (&trees[case / 6 % 3], others[case % 6]);
        let motions = [random.motion(1 + case / 18 % 4, 3.0), random.motion(case % 7, 0.4)];
        let clearance = [0.0, 0.05][case % 5 / 4];
        let options = SweepOptions { tolerance: Some(1e-6), clearance, ..Default::default() };
        let hit = tree.sweep(&motions[0], other, &motions[1], &options).unwrap();
        let gap_of = |spheres: &[Sphere], time| {
            plain_distance(&carried(spheres, [&motions[0].pose_at(time), &motions[1].pose_at(time)]), other)
        };
        let speed = top_speed(&motions[0], 2.0) + top_speed(&motions[1], 12.0);
        if judge(case, hit.map(|hit| hit.time), 1e-6, speed, |time| gap_of(tree.leaves(), time) - clearance) {
            let hit = hit.unwrap();
            let leaf = tree.leaves()[hit.indices[0].unwrap()];
            let center = motions[0].pose_at(hit.time).place(&leaf.center);
            assert!(gap_of(&[leaf], hit.time) <= clearance + 1e-6, "case {case}");
            assert!(
                (hit.point + hit.normal * (leaf.radius + clearance / 2.0) - center).norm() < 2e-6,
                "case {case}"
            );
            assert_eq!(hit.indices[1].is_some(), case % 6 < 2);
            hits[case % 6] += 1;
        }
    }
    assert!(hits.iter().all(|&count| count > 5), "{hits:?}");
}

#[test]
fn a_tree_meets_no_later_than_its_mesh() {
    let (ring, mut random, mut hits) = (ring(), Random::new(2), 0);
    let tree =
        pack(&ring, &PackOptions { budget: Budget::Spheres(20), effort: 1, ..Default::default() }).unwrap();
    for case in 0..100 {
        let ([a, b], options) =
            ([random.motion(1 + case % 4, 3.0), random.motion(case % 7, 0.4)], Default::default());
        let Some(truth) = sweep(ring.along(&a), ring.along(&b), &options).unwrap() else { continue };
        for other in [Collider::Tree(&tree), Collider::Mesh(&ring)] {
            assert!(tree.sweep(&a, other, &b, &options).unwrap().unwrap().time <= truth.time, "case {case}");
        }
        hits += 1;
    }
    assert!(hits > 30, "{hits}");
}

#[test]
fn a_leaf_meets_a_cap_and_the_inside() {
    let whole = cube(2.0, [0.0; 3]);
    let is_on_top = |face: usize| whole.triangle(face).iter().all(|corner| corner.z == 1.0);
    let cup = edited(&whole, |index, face| if is_on_top(index) { vec![] } else { vec![face] });
    let ball = SphereTree::flat(vec![Sphere::new(Point::origin(), 0.25)]).unwrap();
    let fall = |z: f64, tolerance| {
        let motion = Motion::between(Pose::new(&[0.0, 0.0, z]).unwrap(), Pose::identity());
        ball.sweep(
            &motion,
            &cup,
            &Motion::still(Pose::identity()),
            &SweepOptions { tolerance, ..Default::default() },
        )
    };
    let hit = fall(2.5, None).unwrap().unwrap();
    assert!((0.5 - 1e-6..=0.5).contains(&hit.time));
    assert_eq!((hit.normal, hit.indices), (Vector::z(), [Some(0), None]));
    assert_eq!(fall(0.1, None).unwrap().unwrap().time, 0.0);
    assert!(fall(2.5, Some(-1.0)).unwrap_err().to_string().contains("tolerance"));
}
