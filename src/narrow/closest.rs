//! The closest points of vertices, edges and triangles. Their distance is right up to rounding, for slivers
//! and for nearly parallel edges too.

use crate::geometry::triangle::heights;
use crate::{Point, Vector};

/// The closest points of two features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest {
    pub points: [Point; 2],
    /// For each feature, the barycentric weights of its corners. A missing corner has 0.
    pub weights: [[f64; 3]; 2],
}

impl Closest {
    /// The squared distance.
    #[inline(always)]
    pub fn squared(&self) -> f64 {
        (self.points[0] - self.points[1]).norm_squared()
    }

    /// Each feature is a vertex, an edge or a triangle: 1, 2 or 3 corners. An edge is paired with an edge, and
    /// two triangles must not cross.
    #[inline(always)]
    pub fn between(first: &[Point], second: &[Point]) -> Self {
        let vertex = |point: &Point| (*point, [1.0, 0.0, 0.0]);
        let [(p, first), (q, second)] = match (first, second) {
            ([p], [q]) => [vertex(p), vertex(q)],
            ([p], &[a, b, c]) => [vertex(p), on_triangle(&[a, b, c], p)],
            (&[a, b, c], [q]) => [on_triangle(&[a, b, c], q), vertex(q)],
            ([p, q], [a, b]) => {
                let [(p, s), (q, t)] = on_segments([p, q], [a, b]);
                [(p, edge_weights(0, s)), (q, edge_weights(0, t))]
            }
            (&[p, q, r], &[a, b, c]) => return on_triangles(&[p, q, r], &[a, b, c], f64::INFINITY),
            _ => unreachable!("an edge is only paired with an edge"),
        };
        Self { points: [p, q], weights: [first, second] }
    }
}

/// The point at `parameter`, from 0 to 1, which is exact at both ends.
#[inline(always)]
pub(super) fn point_on_segment(from: &Point, to: &Point, parameter: f64) -> Point {
    if parameter < 1.0 { from + (to - from) * parameter } else { *to }
}

/// The weights of the point at `parameter` along the edge that starts at `corner`.
#[inline(always)]
fn edge_weights(corner: usize, parameter: f64) -> [f64; 3] {
    match corner {
        0 => [1.0 - parameter, parameter, 0.0],
        1 => [0.0, 1.0 - parameter, parameter],
        _ => [parameter, 0.0, 1.0 - parameter],
    }
}

/// The segment's point that is closest to `point`, and its parameter.
#[inline(always)]
pub(crate) fn on_segment(from: &Point, to: &Point, point: &Point) -> (Point, f64) {
    let along = to - from;
    let (projection, length_squared) = (along.dot(&(point - from)), along.norm_squared());
    if projection <= 0.0 {
        (*from, 0.0)
    } else if projection >= length_squared {
        (*to, 1.0)
    } else {
        let parameter = projection / length_squared;
        (from + along * parameter, parameter)
    }
}

/// The closest point of each segment, and its parameter (Ericson 2005, section 5.1.9).
///
/// The first guess is where the lines are closest. For lines at a small angle θ it is off by rounding over
/// θ, along the segments. Projecting it back and forth leaves θ times that in the distance.
#[inline(always)]
fn on_segments([p, q]: [&Point; 2], [a, b]: [&Point; 2]) -> [(Point, f64); 2] {
    let (first, second) = (q - p, b - a);
    // Cross products keep their accuracy for nearly parallel segments, where dot products cancel.
    let normal = first.cross(&second);
    let numerator = (a - p).cross(&second).dot(&normal);
    let guess = if numerator <= 0.0 { 0.0 } else { (numerator / normal.norm_squared()).min(1.0) };
    let on_second = on_segment(a, b, &(p + first * guess));
    [on_segment(p, q, &on_second.0), on_second]
}

/// The triangle's point that is closest to `point`.
#[inline]
pub(crate) fn closest_point(triangle: &[Point; 3], point: &Point) -> Point {
    on_triangle(triangle, point).0
}

/// The same, with its barycentric weights.
///
/// The point is projected on the longest edge, and what is left on the altitude over that edge. A sliver's
/// altitude is mostly rounding, but an error in it moves the result by no more than the sliver's width.
#[inline(always)]
pub(super) fn on_triangle(triangle @ [a, b, c]: &[Point; 3], point: &Point) -> (Point, [f64; 3]) {
    let lengths = [(b - a).norm_squared(), (c - b).norm_squared(), (a - c).norm_squared()];
    let longer = usize::from(lengths[1] > lengths[0]);
    let [i, j, k] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][if lengths[2] > lengths[longer] { 2 } else { longer }];
    let (base, side, offset) = (triangle[j] - triangle[i], triangle[k] - triangle[i], point - triangle[i]);
    let inverse = 1.0 / lengths[i];
    let (apex_along, point_along) = (side.dot(&base) * inverse, offset.dot(&base) * inverse);
    let altitude = side - base * apex_along;
    // The projection on the plane is `triangle[i] + u base + v side`. With no area, v is not a number.
    let v = (offset - base * point_along).dot(&altitude) / altitude.norm_squared();
    let u = point_along - v * apex_along;
    let on_edge = |from: usize, to: usize| {
        let (closest, parameter) = on_segment(&triangle[from], &triangle[to], point);
        (closest, edge_weights(from, parameter))
    };
    match (v > 0.0, u > 0.0, u + v < 1.0) {
        // The angles at the longest edge are acute, so no other edge is closer to a point beyond it.
        (false, ..) => on_edge(i, j),
        (_, true, true) => {
            let mut weights = [0.0; 3];
            (weights[i], weights[j], weights[k]) = (1.0 - (u + v), u, v);
            (triangle[i] + (base * u + side * v), weights)
        }
        (_, true, false) => on_edge(j, k),
        (_, false, true) => on_edge(k, i),
        (_, false, false) => {
            let (first, second) = (on_edge(j, k), on_edge(k, i));
            if (first.0 - point).norm_squared() < (second.0 - point).norm_squared() { first } else { second }
        }
    }
}

/// The closest points of two triangles that do not cross: of two edges, or of a vertex and a face. Once
/// their squared distance is proven to be at least `limit`, any two points that far apart may be returned.
pub(crate) fn on_triangles(first: &[Point; 3], second: &[Point; 3], limit: f64) -> Closest {
    let triangles = [first, second];
    // A small triangle near a large one mostly lies over its face, which no pair of edges would settle.
    let sizes = triangles.map(|[a, b, c]| (b - a).norm_squared() + (c - a).norm_squared());
    let small = usize::from(sizes[0] > sizes[1]);
    if 16.0 * sizes[small] < sizes[1 - small]
        && let Some(closest) = over_face(triangles, small)
    {
        return closest;
    }
    let (mut least, mut best) = (f64::INFINITY, Closest::between(&first[..1], &second[..1]));
    const EDGES: [(usize, usize); 3] = [(0, 1), (1, 2), (2, 0)];
    for (i, i_next) in EDGES {
        for (j, j_next) in EDGES {
            let [(p, s), (q, t)] = on_segments([&first[i], &first[i_next]], [&second[j], &second[j_next]]);
            let (axis, squared) = (q - p, (q - p).norm_squared());
            if squared < least {
                (least, best) =
                    (squared, Closest { points: [p, q], weights: [edge_weights(i, s), edge_weights(j, t)] });
                // The gap along any axis bounds the distance from below.
                let gap = heights(second, &p, &axis)[0] - heights(first, &p, &axis)[1];
                if gap >= squared * (1.0 - 4.0 * f64::EPSILON) || (gap > 0.0 && gap * gap >= limit * squared)
                {
                    return best;
                }
            }
        }
    }
    for (side, corner) in (0..6).map(|k| (k % 2, k / 2)) {
        let closest = from_vertex(triangles, side, corner);
        if closest.squared() < least {
            (least, best) = (closest.squared(), closest);
        }
    }
    best
}

/// The closest points if they are a corner of the triangle `side` and its foot on the other's plane.
#[inline(always)]
fn over_face(triangles: [&[Point; 3]; 2], side: usize) -> Option<Closest> {
    let (corners, [a, b, c]) = (triangles[side], triangles[1 - side]);
    let normal = (b - a).cross(&(c - a));
    let heights = Vector::new(
        (corners[0] - a).dot(&normal),
        (corners[1] - a).dot(&normal),
        (corners[2] - a).dot(&normal),
    );
    let (corner, height) = (heights * heights[0].signum()).argmin();
    // The normal of a sliver may be noise, and then would not find the lowest corner.
    let is_well_shaped = normal.norm_squared() > 1e-2 * (b - a).norm_squared() * (c - a).norm_squared();
    let is_within =
        |from: &Point, to: &Point| (to - from).cross(&(corners[corner] - from)).dot(&normal) > 0.0;
    (height > 0.0 && is_well_shaped && is_within(a, b) && is_within(b, c) && is_within(c, a))
        .then(|| from_vertex(triangles, side, corner))
}

/// The closest points of one corner of the triangle `side`, and the other triangle.
#[inline]
fn from_vertex(triangles: [&[Point; 3]; 2], side: usize, corner: usize) -> Closest {
    let vertex = triangles[side][corner];
    let mut closest = Closest { points: [vertex; 2], weights: [edge_weights(corner, 0.0); 2] };
    (closest.points[1 - side], closest.weights[1 - side]) = on_triangle(triangles[1 - side], &vertex);
    closest
}
