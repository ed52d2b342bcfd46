//! Exact winding numbers, from the signed crossings of a ray towards +z.

use super::Solid;
use crate::geometry::predicates::{orient2d, orient3d};
use crate::mesh::cached;
use crate::narrow::degenerate::segment_intersects_triangle;
use crate::random::quasi_random;
use crate::{Aabb, Mesh, Point, Vector};

/// How many rays choose between the two trees.
const TRIAL_RAYS: u64 = 32;

/// What the OBB tree costs more for each ray and for each crossing, in tests of one face.
const OBB_COST: i64 = 6;

impl Solid {
    /// The winding number, or `None` on the boundary.
    pub fn winding_number(&self, mesh: &Mesh, point: &Point) -> Option<i32> {
        let mut winding = 0;
        let on_boundary = self.for_each_crossing(mesh, point, |_, step| winding += i32::from(step));
        (!on_boundary).then_some(winding)
    }

    /// Visits each triangle above `point`, with 1 if the ray leaves the solid there and -1 if it enters.
    /// Returns whether the point is on the boundary.
    pub(super) fn for_each_crossing(
        &self,
        mesh: &Mesh,
        point: &Point,
        mut visit: impl FnMut(usize, i8),
    ) -> bool {
        let mut on_boundary = false;
        let mut test = |index: usize| {
            if self.signs[index] != 0 {
                match crossing(&self.triangle(mesh, index), point) {
                    Some(0) => {}
                    Some(facing) => visit(index, facing * self.signs[index]),
                    None => on_boundary = true,
                }
            }
            false
        };
        if *cached(&self.has_loose_aabbs, || has_loose_aabbs(mesh)) {
            // No face is outside the bounds, so the ray may be clamped to them.
            let Aabb { min, max } = mesh.bounds();
            let start = point.sup(&min).inf(&max);
            mesh.box_tree().find_on_segment(
                [&start, &Point::new(start.x, start.y, max.z)],
                |_| false,
                &mut test,
            );
            self.cap_bvh.find_overlapping(&ray_from(point), |cap| test(mesh.faces().len() + cap));
        } else {
            self.find_overlapping(mesh, &ray_from(point), test);
        }
        on_boundary
    }
}

/// Whether rays meet so many more AABBs than faces that the OBB tree is faster, as in a fan of slivers.
/// Both trees give the same answers.
fn has_loose_aabbs(mesh: &Mesh) -> bool {
    let (bounds, mut excess) = (mesh.bounds(), 0);
    for index in 0..TRIAL_RAYS {
        let [x, y, _] = quasi_random(index, [1 << 60; 3]);
        let start = bounds.min + Vector::new(x, y, 0.0).component_mul(&bounds.extents());
        mesh.bvh().for_each_overlapping(&ray_from(&start), |face| {
            excess += if crossing(&mesh.triangle(face), &start) == Some(0) { 1 } else { -OBB_COST };
        });
    }
    excess > OBB_COST * TRIAL_RAYS as i64
}

/// The AABB of the ray.
#[inline]
pub(super) fn ray_from(point: &Point) -> Aabb {
    Aabb { min: *point, max: Point::new(point.x, point.y, f64::INFINITY) }
}

/// 1 if the ray passes through the triangle and that faces up, -1 if down, 0 on a miss; `None` if
/// the point is on it. By simulation of simplicity (Edelsbrunner and Mücke 1990) the ray is moved by
/// (ε, ε²), so that it meets no edge.
#[inline]
pub(super) fn crossing(triangle: &[Point; 3], point: &Point) -> Option<i8> {
    let [a, b, c] = triangle;
    let edges = [(a, b), (b, c), (c, a)];
    let mut orientations =
        edges.map(|(from, to)| orient2d([from.x, from.y], [to.x, to.y], [point.x, point.y]));
    if orientations.contains(&0) {
        if segment_intersects_triangle([point, point], triangle) {
            return None;
        }
        for (orientation, (from, to)) in
            orientations.iter_mut().zip(edges).filter(|(orientation, _)| **orientation == 0)
        {
            *orientation = (from.y, to.x).partial_cmp(&(to.y, from.x)).map_or(0, |order| order as i8);
        }
    }
    if orientations[0] == 0 || orientations[0] != orientations[1] || orientations[0] != orientations[2] {
        return Some(0);
    }
    match orient3d(a, b, c, point) {
        0 => None,
        side => Some(if side == orientations[0] { 0 } else { orientations[0] }),
    }
}
