//! The peer, and processor time.

use std::sync::Arc;

use morphit::{Config, Preset};
use osculate::{Mesh, Point, Sphere};

/// What `work` gives, and the processor seconds that it takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = cpu_time::ProcessTime::now();
    (work(), start.elapsed().as_secs_f64())
}

/// morphit's spheres with its balanced preset, and their time.
pub fn morphit(mesh: &Mesh, count: usize) -> (Vec<Sphere>, f64) {
    let vertices: Vec<[f64; 3]> = mesh.vertices().iter().map(|&vertex| vertex.into()).collect();
    let mesh = Arc::new(morphit::Mesh::from_arrays(&vertices, mesh.faces()).expect("morphit takes the mesh"));
    let mut config = Config::from_preset(Preset::B);
    (config.model.num_spheres, config.random_seed) = (count, Some(1));
    let (result, seconds) = timed(|| morphit::pack(config, mesh).expect("morphit packs the mesh"));
    let spheres = result.centers.iter().zip(&result.radii);
    (spheres.map(|(&center, &radius)| Sphere::new(Point::from(center), radius)).collect(), seconds)
}
