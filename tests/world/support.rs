use osculate::nalgebra::Isometry3;
use osculate::{Mesh, Pose, Vector, shapes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub type Random = Xoshiro256PlusPlus;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Each coordinate is within ±`reach`.
pub fn vector(rng: &mut Random, reach: f64) -> Vector {
    Vector::from_fn(|_, _| rng.random_range(-1.0..1.0) * reach)
}

pub fn pose(rng: &mut Random, reach: f64) -> Pose {
    Isometry3::new(vector(rng, reach), vector(rng, 3.0)).try_into().unwrap()
}

pub fn refusal<T>(result: osculate::Result<T>) -> String {
    result.err().expect("it is refused").to_string()
}

/// A box from -1 to 1 that is open on the side of +x, where its solid has a cap.
pub fn cup() -> Mesh {
    let cube = shapes::cuboid(Vector::repeat(2.0)).unwrap();
    let is_kept = |face: &&[u32; 3]| face.iter().any(|&vertex| cube.vertices()[vertex as usize].x < 0.0);
    Mesh::new(cube.vertices().to_vec(), cube.faces().iter().filter(is_kept).copied().collect()).unwrap()
}
