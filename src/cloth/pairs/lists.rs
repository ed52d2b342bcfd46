//! Pairs of features, sorted into the lists that answers have.

use rayon::prelude::*;

use super::Candidate;
use crate::cloth::objects::Objects;
use crate::cloth::sorting::sort_by_key;
use crate::continuous::Feature;

/// Fewer pairs than this are not worth a second thread.
const GRAIN: usize = 1024;

/// A pair, after its indices within its objects.
type Indexed<'a, T> = ([[u32; 2]; 2], &'a (Candidate, T));

/// The pairs of the cloth with itself or with one obstacle, in the order of their indices.
pub(in crate::cloth) struct Lists<V, E> {
    pub vertex_face: Vec<V>,
    pub obstacle_vertex_face: Vec<V>,
    pub edge_edge: Vec<E>,
}

/// The lists of the cloth with itself, and those with each obstacle. The two functions make a record from a pair's
/// indices within its objects.
pub(in crate::cloth) fn into_lists<T: Sync, V: Send, E: Send>(
    objects: &Objects,
    found: &[Vec<(Candidate, T)>],
    vertex_face: impl Fn(u32, u32, &(Candidate, T)) -> V + Sync,
    edge_edge: impl Fn([[u32; 2]; 2], &(Candidate, T)) -> E + Sync,
) -> (Lists<V, E>, Vec<Lists<V, E>>) {
    let mut unsorted = Vec::new();
    unsorted.resize_with(1 + objects.obstacles.len(), <[Vec<_>; 3]>::default);
    for pair @ (candidate, _) in found.iter().flatten() {
        let (list, indices) = match candidate.features(objects) {
            [Feature::Vertex(vertex), Feature::Face(face)] => (
                usize::from(candidate.corners[0] as usize >= objects.cloth_vertices),
                [[vertex, face as u32], [0; 2]],
            ),
            [Feature::Edge(first), Feature::Edge(second)] => (2, [first, second]),
            _ => unreachable!("no other features are tested"),
        };
        unsorted[candidate.obstacle(objects).map_or(0, |index| index + 1)][list].push((indices, pair));
    }
    let with_face = |mut pairs: Vec<Indexed<T>>| {
        sort_by_key(&mut pairs, |([indices, _], _)| joined(indices));
        let pairs = pairs.par_iter().with_min_len(GRAIN);
        pairs.map(|&([[vertex, face], _], pair)| vertex_face(vertex, face, pair)).collect()
    };
    let with_edges = |mut pairs: Vec<Indexed<T>>| {
        sort_by_key(&mut pairs, |([first, second], _)| {
            u128::from(joined(first)) << 64 | u128::from(joined(second))
        });
        pairs.par_iter().with_min_len(GRAIN).map(|&(edges, pair)| edge_edge(edges, pair)).collect()
    };
    let lists = unsorted.into_iter().map(|[own, theirs, edges]| Lists {
        vertex_face: with_face(own),
        obstacle_vertex_face: with_face(theirs),
        edge_edge: with_edges(edges),
    });
    let mut lists: Vec<_> = lists.collect();
    (lists.remove(0), lists)
}

#[inline(always)]
fn joined(&[high, low]: &[u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
