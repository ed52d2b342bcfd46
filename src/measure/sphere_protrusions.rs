//! A lower bound on one sphere's protrusion, by local search: projected gradient ascent of the distance
//! to the solid over the ball, from the best of some starting points.

use std::f64::consts::TAU;

use rayon::prelude::*;

use crate::random::quasi_random;
use crate::{Mesh, Point, Sphere, Vector};

/// For each sphere, the greatest distance to the mesh and its solid that a search found in it.
///
/// A point of the sphere is that far out, so it is never too large. For a proven bound on the worst of
/// them, see [`LevelMeasures::worst_protrusion`](super::LevelMeasures::worst_protrusion).
pub fn sphere_protrusions(mesh: &Mesh, spheres: &[Sphere]) -> Vec<f64> {
    let on_unit_sphere = |index| {
        let [height, turn, _] = quasi_random(index, [0; 3]);
        let (z, (sin, cos)) = (2.0 * height - 1.0, libm::sincos(TAU * turn));
        let across = (1.0 - z * z).sqrt();
        Vector::new(across * cos, across * sin, z)
    };
    let starts: Vec<Vector> = (0..64).map(on_unit_sphere).chain([Vector::zeros()]).collect();
    let search = ProtrusionSearch { starts: &starts, steps: 16, sufficient: 1.0 };
    mesh.solid();
    spheres.par_iter().map(|sphere| search.run(mesh, |point| mesh.contains(point), sphere)).collect()
}

/// How thoroughly to search.
pub(crate) struct ProtrusionSearch<'a> {
    /// The starting points, in the unit ball.
    pub starts: &'a [Vector],
    /// The steps of ascent from the best of them.
    pub steps: usize,
    /// No search is made if the first guess reaches this fraction of the upper bound.
    pub sufficient: f64,
}

impl ProtrusionSearch<'_> {
    /// The greatest distance found from a point of `sphere` to the solid, whose inside test is `contains`.
    pub fn run(&self, mesh: &Mesh, contains: impl Fn(&Point) -> bool, sphere: &Sphere) -> f64 {
        let Sphere { center, radius } = *sphere;
        let from_surface = |point: &Point| point - mesh.solid().closest_point(mesh, point);
        // An offset from the centre, with the vector from the solid to the point there.
        let probe = |offset: Vector| {
            let point = center + offset;
            (offset, if contains(&point) { Vector::zeros() } else { from_surface(&point) })
        };
        // The radius plus the centre's signed distance is an upper bound. Where the surface is convex, the
        // sphere reaches it along the normal.
        let (arm, sign) = (from_surface(&center), if contains(&center) { -1.0 } else { 1.0 });
        let mut best = probe((arm * sign).try_normalize(0.0).unwrap_or_else(Vector::x) * radius);
        if best.1.norm() >= self.sufficient * (radius + sign * arm.norm()) {
            return best.1.norm();
        }
        let mut stride = 16.0 * radius;
        for found in self.starts.iter().map(|start| probe(start * radius)) {
            best = if found.1.norm() > best.1.norm() { found } else { best };
        }
        for _ in 0..self.steps {
            let Some(gradient) = best.1.try_normalize(0.0) else { break };
            let found = probe((best.0 + gradient * stride).cap_magnitude(radius));
            if found.1.norm() > best.1.norm() { best = found } else { stride /= 3.0 }
        }
        best.1.norm()
    }
}
