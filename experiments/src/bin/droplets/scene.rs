//! Drops that fall through air onto a mesh. Water has a density of 1, so that
//! a volume is a mass.

use osculate::continuous::{Obstacle, SweepOptions, sweep_sphere};
use osculate::motion::Motion;
use osculate::world::BroadPhase;
use osculate::{Aabb, Mesh, Point, Pose, Sphere, Vector, shapes};
use osculate_experiments::Result;
use rand::{Rng, RngExt};

const GRAVITY: f64 = 9.81;
/// The terminal speed over the root of the radius, as it is for drag that grows with the square of speed.
const TERMINAL: f64 = 20.0;

fn sweep_options() -> SweepOptions {
    SweepOptions { tolerance: Some(1e-7), ..Default::default() }
}

/// The mesh, at most 3.6 across and with its top just below the lowest drops.
pub fn as_ground(mesh: Mesh) -> Result<Mesh> {
    let bounds = mesh.bounds();
    let (top, scale) =
        (Point::new(bounds.center().x, bounds.max.y, bounds.center().z), 3.6 / bounds.extents().max());
    Ok(mesh.with_vertices(
        mesh.vertices().iter().map(|p| Point::new(0.0, 1.2, 0.0) + (p - top) * scale).collect(),
    )?)
}

pub fn wavy_sheet() -> Result<Mesh> {
    let flat = shapes::sheet(5.0, 5.0, 48, 48)?;
    let raised =
        flat.vertices().iter().map(|p| Point::new(p.x, 0.3 * (2.0 * p.x).sin() * (1.7 * p.z).cos(), p.z));
    Ok(Mesh::new(raised.collect(), flat.faces().to_vec())?.with_interior(osculate::mesh::Interior::Sheet))
}

/// Within a step a drop flies straight.
#[derive(Clone, Copy)]
pub struct Drop {
    /// At the start of the step.
    pub sphere: Sphere,
    pub velocity: Vector,
}

impl Drop {
    pub fn momentum(&self) -> Vector {
        self.velocity * self.sphere.volume()
    }

    fn after(&self, seconds: f64) -> Sphere {
        Sphere::new(self.sphere.center + self.velocity * seconds, self.sphere.radius)
    }

    fn swept(&self, seconds: f64) -> Aabb {
        self.sphere.bounds().merged(&self.after(seconds).bounds())
    }

    fn motion(&self, seconds: f64) -> Result<Motion> {
        Ok(Motion::between(Pose::identity(), Pose::new((self.velocity * seconds).as_slice())?))
    }

    /// One drop with the volume, the momentum and the centre of mass of both.
    fn merged(&self, other: &Self) -> Self {
        let share = other.sphere.volume() / (self.sphere.volume() + other.sphere.volume());
        let radius = (self.sphere.radius.powi(3) + other.sphere.radius.powi(3)).cbrt();
        Self {
            sphere: Sphere::new(self.sphere.center.lerp(&other.sphere.center, share), radius),
            velocity: self.velocity.lerp(&other.velocity, share),
        }
    }
}

#[derive(Clone)]
pub struct Rain<'a> {
    pub ground: &'a Mesh,
    /// The length of a step, in seconds.
    step: f64,
    pub time: f64,
    pub falling: Vec<Drop>,
    /// Where and how fast each drop landed.
    pub landed: Vec<Drop>,
    pub merges: usize,
    /// Landings that a test at the end of the step would not have seen.
    pub unseen_by_steps: usize,
    /// Flights in which a centre passed through the ground.
    pub tunnelled: usize,
    /// All that gravity and drag have added to the momentum.
    pub impulse: Vector,
    broad: BroadPhase,
}

/// A time within the step, a drop, and the drop that it meets, or none for the ground.
type Meeting = (f64, usize, Option<usize>);

impl<'a> Rain<'a> {
    pub fn new(ground: &'a Mesh, count: u32, step: f64, rng: &mut impl Rng) -> Self {
        let mut within = |reach: f64| rng.random_range(-reach..reach);
        let drop = |_| Drop {
            sphere: Sphere::new(
                Point::new(within(1.6), 3.0 + within(1.5), within(1.6)),
                0.028 + within(0.016),
            ),
            velocity: Vector::new(within(0.5), within(0.5), within(0.5)),
        };
        let (falling, impulse, broad) =
            ((0..count).map(drop).collect(), Vector::zeros(), BroadPhase::default());
        Self {
            ground,
            step,
            time: 0.0,
            falling,
            landed: Vec::new(),
            merges: 0,
            unseen_by_steps: 0,
            tunnelled: 0,
            impulse,
            broad,
        }
    }

    /// Whether no drop is left above the ground's lowest point.
    pub fn is_over(&self) -> bool {
        self.falling.iter().all(|drop| drop.sphere.bounds().max.y < self.ground.bounds().min.y)
    }

    /// Changes the velocities, and then settles the step's contacts in the order of their times.
    pub fn step(&mut self) -> Result {
        for drop in &mut self.falling {
            // Drag is taken at the new speed, which no length of step makes unstable.
            let free = drop.velocity - Vector::y() * GRAVITY * self.step;
            let drag = self.step * GRAVITY / (TERMINAL * TERMINAL * drop.sphere.radius);
            let slowed = free * 2.0 / (1.0 + (1.0 + 4.0 * drag * free.norm()).sqrt());
            self.impulse += (slowed - drop.velocity) * drop.sphere.volume();
            drop.velocity = slowed;
        }
        let mut boxes: Vec<Aabb> = self.falling.iter().map(|drop| drop.swept(self.step)).collect();
        let mut candidates: Vec<_> =
            self.broad.pairs(&boxes, &[])?.iter().map(|&[a, b]| (a, Some(b))).collect();
        candidates.extend((0..boxes.len()).map(|drop| (drop, None)));
        let mut meetings = self.meetings(0.0, candidates)?;
        let mut merged_at = vec![0.0; boxes.len()];
        while let Some(&(time, own, other)) = meetings.iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
            let is_over = |drop| drop == own || Some(drop) == other;
            meetings.retain(|meeting| !is_over(meeting.1) && !meeting.2.is_some_and(is_over));
            boxes[other.unwrap_or(own)] = Aabb::EMPTY;
            let drop = self.falling[own];
            if let Some(other) = other {
                self.falling[own] = drop.merged(&self.falling[other]);
                boxes[own] = self.falling[own].swept(self.step);
                let near = (0..boxes.len()).filter(|&drop| drop != own && boxes[drop].overlaps(&boxes[own]));
                meetings.extend(self.meetings(time, near.map(Some).chain([None]).map(|other| (own, other)))?);
                (self.merges, merged_at[own]) = (self.merges + 1, time);
            } else {
                let end = drop.after(self.step);
                self.unseen_by_steps +=
                    usize::from(self.ground.closest_point(&end.center).distance > end.radius);
                self.tunnelled += usize::from(self.passes_through(&drop, [merged_at[own], time]));
                self.landed.push(Drop { sphere: drop.after(time), ..drop });
            }
        }
        let left =
            (0..boxes.len()).filter(|&own| boxes[own] != Aabb::EMPTY).map(|own| (self.falling[own], own));
        let passing =
            left.clone().filter(|(drop, own)| self.passes_through(drop, [merged_at[*own], self.step]));
        self.tunnelled += passing.count();
        self.falling = left.map(|(drop, _)| Drop { sphere: drop.after(self.step), ..drop }).collect();
        self.time += self.step;
        Ok(())
    }

    /// Whether the drop's centre crosses the ground between two times of the step, by a ray and not by a sweep.
    fn passes_through(&self, drop: &Drop, times: [f64; 2]) -> bool {
        let [from, to] = times.map(|time| drop.after(time).center);
        Aabb::around([from, to]).overlaps(&self.ground.bounds())
            && self.ground.cast_ray(&from, &(to - from)).is_some_and(|hit| hit.distance <= (to - from).norm())
    }

    /// The candidates that meet between `now` and the end of the step.
    fn meetings(
        &self,
        now: f64,
        candidates: impl IntoIterator<Item = (usize, Option<usize>)>,
    ) -> Result<Vec<Meeting>> {
        let (rest, mut meetings) = ((self.step - now).max(0.0), Vec::new());
        for (own, other) in candidates {
            let drop = &self.falling[own];
            let (obstacle, motion) = match other.map(|other| &self.falling[other]) {
                Some(other) => (Obstacle::Sphere(other.after(now)), other.motion(rest)?),
                None if !drop.swept(self.step).overlaps(&self.ground.bounds()) => continue,
                None => (Obstacle::Mesh(self.ground), Motion::still(Pose::identity())),
            };
            let hit =
                sweep_sphere((&drop.after(now), &drop.motion(rest)?), (obstacle, &motion), &sweep_options())?;
            meetings.extend(hit.map(|hit| (now + hit.time * rest, own, other)));
        }
        Ok(meetings)
    }
}
