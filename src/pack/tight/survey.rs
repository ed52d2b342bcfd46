//! Which spheres waste the most, and which are needed least.

use super::moments::Moments;
use super::step::Hold;
use crate::geometry::polygon;
use crate::geometry::power::Diagram;
use crate::pack::fit::{Cells, Layout, Subject, Surface};
use crate::pack::pieces::Pieces;
use crate::{Point, Sphere};

/// A sphere's part of the surface.
#[derive(Clone, Default)]
pub(super) struct Patch {
    pub pieces: Pieces,
    /// Its mean depth in the sphere.
    pub depth: f64,
    /// Estimates of the sphere's volume outside the solid, and of what its loss would add.
    pub waste: f64,
    pub worth: f64,
    /// The sibling that would take over a point of it.
    pub heir: Option<usize>,
    /// The corners that kept the sphere from shrinking.
    pub holds: Vec<Hold>,
}

pub(super) fn survey(
    subject: &Subject<'_>,
    surface: &Surface,
    layout: &Layout,
    holds: &[Hold],
) -> Vec<Patch> {
    let diagram = Diagram::new(&layout.spheres, &Subject::REGION);
    let cells = Cells::of(layout, Some(&diagram.triangulation));
    let mut patches = vec![Patch::default(); layout.spheres.len()];
    surface.for_each_piece(&cells, |_, own, piece| {
        patches[own as usize].pieces.add(|corners| corners.extend(piece.iter().map(|vertex| vertex.0)));
    });
    for &hold in holds {
        patches[hold.sphere as usize].holds.push(hold);
    }
    let (exposures, (starts, neighbors)) = (diagram.exposure().1, diagram.triangulation.adjacency());
    let mean_area = exposures.iter().map(|exposure| exposure.area).sum::<f64>() / exposures.len() as f64;
    let distance = |others: &[u32], point: &Point| {
        others.iter().map(|&other| layout.spheres[other as usize].signed_distance(point)).reduce(f64::min)
    };
    for (own, (patch, sphere)) in patches.iter_mut().zip(&layout.spheres).enumerate() {
        let lead = |point: &Point| {
            distance(cells.neighbors(own as u32), point).unwrap_or(1.0) - sphere.signed_distance(point)
        };
        let (area, depth, lead) = averages(lead, &patch.pieces, sphere);
        // A sphere that another family hides is needed all the same.
        let area = area.max(exposures[own].area);
        // A sphere that spans a gap between two parts is mostly waste, however shallow they lie in it.
        let spans = depth > 0.0 && subject.mesh.solid().is_bounded() && !subject.contains(&sphere.center);
        let depth = if spans { depth.max(sphere.radius / 3.0) } else { depth };
        (patch.depth, patch.waste, patch.worth) = (depth, depth * area, lead * area);
        patch.heir = patch.pieces.corners.get(patch.pieces.corners.len() / 2).and_then(|point| {
            let siblings = cells.neighbors(own as u32).iter().map(|&other| other as usize);
            siblings
                .min_by(|&a, &b| layout.spheres[a].power(point).total_cmp(&layout.spheres[b].power(point)))
        });
        let hole = distance(&neighbors[starts[own] as usize..starts[own + 1] as usize], &sphere.center);
        if let Some(hole) = hole.filter(|&hole| hole > 0.0 && subject.contains(&sphere.center)) {
            patch.worth += hole * mean_area;
        }
    }
    patches
}

/// The area of `pieces`, their mean depth in `sphere` and the mean of `other`, from a few dozen of them.
fn averages(other: impl Fn(&Point) -> f64, pieces: &Pieces, sphere: &Sphere) -> (f64, f64, f64) {
    let (mut weight, mut sums) = (f64::MIN_POSITIVE, (0.0, 0.0));
    for corners in pieces.iter().step_by(1 + pieces.sizes.len() / 64).flat_map(polygon::fan) {
        let part = Moments::of_triangle(&corners);
        let distance = ((part.mean - sphere.center).norm_squared() + part.spread.trace()).sqrt();
        weight += part.weight;
        sums.0 += part.weight * (sphere.radius - distance).max(0.0);
        sums.1 += part.weight * other(&part.mean).max(0.0);
    }
    (weight * (1 + pieces.sizes.len() / 64) as f64, sums.0 / weight, sums.1 / weight)
}
