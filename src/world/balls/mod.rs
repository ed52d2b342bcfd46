//! Balls that go from event to event, with no time step.

mod bounce;
mod flight;
mod parts;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bounce::bounce;
use flight::Flight;
pub use parts::{Ball, BallEvent, BallEventKind, BallOptions, Wall};

use crate::error::ensure;
use crate::geometry::tolerance::{JAM_CONTACTS, JAM_REACH, MAX_COORDINATE, PARTING_SPEED};
use crate::{Point, Result, Sphere, Vector};

/// Balls that slow evenly to rest, and bounce off each other and off walls.
///
/// Only events change the state: how often it is looked at has no effect, to the last bit. Energy never
/// rises beyond rounding, and `docs/world.md` has the two rules that make every run end.
///
/// ```
/// use osculate::world::{Ball, BallOptions, Balls};
/// use osculate::{Sphere, Vector};
///
/// let ball = |x| Ball { sphere: Sphere::from([x, 0.0, 0.0, 0.5]), velocity: Vector::zeros(), mass: 1.0 };
/// let options = BallOptions { deceleration: 1.0, restitution: 1.0, ..Default::default() };
/// let mut balls = Balls::new(&[ball(0.0), ball(2.0)], &[], &options)?;
/// balls.strike(0, Vector::new(2.0, 0.0, 0.0))?;
/// while balls.advance(f64::INFINITY).is_some() {}
/// assert!((balls.balls().last().unwrap().sphere.center.x - 3.0).abs() < 1e-12);
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Balls {
    balls: Vec<State>,
    walls: Vec<Wall>,
    options: BallOptions,
    time: f64,
    queue: BinaryHeap<Reverse<Prediction>>,
}

#[derive(Clone, Debug)]
struct State {
    flight: Flight,
    radius: f64,
    mass: f64,
    /// Counts its flights, so that a prediction for an earlier one is known to be void.
    version: u64,
    /// Its contacts since it came near `anchor`.
    contacts: u32,
    anchor: Point,
}

/// In the order in which they happen: by time, then the hardest contact first, then by index. The two
/// numbers are not negative, so their bits are in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Prediction {
    time: u64,
    closing: Reverse<u64>,
    ball: usize,
    kind: BallEventKind,
    version: u64,
}

impl Balls {
    /// The balls at time 0. They may touch each other and the walls, but not overlap.
    pub fn new(balls: &[Ball], walls: &[Wall], options: &BallOptions) -> Result<Self> {
        let walls = parts::check(balls, walls, options)?;
        let state = |&Ball { sphere: Sphere { center, radius }, velocity, mass }: &Ball| {
            let flight = Flight::new(0.0, center, velocity, options.deceleration);
            State { flight, radius, mass, version: 0, contacts: 0, anchor: center }
        };
        let balls: Vec<State> = balls.iter().map(state).collect();
        let mut all = Self { balls, walls, options: *options, time: 0.0, queue: BinaryHeap::new() };
        (0..all.balls.len()).for_each(|ball| all.predict(ball, 0..ball));
        Ok(all)
    }

    /// The present time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The balls at the present time.
    pub fn balls(&self) -> impl ExactSizeIterator<Item = Ball> + '_ {
        self.balls.iter().map(|&State { ref flight, radius, mass, .. }| Ball {
            sphere: Sphere::new(flight.position(self.time), radius),
            velocity: flight.velocity(self.time),
            mass,
        })
    }

    /// Whether no event is left to come.
    pub fn at_rest(&self) -> bool {
        self.balls.iter().all(|ball| ball.flight.end().is_none())
    }

    /// Gives a ball a new velocity, at the present time.
    pub fn strike(&mut self, ball: usize, velocity: Vector) -> Result<()> {
        ensure!(ball < self.balls.len(), "there is no ball {ball} among {}", self.balls.len());
        ensure!(parts::in_range(&velocity), "a velocity must be numbers within ±{MAX_COORDINATE:e}");
        self.balls.iter_mut().for_each(|ball| ball.contacts = 0);
        self.launch(&[(ball, velocity)]);
        Ok(())
    }

    /// Goes to the next event and returns it, if it comes no later than `until`. Otherwise goes to `until`,
    /// if that is finite and not past. To reach a frame's time, call it until it returns `None`.
    pub fn advance(&mut self, until: f64) -> Option<BallEvent> {
        while let Some(&Reverse(Prediction { time, ball, kind, version, .. })) = self.queue.peek()
            && f64::from_bits(time) <= until
        {
            self.queue.pop();
            if version == self.version(ball, kind) {
                self.time = f64::from_bits(time);
                let jammed = self.respond(ball, kind);
                return Some(BallEvent { time: self.time, ball, kind, jammed });
            }
        }
        if until > self.time && until.is_finite() {
            self.time = until;
        }
        None
    }

    /// Versions only grow, so their sum changes if either does.
    fn version(&self, ball: usize, kind: BallEventKind) -> u64 {
        self.balls[ball].version
            + if let BallEventKind::Ball(other) = kind { self.balls[other].version } else { 0 }
    }

    /// Says whether it found a jam.
    fn respond(&mut self, ball: usize, kind: BallEventKind) -> bool {
        let (time, own, still) = (self.time, &self.balls[ball], Vector::zeros());
        let least_speed = |radius: f64| PARTING_SPEED * (self.options.deceleration * radius).sqrt();
        let (velocity, mut changes) = (own.flight.velocity(time), arrayvec::ArrayVec::<_, 2>::new());
        match kind {
            BallEventKind::Stop => {
                self.launch(&[(ball, still)]);
                return false;
            }
            BallEventKind::Wall(wall) => {
                let (normal, restitution) = (&self.walls[wall].normal, self.options.wall_restitution);
                let masses = [own.mass, f64::INFINITY];
                changes.push((
                    ball,
                    bounce([velocity, still], masses, normal, restitution, least_speed(own.radius))[0],
                ));
            }
            BallEventKind::Ball(index) => {
                let other = &self.balls[index];
                let normal = (own.flight.position(time) - other.flight.position(time)).try_normalize(0.0);
                let after = bounce(
                    [velocity, other.flight.velocity(time)],
                    [own.mass, other.mass],
                    &normal.unwrap_or(Vector::x()),
                    self.options.restitution,
                    least_speed(own.radius.min(other.radius)),
                );
                changes.extend([ball, index].into_iter().zip(after));
            }
        }
        let mut jammed = false;
        for &(index, _) in &changes {
            let state = &mut self.balls[index];
            let position = state.flight.position(time);
            if (position - state.anchor).norm() > JAM_REACH * state.radius {
                (state.anchor, state.contacts) = (position, 0);
            }
            state.contacts = state.contacts.saturating_add(1);
            jammed |= state.contacts > JAM_CONTACTS;
        }
        if jammed {
            changes.iter_mut().for_each(|change| change.1 = still);
        }
        self.launch(&changes);
        jammed
    }

    /// Starts new flights from the present positions.
    fn launch(&mut self, changes: &[(usize, Vector)]) {
        for &(ball, velocity) in changes {
            let state = &mut self.balls[ball];
            let position = state.flight.position(self.time);
            state.flight = Flight::new(self.time, position, velocity, self.options.deceleration);
            state.version += 1;
        }
        for (done, &(ball, _)) in changes.iter().enumerate() {
            let is_new = |other: &usize| changes[..=done].iter().all(|change| change.0 != *other);
            self.predict(ball, (0..self.balls.len()).filter(is_new));
        }
    }

    /// Queues a ball's stop, and its contacts with the walls and with `others`.
    fn predict(&mut self, ball: usize, others: impl Iterator<Item = usize>) {
        let State { flight, radius, .. } = self.balls[ball];
        if let Some(time) = flight.end() {
            self.expect(time, 0.0, ball, BallEventKind::Stop);
        }
        for wall in 0..self.walls.len() {
            if let Some(time) = flight.meets_wall(self.time, radius, &self.walls[wall]) {
                let closing = flight.velocity(time).dot(&self.walls[wall].normal);
                self.expect(time, closing, ball, BallEventKind::Wall(wall));
            }
        }
        for other in others {
            let State { flight: second, radius: second_radius, .. } = self.balls[other];
            if let Some(time) = flight.meets(&second, self.time, [radius, second_radius]) {
                let normal = (flight.position(time) - second.position(time)) / (radius + second_radius);
                let closing = (flight.velocity(time) - second.velocity(time)).dot(&normal);
                self.expect(time, closing, ball.min(other), BallEventKind::Ball(ball.max(other)));
            }
        }
    }

    fn expect(&mut self, time: f64, closing: f64, ball: usize, kind: BallEventKind) {
        let (closing, version) = (Reverse(closing.abs().to_bits()), self.version(ball, kind));
        self.queue.push(Reverse(Prediction { time: time.to_bits(), closing, ball, kind, version }));
    }
}
