//! Event-driven simulation of balls, with no time step.

mod bounce;
mod flight;
mod parts;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bounce::bounce;
use flight::Flight;
pub use parts::{Ball, BallEvent, BallEventKind, BallOptions, Wall};

use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Point, Result, Sphere, Vector};

/// As a fraction of the ball's radius.
const JAM_REACH: f64 = 1e-2;

/// A ball is jammed after this many contacts within [`JAM_REACH`] of one place.
const JAM_CONTACTS: u32 = 10_000;

/// The least speed at which balls separate, as a fraction of √(deceleration × radius). It prevents inelastic
/// collapse: balls that deceleration presses together move about 10⁻⁵ radii apart between contacts.
const LEAST_SEPARATING_SPEED: f64 = 1e-2;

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
#[doc(alias = "event_driven", alias = "billiards")]
pub struct Balls {
    balls: Vec<State>,
    walls: Vec<Wall>,
    options: BallOptions,
    time: f64,
    /// When the balls last started from rest. Flights count from it, so that a large time costs them no precision.
    epoch: f64,
    /// The present, counted from the epoch.
    now: f64,
    queue: BinaryHeap<Reverse<Prediction>>,
    /// The queue's length when it last held no stale prediction.
    purged_length: usize,
}

#[derive(Clone, Debug)]
struct State {
    flight: Flight,
    radius: f64,
    mass: f64,
    /// Counts its flights, so that a prediction for an earlier one is known to be stale.
    version: u64,
    /// Its contacts since it came near `anchor`.
    contacts: u32,
    anchor: Point,
}

impl State {
    /// Counts a contact, and returns how many it has had near this place.
    fn count_contact(&mut self, time: f64) -> u32 {
        let position = self.flight.position(time);
        if (position - self.anchor).norm() > JAM_REACH * self.radius {
            (self.anchor, self.contacts) = (position, 0);
        }
        self.contacts = self.contacts.saturating_add(1);
        self.contacts
    }
}

/// In the order in which they happen: by time, then the highest closing speed first, then by index. The two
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
        let mut all = Self {
            balls,
            walls,
            options: *options,
            time: 0.0,
            epoch: 0.0,
            now: 0.0,
            queue: BinaryHeap::new(),
            purged_length: 0,
        };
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
            sphere: Sphere::new(flight.position(self.now), radius),
            velocity: flight.velocity(self.now),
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
        if self.at_rest() {
            for State { flight, .. } in &mut self.balls {
                *flight =
                    Flight::new(0.0, flight.position(self.now), Vector::zeros(), self.options.deceleration);
            }
            (self.epoch, self.now) = (self.time, 0.0);
            self.queue.clear();
        }
        self.launch(&[(ball, velocity)]);
        Ok(())
    }

    /// Goes to the next event and returns it, if it comes no later than `until`. Otherwise goes to `until`,
    /// if that is finite and not past. To reach a frame's time, call it until it returns `None`.
    pub fn advance(&mut self, until: f64) -> Option<BallEvent> {
        while let Some(&Reverse(Prediction { time, ball, kind, version, .. })) = self.queue.peek()
            && self.epoch + f64::from_bits(time) <= until
        {
            self.queue.pop();
            if version == self.version(ball, kind) {
                self.now = f64::from_bits(time);
                self.time = self.time.max(self.epoch + self.now);
                let jammed = self.respond(ball, kind);
                return Some(BallEvent { time: self.time, ball, kind, jammed });
            }
        }
        if until > self.time && until.is_finite() {
            (self.time, self.now) = (until, self.now.max(until - self.epoch));
        }
        None
    }

    /// Versions only grow, so their sum changes if either does.
    fn version(&self, ball: usize, kind: BallEventKind) -> u64 {
        self.balls[ball].version
            + if let BallEventKind::Ball(other) = kind { self.balls[other].version } else { 0 }
    }

    /// Applies the collision response of an event, and returns whether the ball is jammed.
    fn respond(&mut self, ball: usize, kind: BallEventKind) -> bool {
        let (time, still) = (self.now, Vector::zeros());
        let contacts = match kind {
            BallEventKind::Stop => {
                self.launch(&[(ball, still)]);
                return false;
            }
            BallEventKind::Wall(_) => self.balls[ball].count_contact(time),
            BallEventKind::Ball(other) => {
                self.balls[ball].count_contact(time).max(self.balls[other].count_contact(time))
            }
        };
        let (own, jammed) = (&self.balls[ball], contacts > JAM_CONTACTS);
        let after = |other: Vector, mass: f64, normal: &Vector, restitution: f64, radius: f64| {
            let (before, masses) = ([own.flight.velocity(time), other], [own.mass, mass]);
            if !jammed {
                let least_speed = LEAST_SEPARATING_SPEED * (self.options.deceleration * radius).sqrt();
                bounce(before, masses, normal, restitution, least_speed)
            } else if contacts <= 2 * JAM_CONTACTS {
                // A wedged ball may still be able to slide.
                bounce(before, masses, normal, 0.0, 0.0)
            } else {
                [still; 2]
            }
        };
        if let BallEventKind::Wall(wall) = kind {
            let [velocity, _] = after(
                still,
                f64::INFINITY,
                &self.walls[wall].normal,
                self.options.wall_restitution,
                own.radius,
            );
            self.launch(&[(ball, velocity)]);
        } else if let BallEventKind::Ball(index) = kind {
            let State { flight, mass, radius, .. } = self.balls[index];
            let normal =
                (own.flight.position(time) - flight.position(time)).try_normalize(0.0).unwrap_or(Vector::x());
            let [first, second] =
                after(flight.velocity(time), mass, &normal, self.options.restitution, own.radius.min(radius));
            self.launch(&[(ball, first), (index, second)]);
        }
        jammed
    }

    /// Starts new flights from the present positions.
    fn launch(&mut self, changes: &[(usize, Vector)]) {
        for &(ball, velocity) in changes {
            let state = &mut self.balls[ball];
            let position = state.flight.position(self.now);
            state.flight = Flight::new(self.now, position, velocity, self.options.deceleration);
            state.version += 1;
        }
        for (done, &(ball, _)) in changes.iter().enumerate() {
            let is_new = |other: &usize| changes[..=done].iter().all(|change| change.0 != *other);
            self.predict(ball, (0..self.balls.len()).filter(is_new));
        }
        // A stale prediction would otherwise stay until its time, which may be all but never.
        if self.queue.len() > 2 * self.purged_length + self.balls.len() {
            let mut queue = std::mem::take(&mut self.queue);
            queue.retain(|Reverse(event)| event.version == self.version(event.ball, event.kind));
            (self.purged_length, self.queue) = (queue.len(), queue);
        }
    }

    /// Queues a ball's stop, and its contacts with the walls and with `others`.
    fn predict(&mut self, ball: usize, others: impl Iterator<Item = usize>) {
        let State { flight, radius, .. } = self.balls[ball];
        if let Some(time) = flight.end() {
            self.schedule(time, 0.0, ball, BallEventKind::Stop);
        }
        for wall in 0..self.walls.len() {
            if let Some(time) = flight.meets_wall(self.now, radius, &self.walls[wall]) {
                let closing = flight.velocity(time).dot(&self.walls[wall].normal);
                self.schedule(time, closing, ball, BallEventKind::Wall(wall));
            }
        }
        for other in others {
            let State { flight: second, radius: second_radius, .. } = self.balls[other];
            if let Some(time) = flight.meets(&second, self.now, [radius, second_radius]) {
                let normal = (flight.position(time) - second.position(time)) / (radius + second_radius);
                let closing = (flight.velocity(time) - second.velocity(time)).dot(&normal);
                self.schedule(time, closing, ball.min(other), BallEventKind::Ball(ball.max(other)));
            }
        }
    }

    fn schedule(&mut self, time: f64, closing: f64, ball: usize, kind: BallEventKind) {
        let (closing, version) = (Reverse(closing.abs().to_bits()), self.version(ball, kind));
        self.queue.push(Reverse(Prediction { time: time.to_bits(), closing, ball, kind, version }));
    }
}
