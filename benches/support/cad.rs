//! Shapes as CAD programs export them: long slivers, fans, nested shells and cracks.

use std::f64::consts::TAU;

use osculate::nalgebra::Rotation3;
use osculate::{Mesh, Point, Result, Vector, shapes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The surface that a path of radii and heights sweeps about z. A radius of 0 gives a fan around one vertex.
fn revolved(path: &[[f64; 2]], sides: u32) -> Result<Mesh> {
    let ring = |&[radius, z]: &[f64; 2]| {
        let angles = (0..sides).map(|side| TAU * f64::from(side) / f64::from(sides));
        angles.map(move |angle| Point::new(radius * angle.cos(), radius * angle.sin(), z))
    };
    let index = |at: usize, side: u32| {
        let first = path.iter().position(|point| *point == path[at]).unwrap_or(at);
        first as u32 * sides + if path[at][0] == 0.0 { 0 } else { side % sides }
    };
    let quad = |at: usize, side: u32| {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, j)| index(at + i, side + j));
        [[a, b, c], [a, c, d]]
    };
    let faces = (0..path.len() - 1).flat_map(|at| (0..sides).flat_map(move |side| quad(at, side)));
    Mesh::new(
        path.iter().flat_map(ring).collect(),
        faces.filter(|[a, b, c]| a != b && b != c && c != a).collect(),
    )
}

/// A tube of radius 1 and length 20, whose side faces run its whole length.
pub fn pipe(sides: u32) -> Result<Mesh> {
    revolved(&[[0.8, -10.0], [1.0, -10.0], [1.0, 10.0], [0.8, 10.0], [0.8, -10.0]], sides)
}

/// Two fans of `sides` faces: a cone and its base.
pub fn cone(sides: u32) -> Result<Mesh> {
    revolved(&[[0.0, -1.0], [1.0, -1.0], [0.0, 1.0]], sides)
}

/// Balls within balls, every other one a cavity.
pub fn shells(count: u32) -> Result<Mesh> {
    let ball = shapes::sphere(1.0, 1)?;
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for shell in 0..count {
        let (start, radius) = (vertices.len() as u32, 1.0 - 0.5 * f64::from(shell) / f64::from(count));
        vertices.extend(ball.vertices().iter().map(|p| p * if shell % 2 == 0 { radius } else { -radius }));
        faces.extend(ball.faces().iter().map(|face| face.map(|v| v + start)));
    }
    Mesh::new(vertices, faces)
}

/// A rotation that leaves no axis on an axis.
pub fn turn() -> Rotation3<f64> {
    Rotation3::new(Vector::new(0.7, -0.5, 0.3))
}

pub fn turned(mesh: &Mesh) -> Result<Mesh> {
    mesh.with_vertices(mesh.vertices().iter().map(|p| turn() * p).collect())
}

/// A soup: each face gets corners of its own, which are moved by up to `width` along each axis.
pub fn cracked(mesh: &Mesh, width: f64) -> Result<Mesh> {
    let (mut rng, count) = (Xoshiro256PlusPlus::seed_from_u64(1), mesh.faces().len());
    let corners = (0..count).flat_map(|face| mesh.triangle(face));
    let moved = corners.map(|p| p + Vector::from_fn(|_, _| rng.random_range(-width..width))).collect();
    Mesh::new(moved, (0..count as u32).map(|face| [0, 1, 2].map(|k| 3 * face + k)).collect())
}
