//! Whether two faces of one mesh intersect anywhere but in the vertex or the edge that they share by index.

use super::degenerate::segment_intersects_triangle;
use super::plane::Plane;
use super::triangles;
use crate::Point;
use crate::geometry::predicates::{orient2d, orient3d, project, viewing_axis};

#[inline(always)]
fn corners(vertices: &[Point], [a, b, c]: [u32; 3]) -> [Point; 3] {
    [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
}

/// For any two faces. Faces with the same three vertices intersect.
pub(crate) fn faces_intersect(vertices: &[Point], first: [u32; 3], second: [u32; 3]) -> bool {
    let Some(&apex) = first.iter().find(|vertex| second.contains(vertex)) else {
        return triangles::intersect(&corners(vertices, first), &corners(vertices, second));
    };
    let opposite_edge = |face: [u32; 3]| {
        let start = face.iter().position(|&vertex| vertex == apex).unwrap_or(0);
        [face[(start + 1) % 3], face[(start + 2) % 3]]
    };
    fan_faces_intersect(vertices, apex, opposite_edge(first), opposite_edge(second))
}

/// For two faces around the vertex `apex`, each given by its other two vertices.
pub(crate) fn fan_faces_intersect(vertices: &[Point], apex: u32, first: [u32; 2], second: [u32; 2]) -> bool {
    let faces = [[apex, first[0], first[1]], [apex, second[0], second[1]]];
    let (a, b) = (corners(vertices, faces[0]), corners(vertices, faces[1]));
    // Most pairs end here: the corners that one face does not share are on one side of the other's plane.
    let is_beside = |plane: &Plane, [_, p, q]: [Point; 3], is_shared: [bool; 2]| match is_shared {
        [false, false] => matches!(plane.sides(&[p, q]), Some(0b00 | 0b11)),
        [true, false] => plane.sides(&[q]).is_some(),
        [false, true] => plane.sides(&[p]).is_some(),
        [true, true] => false,
    };
    let (shared_of_a, shared_of_b) = (first.map(|v| second.contains(&v)), second.map(|v| first.contains(&v)));
    if is_beside(&Plane::new(&a), b, shared_of_b) || is_beside(&Plane::new(&b), a, shared_of_a) {
        return false;
    }
    let (axis, orientation) = match [viewing_axis(&a), viewing_axis(&b)] {
        [Some(view), Some(_)] => view,
        [view @ Some(_), None] => return degenerate_face_intersects(vertices, faces[1], faces[0], view),
        [None, view] => return degenerate_face_intersects(vertices, faces[0], faces[1], view),
    };
    // In projection, an edge of `a` at the apex may have the corners of `b` that are not on it outside.
    let seen = |point| project(point, axis);
    let separates = |end: usize, outside: i8| {
        (1..3).all(|k| {
            faces[1][k] == faces[0][end] || orient2d(seen(&a[0]), seen(&a[end]), seen(&b[k])) == outside
        })
    };
    if separates(1, -orientation) || separates(2, orientation) {
        return false;
    }
    match shared_of_b {
        [false, false] => {
            segment_intersects_triangle([&a[1], &a[2]], &b) || segment_intersects_triangle([&b[1], &b[2]], &a)
        }
        [true, true] => true,
        // The shared edge does not separate them, so if they are coplanar one is folded onto the other.
        [first_is_shared, _] => orient3d(&a[0], &a[1], &a[2], &b[1 + usize::from(first_is_shared)]) == 0,
    }
}

/// The same for a face `flat` with no area. Both start at the apex, and `view` is the other's viewing axis.
#[cold]
fn degenerate_face_intersects(
    vertices: &[Point],
    flat: [u32; 3],
    other: [u32; 3],
    view: Option<(usize, i8)>,
) -> bool {
    let sorted = |mut face: [u32; 3]| {
        face.sort_unstable();
        face
    };
    if sorted(flat) == sorted(other) {
        return true;
    }
    let ([apex, tips @ ..], [_, left, right]) = (corners(vertices, flat), corners(vertices, other));
    // Along a line, the order of points is that of their coordinates.
    let order = |p: &Point, q: &Point| p.coords.as_slice().partial_cmp(q.coords.as_slice());
    let shared: Vec<Point> =
        flat.iter().filter(|v| other.contains(v)).map(|&v| vertices[v as usize]).collect();
    let has_edge = shared.iter().any(|end| *end != apex);
    let is_past_shared =
        |tip: &Point| *tip != apex && shared.iter().all(|end| order(tip, end) == order(tip, &apex));
    tips.iter().filter(|tip| is_past_shared(tip)).any(|tip| match view {
        // A face with area meets the line of its edge in that edge alone.
        Some((axis, orientation)) => {
            let [a, l, r, t] = [&apex, &left, &right, tip].map(|point| project(point, axis));
            !has_edge
                && orient3d(&apex, &left, &right, tip) == 0
                && orient2d(a, l, t) != -orientation
                && orient2d(a, t, r) != -orientation
        }
        None => [left, right].iter().any(|end| {
            is_past_shared(end)
                && order(end, &apex) == order(tip, &apex)
                && viewing_axis(&[apex, *tip, *end]).is_none()
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_intersect_only_when_folded_or_pierced() {
        let vertices =
            [[0, 0, 0], [4, 0, 0], [0, 4, 0], [4, 4, 0], [1, 1, 0], [1, 1, 1], [1, 1, -1], [-1, 0, 1]]
                .map(|p| Point::from(p.map(f64::from)));
        let intersects = |face| faces_intersect(&vertices, [0, 1, 2], face);
        assert!(!intersects([2, 1, 3]) && !intersects([2, 1, 5]) && !intersects([5, 0, 7]));
        assert!(intersects([2, 1, 4]) && intersects([5, 0, 6]) && intersects([2, 1, 0]));
    }
}
