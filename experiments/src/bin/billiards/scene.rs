//! A pool table with no pockets, in metres. The cloth is level, and y is up.

use osculate::world::{Ball, BallOptions, Balls, Wall};
use osculate::{Point, Sphere, Vector};
use osculate_experiments::Result;

pub const RADIUS: f64 = 0.028575;
pub const HALF_LENGTH: f64 = 1.27;
pub const HALF_WIDTH: f64 = 0.635;
pub const TOP_SPEED: f64 = 15.0;
const MASS: f64 = 0.17;

#[derive(Clone, Copy)]
pub struct Shot {
    /// Anticlockwise from above, with 0 along the table towards the rack.
    pub angle: f64,
    pub speed: f64,
}

impl Shot {
    pub fn direction(&self) -> Vector {
        Vector::new(self.angle.cos(), 0.0, -self.angle.sin())
    }

    /// Strikes the cue ball.
    pub fn play(&self, balls: &mut Balls) -> Result {
        Ok(balls.strike(0, self.direction() * self.speed)?)
    }
}

fn cushions() -> [Wall; 4] {
    let offsets = [Vector::x() * HALF_LENGTH, Vector::z() * HALF_WIDTH];
    [offsets[0], offsets[1], -offsets[0], -offsets[1]]
        .map(|offset| Wall { point: offset.into(), normal: -offset.normalize() })
}

/// The cue ball, `aside` of the table's middle line, and then fifteen that touch.
pub fn rack(aside: f64, restitution: f64) -> Result<Balls> {
    let ball = |x, z| Ball {
        sphere: Sphere::new(Point::new(x, 0.0, z), RADIUS),
        velocity: Vector::zeros(),
        mass: MASS,
    };
    let places = (0..5).flat_map(|row| (0..=row).map(move |k| (f64::from(row), f64::from(2 * k - row))));
    let mut balls = vec![ball(-HALF_LENGTH / 2.0, aside)];
    balls.extend(
        places.map(|(row, across)| ball(HALF_LENGTH / 2.0 + row * 3f64.sqrt() * RADIUS, across * RADIUS)),
    );
    Ok(Balls::new(&balls, &cushions(), &BallOptions { restitution, ..Default::default() })?)
}

/// In joules.
pub fn energy(balls: &Balls) -> f64 {
    balls.balls().map(|ball| 0.5 * ball.mass * ball.velocity.norm_squared()).sum()
}

/// The deepest overlap of a ball with another or with a cushion, in radii; 0 if there is none.
pub fn overlap(balls: &Balls) -> f64 {
    let (centers, mut deepest) = (balls.balls().map(|ball| ball.sphere.center).collect::<Vec<_>>(), 0.0f64);
    for (index, center) in centers.iter().enumerate() {
        let nearest = centers[..index]
            .iter()
            .map(|other| (center - other).norm_squared())
            .fold(f64::INFINITY, f64::min);
        let room = (HALF_LENGTH - center.x.abs()).min(HALF_WIDTH - center.z.abs());
        deepest = deepest.max(2.0 * RADIUS - nearest.sqrt()).max(RADIUS - room);
    }
    deepest / RADIUS
}
