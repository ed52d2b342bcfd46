//! Estimates how many spheres a limit on protrusion needs, without packing.
//!
//! At a point of the surface, the best sphere is about the largest that touches it from within and protrudes by no
//! more than the limit. If that holds the area a of the surface, the spheres there are 1 / a to the unit of area.
//! The count is the integral of this density, by a stratified sample.

use rayon::prelude::*;

use super::fit::NormalizedMesh;
use crate::geometry::triangle;
use crate::random::{WeightedChoice, quasi_random};
use crate::{Mesh, Point, Sphere, Vector};

const SAMPLES: usize = 1024;

/// Steps of bisection for the logarithm of a sphere's radius.
const BISECTIONS: usize = 20;

/// What `tight` needs beyond the integral, since patches must overlap to leave no gap.
const OVERLAP: f64 = 1.3;

/// A sphere that holds this fraction of the surface adds next to nothing, so its area is summed no further.
const AMPLE: f64 = 1e-2;

/// About how many spheres cover `mesh` and protrude by at most `limit`. Counts under 1 / [`AMPLE`] are not told
/// apart.
pub(super) fn expected_count(mesh: &Mesh, limit: f64) -> f64 {
    let (normalized, area) = (NormalizedMesh::new(mesh, 0), mesh.area());
    let by_area = WeightedChoice::new(mesh.triangles().map(|corners| triangle::area(&corners)));
    let density = |k: usize| {
        let (face, [u, v, _]) =
            (by_area.pick((k as f64 + 0.5) / SAMPLES as f64), quasi_random(k as u64, [0; 3]));
        let (corners, facing) = (mesh.triangle(face), f64::from(mesh.solid().facings[face]));
        let outward = (triangle::vector_area(&corners) * facing).try_normalize(0.0)?;
        let point = triangle::point_at(&corners, u, v);
        let top = point + outward * (limit / 2.0);
        // A face that is buried in the solid needs no sphere of its own.
        let sphere = (!mesh.contains(&top)).then(|| largest_sphere(&normalized, &top, &outward, limit))?;
        // On a sheet, a sphere that is centred on it holds the most.
        let held = [sphere, Sphere::new(point, limit)].map(|sphere| held_area(mesh, &sphere, AMPLE * area));
        Some(1.0 / held[0].max(held[1]).max(limit * limit))
    };
    // One query builds the trees, so that the threads do not each build them.
    mesh.contains(&mesh.closest_point(&Point::origin()).point);
    let densities: Vec<f64> = (0..SAMPLES).into_par_iter().filter_map(density).collect();
    OVERLAP * densities.iter().sum::<f64>() * area / SAMPLES as f64
}

/// The largest sphere whose top is `top` that protrudes by at most `limit`, grown until it does so by that much.
fn largest_sphere(normalized: &NormalizedMesh<'_>, top: &Point, outward: &Vector, limit: f64) -> Sphere {
    let with_radius = |radius: f64| {
        let center = top - outward * radius;
        let protrusion =
            normalized.protrusion_bound(&normalized.frame.to_local(&Sphere::new(center, radius)));
        Sphere::new(center, radius + limit - protrusion * normalized.frame.unit)
    };
    let (mut low, mut high) = (limit / 2.0, normalized.mesh.bounds().diagonal().max(limit));
    for _ in 0..BISECTIONS {
        let radius = low.sqrt() * high.sqrt();
        *if with_radius(radius).radius >= radius { &mut low } else { &mut high } = radius;
    }
    with_radius(low)
}

/// The area of the faces within `sphere`, or some that is over `enough`.
fn held_area(mesh: &Mesh, sphere: &Sphere, enough: f64) -> f64 {
    let mut sum = 0.0;
    // An infinite cost goes on to every face in reach, and a negative one ends the search.
    mesh.bvh().nearest(&sphere.center, sphere.radius * sphere.radius, |face| {
        sum += triangle::area_within(&mesh.triangle(face), sphere);
        if sum > enough { -1.0 } else { f64::INFINITY }
    });
    sum
}
