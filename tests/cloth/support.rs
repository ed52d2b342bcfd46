//! Seeded meshes. Their coordinates are small integers, which tie often and suit the oracle.

use osculate::{Mesh, Point, Vector, shapes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub type Rng = Xoshiro256PlusPlus;

pub fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

pub fn mesh(vertices: &[[i32; 3]], faces: &[[u32; 3]]) -> Mesh {
    Mesh::new(vertices.iter().map(|p| p.map(f64::from).into()).collect(), faces.to_vec()).unwrap()
}

pub fn moved(mesh: &Mesh, to: impl FnMut(&Point) -> Point) -> Mesh {
    mesh.with_vertices(mesh.vertices().iter().map(to).collect()).unwrap()
}

pub fn grid_point(rng: &mut Rng, reach: [i32; 3]) -> Point {
    reach.map(|n| f64::from(rng.random_range(0..n))).into()
}

/// Faces on random corners of a tiny grid: flat, repeated, non-manifold and unwelded ones abound.
pub fn soup(rng: &mut Rng, case: usize) -> Mesh {
    let (reach, count) =
        ([[3, 3, 3], [4, 4, 1], [5, 1, 1], [2, 2, 2], [9, 9, 9]][case % 5], 4 + case as u32 % 9);
    let vertices = (0..count).map(|_| grid_point(rng, reach)).collect();
    Mesh::new(vertices, (0..1 + case % 13).map(|_| [(); 3].map(|()| rng.random_range(0..count))).collect())
        .unwrap()
}

/// A sheet 400 across, bent by waves whose height along each axis is about `heights`.
pub fn crumpled(rng: &mut Rng, side: usize, heights: [f64; 3]) -> Mesh {
    let mut random = |reach: f64| Vector::from([(); 3].map(|()| rng.random_range(-reach..reach)));
    let waves: Vec<_> = (0..5)
        .map(|_| (random(0.025), random(3.0).x, random(1.0).component_mul(&Vector::from(heights))))
        .collect();
    moved(&shapes::sheet(400.0, 400.0, side, side).unwrap(), |p| {
        waves
            .iter()
            .fold(*p, |q, (pace, phase, height)| q + height * (pace.dot(&p.coords) + phase).sin())
            .map(f64::round)
    })
}

/// A flat band that winds `turns` times about Y and faces up all over. It rises and falls again by `rise`.
pub fn spiral(turns: f64, rise: f64) -> Mesh {
    moved(&shapes::sheet(1.0, 1.0, 60, 2).unwrap(), |p| {
        let (angle, radius) = (p.x * turns * std::f64::consts::TAU, 200.0 + 100.0 * p.z);
        Point::new(radius * angle.cos(), rise * (p.x * turns * 3.0).cos(), radius * angle.sin())
            .map(f64::round)
    })
}

/// Two cones on one rim, each a fan of slivers.
pub fn spindle(radius: f64, height: f64, sides: u32) -> Mesh {
    let angles = (0..sides).map(|k| f64::from(k) * std::f64::consts::TAU / f64::from(sides));
    let rim = angles.map(|angle| Point::new(radius * angle.cos(), 0.0, radius * angle.sin()));
    let vertices = rim.chain([0.5, -0.5].map(|y| Point::new(0.0, y * height, 0.0))).collect();
    let faces = (0..sides).flat_map(|k| [[sides, (k + 1) % sides, k], [sides + 1, k, (k + 1) % sides]]);
    Mesh::new(vertices, faces.collect()).unwrap()
}

/// The mesh under a random integer map with entries near 2^36. The coordinates stay exact, so faces meet as
/// before; but their products are rounded, so what was a tie is now noise that an error bound must catch.
pub fn skewed(mesh: &Mesh, seed: u64) -> Mesh {
    let mut rng = rng(seed);
    let map = nalgebra::Matrix3::from_fn(|_, _| rng.random_range(-(1_i64 << 36)..(1 << 36)) as f64);
    moved(mesh, |p| map * p)
}

/// The cloth and the obstacle as one mesh.
pub fn joined(a: &Mesh, b: &Mesh) -> Mesh {
    let later = b.faces().iter().map(|face| face.map(|vertex| vertex + a.vertices().len() as u32));
    Mesh::new([a.vertices(), b.vertices()].concat(), a.faces().iter().copied().chain(later).collect())
        .unwrap()
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
