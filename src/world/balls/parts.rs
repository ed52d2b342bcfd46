//! The inputs and events of a simulation of balls.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, MIN_SIZE, TOUCHING_DEPTH};
use crate::{Point, Result, Sphere, Vector};

/// A ball at one moment. It has no spin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    /// Its place and size.
    pub sphere: Sphere,
    /// Its velocity.
    pub velocity: Vector,
    /// Its mass.
    pub mass: f64,
}

/// A plane that balls stay in front of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wall {
    /// A point of the plane.
    pub point: Point,
    /// Points to the balls' side, with any length but 0.
    pub normal: Vector,
}

/// How balls slow down and bounce. The defaults suit a pool table, in metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BallOptions {
    /// The speed that a moving ball loses in each unit of time. It is above 0.
    pub deceleration: f64,
    /// The speed at which two balls separate, over the speed at which they met: from 0 to 1.
    pub restitution: f64,
    /// The same for a ball and a wall.
    pub wall_restitution: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for BallOptions {
    fn default() -> Self {
        Self { deceleration: 0.25, restitution: 0.95, wall_restitution: 0.8, _rest_default: () }
    }
}

/// A moment at which a ball's path changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BallEvent {
    /// When.
    pub time: f64,
    /// The ball's index; of two balls, the lower.
    pub ball: usize,
    /// What happens to it.
    pub kind: BallEventKind,
    /// Whether this contact found a jam, and so had no bounce.
    pub jammed: bool,
}

/// What happens to a ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BallEventKind {
    /// It meets the ball with this index.
    Ball(usize),
    /// It meets the wall with this index.
    Wall(usize),
    /// It comes to rest.
    Stop,
}

pub(super) fn in_range(vector: &Vector) -> bool {
    vector.iter().all(|c| c.abs() <= MAX_COORDINATE)
}

/// Checks a starting position, and returns the walls with unit normals.
pub(super) fn check(balls: &[Ball], walls: &[Wall], options: &BallOptions) -> Result<Vec<Wall>> {
    let positive = MIN_SIZE..=MAX_COORDINATE;
    ensure!(
        positive.contains(&options.deceleration),
        "the deceleration must be within {positive:?}, not {:?}",
        options.deceleration
    );
    for restitution in [options.restitution, options.wall_restitution] {
        ensure!((0.0..=1.0).contains(&restitution), "a restitution must be from 0 to 1, not {restitution:?}");
    }
    let mut unit_walls = Vec::new();
    for (index, &Wall { point, normal }) in walls.iter().enumerate() {
        ensure!(
            in_range(&point.coords) && in_range(&normal) && normal.amax() > 0.0,
            "wall {index} needs a normal that is not zero, and numbers within ±{MAX_COORDINATE:e}"
        );
        unit_walls.push(Wall { point, normal: (normal / normal.amax()).normalize() });
    }
    for (index, Ball { sphere, velocity, mass }) in balls.iter().enumerate() {
        ensure!(
            positive.contains(&sphere.radius) && positive.contains(mass),
            "ball {index} needs a radius and a mass within {positive:?}"
        );
        ensure!(
            in_range(&sphere.center.coords) && in_range(velocity),
            "ball {index} has a value that is not a number within ±{MAX_COORDINATE:e}"
        );
        for (other, Ball { sphere: earlier, .. }) in balls[..index].iter().enumerate() {
            let gap = sphere.signed_distance(&earlier.center) - earlier.radius;
            let least = -TOUCHING_DEPTH * sphere.radius.min(earlier.radius);
            ensure!(gap >= least, "balls {other} and {index} overlap by {:e}: push them apart first", -gap);
        }
        for (wall, Wall { point, normal }) in unit_walls.iter().enumerate() {
            let height = normal.dot(&(sphere.center - point));
            ensure!(
                height >= (1.0 - TOUCHING_DEPTH) * sphere.radius,
                "ball {index} is in or behind wall {wall}"
            );
        }
    }
    Ok(unit_walls)
}
