//! What two faces that meet have in common, as segments.
//!
//! A point depends only on the vertex, the two edges, or the edge and the face that make it. So
//! neighbouring pairs agree on it to the last bit, and curves can be joined by position.

use std::cmp::Ordering;

use super::faces::{Plane, Straddle};
use crate::geometry::crossing::{segment_meets_triangle, segments_meet};
use crate::geometry::exact::{Exact, cross, difference, dot};
use crate::geometry::predicates::{orient3d, viewing_axis};
use crate::interference::crossing_share;
use crate::{Point, Vector};

/// A point of a cloth's intersection curve is right to within this share of the edge that it lies on.
const CURVE_PRECISION: f64 = 1e-10;

/// Its ends are equal if the faces touch at a point.
pub(super) type Segment = [Point; 2];

pub(super) fn by_position(a: &Point, b: &Point) -> Ordering {
    (a.x, a.y, a.z).partial_cmp(&(b.x, b.y, b.z)).unwrap_or(Ordering::Equal)
}

/// The segment in which two faces meet, or one side of their overlap with the others added to `more`.
pub(super) fn common(triangles: [&[Point; 3]; 2], more: &mut Vec<Segment>) -> Segment {
    let planes = [Plane::new(triangles[0]), Plane::new(triangles[1])];
    let Ok(Straddle { triangles: turned, order }) = Straddle::new(triangles, &planes) else {
        return special(triangles, &planes, more);
    };
    // An edge is within the other face if that face's two edges are on either side of it.
    let (of_first, of_second) = (order ^ order >> 1, order ^ order >> 2);
    let ends = of_first & 1 | of_first >> 1 & 2 | (of_second & 3) << 2;
    let end = |bit: u32| {
        let (own, corner) = (bit as usize / 2 % 2, 1 + bit as usize % 2);
        piercing([&turned[own][0], &turned[own][corner]], triangles[1 - own], &planes[1 - own])
    };
    [end(ends.trailing_zeros()), end(ends.ilog2())]
}

/// Where an edge with an end on each side of a triangle's plane crosses it.
#[inline]
fn piercing([p, q]: [&Point; 2], triangle: &[Point; 3], plane: &Plane) -> Point {
    let (from, to) = (plane.height(p), plane.height(q));
    if from.1 + to.1 < CURVE_PRECISION * (from.0 - to.0).abs() {
        let (first, ends, heights) = (usize::from(from.0 < to.0), [p, q], [from.0, to.0]);
        let (p, q, above, below) = (ends[first], ends[1 - first], heights[first], heights[1 - first]);
        return p + (q - p) * (above / (above - below)).clamp(0.0, 1.0);
    }
    let (p, q) = if by_position(p, q).is_lt() { (p, q) } else { (q, p) };
    p + (q - p) * crossing_share([p, q], triangle)
}

/// Where two edges cross, if that is one point within both.
fn edge_crossing(mut edges: [[&Point; 2]; 2]) -> Option<Point> {
    let [first, second] = edges;
    let is_on = |[a, b]: [&Point; 2], ends: [&Point; 2]| {
        ends.iter().any(|end| viewing_axis(&[*a, *b, **end]).is_none())
    };
    if first.iter().any(|end| second.contains(end))
        || !segments_meet(first, second)
        || is_on(first, second)
        || is_on(second, first)
    {
        return None;
    }
    edges.iter_mut().for_each(|edge| edge.sort_by(|a, b| by_position(a, b)));
    edges.sort_by(|a, b| by_position(a[0], b[0]));
    let [[p, q], [a, b]] = edges;
    let along = difference::<Exact>(b, a);
    let (part, whole) = (cross(&difference(a, p), &along), cross(&difference(q, p), &along));
    Some(p + (q - p) * dot(&part, &whole).over(&dot(&whole, &whole)))
}

/// For faces with a corner in the other's plane, with edges that meet, or with no area.
#[inline(never)]
fn special(triangles: [&[Point; 3]; 2], planes: &[Plane; 2], more: &mut Vec<Segment>) -> Segment {
    let (mut points, mut are_coplanar) = (Vec::with_capacity(6), true);
    for (own, other, plane) in
        [(triangles[0], triangles[1], &planes[1]), (triangles[1], triangles[0], &planes[0])]
    {
        let [a, b, c] = other;
        let edges = [[a, b], [b, c], [c, a]];
        let sides = own.each_ref().map(|p| if other.contains(p) { 0 } else { orient3d(a, b, c, p) });
        are_coplanar &= sides == [0; 3];
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (p, q) = (&own[from], &own[to]);
            if sides[from] == 0 && (other.contains(p) || segment_meets_triangle([p, p], other)) {
                points.push(*p);
            }
            let mut grazes = sides[from] == 0 && sides[to] == 0;
            if sides[from] * sides[to] < 0 {
                let turns = edges.map(|[a, b]| orient3d(p, q, a, b));
                grazes = turns.contains(&0);
                points.extend((turns == [turns[0]; 3]).then(|| piercing([p, q], other, plane)));
            }
            if grazes {
                points.extend(edges.into_iter().filter_map(|edge| edge_crossing([[p, q], edge])));
            }
        }
    }
    points.sort_by(by_position);
    points.dedup();
    if points.len() > 2
        && are_coplanar
        && let [Some((axis, _)), Some(_)] = triangles.map(viewing_axis)
    {
        let origin = points[0];
        let middle = points.iter().map(|p| p - origin).sum::<Vector>() / points.len() as f64;
        let angle = |p: &Point| {
            let arm = p - origin - middle;
            libm::atan2(arm[(axis + 2) % 3], arm[(axis + 1) % 3])
        };
        points.sort_by(|p, q| angle(p).total_cmp(&angle(q)));
        more.extend(points.array_windows());
    }
    [points.first(), points.last()].map(|end| *end.expect("faces that meet have a corner in common"))
}
