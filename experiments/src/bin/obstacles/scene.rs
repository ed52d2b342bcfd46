//! A craft among tumbling obstacles, which come from the right, faster and faster.

use osculate::continuous::{Contact, SweepOptions, sweep};
use osculate::motion::Motion;
use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::proximity::distance;
use osculate::world::{Body, Role, Triggers};
use osculate::{Mesh, Point, Pose, Vector, shapes};
use osculate_experiments::Result;
use osculate_experiments::placing::{any_direction, any_turn, unit_shape};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

/// In seconds.
pub const STEP: f64 = 1.0 / 30.0;
/// The craft flies to places whose x and y are whole numbers within ± this.
pub const REACH: i32 = 4;
pub const CRAFT_SPEED: f64 = 9.0;
pub const OBSTACLE_RADIUS: f64 = 1.1;
/// Obstacles appear at this x, each [`SPACING`] after the last.
pub const ENTRY: f64 = 12.0;
const SPACING: f64 = 3.0;
/// An obstacle's slot is used again once it is well past the gate.
const SLOTS: usize = 8;
/// The gate is thicker than a step at this speed, so that nothing skips it.
const TOP_SPEED: f64 = 40.0;
const GATE: [f64; 3] = [-7.5, 0.0, 0.0];

pub struct Meshes {
    pub craft: Mesh,
    pub obstacles: Vec<Mesh>,
    gate: Mesh,
}

impl Meshes {
    pub fn new() -> Result<Self> {
        let corners =
            [[0.6, 0.0, 0.0], [-0.5, 0.35, 0.0], [-0.3, 0.0, 0.2], [-0.5, -0.35, 0.0], [-0.3, 0.0, -0.2]];
        let faces = vec![[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1], [1, 4, 2], [2, 4, 3]];
        let obstacle = |name| {
            let unit = unit_shape(name)?;
            let vertices = unit.vertices().iter().map(|vertex| vertex * 2.0 * OBSTACLE_RADIUS);
            Ok(Mesh::new(vertices.collect(), unit.faces().to_vec())?)
        };
        Ok(Self {
            craft: Mesh::new(corners.map(Point::from).into(), faces)?,
            obstacles: ["box", "gear", "knot", "torus"].into_iter().map(obstacle).collect::<Result<_>>()?,
            gate: shapes::cuboid(Vector::new(2.0, 20.0, 20.0))?,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Obstacle {
    pub mesh: usize,
    pub pose: Pose,
    /// The turn of one step.
    spin: UnitQuaternion<f64>,
}

#[derive(Clone)]
pub struct Game<'a> {
    pub meshes: &'a Meshes,
    pub craft: Pose,
    /// Where the craft is steered to.
    pub target: [i32; 2],
    pub obstacles: Vec<Obstacle>,
    pub time: f64,
    /// How many obstacles have entered the gate behind the craft.
    pub passed: usize,
    /// The slot of the obstacle that ended the run, and the contact.
    pub hit: Option<(usize, Contact)>,
    spawned: usize,
    travelled: f64,
    gate: Triggers,
    rng: Xoshiro256PlusPlus,
}

impl<'a> Game<'a> {
    pub fn new(meshes: &'a Meshes, rng: Xoshiro256PlusPlus) -> Result<Self> {
        Ok(Self {
            meshes,
            craft: Pose::new(&[-3.0, 0.0, 0.0])?,
            target: [-3, 0],
            obstacles: Vec::new(),
            time: 0.0,
            passed: 0,
            hit: None,
            spawned: 0,
            travelled: 0.0,
            gate: Triggers::default(),
            rng,
        })
    }

    /// The obstacles' speed.
    pub fn speed(&self) -> f64 {
        (5.0 + 0.3 * self.time).min(TOP_SPEED)
    }

    /// Where the craft is after flying towards `target` for `seconds`.
    pub fn craft_after(&self, [x, y]: [i32; 2], seconds: f64) -> Result<Pose> {
        let way = Vector::new(x.into(), y.into(), 0.0) - self.craft.translation();
        Ok(self.craft.translated(&way.cap_magnitude(CRAFT_SPEED * seconds))?)
    }

    /// The distance from the craft to the obstacle that ended the run.
    pub fn gap_at_hit(&self) -> Option<f64> {
        let Obstacle { mesh, pose, .. } = self.obstacles[self.hit?.0];
        Some(distance(self.meshes.craft.at(self.craft), self.meshes.obstacles[mesh].at(pose)).distance)
    }

    /// Goes one step on, or as far as the first hit. After a hit nothing moves.
    pub fn step(&mut self) -> Result {
        if self.hit.is_some() {
            return Ok(());
        }
        self.spawn()?;
        let (flight, shift) =
            (Motion::between(self.craft, self.craft_after(self.target, STEP)?), self.speed() * STEP);
        let mut motions = Vec::new();
        for (slot, &Obstacle { mesh, pose, spin }) in self.obstacles.iter().enumerate() {
            let end = Isometry3::from_parts(
                (pose.translation() - Vector::x() * shift).into(),
                spin * pose.isometry().rotation,
            );
            let motion = Motion::between(pose, end.try_into()?);
            let bodies = [self.meshes.craft.along(&flight), self.meshes.obstacles[mesh].along(&motion)];
            if let Some(contact) = sweep(bodies[0], bodies[1], &SweepOptions::default())?
                && self.hit.is_none_or(|(_, first)| contact.time < first.time)
            {
                self.hit = Some((slot, contact));
            }
            motions.push(motion);
        }
        let share = self.hit.map_or(1.0, |(_, contact)| contact.time);
        self.craft = flight.pose_at(share);
        self.obstacles
            .iter_mut()
            .zip(motions)
            .for_each(|(obstacle, motion)| obstacle.pose = motion.pose_at(share));
        self.time += share * STEP;
        self.travelled += share * shift;
        self.count_passes()
    }

    fn spawn(&mut self) -> Result {
        let late = self.travelled - self.spawned as f64 * SPACING;
        if late >= 0.0 {
            let place = Vector::new(ENTRY - late, self.rng.random_range(-1.1..1.1) * f64::from(REACH), 0.0);
            let obstacle = Obstacle {
                mesh: self.rng.random_range(0..self.meshes.obstacles.len()),
                pose: Isometry3::from_parts(place.into(), any_turn(&mut self.rng)).try_into()?,
                spin: UnitQuaternion::new(any_direction(&mut self.rng) * 2.0 * STEP),
            };
            match self.obstacles.get_mut(self.spawned % SLOTS) {
                Some(slot) => *slot = obstacle,
                None => self.obstacles.push(obstacle),
            }
            self.spawned += 1;
        }
        Ok(())
    }

    fn count_passes(&mut self) -> Result {
        let mut bodies =
            vec![Body { role: Role::Trigger, ..Body::new(self.meshes.gate.at(Pose::new(&GATE)?)) }];
        let ball = |obstacle: &Obstacle| {
            osculate::Sphere::new((*obstacle.pose.translation()).into(), OBSTACLE_RADIUS)
        };
        bodies.extend(self.obstacles.iter().map(ball).map(Body::new));
        self.passed += self.gate.update(&bodies, &[])?.iter().filter(|event| event.entered).count();
        Ok(())
    }
}
