//! Exact intersection tests that hold in every position: touching, coplanar, collinear or with no area.

use crate::geometry::predicates::{orient2d, orient3d, project, viewing_axis};
use crate::{Aabb, Point};

/// Whether two segments share a point.
pub(super) fn segments_intersect([p, q]: [&Point; 2], [a, b]: [&Point; 2]) -> bool {
    // Coplanar segments that miss each other also miss in one of the three axis-aligned projections.
    Aabb::around([*p, *q]).overlaps(&Aabb::around([*a, *b]))
        && orient3d(p, q, a, b) == 0
        && (0..3).all(|axis| {
            let [p, q, a, b] = [p, q, a, b].map(|point| project(point, axis));
            orient2d(p, q, a) * orient2d(p, q, b) <= 0 && orient2d(a, b, p) * orient2d(a, b, q) <= 0
        })
}

/// Whether a segment, which may be a single point, and a triangle share a point.
pub(crate) fn segment_intersects_triangle([p, q]: [&Point; 2], triangle: &[Point; 3]) -> bool {
    let [a, b, c] = triangle;
    intersects_given_sides([p, q], [orient3d(a, b, c, p), orient3d(a, b, c, q)], triangle)
}

/// The same, given the side of the triangle's plane that each end is on.
fn intersects_given_sides([p, q]: [&Point; 2], sides: [i8; 2], triangle: &[Point; 3]) -> bool {
    let [a, b, c] = triangle;
    let edges = [[a, b], [b, c], [c, a]];
    if sides[0] != sides[1] {
        let signs = edges.map(|[from, to]| orient3d(p, q, from, to));
        return !(signs.contains(&1) && signs.contains(&-1));
    }
    if sides[0] != 0 {
        return false;
    }
    let Some((axis, _)) = viewing_axis(triangle) else {
        return edges.into_iter().any(|edge| segments_intersect([p, q], edge));
    };
    // In one plane, they are apart exactly if the line of some edge, or of the segment, separates them.
    let [p, q, a, b, c] = [p, q, a, b, c].map(|point| project(point, axis));
    !(an_edge_separates([a, b, c], &[p, q]) || on_one_side([a, b, c].map(|corner| orient2d(p, q, corner))))
}

#[inline]
fn on_one_side(sides: [i8; 3]) -> bool {
    sides[0] != 0 && sides[0] == sides[1] && sides[0] == sides[2]
}

/// Whether, in the plane, all `points` are strictly outside one edge of the triangle.
fn an_edge_separates([a, b, c]: [[f64; 2]; 3], points: &[[f64; 2]]) -> bool {
    let orientation = orient2d(a, b, c);
    let separates = |from, to| points.iter().all(|&point| orient2d(from, to, point) == -orientation);
    orientation != 0 && (separates(a, b) || separates(b, c) || separates(c, a))
}

/// Whether two triangles share a point, which they do exactly if an edge of one intersects the other.
#[inline(never)]
pub(super) fn triangles_intersect(first @ [a, b, c]: &[Point; 3], second: &[Point; 3]) -> bool {
    // Nearly coplanar pairs, as on flat cloth, need exact arithmetic in space but seldom in projection.
    let axis = (b - a).cross(&(c - a)).iamax();
    let [p, q] = [first, second].map(|triangle| triangle.each_ref().map(|corner| project(corner, axis)));
    if an_edge_separates(p, &q) || an_edge_separates(q, &p) {
        return false;
    }
    let sides = |of: &[Point; 3], [a, b, c]: &[Point; 3]| of.each_ref().map(|p| orient3d(a, b, c, p));
    let first_sides = sides(first, second);
    if on_one_side(first_sides) {
        return false;
    }
    let second_sides = sides(second, first);
    let an_edge_intersects = |of: &[Point; 3], sides: [i8; 3], other| {
        [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .any(|(i, j)| intersects_given_sides([&of[i], &of[j]], [sides[i], sides[j]], other))
    };
    !on_one_side(second_sides)
        && (an_edge_intersects(first, first_sides, second) || an_edge_intersects(second, second_sides, first))
}
