//! Estimates, for each sphere, the volume that it wastes and the cost of removing it. These steer the moves.

use super::moments::Moments;
use super::step::ActiveConstraint;
use crate::geometry::polygon;
use crate::geometry::power::PowerDiagram;
use crate::pack::fit::{AssignedSurface, LevelSpheres, NormalizedMesh, PowerCells};
use crate::pack::pieces::PolygonList;
use crate::{Point, Sphere};

/// A sphere's patch, which is the part of the surface in its power cell, and the estimates made from it.
#[derive(Clone, Default)]
pub(super) struct SpherePatch {
    pub pieces: PolygonList,
    /// The mean depth of the patch below the sphere's surface.
    pub depth: f64,
    /// The sphere's volume outside the solid, as that depth times the area.
    pub waste: f64,
    /// The volume that the neighbours would add to cover the patch, as the mean of how much farther they
    /// are from it, times the area.
    pub removal_cost: f64,
    /// The sibling whose cell would gain a typical point of the patch if the sphere were removed.
    pub successor: Option<usize>,
    /// The active constraints on the sphere, which keep it from shrinking.
    pub active: Vec<ActiveConstraint>,
}

/// The patch of each sphere. `active` has the active constraints of the last step of descent.
pub(super) fn estimate_patches(
    normalized: &NormalizedMesh<'_>,
    surface: &AssignedSurface,
    level: &LevelSpheres,
    active: &[ActiveConstraint],
) -> Vec<SpherePatch> {
    let diagram = PowerDiagram::new(&level.spheres, &NormalizedMesh::REGION);
    let cells = PowerCells::of(level, Some(&diagram.triangulation));
    let mut patches = vec![SpherePatch::default(); level.spheres.len()];
    surface.for_each_piece(&cells, |_, own, piece| {
        patches[own as usize].pieces.add(|corners| corners.extend(piece.iter().map(|vertex| vertex.0)));
    });
    for &constraint in active {
        patches[constraint.sphere as usize].active.push(constraint);
    }
    let (exposures, (starts, neighbors)) = (diagram.exposure().1, diagram.triangulation.adjacency());
    let mean_area = exposures.iter().map(|exposure| exposure.area).sum::<f64>() / exposures.len() as f64;
    let distance = |others: &[u32], point: &Point| {
        others.iter().map(|&other| level.spheres[other as usize].signed_distance(point)).reduce(f64::min)
    };
    for (own, (patch, sphere)) in patches.iter_mut().zip(&level.spheres).enumerate() {
        let extra_distance = |point: &Point| {
            distance(cells.neighbors(own as u32), point).unwrap_or(1.0) - sphere.signed_distance(point)
        };
        let (area, depth, extra_distance) = averages(extra_distance, &patch.pieces, sphere);
        // A sphere hidden inside another family's has no exposed area, but must still cover its patch.
        let area = area.max(exposures[own].area);
        // A sphere centred outside spans a gap, and is mostly waste however shallow its patch. A ball's
        // volume is its area times a third of its radius.
        let spans =
            depth > 0.0 && normalized.mesh.solid().is_bounded() && !normalized.contains(&sphere.center);
        let depth = if spans { depth.max(sphere.radius / 3.0) } else { depth };
        (patch.depth, patch.waste, patch.removal_cost) = (depth, depth * area, extra_distance * area);
        patch.successor = patch.pieces.corners.get(patch.pieces.corners.len() / 2).and_then(|point| {
            let siblings = cells.neighbors(own as u32).iter().map(|&other| other as usize);
            siblings.min_by(|&a, &b| level.spheres[a].power(point).total_cmp(&level.spheres[b].power(point)))
        });
        // Removing a sphere may also uncover the inside of the solid, about its centre.
        let hole = distance(&neighbors[starts[own] as usize..starts[own + 1] as usize], &sphere.center);
        if let Some(hole) = hole.filter(|&hole| hole > 0.0 && normalized.contains(&sphere.center)) {
            patch.removal_cost += hole * mean_area;
        }
    }
    patches
}

/// The area of `pieces`, their mean depth in `sphere` and the mean of `other`, from a few dozen of them.
fn averages(other: impl Fn(&Point) -> f64, pieces: &PolygonList, sphere: &Sphere) -> (f64, f64, f64) {
    let (mut weight, mut sums) = (f64::MIN_POSITIVE, (0.0, 0.0));
    for corners in pieces.iter().step_by(1 + pieces.sizes.len() / 64).flat_map(polygon::fan) {
        let part = Moments::of_triangle(&corners);
        let distance = ((part.mean - sphere.center).norm_squared() + part.covariance.trace()).sqrt();
        weight += part.weight;
        sums.0 += part.weight * (sphere.radius - distance).max(0.0);
        sums.1 += part.weight * other(&part.mean).max(0.0);
    }
    (weight * (1 + pieces.sizes.len() / 64) as f64, sums.0 / weight, sums.1 / weight)
}
