//! Craft that fly about a cube and fire lasers. The cube grows with their number, so the density stays.

use osculate::world::Groups;
use osculate::{Aabb, Point, Sphere, Vector};
use osculate_experiments::placing::any_direction;
use rand::{Rng, RngExt};
use serde::Serialize;

const CRAFT: Groups = Groups { member: 0b01, hits: 0b11 };
const LASER: Groups = Groups { member: 0b10, hits: 0b01 };

/// The room for each body is a cube with this side.
const SPACING: f64 = 3.0;
/// In each frame.
const CRAFT_SPEED: f64 = 0.05;
const LASER_SPEED: f64 = 0.25;
/// A laser lasts this many frames, and is then fired again.
const LASER_FRAMES: usize = 60;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sizes {
    /// Craft from 0.75 to 1.25 across, and lasers 1 long.
    Alike,
    /// Craft from 0.1 to 10 across, the small ones the most common, and lasers 0.01 long.
    Thousandfold,
}

impl Sizes {
    pub fn name(self) -> &'static str {
        if self == Self::Alike { "alike" } else { "thousandfold" }
    }
}

#[derive(Clone, Copy)]
pub struct Flyer {
    /// A laser is the diameter that lies along its heading.
    pub sphere: Sphere,
    pub heading: Vector,
}

#[derive(Clone)]
pub struct Battle {
    pub space: Aabb,
    /// Each craft, and after it its laser.
    pub flyers: Vec<Flyer>,
    pub boxes: Vec<Aabb>,
    pub groups: Vec<Groups>,
    frame: usize,
}

impl Battle {
    pub fn new(count: usize, sizes: Sizes, rng: &mut impl Rng) -> Self {
        let half = SPACING * (count as f64).cbrt() / 2.0;
        let flyer = |index: usize| {
            let size = match (sizes, index % 2) {
                (Sizes::Alike, 0) => rng.random_range(0.75..1.25),
                (Sizes::Alike, _) => 1.0,
                (Sizes::Thousandfold, 0) => 10.0 * ((index / 2 % 500 + 1) as f64).powf(-100f64.log(500.0)),
                (Sizes::Thousandfold, _) => 0.01,
            };
            let center = Vector::from_fn(|_, _| rng.random_range(-half..half));
            Flyer { sphere: Sphere::new(center.into(), size / 2.0), heading: any_direction(rng) }
        };
        let mut battle = Self {
            space: Aabb::around([Point::origin()]).grown(half),
            flyers: (0..count).map(flyer).collect(),
            boxes: vec![Aabb::EMPTY; count],
            groups: (0..count).map(|index| [CRAFT, LASER][index % 2]).collect(),
            frame: 0,
        };
        // After this every laser has come from its craft.
        (0..LASER_FRAMES).for_each(|_| battle.step());
        battle
    }

    /// Moves every body.
    pub fn step(&mut self) {
        self.frame += 1;
        for index in 0..self.flyers.len() {
            let (is_laser, craft) = (index % 2 == 1, self.flyers[index & !1]);
            let Flyer { sphere, heading } = &mut self.flyers[index];
            if is_laser && (self.frame + index / 2).is_multiple_of(LASER_FRAMES) {
                *heading = craft.heading;
                sphere.center = craft.sphere.center + *heading * 1.8 * (craft.sphere.radius + sphere.radius);
            }
            for k in 0..3 {
                if sphere.center[k].abs() > self.space.max[k] {
                    heading[k] = heading[k].copysign(-sphere.center[k]);
                }
            }
            sphere.center += *heading * if is_laser { LASER_SPEED } else { CRAFT_SPEED };
            let flyer = &self.flyers[index];
            self.boxes[index] = if is_laser { Aabb::around(flyer.ends()) } else { flyer.sphere.bounds() };
        }
    }
}

impl Flyer {
    pub fn ends(&self) -> [Point; 2] {
        [-1.0, 1.0].map(|sign| self.sphere.center + self.heading * (sign * self.sphere.radius))
    }
}
