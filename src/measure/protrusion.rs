//! The worst protrusion, which is the directed Hausdorff distance from the union to the solid, by branch and
//! bound over an octree of cubes.
//!
//! The distance to any one point of the mesh bounds a cube's protrusion from above, and the protrusion at any
//! point of the union bounds the worst from below. Cubes are split until the two bounds meet.

use rayon::prelude::*;

use super::MeasuredMesh;
use crate::spheres::Union;
use crate::{Aabb, Mesh, Point, Result, Sphere, Vector};

/// Cubes split at once, between two updates of the best protrusion found.
const BATCH: usize = 256;

/// How much the measured protrusion may exceed a true one of `protrusion`: 1% of it, or 0.01% of the
/// mesh's diagonal.
pub(crate) fn protrusion_tolerance(mesh: &Mesh, protrusion: f64) -> f64 {
    (1e-2 * protrusion).max(1e-4 * mesh.bounds().diagonal())
}

/// A cube that may hold the worst point.
#[derive(Clone, Copy)]
struct OctreeCell {
    center: Point,
    /// The point of the mesh from which its bound is measured.
    witness: Point,
    /// No point of the union in the cube protrudes farther.
    bound: f64,
}

impl MeasuredMesh<'_> {
    /// An upper bound on the worst protrusion, within [`protrusion_tolerance`] of it.
    pub(super) fn worst_protrusion(&self, union: &Union<'_>) -> Result<f64> {
        self.bound_protrusion(union, |found| found + protrusion_tolerance(self.mesh, found))
    }

    /// Whether the worst protrusion is proven to be at most `limit`. It is, unless it exceeds the limit or
    /// comes within a thousandth of the usual tolerance of it.
    pub(super) fn protrudes_at_most(&self, union: &Union<'_>, limit: f64) -> Result<bool> {
        let tolerance = 1e-3 * protrusion_tolerance(self.mesh, limit);
        let threshold = |found: f64| if found > limit { f64::INFINITY } else { limit.max(found + tolerance) };
        Ok(self.bound_protrusion(union, threshold)? <= limit)
    }

    /// An upper bound on the worst protrusion. Given the greatest protrusion found at a point so far,
    /// `threshold` says which upper bounds need no refining.
    fn bound_protrusion(&self, union: &Union<'_>, threshold: impl Fn(f64) -> f64) -> Result<f64> {
        let rounding = 1e-13 * union.bounds().magnitude();
        let enough = |found: f64| threshold(found).max(found + rounding);
        let ranges: Vec<_> =
            union.spheres.par_chunks(BATCH).flat_map_iter(|batch| self.sphere_bounds(batch)).collect();
        let mut found = ranges.iter().fold(0.0, |found, range| range.0.max(found));
        let (mut settled, mut open) = (0.0f64, Vec::new());
        for (sphere, (_, bound)) in union.spheres.iter().zip(ranges) {
            if bound > enough(found) { open.push(*sphere) } else { settled = settled.max(bound) }
        }
        if open.is_empty() {
            return Ok(settled.max(found));
        }
        let union = &Union::new(&open);
        let (bounds, witness) = (union.bounds(), self.mesh.triangle(0)[0]);
        let mut cubes = vec![OctreeCell { center: bounds.center(), witness, bound: f64::INFINITY }];
        let mut half = bounds.extents().max() / 2.0;
        // The bounds are second-order. At the latest they meet when the cubes are as small as the tolerance.
        while !cubes.is_empty() {
            half /= 2.0;
            cubes.sort_by(|a, b| b.bound.total_cmp(&a.bound));
            let mut next = Vec::new();
            for (done, batch) in cubes.chunks(BATCH).enumerate() {
                self.options.progress.report("finding the worst protrusion", done * BATCH, cubes.len())?;
                let limit = enough(found);
                let (open, closed) = batch.split_at(batch.partition_point(|cube| cube.bound > limit));
                settled = closed.iter().fold(settled, |settled, cube| settled.max(cube.bound));
                let split = |cube: &OctreeCell| self.split(union, cube, half, found, limit);
                for (child, reached) in open.par_iter().map(split).collect::<Vec<_>>().into_iter().flatten() {
                    found = found.max(reached);
                    if child.bound > limit {
                        next.push(child);
                    } else {
                        settled = settled.max(child.bound);
                    }
                }
            }
            cubes = next;
        }
        Ok(settled.max(found))
    }

    fn closest_point(&self, point: &Point) -> Point {
        self.boundary.solid().closest_point(self.boundary, point)
    }

    /// For each sphere, the greatest protrusion found so far, and an upper bound on its own: its radius
    /// plus its centre's signed distance. The sphere reaches that bound unless the mesh is concave there.
    fn sphere_bounds(&self, spheres: &[Sphere]) -> Vec<(f64, f64)> {
        let mut found = 0.0f64;
        let range = |&Sphere { center, radius }: &Sphere| {
            let arm = self.closest_point(&center) - center;
            let side = if self.inside.contains(&center) { 1.0 } else { -1.0 };
            let rounding = 16.0 * f64::EPSILON * (radius + arm.norm() + center.coords.amax());
            let depth =
                if side > 0.0 { self.boundary.solid().depth(&center, arm.norm()) } else { -arm.norm() };
            let bound = radius - depth + rounding;
            let point = center + arm.try_normalize(0.0).unwrap_or_default() * (side * radius);
            if bound > found && !self.inside.contains(&point) {
                found = found.max((self.closest_point(&point) - point).norm());
            }
            (found, bound)
        };
        spheres.iter().map(range).collect()
    }

    /// The eight cubes of half side `half` in `parent`, each with a protrusion that the union reaches.
    fn split(
        &self,
        union: &Union<'_>,
        parent: &OctreeCell,
        half: f64,
        found: f64,
        limit: f64,
    ) -> [(OctreeCell, f64); 8] {
        let radius = half * 3f64.sqrt() * (1.0 + 1e-9);
        let mut near = Vec::new();
        let reach = Aabb::around([parent.center])
            .grown(2.0 * half + 4.0 * f64::EPSILON * parent.center.coords.amax());
        // Among many spheres that are smaller than the cube, their bounds gain nothing over its own.
        let mut small = 0;
        let crowded = union.find_overlapping(&reach, |index| {
            near.push(union.spheres[index]);
            small += usize::from(union.spheres[index].radius < radius);
            small > 256
        });
        let mut witness = parent.witness;
        std::array::from_fn(|corner| {
            let offset = Vector::from_fn(|axis, _| if corner >> axis & 1 == 1 { half } else { -half });
            let center = parent.center + offset;
            let bound_from = |witness: &Point| match crowded {
                Some(_) => ((center - witness).norm() + radius, None),
                None => farthest(&near, &center, radius, witness),
            };
            let mut cube = OctreeCell { center, witness, bound: bound_from(&witness).0.min(parent.bound) };
            if cube.bound <= limit {
                return (cube, 0.0);
            }
            witness = self.closest_point(&center);
            let (bound, sphere) = bound_from(&witness);
            (cube.witness, cube.bound) = (witness, cube.bound.min(bound));
            if cube.bound > limit && self.inside.contains(&center) {
                let depth = self.boundary.solid().depth(&center, (center - witness).norm());
                cube.bound = cube.bound.min(radius - depth).max(0.0);
                return (cube, 0.0);
            }
            let Some(sphere) = sphere.filter(|_| cube.bound > found) else { return (cube, 0.0) };
            // The point of that sphere nearest to the cube's side that is farthest from the mesh.
            let target = center + (center - witness).try_normalize(0.0).unwrap_or_default() * half;
            let point = sphere.center + (target - sphere.center).cap_magnitude(sphere.radius);
            if (point - witness).norm() <= found || self.inside.contains(&point) {
                return (cube, 0.0);
            }
            (cube, (self.closest_point(&point) - point).norm())
        })
    }
}

/// How far from `witness` a point of the spheres can be within `radius` of `center`, and whose it is.
///
/// In a sphere the power is at most 0, so for any λ ≥ 0 the squared distance is at most itself less λ times
/// the power. The Lagrange multiplier λ that best cancels the gradient makes this bound second-order in the
/// radius.
fn farthest<'a>(
    spheres: &'a [Sphere],
    center: &Point,
    radius: f64,
    witness: &Point,
) -> (f64, Option<&'a Sphere>) {
    let away = center - witness;
    let plain = (away.norm() + radius).powi(2);
    let mut worst = (0.0, None);
    for sphere in spheres {
        let arm = center - sphere.center;
        let arm_squared = arm.norm_squared();
        if arm_squared > (sphere.radius + radius).powi(2) {
            continue;
        }
        let lambda = (away.dot(&arm) / arm_squared).max(0.0);
        let lagrangian = away.norm_squared() - lambda * (arm_squared - sphere.radius.powi(2))
            + 2.0 * radius * (away - arm * lambda).norm()
            + (1.0 - lambda).max(0.0) * radius * radius;
        let whole = ((sphere.center - witness).norm() + sphere.radius).powi(2);
        let bound = plain.min(lagrangian).min(whole);
        if bound > worst.0 {
            worst = (bound, Some(sphere));
        }
        if bound == plain {
            break;
        }
    }
    (worst.0.sqrt(), worst.1)
}
