use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::proximity::{Collider, Primitive, distance};
use osculate::{Point, Pose, Sphere, SphereTree, Vector, shapes};

use crate::meshes::{cube, edited, joined};
use crate::motions::Random;
use crate::support::*;

#[test]
fn collide_and_distance_equal_a_scan_of_the_leaves() {
    let (mut random, ring, primitives) = (Random::new(1), ring(), primitives());
    let trees = [1, 2, 9, 70, 600].map(|count| unlinked(&mut random, &[3, count]));
    let mut others = Vec::from_iter(trees.iter().map(Collider::from));
    others.extend(primitives.iter().map(Collider::from).chain([Collider::from(&ring)]));
    let mut hits = 0;
    for case in 0..1500 {
        let (tree, other) = (&trees[case % 5], others[case / 5 % 10]);
        let (a, b) = (random.pose(2.5), random.pose(0.3));
        let truth = plain_distance(&carried(tree.leaves(), [&a, &b]), other);
        let found = tree.distance(&a, other, &b);
        assert_eq!([tree.collide(&a, other, &b), found.colliding], [truth == 0.0; 2], "case {case}");
        assert!((found.distance - truth).abs() < 1e-12, "case {case}");
        for (body, pose, point) in [(tree.into(), a, found.point_a), (other, b, found.point_b)] {
            let local = carried(&[Sphere::new(point, 0.0)], [&Pose::identity(), &pose]);
            assert!(plain_distance(&local, body) < 1e-12, "case {case}");
        }
        hits += usize::from(found.colliding);
    }
    assert!((200..1300).contains(&hits), "{hits}");
}

#[test]
fn pairs_equal_a_scan_on_every_level() {
    let (mut random, ring, ball) = (Random::new(2), ring(), [0.0, 0.0, 0.0, 0.6].into());
    let (tree, primitive) = (unlinked(&mut random, &[1, 13, 150]), Primitive::sphere(ball).unwrap());
    let mut total = 0;
    for case in 0..45 {
        let (a, b, levels) = (random.pose(1.0), random.pose(0.3), [case % 3, case / 3 % 3]);
        let own = carried(&tree.levels()[levels[0]].spheres, [&a, &b]);
        let mut check = |other: Collider, level, count: usize, touches: &dyn Fn(&Sphere, usize) -> bool| {
            let all = (0..own.len()).flat_map(|i| (0..count).map(move |j| [i, j]));
            let truth = Vec::from_iter(all.filter(|&[i, j]| touches(&own[i], j)));
            assert_eq!(tree.overlapping_pairs(&a, other, &b, [Some(levels[0]), level]).unwrap(), truth);
            total += truth.len();
        };
        let overlap = |p: &Sphere, q: &Sphere| p.signed_distance(&q.center) <= q.radius;
        let theirs = &tree.levels()[levels[1]].spheres;
        check((&tree).into(), Some(levels[1]), theirs.len(), &|sphere, j| overlap(sphere, &theirs[j]));
        check((&ring).into(), None, 100, &|sphere, face| ball_to_face(sphere, &ring, face) == 0.0);
        check((&primitive).into(), None, 1, &|sphere, _| overlap(sphere, &ball));
    }
    assert!(total > 1000, "{total}");
    let rest = Pose::identity();
    let refusal =
        |other, levels| tree.overlapping_pairs(&rest, other, &rest, levels).unwrap_err().to_string();
    assert!(refusal(Collider::Tree(&tree), [None, Some(3)]).contains("no level 3"));
    assert!(refusal(Collider::Mesh(&ring), [None, Some(0)]).contains("no tree"));
}

#[test]
fn a_touch_is_never_missed_at_any_scale_or_place() {
    let mut random = Random::new(3);
    for (scale, offset) in [(1.0, 0.0), (1e-25, 0.0), (1e25, 0.0), (1.0, 1e8), (1e-3, 1e3)] {
        let mut tree = |size: f64| {
            let moved = |s: Sphere| Sphere::new(s.center * size + Vector::repeat(offset), s.radius * size);
            SphereTree::flat(cloud(&mut random, 100).into_iter().map(moved).collect()).unwrap()
        };
        let trees = [tree(scale), tree(scale), tree(scale * 1e-4)];
        for case in 0..100 {
            // Two chosen leaves are put in touch, up to the rounding of the pose.
            let (first, second) = (&trees[case % 3], &trees[1]);
            let (p, q, turn, b) =
                (first.leaves()[case], second.leaves()[99 - case], random.pose(1e-99), random.pose(scale));
            let target = b.place(&q.center) + random.vector().normalize() * (p.radius + q.radius);
            let a = turn.translated(&(target - turn.place(&p.center))).unwrap();
            assert!(first.overlapping_pairs(&a, second, &b, [None; 2]).unwrap().contains(&[case, 99 - case]));
            assert!(first.collide(&a, second, &b) && first.distance(&a, second, &b).colliding);

            let far = a.translated(&(random.vector() * scale * [10.0, 1e4][case % 2])).unwrap();
            let truth = plain_distance(&carried(first.leaves(), [&far, &b]), second.into());
            assert!(
                (first.distance(&far, second, &b).distance - truth).abs() < 1e-10 * scale + 1e-13 * offset
            );
        }
    }
}

#[test]
fn trees_never_say_more_than_their_meshes_even_if_one_is_inside() {
    let block = shapes::cuboid(Vector::new(2.0, 1.5, 1.0)).unwrap();
    let meshes = [joined(&[cube(0.05, [0.0; 3]), cube(0.05, [0.9, 0.0, 0.0])]), block, ring()];
    let options =
        PackOptions { budget: Budget::Tree { branch: 4, depth: 2 }, effort: 1, ..Default::default() };
    let trees = meshes.each_ref().map(|mesh| pack(mesh, &options).unwrap());
    let (mut random, mut inside) = (Random::new(4), 0);
    for case in 0..600 {
        let (i, j, a, b) = (case % 2, 1 + case / 2 % 2, random.pose(1.0), random.pose(0.1));
        let truth = distance(meshes[i].at(a), meshes[j].at(b)).distance;
        let [trees_apart, mixed] = [Collider::Tree(&trees[j]), Collider::Mesh(&meshes[j])]
            .map(|other| trees[i].distance(&a, other, &b));
        assert!(trees_apart.distance <= mixed.distance && mixed.distance <= truth, "case {case}");
        assert!(truth > 0.0 || trees[i].collide(&a, &trees[j], &b) && trees[i].collide(&a, &meshes[j], &b));
        let touches_none = trees[i].overlapping_pairs(&a, &meshes[j], &b, [None; 2]).unwrap().is_empty();
        inside += usize::from(truth == 0.0 && touches_none);
    }
    assert!(inside > 10, "{inside}");
}

#[test]
fn a_leaf_that_reaches_through_a_cap_collides() {
    let whole = cube(2.0, [0.0; 3]);
    let is_on_top = |face: usize| whole.triangle(face).iter().all(|corner| corner.z == 1.0);
    let cup = edited(&whole, |index, face| if is_on_top(index) { vec![] } else { vec![face] });
    let (ball, rest) =
        (SphereTree::flat(vec![Sphere::new(Point::origin(), 0.25)]).unwrap(), Pose::identity());
    let gap = |z: f64| ball.distance(&Pose::new(&[0.0, 0.0, z]).unwrap(), &cup, &rest).distance;
    assert_eq!([0.0, 1.125, 1.5].map(gap), [0.0, 0.0, 0.25]);
}

#[test]
fn queries_on_prepared_trees_allocate_nothing() {
    let (gear, plane, mut random) = (shapes::builtin("gear").unwrap(), primitives()[1], Random::new(5));
    let budget = Budget::Tree { branch: 8, depth: 3 };
    let tree = pack(&gear, &PackOptions { method: Method::Cluster, budget, ..Default::default() }).unwrap();
    tree.prepare();
    gear.prepare();
    let mut hits = 0;
    let counted = allocation_counter::measure(|| {
        for _ in 0..200 {
            for other in [Collider::Tree(&tree), Collider::Mesh(&gear), Collider::Primitive(&plane)] {
                let (a, b) = (random.pose(2.0), random.pose(0.1));
                hits += usize::from(tree.collide(&a, other, &b));
                std::hint::black_box((
                    tree.distance(&a, other, &b),
                    tree.signed_distance(&Point::origin()).ok(),
                ));
            }
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!((50..550).contains(&hits), "{hits}");
}
