//! The contour test: whether the outline of a patch, projected along a direction, is one simple curve.

use crate::geometry::tolerance::{UNDERFLOW, UNIT_ROUNDING};
use crate::{Point, Vector};

type Point2 = [f64; 2];

/// Appends the vertices of directed `edges` to `ring` in order, if they form one loop that passes no
/// vertex twice. `following` is scratch space, with a place for each vertex.
pub(super) fn chain(
    edges: impl Iterator<Item = [u32; 2]> + Clone,
    following: &mut [u32],
    ring: &mut Vec<u32>,
) {
    const NONE: u32 = u32::MAX;
    let Some([first, _]) = edges.clone().next() else { return };
    edges.clone().for_each(|[_, to]| following[to as usize] = NONE);
    let count = edges.map(|[from, to]| following[from as usize] = to).count();
    let (start, mut at) = (ring.len(), first);
    // The walk removes each edge that it follows, so it has used them all if its length is their number.
    while following[at as usize] != NONE {
        ring.push(at);
        at = std::mem::replace(&mut following[at as usize], NONE);
    }
    if at != first || ring.len() - start != count {
        ring.truncate(start);
    }
}

/// Whether it is proven that no two edges of the loop meet, other than neighbours at their vertex.
/// Neighbours need no test: if one doubles back along the other, a third edge touches them.
pub(super) fn is_simple(ring: &[u32], vertices: &[Point], direction: &Vector) -> bool {
    let Some(&first) = ring.first() else { return false };
    let (origin, up) = (vertices[first as usize], direction.iamax());
    let slopes = [1, 2].map(|k| ((up + k) % 3, direction[(up + k) % 3] / direction[up]));
    let mut reach = 0.0_f64;
    let shear = |&vertex: &u32| {
        let arm = vertices[vertex as usize] - origin;
        reach = reach.max(arm.amax());
        slopes.map(|(k, slope)| arm[k] - slope * arm[up])
    };
    let points: Vec<Point2> = ring.iter().chain([&first]).map(shear).collect();

    // A complete binary tree of AABBs over runs of edges. Edge `i` is at `leaves + i`.
    let leaves = ring.len().next_power_of_two();
    let error_bound = 8.0 * UNIT_ROUNDING * reach + UNDERFLOW;
    let mut boxes = vec![[f64::INFINITY; 4]; 2 * leaves];
    let least = |a: [f64; 4], b: [f64; 4]| std::array::from_fn(|k| if a[k] < b[k] { a[k] } else { b[k] });
    for (slot, ends) in boxes[leaves..].iter_mut().zip(points.array_windows()) {
        let [a, b] =
            ends.map(|[x, y]| [x - error_bound, y - error_bound, -x - error_bound, -y - error_bound]);
        *slot = least(a, b);
    }
    (1..leaves).rev().for_each(|node| boxes[node] = least(boxes[2 * node], boxes[2 * node + 1]));
    let outline = Outline { points, boxes, leaves, error_bound };
    (1..leaves).all(|node| outline.are_apart(2 * node, 2 * node + 1))
}

struct Outline {
    /// With the first again at the end.
    points: Vec<Point2>,
    /// The least x, y, -x and -y.
    boxes: Vec<[f64; 4]>,
    leaves: usize,
    /// How far rounding may have moved a coordinate.
    error_bound: f64,
}

impl Outline {
    /// For two nodes of one level, the earlier first.
    fn are_apart(&self, first: usize, second: usize) -> bool {
        let (a, b) = (&self.boxes[first], &self.boxes[second]);
        if (a[0] > -b[2]) | (a[1] > -b[3]) | (b[0] > -a[2]) | (b[1] > -a[3]) {
            return true;
        }
        if first < self.leaves {
            return (0..4).all(|k| self.are_apart(2 * first + k / 2, 2 * second + k % 2));
        }
        let (i, j) = (first - self.leaves, second - self.leaves);
        j == i + 1 || j - i == self.points.len() - 2 || self.line_separates(i, j) || self.line_separates(j, i)
    }

    /// Whether the line of one edge has all of another on one side.
    fn line_separates(&self, edge: usize, other: usize) -> bool {
        let arm = |to: usize| [0, 1].map(|k| self.points[to][k] - self.points[edge][k]);
        let u = arm(edge + 1);
        let sides = [arm(other), arm(other + 1)].map(|v| {
            let size = u[0].abs() + u[1].abs() + v[0].abs() + v[1].abs() + 4.0 * self.error_bound;
            (u[0] * v[1] - u[1] * v[0], 4.0 * self.error_bound * size + UNDERFLOW)
        });
        sides.iter().all(|(side, error)| side > error) || sides.iter().all(|(side, error)| -side > *error)
    }
}
