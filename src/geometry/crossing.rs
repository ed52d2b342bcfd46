//! Exact tests of whether closed segments and triangles meet. Degenerate ones are handled.

use super::predicates::{orient2d, orient3d, project, viewing_axis};
use super::{Aabb, Point};

/// Whether no two of the signs are opposite.
#[inline]
fn agree(signs: [i8; 3]) -> bool {
    !(signs.contains(&1) && signs.contains(&-1))
}

/// Whether two segments share a point.
pub(crate) fn segments_meet([p, q]: [&Point; 2], [a, b]: [&Point; 2]) -> bool {
    // Coplanar segments that miss each other also miss in one of the three views.
    Aabb::around([*p, *q]).overlaps(&Aabb::around([*a, *b]))
        && orient3d(p, q, a, b) == 0
        && (0..3).all(|axis| {
            let [p, q, a, b] = [p, q, a, b].map(|point| project(point, axis));
            orient2d(p, q, a) * orient2d(p, q, b) <= 0 && orient2d(a, b, p) * orient2d(a, b, q) <= 0
        })
}

/// Whether a segment, which may be a single point, and a triangle share a point.
pub(crate) fn segment_meets_triangle([p, q]: [&Point; 2], triangle: &[Point; 3]) -> bool {
    let [a, b, c] = triangle;
    segment_meets([p, q], [orient3d(a, b, c, p), orient3d(a, b, c, q)], triangle)
}

/// The same, given the side of the triangle's plane that each end is on.
fn segment_meets([p, q]: [&Point; 2], sides: [i8; 2], triangle: &[Point; 3]) -> bool {
    let [a, b, c] = triangle;
    let edges = [[a, b], [b, c], [c, a]];
    if sides[0] != sides[1] {
        return agree(edges.map(|[from, to]| orient3d(p, q, from, to)));
    }
    if sides[0] != 0 {
        return false;
    }
    let Some((axis, turn)) = viewing_axis(triangle) else {
        return edges.into_iter().any(|edge| segments_meet([p, q], edge));
    };
    // In one plane, they are apart exactly if the line of some edge, or of the segment, parts them.
    let [p, q, a, b, c] = [p, q, a, b, c].map(|point| project(point, axis));
    let parts = |from, to| orient2d(from, to, p) == -turn && orient2d(from, to, q) == -turn;
    !(parts(a, b) || parts(b, c) || parts(c, a) || one_side([a, b, c].map(|corner| orient2d(p, q, corner))))
}

#[inline]
fn one_side(sides: [i8; 3]) -> bool {
    sides[0] != 0 && sides[0] == sides[1] && sides[0] == sides[2]
}

/// Whether two triangles share a point.
pub(crate) fn triangles_meet(first: &[Point; 3], second: &[Point; 3]) -> bool {
    let sides = |of: &[Point; 3], [a, b, c]: &[Point; 3]| of.each_ref().map(|p| orient3d(a, b, c, p));
    let first_sides = sides(first, second);
    if one_side(first_sides) {
        return false;
    }
    let second_sides = sides(second, first);
    let an_edge_meets = |of: &[Point; 3], sides: [i8; 3], other| {
        [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .any(|(i, j)| segment_meets([&of[i], &of[j]], [sides[i], sides[j]], other))
    };
    !one_side(second_sides)
        && (an_edge_meets(first, first_sides, second) || an_edge_meets(second, second_sides, first))
}

/// Whether two faces of one mesh, both with area, meet anywhere but at the corners or the edge that
/// they share by index. Faces with the same three corners do.
pub(crate) fn faces_cross(vertices: &[Point], first: [u32; 3], second: [u32; 3]) -> bool {
    let corners = |face: [u32; 3], start: usize| [0, 1, 2].map(|k| vertices[face[(start + k) % 3] as usize]);
    let start = |face: [u32; 3], other: [u32; 3], shared: bool| {
        face.iter().position(|v| other.contains(v) == shared).unwrap_or(0)
    };
    match first.iter().filter(|v| second.contains(v)).count() {
        0 => triangles_meet(&corners(first, 0), &corners(second, 0)),
        1 => {
            let (a, b) =
                (corners(first, start(first, second, true)), corners(second, start(second, first, true)));
            segment_meets_triangle([&a[1], &a[2]], &b) || segment_meets_triangle([&b[1], &b[2]], &a)
        }
        2 => {
            let a = corners(first, start(first, second, false));
            let tip = corners(second, start(second, first, false))[0];
            orient3d(&a[0], &a[1], &a[2], &tip) == 0
                && viewing_axis(&a).is_some_and(|(axis, turn)| {
                    orient2d(project(&tip, axis), project(&a[1], axis), project(&a[2], axis)) == turn
                })
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Vector;
    use crate::random::generator;

    /// Separating axes, which are exact on a small grid. The hulls are apart exactly if the origin's
    /// nearest point on their difference is not zero, and it lies on a corner, edge or face of that.
    fn meet_by_axes(a: &[Point; 3], b: &[Point; 3]) -> bool {
        let differences: Vec<Vector> = a.iter().flat_map(|p| b.iter().map(move |q| p - q)).collect();
        let separates = |axis: Vector| differences.iter().all(|d| d.dot(&axis) > 0.0);
        !differences.iter().any(|&u| {
            separates(u)
                || differences.iter().any(|&v| {
                    separates((v - u).cross(&u).cross(&(v - u)))
                        || differences.iter().any(|&w| separates((v - u).cross(&(w - u))))
                })
        })
    }

    #[test]
    fn triangles_meet_as_separating_axes_say() {
        let mut rng = generator(2, 0);
        for case in 0..6000 {
            let reach = [[3, 3, 3], [4, 4, 1], [5, 1, 1], [2, 2, 2]][case % 4];
            let [a, b] =
                [(); 2].map(|()| [(); 3].map(|()| reach.map(|n| f64::from(rng.random_range(0..n))).into()));
            assert_eq!(triangles_meet(&a, &b), meet_by_axes(&a, &b), "{a:?} {b:?}");
        }
    }

    #[test]
    fn neighbours_cross_only_when_folded_or_pierced() {
        let vertices =
            [[0, 0, 0], [4, 0, 0], [0, 4, 0], [4, 4, 0], [1, 1, 0], [1, 1, 1], [1, 1, -1], [-1, 0, 1]]
                .map(|p| Point::from(p.map(f64::from)));
        let crosses = |face| faces_cross(&vertices, [0, 1, 2], face);
        assert!(!crosses([2, 1, 3]) && !crosses([2, 1, 5]) && !crosses([5, 0, 7]));
        assert!(crosses([2, 1, 4]) && crosses([5, 0, 6]) && crosses([2, 1, 0]));
    }
}
