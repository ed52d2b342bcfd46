use osculate::world::{Ball, BallEvent, BallEventKind, BallOptions, Balls, Wall};
use osculate::{Point, Sphere, Vector};
use rand::RngExt;

use crate::support::{random, refusal, vector};

fn ball(x: f64, y: f64, z: f64) -> Ball {
    Ball { sphere: Sphere::from([x, y, z, 0.5]), velocity: Vector::zeros(), mass: 1.0 }
}

fn room(half: [f64; 3]) -> Vec<Wall> {
    let wall = |k: usize, sign: f64| Wall {
        point: Vector::ith(k, sign * half[k]).into(),
        normal: Vector::ith(k, -sign),
    };
    (0..3).flat_map(|k| [wall(k, 1.0), wall(k, -1.0)]).collect()
}

fn options(restitution: f64) -> BallOptions {
    BallOptions { deceleration: 1.0, restitution, wall_restitution: restitution, ..Default::default() }
}

/// Runs to rest, looking at each event and each `frame` of time. Overlap and energy are checked throughout.
fn run(mut balls: Balls, walls: &[Wall], frame: f64) -> (Vec<BallEvent>, Vec<Ball>) {
    let (mut events, mut until, mut energy) = (Vec::new(), balls.time(), f64::INFINITY);
    while !balls.at_rest() {
        let (event, now) = (balls.advance(until), balls.balls().collect::<Vec<Ball>>());
        if let Some(event) = event {
            let own = now[event.ball].sphere;
            let gap = match event.kind {
                BallEventKind::Ball(k) => own.signed_distance(&now[k].sphere.center) - now[k].sphere.radius,
                BallEventKind::Wall(k) => walls[k].normal.dot(&(own.center - walls[k].point)) - own.radius,
                _ => 0.0,
            };
            assert!(gap < 1e-10, "an early bounce: {event:?}");
            events.push(event);
        } else {
            until += frame;
        }
        for (index, Ball { sphere, .. }) in now.iter().enumerate() {
            let gaps =
                now[..index].iter().map(|b| sphere.signed_distance(&b.sphere.center) - b.sphere.radius);
            let heights =
                walls.iter().map(|wall| wall.normal.dot(&(sphere.center - wall.point)) - sphere.radius);
            assert!(gaps.chain(heights).all(|gap| gap > -1e-10), "an overlap at {}", balls.time());
        }
        let left: f64 = now.iter().map(|ball| ball.mass * ball.velocity.norm_squared()).sum();
        assert!(left <= energy * (1.0 + 1e-13) && events.len() < 200_000);
        energy = left;
    }
    (events, balls.balls().collect())
}

#[test]
fn a_ball_follows_the_closed_form_and_stays_stopped() {
    let mut balls = Balls::new(&[ball(0.0, 0.0, 0.0)], &room([6.5; 3]), &options(0.5)).unwrap();
    balls.strike(0, Vector::x() * 4.0).unwrap();
    assert_eq!((balls.advance(1.0), balls.balls().next().unwrap().sphere.center.x), (None, 3.5));
    let events: Vec<_> = std::iter::from_fn(|| balls.advance(1e9)).map(|e| (e.time, e.kind)).collect();
    assert_eq!(events, [(2.0, BallEventKind::Wall(0)), (3.0, BallEventKind::Stop)]);
    assert_eq!(balls.balls().collect::<Vec<_>>(), [ball(5.5, 0.0, 0.0)]);
}

#[test]
fn unequal_balls_in_space_keep_apart_at_any_frame_rate() {
    let (mut rng, walls) = (random(9), room([2.0; 3]));
    for case in 0..20 {
        let mut draw = |k: i32| Ball {
            sphere: Sphere::new(
                Point::from([k % 3, k / 3 % 3, k / 9].map(|c| f64::from(c - 1) * 1.3)),
                rng.random_range(0.2..0.65),
            ),
            velocity: vector(&mut rng, 4.0),
            mass: rng.random_range(0.1..10.0),
        };
        let start: Vec<Ball> = (0..27).map(&mut draw).collect();
        let balls = Balls::new(&start, &walls, &options(f64::from(case % 5) / 4.0)).unwrap();
        let coarse = run(balls.clone(), &walls, 0.7);
        assert!(coarse.0.len() > 50 && coarse.0.iter().all(|event| !event.jammed));
        assert!(coarse == run(balls, &walls, 0.003));
    }
}

#[test]
fn a_tight_rack_breaks_at_any_restitution_and_on_a_late_clock() {
    let rows = (0..5).flat_map(|row| (0..=row).map(move |k| (f64::from(row), f64::from(k))));
    let mut start = vec![ball(-5.0, 0.0, 0.0)];
    start.extend(rows.map(|(row, k)| ball(row * 0.75f64.sqrt(), k - row / 2.0, 0.0)));
    let walls = room([12.0, 6.0, 0.5]);
    for (restitution, clock) in [(0.0, 0.0), (0.05, 0.0), (0.5, 0.0), (0.95, 1e6), (1.0, 0.0)] {
        let mut balls = Balls::new(&start, &walls, &options(restitution)).unwrap();
        balls.advance(clock);
        balls.strike(0, Vector::x() * 20.0).unwrap();
        let (events, end) = run(balls, &walls, 0.05);
        assert!(events.iter().all(|event| !event.jammed), "{restitution}");
        assert!(start.iter().zip(&end).filter(|(a, b)| a != b).count() > 10);
    }
}

#[test]
fn a_cradle_passes_the_blow_along_at_one_instant() {
    let start = [-2.0, 0.0, 1.0, 2.0, 3.0].map(|x| ball(x, 0.0, 0.0));
    let mut balls = Balls::new(&start, &[], &options(1.0)).unwrap();
    balls.strike(0, Vector::x() * 3.0).unwrap();
    let (events, end) = run(balls, &[], 0.1);
    assert!(events[..4].iter().all(|event| (event.time - events[0].time).abs() < 1e-12));
    assert!(
        end.iter().zip([-1.0, 0.0, 1.0, 2.0, 6.5]).all(|(ball, x)| (ball.sphere.center.x - x).abs() < 1e-9)
    );
}

#[test]
fn collapse_against_a_wall_ends_and_a_wedged_row_jams() {
    for (half, restitution, jams) in [(9.0, 0.0, false), (9.0, 0.1, false), (2.0, 1.0, true)] {
        let walls = room([half, 3.0, 3.0]);
        let start = [3.5, 2.5, 1.5, 0.5].map(|x| ball(half - x, 0.0, 0.0));
        let mut balls = Balls::new(&start, &walls, &options(restitution)).unwrap();
        balls.strike(0, Vector::x() * 5.0).unwrap();
        assert_eq!(run(balls, &walls, 0.1).0.iter().any(|event| event.jammed), jams);
    }
}

#[test]
fn bad_input_is_refused() {
    let (one, usual) = (ball(0.0, 0.0, 0.0), options(1.0));
    assert!(refusal(Balls::new(&[one, ball(0.9, 0.0, 0.0)], &[], &usual)).contains("balls 0 and 1 overlap"));
    assert!(refusal(Balls::new(&[one], &room([0.4; 3]), &usual)).contains("behind wall 0"));
    assert!(refusal(Balls::new(&[Ball { mass: 0.0, ..one }], &[], &usual)).contains("mass"));
    assert!(refusal(Balls::new(&[], &[], &options(1.5))).contains("restitution"));
    assert!(
        refusal(Balls::new(&[], &[], &BallOptions { deceleration: 0.0, ..usual })).contains("deceleration")
    );
    let mut balls = Balls::new(&[one], &[], &usual).unwrap();
    assert!(refusal(balls.strike(1, Vector::x())).contains("no ball 1"));
    assert!(refusal(balls.strike(0, Vector::x() * f64::NAN)).contains("velocity"));
    assert_eq!((balls.advance(f64::NAN), balls.advance(-1.0), balls.time()), (None, None, 0.0));
}

#[test]
fn a_shot_from_rest_is_the_same_on_any_clock() {
    let play = |clock| {
        let start = [ball(0.0, 0.0, 0.0), ball(2.0, 0.3, 0.0)];
        let mut balls = Balls::new(&start, &room([4.0; 3]), &options(0.9)).unwrap();
        balls.advance(clock);
        balls.strike(0, Vector::x() * 7.0).unwrap();
        while balls.advance(f64::INFINITY).is_some() {}
        assert!(balls.time() >= clock);
        balls.balls().collect::<Vec<_>>()
    };
    assert!([1e6, 1e18, f64::MAX].map(play).iter().all(|end| *end == play(0.0)));
}

#[test]
fn a_gas_runs_in_constant_memory() {
    let gas = BallOptions { deceleration: 1e-9, ..options(1.0) };
    let start = Ball { velocity: Vector::new(1.0, 0.7, 0.3), ..ball(0.0, 0.0, 0.0) };
    let mut balls = Balls::new(&[start], &room([2.0; 3]), &gas).unwrap();
    let heap = allocation_counter::measure(|| assert!((0..20_000).all(|_| balls.advance(1e9).is_some())));
    assert!(heap.bytes_max < 10_000, "{heap:?}");
}

#[test]
fn a_ball_that_just_fits_a_channel_rolls_along_it() {
    let walls = room([50.0, 0.5, 0.5]);
    for restitution in [0.0, 0.5, 1.0] {
        let start = Ball { velocity: Vector::new(3.0, 0.1, -0.2), ..ball(0.0, 0.0, 0.0) };
        let (events, end) = run(Balls::new(&[start], &walls, &options(restitution)).unwrap(), &walls, 0.1);
        assert!(events.iter().any(|event| event.jammed) && (end[0].sphere.center.x - 4.5).abs() < 0.01);
    }
}

#[test]
fn a_collapsing_cluster_in_free_flight_keeps_its_momentum() {
    let mut start: Vec<Ball> = (0..8).map(|x| ball(x.into(), 0.0, 0.0)).collect();
    start[0].velocity.x = 8.0;
    let mut balls = Balls::new(&start, &[], &BallOptions { deceleration: 1e-12, ..options(0.0) }).unwrap();
    while balls.advance(1.0).is_some() {}
    assert!(balls.balls().all(|ball| (ball.velocity.x - 1.0).abs() < 1e-3));
}
