//! Tells a cavity from a part that is inside out, by which shells enclose which.

use std::cell::OnceCell;
use std::collections::BinaryHeap;

use super::shells::Shell;
use super::winding::{crossing, ray_from};
use crate::bvh::Bvh;
use crate::geometry::triangle;
use crate::{Aabb, Point};

/// At how many of its triangles a shell is tested for being inside another.
const PROBES: usize = 64;

/// A closed shell, with its triangles oriented consistently.
struct ClosedShell<'a> {
    shell: &'a Shell,
    triangles: Vec<[Point; 3]>,
    bvh: OnceCell<Bvh>,
}

impl ClosedShell<'_> {
    fn winds_around(&self, point: &Point) -> bool {
        let bvh = self.bvh.get_or_init(|| {
            let triangles = &self.triangles;
            Bvh::over_triangles(triangles.len(), |k| triangles[k])
        });
        let mut winding = 0;
        bvh.for_each_overlapping(&ray_from(point), |k| {
            winding += i32::from(crossing(&self.triangles[k], point).unwrap_or(0));
        });
        winding != 0
    }

    /// Whether some points that lie `depth` inside the faces of `inner` are all inside this shell.
    fn holds_probes(&self, inner: &Self, depth: f64) -> bool {
        let probe = |corners: &[Point; 3]| {
            let normal = triangle::vector_area(corners).try_normalize(0.0)?;
            Some(triangle::centroid(corners) - normal * (depth * inner.shell.volume.signum()))
        };
        let probed = inner.triangles.iter().step_by(inner.triangles.len().div_ceil(PROBES));
        probed.filter_map(probe).all(|point| self.winds_around(&point))
    }

    /// The probes lie a hairline inside `inner`, so that rounding does not decide where the two are flush.
    fn encloses(&self, inner: &Self, hairline: f64) -> bool {
        let bounds = self.shell.bounds.grown(hairline);
        bounds.merged(&inner.shell.bounds) == bounds && self.holds_probes(inner, hairline)
    }

    /// Whether `inner`, which this shell encloses and which faces the other way, is a cavity in it. A cavity has
    /// a wall all round, so a shell that is flush with this one is a mirrored part. One that the mesh has in both
    /// orientations is a cavity together with the insert that fills it.
    fn has_cavity(&self, inner: &Self, hairline: f64) -> bool {
        let is_two_sided = |shell: &Shell| 2.0 * shell.two_sided_area > shell.area;
        (is_two_sided(self.shell) || !is_two_sided(inner.shell)) && self.holds_probes(inner, -hairline)
    }
}

/// For each shell, 1 to keep its orientation, -1 to turn it, and 0 if it is no solid. `triangles` gives the
/// oriented faces and caps of the solid ones, each with its shell.
///
/// An outermost shell faces outward. Any other turns with the smallest one around it, so that a cavity stays a
/// cavity in a part that is inside out, unless that would make the winding number within it negative.
pub(super) fn orientations(
    shells: &[Shell],
    is_solid: &[bool],
    triangles: impl Iterator<Item = (u32, [Point; 3])>,
    hairline: f64,
) -> Vec<i8> {
    let outward =
        shells.iter().zip(is_solid).map(|(shell, &solid)| i8::from(solid) * shell.volume.signum() as i8);
    let mut signs: Vec<i8> = outward.collect();
    if !(signs.contains(&1) && signs.contains(&-1)) {
        return signs;
    }
    let mut closed: Vec<ClosedShell> = shells
        .iter()
        .map(|shell| ClosedShell { shell, triangles: Vec::new(), bvh: OnceCell::new() })
        .collect();
    triangles.for_each(|(shell, corners)| closed[shell as usize].triangles.push(corners));
    let mut order: Vec<usize> = (0..shells.len()).filter(|&shell| is_solid[shell]).collect();
    order.sort_by(|&a, &b| shells[b].volume.abs().total_cmp(&shells[a].volume.abs()));
    let bvh = Bvh::new(order.len(), |rank| shells[order[rank]].bounds.grown(hairline));
    // The winding number just inside each shell.
    let mut windings = vec![1; shells.len()];
    for (rank, &inner) in order.iter().enumerate() {
        let encloses = |outer: &usize| closed[*outer].encloses(&closed[inner], hairline);
        let search = || {
            let mut larger = BinaryHeap::new();
            bvh.for_each_overlapping(&Aabb::around([shells[inner].apex]), |other| {
                larger.extend((other + 1 < rank).then_some(other));
            });
            std::iter::from_fn(|| larger.pop()).map(|rank| order[rank]).find(encloses)
        };
        // Among nested shells it is the next larger one, which spares a search of them all.
        if let Some(outer) = order[..rank].last().copied().filter(encloses).or_else(search) {
            let faces_inward = signs[inner] != signs[outer];
            if faces_inward && windings[outer] > 0 && closed[outer].has_cavity(&closed[inner], hairline) {
                (signs[inner], windings[inner]) = (signs[outer], windings[outer] - 1);
            } else {
                windings[inner] = windings[outer] + 1;
            }
        }
    }
    signs
}
