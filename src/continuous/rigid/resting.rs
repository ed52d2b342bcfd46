//! The normal of two bodies that already touch.

use crate::Vector;
use crate::geometry::crossing::triangles_meet;
use crate::geometry::nearest::span;
use crate::geometry::{triangle, unit};
use crate::mesh::Posed;
use crate::proximity::find_faces;
use crate::proximity::walk::Pair;

/// How many pairs of meeting faces are looked at, and how many of those offer their edges.
const PAIRS: usize = 64;
const EDGE_PAIRS: usize = 8;

/// The direction from B to A along which the faces that meet overlap least. One face's normal will not
/// do: a box that rests on another also touches its sides. `None` if the faces give no direction.
pub(super) fn resting_normal(bodies @ [a, b]: &[Posed; 2]) -> Option<Vector> {
    let (pair, mut meeting) = (Pair::new(a, b, 0.0), Vec::new());
    find_faces(&pair, |faces| {
        let triangles = pair.triangles(faces);
        meeting.extend(triangles_meet(&triangles[0], &triangles[1]).then_some((faces, triangles)));
        meeting.len() == PAIRS
    });
    // Flush faces tie with their reverse, so the sides that a solid tells come first.
    let mut axes = Vec::new();
    for (faces, triangles) in &meeting {
        for (side, towards_a) in [(1, 1.0), (0, -1.0)] {
            let sign = bodies[side].mesh.solid().signs[faces[side]];
            let normal =
                triangle::vector_area(&triangles[side]) * if sign < 0 { -towards_a } else { towards_a };
            axes.extend([(sign == 0, normal), (true, -normal)]);
        }
    }
    axes.sort_by_key(|&(is_guess, _)| is_guess);
    let across = meeting.iter().take(EDGE_PAIRS).flat_map(|(_, [first, second])| {
        (0..9).map(|k| (first[(k / 3 + 1) % 3] - first[k / 3]).cross(&(second[(k + 1) % 3] - second[k % 3])))
    });
    let (mut best, mut least, rounding) = (None, f64::INFINITY, 4.0 * (a.drift() + b.drift()));
    let axes = axes.into_iter().map(|(_, axis)| axis).chain(across.flat_map(|axis| [axis, -axis]));
    for axis in axes.filter_map(|axis| unit(&axis)) {
        let overlap = meeting.iter().try_fold(0.0, |most: f64, (_, [first, second])| {
            let overlap = span(second, &first[0], &axis)[1] - span(first, &first[0], &axis)[0];
            (overlap + rounding < least).then_some(most.max(overlap))
        });
        if let Some(overlap) = overlap {
            (best, least) = (Some(axis), overlap);
        }
    }
    best
}
