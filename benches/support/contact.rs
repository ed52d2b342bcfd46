//! Poses near contact, for the benchmarks on two bodies.

use std::f64::consts::PI;

use osculate::nalgebra::Isometry3;
use osculate::proximity::distance;
use osculate::{Mesh, Pose, Vector};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

pub const DIRECTIONS: usize = 1000;

pub fn unit_size(mesh: &Mesh) -> Mesh {
    let bounds = mesh.bounds();
    let vertices = mesh.vertices().iter().map(|v| ((v - bounds.center()) / bounds.diagonal()).into());
    Mesh::new(vertices.collect(), mesh.faces().to_vec()).expect("it was a mesh before")
}

pub fn direction(index: usize) -> Vector {
    let (z, turn) =
        (1.0 - (2 * index + 1) as f64 / DIRECTIONS as f64, index as f64 * PI * (3.0 - 5f64.sqrt()));
    Vector::new(turn.cos(), turn.sin(), 0.0) * (1.0 - z * z).sqrt() + Vector::z() * z
}

/// A pose at which `a` first touches `b`, on its way to the origin.
pub fn touch(a: &Mesh, b: &Mesh, rng: &mut Xoshiro256PlusPlus) -> Option<Pose> {
    let [line, axis] = [(); 2].map(|()| direction(rng.random_range(0..DIRECTIONS)));
    let (turn, mut reach) = (axis * rng.random_range(0.0..PI), 1.0);
    while reach > 0.0 {
        let pose = Pose::try_from(Isometry3::new(line * reach, turn)).ok()?;
        match distance(a.at(pose), b.at(Pose::identity())).distance {
            gap if gap < 1e-5 => return Some(pose),
            gap => reach -= gap,
        }
    }
    None
}

pub fn pushed(pose: &Pose, depth: f64) -> Pose {
    pose.translated(&(pose.translation().normalize() * -depth)).expect("the move is small")
}
