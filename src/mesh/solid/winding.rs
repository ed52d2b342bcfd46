//! Exact winding numbers, from the signed crossings of a ray towards +z.

use super::Solid;
use crate::geometry::crossing::segment_meets_triangle;
use crate::geometry::predicates::{orient2d, orient3d};
use crate::{Aabb, Mesh, Point};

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
        let ray = Aabb { min: *point, max: Point::new(point.x, point.y, f64::INFINITY) };
        let mut on_boundary = false;
        self.for_each_overlapping(mesh, &ray, |index| {
            if self.signs[index] != 0 {
                match crossing(&self.triangle(mesh, index), point) {
                    Some(0) => {}
                    Some(facing) => visit(index, facing * self.signs[index]),
                    None => on_boundary = true,
                }
            }
        });
        on_boundary
    }
}

/// 1 if the ray passes through the triangle and that faces up, -1 if down, 0 on a miss; `None` if
/// the point is on it. The ray is moved by (ε, ε²), so that it meets no edge.
#[inline]
fn crossing(triangle: &[Point; 3], point: &Point) -> Option<i8> {
    let [a, b, c] = triangle;
    let edges = [(a, b), (b, c), (c, a)];
    let mut turns = edges.map(|(from, to)| orient2d([from.x, from.y], [to.x, to.y], [point.x, point.y]));
    if turns.contains(&0) {
        if segment_meets_triangle([point, point], triangle) {
            return None;
        }
        for (turn, (from, to)) in turns.iter_mut().zip(edges).filter(|(turn, _)| **turn == 0) {
            *turn = (from.y, to.x).partial_cmp(&(to.y, from.x)).map_or(0, |order| order as i8);
        }
    }
    if turns[0] == 0 || turns[0] != turns[1] || turns[0] != turns[2] {
        return Some(0);
    }
    match orient3d(a, b, c, point) {
        0 => None,
        side => Some(if side == turns[0] { 0 } else { turns[0] }),
    }
}
