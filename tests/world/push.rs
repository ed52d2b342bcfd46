use std::ops::ControlFlow;

use osculate::nalgebra::Isometry3;
use osculate::proximity::collide;
use osculate::world::{Body, PushOptions, PushRule, Role, Shape, push_apart, touching};
use osculate::{Error, Point, Pose, Progress, Sphere, Vector, shapes};

use crate::support::{cup, pose, random, refusal, vector};

fn circle(x: f64, y: f64) -> Body<'static> {
    Body::new(Sphere::from([x, y, 0.0, 2.0]))
}

fn circles() -> [Body<'static>; 3] {
    [circle(2.0, 2.0), circle(4.0, 4.0), circle(8.0, 2.0)]
}

#[test]
fn half_the_difference_gives_the_worked_example() {
    let mut bodies = circles();
    let options = PushOptions { rule: PushRule::HalfDifference, passes: 1, ..Default::default() };
    let pushed = push_apart(&mut bodies, &options).unwrap();
    let step = Vector::new(1.0, 1.0, 0.0);
    assert_eq!(
        pushed.pushes.iter().map(|p| (p.pair, p.vectors)).collect::<Vec<_>>(),
        [([0, 1], [-step, step])]
    );
    assert_eq!(
        bodies.map(|body| <[f64; 2]>::from(body.shape.center().xy())),
        [[1.0, 1.0], [5.0, 5.0], [8.0, 2.0]]
    );
    assert!(pushed.overlapping.is_empty() && pushed.moves == [-step, step, Vector::zeros()]);
}

#[test]
fn the_least_push_ends_touching() {
    let mut bodies = circles();
    assert_eq!(push_apart(&mut bodies, &PushOptions::default()).unwrap().passes, 1);
    assert!(((bodies[0].shape.center() - bodies[1].shape.center()).norm() - 4.0).abs() < 1e-14);
    assert_eq!(touching(&bodies).unwrap(), [[0, 1]]);
    assert_eq!(push_apart(&mut bodies, &PushOptions::default()).unwrap().passes, 0);
}

#[test]
fn coincident_centres_and_crowds_part() {
    let mut rng = random(2);
    for (rule, overshoot) in
        [(PushRule::Least, 0.0), (PushRule::Least, 0.01), (PushRule::HalfDifference, 0.0)]
    {
        for (count, reach) in [(2, 0.0), (2, 1e-320), (20, 0.0), (100, 6.0)] {
            let mut bodies: Vec<_> =
                (0..count).map(|_| Body::new(Sphere::new(vector(&mut rng, reach).into(), 2.0))).collect();
            let pushed =
                push_apart(&mut bodies, &PushOptions { rule, overshoot, ..Default::default() }).unwrap();
            assert!(pushed.overlapping.is_empty() && pushed.moves.iter().sum::<Vector>().norm() < 1e-9);
            for (index, a) in bodies.iter().enumerate() {
                let is_clear = |b: &Body| (a.shape.center() - b.shape.center()).norm() >= 4.0 - 2e-9;
                assert!(bodies[..index].iter().all(is_clear));
            }
        }
    }
}

#[test]
fn it_says_when_there_is_no_room_and_moves_only_free_bodies() {
    let with = |role, x| Body { role, ..circle(x, 0.0) };
    let mut bodies =
        [with(Role::Fixed, 0.0), circle(3.0, 0.0), with(Role::Fixed, 6.0), with(Role::Trigger, 3.5)];
    let pushed = push_apart(&mut bodies, &PushOptions { passes: 50, ..Default::default() }).unwrap();
    assert_eq!((pushed.passes, pushed.overlapping), (0, vec![[0, 1], [1, 2]]));
    assert_eq!(bodies.map(|body| body.shape.center().x), [0.0, 3.0, 6.0, 3.5]);
}

#[test]
fn a_sphere_leaves_a_mesh_by_the_nearest_face() {
    let block = shapes::builtin("box").unwrap();
    let fixed = Body { role: Role::Fixed, ..Body::new(block.at(Pose::identity())) };
    for y in [0.25, 0.5, 0.625] {
        let ball = Body::new(Sphere::from([0.25, y, 0.0, 0.25]));
        for (mut bodies, index) in [([ball, fixed], 0), ([fixed, ball], 1)] {
            assert_eq!(push_apart(&mut bodies, &PushOptions::default()).unwrap().passes, 1);
            assert!((bodies[index].shape.center() - Point::new(0.25, 0.75, 0.0)).norm() < 1e-12);
        }
    }
}

#[test]
fn a_pile_of_meshes_untangles_alike_on_any_number_of_threads() {
    let meshes = [shapes::builtin("box").unwrap(), shapes::torus(1.0, 0.3, 10, 5).unwrap()];
    let mut rng = random(3);
    let mut pile: Vec<_> = (0..8).map(|k| Body::new(meshes[k % 2].at(pose(&mut rng, 1.0)))).collect();
    pile.push(pile[0]);
    let run = |threads| {
        let (mut bodies, options) = (pile.clone(), PushOptions { overshoot: 0.01, ..Default::default() });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        (pool.install(|| push_apart(&mut bodies, &options)).unwrap(), bodies)
    };
    let (pushed, bodies) = run(1);
    assert!(pushed.pushes.len() > 10 && pushed.overlapping.is_empty() && pushed == run(3).0);
    let posed = |body: &Body| match body.shape {
        Shape::Mesh(posed) => posed.pose,
        _ => unreachable!(),
    };
    for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(!collide(meshes[a % 2].at(posed(&bodies[a])), meshes[b % 2].at(posed(&bodies[b]))));
    }
}

#[test]
fn bad_input_is_refused() {
    let mut bodies = [circle(0.0, 0.0), circle(f64::NAN, 0.0)];
    assert!(refusal(push_apart(&mut bodies, &PushOptions::default())).starts_with("body 1: "));
    assert!(
        refusal(push_apart(&mut [], &PushOptions { overshoot: -1.0, ..Default::default() }))
            .contains("overshoot")
    );
}

#[test]
fn a_ball_on_the_corner_of_four_tiles_rises_once() {
    let tile = shapes::cuboid(Vector::repeat(2.0)).unwrap();
    let at = |[x, z]: [f64; 2]| Body {
        role: Role::Fixed,
        ..Body::new(tile.at(Pose::new(&[x, -1.0, z]).unwrap()))
    };
    let mut bodies = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(at).to_vec();
    bodies.push(Body::new(Sphere::from([0.0, 0.25, 0.0, 0.5])));
    let pushed = push_apart(&mut bodies, &PushOptions::default()).unwrap();
    assert!(pushed.pushes.len() == 4 && (pushed.moves[4] - Vector::y() * 0.25).norm() < 1e-12);
}

#[test]
fn a_sphere_leaves_an_open_mesh_by_its_cap() {
    let cup = cup();
    for x in [0.875, 1.0, 1.125] {
        let fixed = Body { role: Role::Fixed, ..Body::new(cup.at(Pose::identity())) };
        let mut bodies = [Body::new(Sphere::from([x, 0.25, 0.125, 0.25])), fixed];
        assert_eq!(push_apart(&mut bodies, &PushOptions::default()).unwrap().passes, 1);
        assert!((bodies[0].shape.center() - Point::new(1.25, 0.25, 0.125)).norm() < 1e-12, "{x}");
    }
}

#[test]
fn spheres_part_far_from_the_origin() {
    let mut rng = random(12);
    for far in [1e8, 1e10, 1e13].repeat(20) {
        let mut bodies =
            [(); 2].map(|()| Body::new(Sphere::new(vector(&mut rng, 0.5).add_scalar(far).into(), 1.0)));
        let pushed = push_apart(&mut bodies, &PushOptions::default()).unwrap();
        assert!(pushed.passes == 1 && pushed.overlapping.is_empty());
    }
}

#[test]
fn a_cancelled_push_moves_nothing() {
    let (mut bodies, progress) = (circles(), Progress::new(|_, _| ControlFlow::Break(())));
    let result = push_apart(&mut bodies, &PushOptions { progress, ..Default::default() });
    assert!(matches!(result, Err(Error::Cancelled)) && bodies[0].shape.center().x == 2.0);
}

#[test]
fn a_row_of_spheres_parts_by_the_least_moves() {
    for count in [30, 100] {
        let mut bodies = Vec::from_iter((0..count).map(|k| circle(3.0 * f64::from(k), 0.0)));
        let pushed = push_apart(&mut bodies, &PushOptions::default()).unwrap();
        assert!(pushed.overlapping.is_empty() && pushed.passes < 100, "{}", pushed.passes);
        let length = bodies[bodies.len() - 1].shape.center().x - bodies[0].shape.center().x;
        assert!(length < 1.02 * 4.0 * f64::from(count - 1), "{length}");
    }
}

#[test]
fn a_link_that_presses_on_the_next_stays_in_the_chain() {
    let ring = shapes::torus(1.0, 0.2, 24, 8).unwrap();
    let link = |k: u32| {
        let pose = Isometry3::new(Vector::x() * 1.65 * f64::from(k), Vector::x() * 1.5 * f64::from(k % 2));
        Body::new(ring.at(pose.try_into().unwrap()))
    };
    let pushed = push_apart(&mut Vec::from_iter((0..4).map(link)), &PushOptions::default()).unwrap();
    assert!(pushed.pushes.len() == 3 && pushed.overlapping.is_empty());
    assert!(pushed.moves.iter().all(|vector| vector.norm() < 0.2), "{:?}", pushed.moves);
}

#[test]
fn meshes_that_only_touch_stay_and_one_that_is_inside_or_sunk_takes_the_short_way() {
    let [small, large] = [1.0, 6.0].map(|side| shapes::cuboid(Vector::repeat(side)).unwrap());
    for (height, rise) in [(3.5, 0.0), (3.25, 0.25), (2.0, 1.5)] {
        let fixed = Body { role: Role::Fixed, ..Body::new(large.at(Pose::identity())) };
        let mut bodies = [Body::new(small.at(Pose::new(&[1.0, height, 0.0]).unwrap())), fixed];
        let pushed = push_apart(&mut bodies, &PushOptions::default()).unwrap();
        assert!(
            pushed.overlapping.is_empty() && (pushed.moves[0] - Vector::y() * rise).norm() < 1e-6,
            "{pushed:?}"
        );
    }
}

#[test]
fn a_dense_heap_of_meshes_parts_by_the_exact_query() {
    let (meshes, mut rng) =
        ([shapes::builtin("gear").unwrap(), shapes::torus(1.0, 0.3, 10, 5).unwrap()], random(4));
    let mut heap: Vec<_> = (0..60).map(|k| Body::new(meshes[k % 2].at(pose(&mut rng, 2.5)))).collect();
    let pushed = push_apart(&mut heap, &PushOptions::default()).unwrap();
    assert!(
        pushed.pushes.len() > 100 && pushed.overlapping.is_empty() && touching(&heap).unwrap().is_empty()
    );
    assert!(pushed.moves.iter().map(|vector| vector.norm()).sum::<f64>() < 60.0 * 2.0);
}
