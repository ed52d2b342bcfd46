//! The points that two intersecting triangles have in common.
//!
//! Each point is computed only from the vertex, the two edges, or the edge and the face that make it. So
//! neighbouring pairs of faces agree on it to the last bit, and curves can be joined by position.

use std::cmp::Ordering;

use arrayvec::ArrayVec;

use super::closest::point_on_segment;
use super::degenerate::{segment_intersects_triangle, segments_intersect};
use super::plane::Plane;
use super::triangles::{Crossing, Piercing, Ties, classify};
use crate::geometry::double::Double;
use crate::geometry::exact::{Exact, Number, cross, difference, dot};
use crate::geometry::predicates::{orient3d, viewing_axis};
use crate::geometry::tolerance::UNDERFLOW;
use crate::{Point, Vector};

/// A point of an intersection curve is right to within this fraction of the edge that it lies on.
const PRECISION: f64 = 1e-13;

/// The lexicographic order of points.
pub(crate) fn by_position(a: &Point, b: &Point) -> Ordering {
    (a.x, a.y, a.z).partial_cmp(&(b.x, b.y, b.z)).unwrap_or(Ordering::Equal)
}

impl Piercing {
    /// The point, and its parameter along the edge.
    #[inline]
    pub fn locate(&self, triangles: [&[Point; 3]; 2]) -> (Point, f64) {
        let own = triangles[self.owner];
        plane_crossing(
            [&own[self.corner], &own[(self.corner + 1) % 3]],
            self.is_rising,
            triangles[1 - self.owner],
        )
    }
}

/// Where an edge crosses a triangle's plane, however nearly it lies in it, and the parameter there. It is
/// worked out from the end in front, so that the edge's direction does not change the point.
#[inline]
fn plane_crossing(ends: [&Point; 2], is_rising: bool, triangle: &[Point; 3]) -> (Point, f64) {
    let (front, back, plane) =
        (ends[usize::from(is_rising)], ends[usize::from(!is_rising)], Plane::new(triangle));
    let ((above, first_error), (below, second_error)) = (plane.height(front), plane.height(back));
    let error = first_error + second_error;
    let parameter = match error < PRECISION * (above - below) {
        true => above / (above - below),
        false => precise_parameter([front, back], triangle, error),
    };
    let parameter = parameter.clamp(0.0, 1.0);
    (point_on_segment(front, back, parameter), if is_rising { 1.0 - parameter } else { parameter })
}

/// For an edge at a small angle to the plane, where the heights in `f64` have the given `error`.
#[cold]
fn precise_parameter(edge: [&Point; 2], triangle: &[Point; 3], error: f64) -> f64 {
    fn quotient<N: Number>([p, q]: [&Point; 2], [a, b, c]: &[Point; 3]) -> [N; 2] {
        let normal = cross(&difference(b, a), &difference(c, a));
        [dot(&normal, &difference(a, p)), dot(&normal, &difference(q, p))]
    }
    // The same formula in double-double errs by under 2⁻⁴⁹ of that, or by what underflows.
    let [part, whole] = quotient::<Double>(edge, triangle).map(|value| value.0);
    if 16.0 * f64::EPSILON * error + UNDERFLOW < PRECISION * whole.abs() {
        return part / whole;
    }
    let [part, whole] = quotient::<Exact>(edge, triangle);
    part.over(&whole)
}

/// A point of two triangles that are known to intersect.
pub(crate) fn common_point(first: &[Point; 3], second: &[Point; 3]) -> Point {
    common_segment([first, second], &mut |_| ())[0]
}

/// The segment in which two triangles are known to intersect. Its ends are equal if they touch at a point.
/// If they overlap in one plane, it is one side of the overlap, and `more` is given the others.
#[inline]
pub(crate) fn common_segment(triangles: [&[Point; 3]; 2], more: &mut dyn FnMut([Point; 2])) -> [Point; 2] {
    match classify(triangles, Ties::Report) {
        Crossing::Segment([start, end]) => [start.locate(triangles).0, end.locate(triangles).0],
        _ => degenerate_segment(triangles, more),
    }
}

/// Collects the corners that lie in the other triangle, the edges that pierce it, and the edges that cross.
#[inline(never)]
fn degenerate_segment(triangles: [&[Point; 3]; 2], more: &mut dyn FnMut([Point; 2])) -> [Point; 2] {
    // Each of six edges gives at most its start, and a piercing or three crossings.
    let (mut points, mut are_coplanar) = (ArrayVec::<Point, 24>::new(), true);
    for (own, other @ [a, b, c]) in [(triangles[0], triangles[1]), (triangles[1], triangles[0])] {
        let edges = [[a, b], [b, c], [c, a]];
        let sides = own.each_ref().map(|p| if other.contains(p) { 0 } else { orient3d(a, b, c, p) });
        are_coplanar &= sides == [0; 3];
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (p, q) = (&own[from], &own[to]);
            if sides[from] == 0 && (other.contains(p) || segment_intersects_triangle([p, p], other)) {
                points.push(*p);
            }
            let mut may_cross_edges = sides[from] == 0 && sides[to] == 0;
            if sides[from] * sides[to] < 0 {
                let signs = edges.map(|[a, b]| orient3d(p, q, a, b));
                may_cross_edges = signs.contains(&0);
                points
                    .extend((signs == [signs[0]; 3]).then(|| plane_crossing([p, q], sides[to] > 0, other).0));
            }
            if may_cross_edges {
                points.extend(edges.into_iter().filter_map(|edge| edge_crossing([[p, q], edge])));
            }
        }
    }
    points.sort_unstable_by(by_position);
    let mut previous = None;
    points.retain(|point| previous.replace(*point) != Some(*point));
    if points.len() > 2
        && are_coplanar
        && let [Some((axis, _)), Some(_)] = triangles.map(viewing_axis)
    {
        let origin = points[0];
        let middle = points.iter().map(|p| p - origin).sum::<Vector>() / points.len() as f64;
        let angle = |p: &Point| {
            let offset = p - origin - middle;
            libm::atan2(offset[(axis + 2) % 3], offset[(axis + 1) % 3])
        };
        points.sort_unstable_by(|p, q| angle(p).total_cmp(&angle(q)));
        points.array_windows().for_each(|side| more(*side));
    }
    [points.first(), points.last()].map(|end| *end.expect("the intersection has a corner"))
}

/// Where two edges cross, if that is one point strictly within both.
fn edge_crossing(mut edges: [[&Point; 2]; 2]) -> Option<Point> {
    let [first, second] = edges;
    let is_on_line = |[a, b]: [&Point; 2], ends: [&Point; 2]| {
        ends.iter().any(|end| viewing_axis(&[*a, *b, **end]).is_none())
    };
    if first.iter().any(|end| second.contains(end))
        || !segments_intersect(first, second)
        || is_on_line(first, second)
        || is_on_line(second, first)
    {
        return None;
    }
    edges.iter_mut().for_each(|edge| edge.sort_unstable_by(|a, b| by_position(a, b)));
    edges.sort_unstable_by(|a, b| by_position(a[0], b[0]));
    let [[p, q], [a, b]] = edges;
    let along = difference::<Exact>(b, a);
    let (part, whole) = (cross(&difference(a, p), &along), cross(&difference(q, p), &along));
    Some(point_on_segment(p, q, dot(&part, &whole).over(&dot(&whole, &whole))))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn an_edge_at_any_angle_crosses_where_exact_arithmetic_says() {
        let mut rng = generator(7, 0);
        for case in 0..4000 {
            let triangle @ [a, b, c] = [(); 3].map(|()| Point::from(rng.random::<[f64; 3]>()));
            let lift = (b - a).cross(&(c - a)) * 0.1_f64.powi(case % 20);
            let [p, q] = [lift, -lift]
                .map(|lift| a + (b - a) * rng.random::<f64>() + (c - a) * rng.random::<f64>() + lift);
            if [p, q].map(|end| orient3d(&a, &b, &c, &end)) == [1, -1] {
                let (point, parameter) = plane_crossing([&p, &q], false, &triangle);
                assert!(
                    (parameter - precise_parameter([&p, &q], &triangle, f64::INFINITY)).abs() <= PRECISION
                );
                assert_eq!(point, plane_crossing([&q, &p], true, &triangle).0);
            }
        }
    }
}
