//! Estimates, for each sphere, the volume that it wastes and the cost of removing it. These steer the moves.

use super::cut::band_axis;
use super::moments::Moments;
use super::step::{ActiveConstraint, PatchShape};
use crate::geometry::power::PowerDiagram;
use crate::pack::fit::{AssignedSurface, LevelSpheres, NormalizedMesh, PowerCells};
use crate::pack::pieces::PolygonList;
use crate::{Point, Sphere, Vector};

/// A sphere's patch, which is the part of the surface in its power cell, and the estimates made from it.
#[derive(Clone, Default)]
pub(super) struct SpherePatch {
    pub pieces: PolygonList,
    pub moments: Moments,
    pub shape: PatchShape,
    /// See [`band_axis`].
    pub band: Option<Vector>,
    /// The sphere's volume outside the solid, as far as more spheres could remove it.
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
    active: impl IntoIterator<Item = ActiveConstraint>,
) -> Vec<SpherePatch> {
    let diagram = PowerDiagram::new(&level.spheres, &NormalizedMesh::REGION);
    let cells = PowerCells::of(level, Some(&diagram.triangulation));
    let mut patches = vec![SpherePatch::default(); level.spheres.len()];
    surface.for_each_piece(&cells, |_, own, piece| {
        patches[own as usize].pieces.add(|corners| corners.extend(piece.iter().map(|vertex| vertex.0)));
    });
    for constraint in active {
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
        let (moments, depth, extra_distance) = averages(extra_distance, &patch.pieces, sphere);
        // A sphere hidden inside another family's has no exposed area, but must still cover its patch.
        let area = (moments.weight * patch.pieces.stride() as f64).max(exposures[own].area);
        patch.band = band_axis(sphere, &moments, exposures[own].area);
        // A sphere centred outside spans a gap, and is mostly waste however shallow its patch. A ball's
        // volume is its area times a third of its radius.
        let spans = depth > 0.0
            && patch.band.is_none()
            && normalized.mesh.solid().is_bounded()
            && !normalized.contains(&sphere.center);
        let depth = if spans { depth.max(sphere.radius * 0.3333) } else { depth };
        (patch.moments, patch.shape) = (moments, PatchShape::new(sphere, &moments, depth));
        // The depth of a pipe's inner wall is none that a sphere could remove.
        if patch.band.is_some() {
            patch.shape.depth = patch.shape.depth.min(1.5 * patch.shape.flat_depth);
        }
        (patch.waste, patch.removal_cost) = (patch.shape.reducible_depth() * area, extra_distance * area);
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

/// The moments of a sample of `pieces`, its mean depth in `sphere` and the mean of `other` on it.
fn averages(other: impl Fn(&Point) -> f64, pieces: &PolygonList, sphere: &Sphere) -> (Moments, f64, f64) {
    let (mut whole, mut sums) = (Moments::default(), (0.0, 0.0));
    for corners in pieces.sample() {
        let part = Moments::of_triangle(&corners);
        let distance = ((part.mean - sphere.center).norm_squared() + part.covariance.trace()).sqrt();
        whole = whole.merged(part);
        sums.0 += part.weight * (sphere.radius - distance).max(0.0);
        sums.1 += part.weight * other(&part.mean).max(0.0);
    }
    let weight = whole.weight + f64::MIN_POSITIVE;
    (whole, sums.0 / weight, sums.1 / weight)
}
