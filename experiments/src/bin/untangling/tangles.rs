//! Tangles of a chosen depth, which is measured in edges of the mesh.

use std::f64::consts::TAU;

use osculate::{Mesh, Point, Vector, shapes};
use osculate_experiments::{Result, median};
use rand::{Rng, RngExt};

/// Makes a tangle of some depth from random numbers.
pub type Maker = fn(&mut dyn Rng, f64) -> Result<Mesh>;

pub const MADE: [(&str, Maker); 4] = [("layers", layers), ("roll", roll), ("balls", balls), ("slot", slot)];

/// The length of an edge of the made meshes.
const EDGE: f64 = 1.0 / 32.0;

/// Smooth noise with a root mean square of 1, in waves that are about `length` long.
fn waves(rng: &mut dyn Rng, length: f64) -> impl Fn(&Point) -> f64 + use<> {
    const COUNT: usize = 10;
    let mut random = || rng.random_range(-1.0..1.0);
    let waves = [(); COUNT].map(|()| (Vector::from_fn(|_, _| random()) * (TAU / length), TAU * random()));
    move |p| {
        waves.iter().map(|(pace, phase)| (pace.dot(&p.coords) + phase).sin()).sum::<f64>()
            * (2.0 / COUNT as f64).sqrt()
    }
}

fn placed(mesh: &Mesh, place: impl Fn(&Point) -> Point) -> Result<Mesh> {
    Ok(mesh.with_vertices(mesh.vertices().iter().map(place).collect())?)
}

fn joined(parts: &[Mesh]) -> Result<Mesh> {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for part in parts {
        faces.extend(part.faces().iter().map(|face| face.map(|corner| corner + vertices.len() as u32)));
        vertices.extend(part.vertices());
    }
    Ok(Mesh::new(vertices, faces)?)
}

/// Three sheets, half an edge apart, each with dents of its own.
fn layers(rng: &mut dyn Rng, depth: f64) -> Result<Mesh> {
    let sheet = shapes::sheet(1.0, 1.0, 32, 32)?;
    let layer = |level: f64| {
        let (dents, shift) = (waves(rng, 0.7), Vector::new(0.31, 0.5, 0.23) * (level * EDGE));
        placed(&sheet, |p| p + shift + Vector::y() * (0.5 * depth * EDGE * dents(p)))
    };
    joined(&[0.0, 1.0, 2.0].into_iter().map(layer).collect::<Result<Vec<_>>>()?)
}

/// One sheet in three turns that are half an edge apart, with dents.
fn roll(rng: &mut dyn Rng, depth: f64) -> Result<Mesh> {
    let dents = waves(rng, 0.9);
    placed(&shapes::sheet(5.0, 0.6, 160, 19)?, |p| {
        let turns = 3.0 * p.x / 5.0;
        let radius = 0.27 + 0.5 * EDGE * (turns + depth * dents(p));
        Point::new(radius * (TAU * turns).cos(), radius * (TAU * turns).sin(), p.z + 0.3 * EDGE * turns)
    })
}

/// Two closed surfaces, of which one has sunk into the other.
fn balls(rng: &mut dyn Rng, depth: f64) -> Result<Mesh> {
    const RADIUS: f64 = 0.4;
    let (ball, way) =
        (shapes::sphere(RADIUS, 4)?, Vector::from_fn(|_, _| rng.random_range(0.1..1.0)).normalize());
    joined(&[placed(&ball, |p| p + way * (2.0 * RADIUS - depth * EDGE))?, ball])
}

/// A sheet whose border pokes through another at about a right angle.
fn slot(rng: &mut dyn Rng, depth: f64) -> Result<Mesh> {
    let (lean, shift) = (rng.random_range(-0.2..0.2), rng.random_range(0.0..EDGE));
    let upright = placed(&shapes::sheet(0.5, 0.5, 16, 16)?, |p| {
        Point::new(p.x + shift, p.z + 0.25 - depth * EDGE + 0.03 * p.x, lean * p.z + 0.1 * p.x + shift)
    })?;
    joined(&[shapes::sheet(1.0, 1.0, 32, 32)?, upright])
}

/// The median length of the faces' edges.
pub fn edge_length(mesh: &Mesh) -> f64 {
    let corners = (0..mesh.faces().len()).map(|face| mesh.triangle(face));
    median(corners.flat_map(|[a, b, c]| [b - a, c - b, a - c].map(|edge| edge.norm()))).unwrap_or_default()
}

/// The user's mesh, moved by a smooth random field. With no depth it is as it was given.
///
/// One field in space would move all layers alike. So the field is smoothed along the edges instead.
pub fn disturbed(mesh: &Mesh, rng: &mut dyn Rng, depth: f64) -> Result<Mesh> {
    const SMOOTHINGS: usize = 150;
    let mut moves =
        Vec::from_iter(mesh.vertices().iter().map(|_| Vector::from_fn(|_, _| rng.random_range(-1.0..1.0))));
    for _ in 0..SMOOTHINGS {
        let mut sums = vec![(Vector::zeros(), 0.0); moves.len()];
        for face in mesh.faces() {
            let sum: Vector = face.iter().map(|&corner| moves[corner as usize]).sum();
            for &corner in face {
                let (total, count) = &mut sums[corner as usize];
                (*total, *count) = (*total + sum, *count + 3.0);
            }
        }
        moves = sums.into_iter().map(|(total, count)| total / f64::max(count, 1.0)).collect();
    }
    let size = (moves.iter().map(Vector::norm_squared).sum::<f64>() / moves.len() as f64).sqrt();
    let scale = 0.5 * depth * edge_length(mesh) / size;
    Ok(mesh.with_vertices(mesh.vertices().iter().zip(moves).map(|(p, by)| p + by * scale).collect())?)
}
