//! The peer.

use std::sync::Arc;

use morphit::{Config, Preset};
use osculate::{Mesh, Point, Sphere};

use crate::support::cpu_seconds;

/// morphit's spheres with its balanced preset, and their time.
pub fn morphit(mesh: &Mesh, count: usize) -> (Vec<Sphere>, f64) {
    let vertices: Vec<[f64; 3]> = mesh.vertices().iter().map(|&vertex| vertex.into()).collect();
    let mesh = Arc::new(morphit::Mesh::from_arrays(&vertices, mesh.faces()).expect("morphit takes the mesh"));
    let mut config = Config::from_preset(Preset::B);
    (config.model.num_spheres, config.random_seed) = (count, Some(1));
    let (result, seconds) = cpu_seconds(|| morphit::pack(config, mesh).expect("morphit packs the mesh"));
    let spheres = result.centers.iter().zip(&result.radii);
    (spheres.map(|(&center, &radius)| Sphere::new(Point::from(center), radius)).collect(), seconds)
}
