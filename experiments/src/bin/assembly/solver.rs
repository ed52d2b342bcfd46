//! A small rigid-body solver on the library's contacts: sequential impulses with friction (Catto 2005).
//!
//! It asks for the contacts within the distance that two bodies can close in a step, and lets each close no faster
//! than its gap allows. A contact starts from the impulse that its id had in the last step.

use std::collections::HashMap;
use std::sync::Arc;

use osculate::contact::{ContactOptions, ContactPoint, contacts};
use osculate::mesh::Posed;
use osculate::nalgebra::{Isometry3, Matrix3, UnitQuaternion};
use osculate::proximity::collide;
use osculate::{Mesh, Pose, Vector};
use osculate_experiments::Result;
use rayon::prelude::*;

pub const STEP: f64 = 1.0 / 240.0;
const GRAVITY: Vector = Vector::new(0.0, -9.81, 0.0);
const FRICTION: f64 = 0.25;
const SWEEPS: usize = 40;

/// The gap at which bodies rest.
const SKIN: f64 = 0.002;

/// A gap below the skin is restored by this fraction in each step, and no faster than this speed.
const RECOVERY: f64 = 0.2;
const FASTEST_RECOVERY: f64 = 1.0;

/// The most times that positions are corrected after a step.
const CORRECTIONS: usize = 4;

/// A body that has fallen off the floor stops at this height.
const LOST: f64 = -1.0;

#[derive(Clone)]
pub struct Body {
    /// A free body's is centred on its centroid.
    pub mesh: Arc<Mesh>,
    pub pose: Pose,
    velocity: Vector,
    spin: Vector,
    /// Both are zero for a fixed body. The second is in the body's frame.
    inverse_mass: f64,
    inverse_inertia: Matrix3<f64>,
}

impl Body {
    pub fn fixed(mesh: Mesh, pose: Pose) -> Self {
        let (velocity, spin, inverse_mass, inverse_inertia) = Default::default();
        Self { mesh: Arc::new(mesh), pose, velocity, spin, inverse_mass, inverse_inertia }
    }

    /// With its centroid at `pose`, and a density of 1.
    pub fn free(mesh: &Mesh, pose: Pose) -> Result<Self> {
        let (mass, volume) =
            mesh.mass_properties().zip(mesh.volume()).ok_or("it has no volume, and so no mass")?;
        let centered =
            mesh.with_vertices(mesh.vertices().iter().map(|p| p - mass.centroid.coords).collect())?;
        let inverse_inertia = Matrix3::from(mass.inertia).try_inverse().ok_or("it has no inertia")?;
        Ok(Self { inverse_mass: 1.0 / volume.value, inverse_inertia, ..Self::fixed(centered, pose) })
    }

    pub fn is_free(&self) -> bool {
        self.inverse_mass > 0.0
    }

    pub fn posed(&self) -> Posed<'_> {
        self.mesh.at(self.pose)
    }

    fn velocity_at(&self, arm: &Vector) -> Vector {
        self.velocity + self.spin.cross(arm)
    }

    /// The change of spin that an angular impulse makes.
    fn spin_of(&self, moment: &Vector) -> Vector {
        self.pose.rotation() * (self.inverse_inertia * self.pose.rotation().tr_mul(moment))
    }
}

/// A contact between two bodies, and the impulse on the first in this step.
#[derive(Clone)]
pub struct Joint {
    pair: [usize; 2],
    pub contact: ContactPoint,
    pub impulse: Vector,
    /// Whether its id was there in the last step.
    pub has_lasted: bool,
}

#[derive(Clone)]
pub struct World {
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
}

impl World {
    /// The pairs in which a body is free.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let all = (0..self.bodies.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        all.filter(|pair| pair.iter().any(|&index| self.bodies[index].is_free())).collect()
    }

    pub fn step(&mut self) -> Result {
        for body in self.bodies.iter_mut().filter(|body| body.is_free()) {
            let is_lost = body.pose.translation().y < LOST;
            body.velocity = if is_lost { Vector::zeros() } else { body.velocity + GRAVITY * STEP };
        }
        self.advance(RECOVERY)?;
        // A contact is linear, and a body that turns fast may still end in another. That is undone by position
        // alone: the same solver runs on a copy that starts at rest.
        for _ in 0..CORRECTIONS {
            let collides = |[a, b]: [usize; 2]| collide(self.bodies[a].posed(), self.bodies[b].posed());
            if !self.pairs().into_iter().any(collides) {
                break;
            }
            let at_rest =
                |body: &Body| Body { velocity: Vector::zeros(), spin: Vector::zeros(), ..body.clone() };
            let mut copy = Self { bodies: self.bodies.iter().map(at_rest).collect(), joints: Vec::new() };
            copy.advance(1.0)?;
            self.bodies.iter_mut().zip(copy.bodies).for_each(|(body, moved)| body.pose = moved.pose);
        }
        Ok(())
    }

    /// Finds the impulses, and moves the bodies. A gap below the skin is restored by the fraction `recovery`.
    fn advance(&mut self, recovery: f64) -> Result {
        let mut joints = self.find_joints()?;
        joints.iter().for_each(|joint| self.apply(joint, &joint.impulse));
        for _ in 0..SWEEPS {
            joints.iter_mut().for_each(|joint| self.relax(joint, recovery));
        }
        self.joints = joints;
        for body in self.bodies.iter_mut().filter(|body| body.is_free()) {
            let turn = UnitQuaternion::new(body.spin * STEP) * body.pose.isometry().rotation;
            let place = body.pose.translation() + body.velocity * STEP;
            body.pose = Isometry3::from_parts(place.into(), turn).try_into()?;
        }
        Ok(())
    }

    fn find_joints(&self) -> Result<Vec<Joint>> {
        let last: HashMap<_, _> =
            self.joints.iter().map(|joint| ((joint.pair, joint.contact.id), joint.impulse)).collect();
        let of_pair = |pair: [usize; 2]| {
            let [a, b] = pair.map(|index| &self.bodies[index]);
            // A third body may stop either one, so their own speeds count, and not the difference.
            let speed =
                |body: &Body| body.velocity.norm() + body.spin.norm() * body.mesh.bounds().diagonal() / 2.0;
            let options =
                ContactOptions { within: 3.0 * SKIN + (speed(a) + speed(b)) * STEP, ..Default::default() };
            let joint = |contact: ContactPoint| {
                let impulse = last.get(&(pair, contact.id));
                Joint {
                    pair,
                    contact,
                    impulse: impulse.copied().unwrap_or_default(),
                    has_lasted: impulse.is_some(),
                }
            };
            Ok(Vec::from_iter(contacts(a.posed(), b.posed(), &options)?.into_iter().map(joint)))
        };
        Ok(self.pairs().into_par_iter().map(of_pair).collect::<Result<Vec<_>>>()?.concat())
    }

    fn arms(&self, joint: &Joint) -> [Vector; 2] {
        joint.pair.map(|index| joint.contact.point.coords - self.bodies[index].pose.translation())
    }

    fn apply(&mut self, joint: &Joint, impulse: &Vector) {
        for ((index, arm), impulse) in joint.pair.into_iter().zip(self.arms(joint)).zip([*impulse, -impulse])
        {
            let body = &mut self.bodies[index];
            body.velocity += impulse * body.inverse_mass;
            body.spin += body.spin_of(&arm.cross(&impulse));
        }
    }

    /// The first body's velocity against the second, at the contact.
    fn velocity(&self, joint: &Joint) -> Vector {
        let ([a, b], arms) = (joint.pair, self.arms(joint));
        self.bodies[a].velocity_at(&arms[0]) - self.bodies[b].velocity_at(&arms[1])
    }

    /// The impulse along a unit `direction` that changes that velocity along it by 1.
    fn effective_mass(&self, joint: &Joint, direction: &Vector) -> f64 {
        let give = |(index, arm): (usize, Vector)| {
            let (body, moment) = (&self.bodies[index], arm.cross(direction));
            body.inverse_mass + moment.dot(&body.spin_of(&moment))
        };
        1.0 / joint.pair.into_iter().zip(self.arms(joint)).map(give).sum::<f64>()
    }

    /// Corrects one contact's impulse: first along the normal, and then against the slip, within the friction cone.
    fn relax(&mut self, joint: &mut Joint, recovery: f64) {
        let (normal, lack) = (joint.contact.normal, SKIN - joint.contact.distance);
        let least_speed =
            if lack > 0.0 { (recovery * lack / STEP).min(FASTEST_RECOVERY) } else { lack / STEP };
        let before = joint.impulse.dot(&normal);
        let change = (least_speed - self.velocity(joint).dot(&normal)) * self.effective_mass(joint, &normal);
        let (pressure, grip) = ((before + change).max(0.0), joint.impulse - normal * before);
        self.apply(joint, &(normal * (pressure - before)));
        let velocity = self.velocity(joint);
        let slip = velocity - normal * velocity.dot(&normal);
        let mass = slip.try_normalize(0.0).map_or(0.0, |direction| self.effective_mass(joint, &direction));
        let friction = (grip - slip * mass).cap_magnitude(FRICTION * pressure);
        self.apply(joint, &(friction - grip));
        joint.impulse = normal * pressure + friction;
    }
}
