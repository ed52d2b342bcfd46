//! The normal of two bodies that already touch.

use crate::Vector;
use crate::geometry::triangle::{self, heights};
use crate::geometry::unit;
use crate::mesh::Posed;

/// How many pairs of intersecting faces are looked at, and of how many the edges give axes.
const PAIRS: usize = 64;
const EDGE_PAIRS: usize = 8;

/// The direction from B to A along which the intersecting faces overlap least, among their separating axes. One
/// face's normal will not do: a box that rests on another also touches its sides. `None` if the faces give no
/// direction.
pub(super) fn resting_normal(bodies @ [a, b]: &[Posed; 2]) -> Option<Vector> {
    let mut touching = Vec::new();
    a.find_faces(b, |faces| {
        touching.extend(
            a.faces_intersect(b, faces).then(|| (faces, [a.triangle(faces[0]), b.triangle(faces[1])])),
        );
        touching.len() == PAIRS
    });
    // Flush faces tie with their reverse, so the outward normals of a solid come first.
    let mut axes = Vec::new();
    for (faces, triangles) in &touching {
        for (side, towards_a) in [(1, 1.0), (0, -1.0)] {
            let sign = bodies[side].mesh.solid().signs[faces[side]];
            let normal =
                triangle::vector_area(&triangles[side]) * if sign < 0 { -towards_a } else { towards_a };
            axes.extend([(sign == 0, normal), (true, -normal)]);
        }
    }
    axes.sort_by_key(|&(is_guess, _)| is_guess);
    let edge_axes = touching.iter().take(EDGE_PAIRS).flat_map(|(_, [first, second])| {
        (0..9).map(|k| (first[(k / 3 + 1) % 3] - first[k / 3]).cross(&(second[(k + 1) % 3] - second[k % 3])))
    });
    let (mut best, mut least, rounding) = (None, f64::INFINITY, 4.0 * (a.drift() + b.drift()));
    let axes = axes.into_iter().map(|(_, axis)| axis).chain(edge_axes.flat_map(|axis| [axis, -axis]));
    for axis in axes.filter_map(|axis| unit(&axis)) {
        let overlap = touching.iter().try_fold(0.0, |most: f64, (_, [first, second])| {
            let overlap = heights(second, &first[0], &axis)[1] - heights(first, &first[0], &axis)[0];
            (overlap + rounding < least).then_some(most.max(overlap))
        });
        if let Some(overlap) = overlap {
            (best, least) = (Some(axis), overlap);
        }
    }
    best
}
