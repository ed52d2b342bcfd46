//! How far each sphere sticks out, by a local search that is quick enough for pictures.

use std::f64::consts::TAU;

use rayon::prelude::*;

use crate::random::quasi_random;
use crate::{Mesh, Point, Sphere, Vector};

const STARTS: u64 = 64;
const STEPS: usize = 16;

/// For each sphere, the greatest distance to the mesh and its solid that a search found in it.
///
/// A point of the sphere is that far out, so it is never too large. For a proven bound on the worst of
/// them, see [`LevelMeasures::worst_protrusion`](super::LevelMeasures::worst_protrusion).
pub fn sphere_protrusions(mesh: &Mesh, spheres: &[Sphere]) -> Vec<f64> {
    let solid = mesh.solid();
    let protrusion = |&Sphere { center, radius }: &Sphere| {
        let mut best = (center, Vector::zeros());
        let improves = |best: &mut (Point, Vector), point: Point| {
            let away = point - solid.closest_point(mesh, &point);
            let is_better = away.norm_squared() > best.1.norm_squared() && !mesh.contains(&point);
            if is_better {
                *best = (point, away);
            }
            is_better
        };
        improves(&mut best, center);
        for start in 0..STARTS {
            let [height, turn, _] = quasi_random(start, [0; 3]);
            let (z, (sin, cos)) = (2.0 * height - 1.0, libm::sincos(TAU * turn));
            let across = (1.0 - z * z).sqrt();
            improves(&mut best, center + Vector::new(across * cos, across * sin, z) * radius);
        }
        let mut stride = radius;
        for _ in 0..STEPS {
            let Some(uphill) = best.1.try_normalize(0.0) else { break };
            let next = center + (best.0 + uphill * stride - center).cap_magnitude(radius);
            if !improves(&mut best, next) {
                stride /= 2.0;
            }
        }
        best.1.norm()
    };
    spheres.par_iter().map(protrusion).collect()
}
