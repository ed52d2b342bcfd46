//! How each intersection curve ends, which decides how it can be undone (Wicke, Lanker and Gross 2006).

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::Curve;
use crate::Point;
use crate::cloth::objects::corners;
use crate::narrow::closest::on_segment;
use crate::narrow::curves::End;

/// A point lies on an edge if it is within this fraction of the edge's coordinates. The points of a curve are right
/// to a tenth of that.
const ON_EDGE: f64 = 1e-12;

/// The kind of an intersection curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CurveKind {
    /// It returns to its start, as where a dent in one layer passes through another.
    Closed,
    /// Both of its ends are on a border of the mesh, or on an edge where one panel is sewn onto another.
    Border,
    /// It ends at a loop vertex, or passes through one: a vertex whose own faces cross each other, as in a crease.
    LoopVertex,
    /// It is a point, or a line with an end in the middle of the faces, so that they only touch there.
    Touch,
}

impl CurveKind {
    /// How many there are of each kind, in words, for the command line and the viewer.
    #[doc(hidden)]
    pub fn tally(kinds: &[Self]) -> String {
        let words = [
            (Self::Closed, "closed"),
            (Self::Border, "ending at a border"),
            (Self::LoopVertex, "through a loop vertex"),
            (Self::Touch, "only touching"),
        ];
        let counts = words.map(|(kind, words)| (kinds.iter().filter(|&&own| own == kind).count(), words));
        Vec::from_iter(
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}")),
        )
        .join(", ")
    }
}

/// The kind of each of the `curves`. They were joined from `segments`, of which the first belong to the `pairs`.
pub(super) fn classify(
    (faces, vertices): (&[[u32; 3]], &[Point]),
    (pairs, segments): (&[[u32; 2]], &[[Point; 2]]),
    curves: &[Curve],
) -> Vec<CurveKind> {
    let shared = |&[f, g]: &[u32; 2]| {
        faces[f as usize].into_iter().filter(move |corner| faces[g as usize].contains(corner))
    };
    let loop_vertices: HashSet<_> =
        pairs.iter().flat_map(shared).map(|v| vertices[v as usize].key()).collect();
    let ends = |curve: &Curve| [curve[0].key(), curve[curve.len() - 1].key()];
    let open_ends = curves.iter().map(ends).filter(|[first, last]| first != last).flatten().collect();
    let on_border = ends_on_border((faces, vertices), (pairs, segments), &open_ends);
    let kind = |curve: &Curve| match ends(curve) {
        _ if curve.iter().any(|point| loop_vertices.contains(&point.key())) => CurveKind::LoopVertex,
        [first, last] if first == last && curve.len() > 1 => CurveKind::Closed,
        ends if curve.len() > 1 && ends.iter().all(|end| on_border.contains(end)) => CurveKind::Border,
        _ => CurveKind::Touch,
    };
    curves.iter().map(kind).collect()
}

type Key = <Point as End>::Key;

/// Those of the `ends` that lie on an edge that does not have just two faces.
fn ends_on_border(
    (faces, vertices): (&[[u32; 3]], &[Point]),
    (pairs, segments): (&[[u32; 2]], &[[Point; 2]]),
    ends: &HashSet<Key>,
) -> HashSet<Key> {
    if ends.is_empty() {
        return HashSet::default();
    }
    let edges = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]].map(|[p, q]| [p.min(q), p.max(q)]);
    let mut candidates = Vec::new();
    for (pair, segment) in pairs.iter().zip(segments) {
        for end in segment.iter().filter(|end| ends.contains(&end.key())) {
            let holds_end = |edge: &[u32; 2]| {
                let [p, q] = corners(vertices, *edge);
                let tolerance = ON_EDGE * (p.coords.amax() + q.coords.amax());
                (on_segment(&p, &q, end).0 - end).norm() <= tolerance
            };
            let own = pair.iter().flat_map(|&face| edges(&faces[face as usize]));
            candidates.extend(own.filter(holds_end).map(|edge| (edge, end.key())));
        }
    }
    let mut counts: HashMap<_, usize> = candidates.iter().map(|&(edge, _)| (edge, 0)).collect();
    let mut is_marked = vec![false; vertices.len()];
    counts.keys().for_each(|edge| is_marked[edge[0] as usize] = true);
    for edge in faces.iter().filter(|face| face.iter().any(|&v| is_marked[v as usize])).flat_map(edges) {
        counts.entry(edge).and_modify(|count| *count += 1);
    }
    candidates.into_iter().filter(|(edge, _)| counts[edge] != 2).map(|(_, end)| end).collect()
}
