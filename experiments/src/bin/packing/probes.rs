//! Random balls, tested against a solid and against the spheres that stand for it.

use osculate::{Mesh, Point, Sphere, Vector};
use rand::{Rng, RngExt};
use rayon::prelude::*;

/// The probes' names, and their radii as shares of the mesh's diagonal.
pub const SIZES: [(&str, f64); 3] = [("points", 0.0), ("small balls", 0.02), ("large balls", 0.1)];

/// Each centre serves for a probe of every size, and for every packing.
pub struct Probes {
    /// With the distance to the solid.
    centers: Vec<(Point, f64)>,
    radii: [f64; 3],
}

/// Counts of probes; those in arrays are by size.
#[derive(Default)]
pub struct Tally {
    true_hits: [usize; 3],
    pub false_hits: [usize; 3],
    pub misses: usize,
}

impl Probes {
    /// Uniform over every place where a probe could touch the mesh or one of `spheres`.
    pub fn new<'a>(
        mesh: &Mesh,
        spheres: impl Iterator<Item = &'a Sphere>,
        count: usize,
        rng: &mut impl Rng,
    ) -> Self {
        let radii = SIZES.map(|(_, share)| share * mesh.bounds().diagonal());
        let region = spheres.fold(mesh.bounds(), |all, sphere| all.merged(&sphere.bounds())).grown(radii[2]);
        let draw = |_| region.min + Vector::from(rng.random::<[f64; 3]>()).component_mul(&region.extents());
        let points: Vec<Point> = (0..count).map(draw).collect();
        let within_reach = mesh.bounds().grown(radii[2]);
        let measured =
            points.par_iter().zip(mesh.contains_each(&points)).map(|(point, is_inside)| match is_inside {
                true => (*point, 0.0),
                false if within_reach.contains(point) => (*point, mesh.closest_point(point).distance),
                false => (*point, f64::INFINITY),
            });
        Self { centers: measured.collect(), radii }
    }

    pub fn test(&self, spheres: &[Sphere]) -> Tally {
        let distance = |(center, _): &(Point, f64)| {
            spheres.iter().map(|sphere| sphere.signed_distance(center)).fold(f64::INFINITY, f64::min)
        };
        let distances: Vec<f64> = self.centers.par_iter().map(distance).collect();
        let mut tally = Tally::default();
        for (&(_, to_solid), to_spheres) in self.centers.iter().zip(distances) {
            for (size, radius) in self.radii.into_iter().enumerate() {
                let (is_true, is_reported) = (to_solid <= radius, to_spheres <= radius);
                tally.true_hits[size] += usize::from(is_true);
                tally.false_hits[size] += usize::from(is_reported && !is_true);
                tally.misses += usize::from(is_true && !is_reported);
            }
        }
        tally
    }
}

impl Tally {
    /// False hits for each true one, which does not depend on the size of the region.
    pub fn false_rates(&self) -> [f64; 3] {
        std::array::from_fn(|size| self.false_hits[size] as f64 / self.true_hits[size] as f64)
    }
}
