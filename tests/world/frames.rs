use osculate::continuous::{SweepOptions, sweep};
use osculate::motion::{Frame, FrameTree, Motion, Screw};
use osculate::world::{Forecast, Shape, forecast};
use osculate::{Point, Pose, Sphere, Vector, shapes};

use crate::support::{Random, cup, pose, random, refusal, vector};

fn contact(forecast: Forecast) -> Option<f64> {
    match forecast {
        Forecast::Contact { time, .. } => Some(time),
        Forecast::Apart => None,
        other => panic!("{other:?}"),
    }
}

fn screw(rng: &mut Random) -> Screw {
    Screw::from_velocity(&vector(rng, 0.5), &vector(rng, 2.0), &vector(rng, 1.0).into()).unwrap()
}

#[test]
fn poses_compose_and_velocities_are_their_rates() {
    let (mut rng, mut frames) = (random(6), FrameTree::default());
    let links = [(); 3].map(|()| (pose(&mut rng, 2.0), screw(&mut rng)));
    let parent = frames.add(Frame::WORLD, links[0].0, links[0].1).unwrap();
    let [a, b] = [1, 2].map(|k| frames.add(parent, links[k].0, links[k].1).unwrap());
    let (time, point) = (-2.5, Point::new(0.3, 0.2, -1.0));
    let own = links.map(|(start, screw)| *screw.pose_at(&start, time).unwrap().isometry());
    let seen = |observer, time| frames.pose_in(observer, a, time).unwrap().place(&point);
    assert!((seen(Frame::WORLD, time) - own[0] * own[1] * point).norm() < 1e-13);
    assert!((seen(b, time) - own[2].inverse() * own[1] * point).norm() < 1e-13);
    let rate = (seen(Frame::WORLD, time + 1e-6) - seen(Frame::WORLD, time - 1e-6)) / 2e-6;
    assert!((frames.velocity(a, &point, time).unwrap() - rate).norm() < 1e-7);
    assert!(refusal(FrameTree::default().pose_in(a, b, 0.0)).contains("no frame"));
    assert!(refusal(frames.pose_in(a, b, f64::NAN)).contains("finite"));
}

#[test]
fn no_sample_finds_a_contact_before_the_forecast() {
    let (mut rng, mut hits) = (random(7), 0);
    for _ in 0..100 {
        let mut frames = FrameTree::default();
        let mut nest = |parent| frames.add(parent, pose(&mut rng, 1.0), screw(&mut rng)).unwrap();
        let (a, b) = (nest(Frame::WORLD), nest(Frame::WORLD));
        let (a, b) = (nest(a), nest(b));
        let (b, ball) = (nest(b), Sphere::from([0.5, 0.0, 0.0, 0.4]));
        let gap = |time| {
            let [p, q] =
                [a, b].map(|frame| frames.pose_in(Frame::WORLD, frame, time).unwrap().place(&ball.center));
            (p - q).norm() - 0.8 - 0.1
        };
        let options = SweepOptions { tolerance: Some(1e-7), clearance: 0.1, ..Default::default() };
        let time = forecast(&frames, [(a, ball.into()), (b, ball.into())], 1.0..=6.0, &options)
            .map(contact)
            .unwrap();
        let samples = (0..1000).map(|k| 1.0 + f64::from(k) / 200.0);
        assert!(samples.take_while(|&t| t < time.unwrap_or(6.0)).all(|t| gap(t) > 0.0));
        assert!(time.is_none_or(|time| gap(time) <= 1e-7 && (time == 1.0 || gap(time) > 0.0)));
        hits += usize::from(time.is_some());
    }
    assert!((15..85).contains(&hits), "{hits}");
}

#[test]
fn meshes_meet_when_a_sweep_says_so_however_their_parent_moves() {
    let (mut rng, block, mut hits) = (random(8), shapes::builtin("box").unwrap(), 0);
    for _ in 0..30 {
        let (mut frames, start, turn) = (FrameTree::default(), pose(&mut rng, 2.0), screw(&mut rng));
        let far = Screw::about(&Vector::y(), &Point::new(1e15, 0.0, 0.0), 50.0, 0.0).unwrap();
        let parent = frames.add(Frame::WORLD, Pose::identity(), far).unwrap();
        let (child, shape) = (frames.add(parent, start, turn).unwrap(), block.at(Pose::identity()).into());
        let options = SweepOptions { tolerance: Some(1e-9), clearance: 0.0, ..Default::default() };
        let time =
            forecast(&frames, [(parent, shape), (child, shape)], 0.0..=1.0, &options).map(contact).unwrap();
        let motions = [Motion::still(Pose::identity()), Motion::screw(start, turn)];
        let swept = sweep(block.along(&motions[0]), block.along(&motions[1]), &options).unwrap();
        assert!((time.unwrap_or(2.0) - swept.map_or(2.0, |contact| contact.time)).abs() < 1e-6);
        hits += usize::from(time.is_some_and(|time| time > 0.0));
        let tiny = SweepOptions { tolerance: Some(1e-20), clearance: 0.0, ..Default::default() };
        assert!(refusal(forecast(&frames, [(child, shape); 2], 0.0..=1.0, &tiny)).contains("rounding"));
        assert!(refusal(forecast(&frames, [(child, shape); 2], 0.0..=f64::NAN, &options)).contains("times"));
    }
    assert!(hits > 2);
}

#[test]
fn a_sphere_meets_a_cap_and_a_mesh_is_met_once_it_has_passed_the_cap() {
    let (cup, pellet) = (cup(), shapes::cuboid(Vector::repeat(0.02)).unwrap());
    let mut frames = FrameTree::default();
    let inward = Screw::from_velocity(&-Vector::x(), &Vector::zeros(), &Point::origin()).unwrap();
    let flying = frames.add(Frame::WORLD, "3,0,0".parse().unwrap(), inward).unwrap();
    let (ball, pellet): (Shape, Shape) =
        (Sphere::new(Point::origin(), 0.01).into(), pellet.at(Pose::identity()).into());
    for (shape, from, due) in [(ball, 0.0, 1.99), (ball, 3.0, 3.0), (pellet, 0.0, 2.01), (pellet, 3.0, 3.0)] {
        let bodies = [(Frame::WORLD, cup.at(Pose::identity()).into()), (flying, shape)];
        let time =
            forecast(&frames, bodies, from..=9.0, &SweepOptions::default()).map(contact).unwrap().unwrap();
        assert!((0.0..1e-6).contains(&(due - time)), "{time}, not {due}");
    }
}

#[test]
fn a_long_close_pass_says_how_far_it_got() {
    let mut frames = FrameTree::default();
    let spin = Screw::about(&Vector::z(), &Point::origin(), 1.0, 0.0).unwrap();
    let moon = frames.add(Frame::WORLD, "2.0001,0,0".parse().unwrap(), spin).unwrap();
    let ball = Sphere::new(Point::origin(), 1.0).into();
    let until =
        |end| forecast(&frames, [(Frame::WORLD, ball), (moon, ball)], 0.0..=end, &SweepOptions::default());
    assert_eq!(until(1e3).unwrap(), Forecast::Apart);
    assert!(matches!(until(1e6), Ok(Forecast::Unfinished { time, .. }) if time > 1e4));
}

#[test]
fn a_tolerance_that_rounding_would_make_coarse_is_left_to_the_caller() {
    let mut frames = FrameTree::default();
    let spin = Screw::about(&Vector::z(), &Point::origin(), 1.0, 0.0).unwrap();
    let moon = frames.add(Frame::WORLD, "20,0,0".parse().unwrap(), spin).unwrap();
    let ball = Sphere::new(Point::origin(), 1.0).into();
    let found =
        forecast(&frames, [(Frame::WORLD, ball), (moon, ball)], 1e15..=1e15 + 8.0, &SweepOptions::default());
    assert!(refusal(found).contains("coarse"));
}
