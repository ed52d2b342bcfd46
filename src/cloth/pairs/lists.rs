//! Pairs of features, sorted into the lists that answers have.

use rayon::prelude::*;

use super::Candidate;
use crate::cloth::objects::Objects;
use crate::cloth::sorting::sort_by_key;
use crate::continuous::Feature;

/// Fewer pairs than this are not worth a second thread.
const GRAIN: usize = 1024;

/// The pairs of the cloth with itself or with one obstacle, in the order of their indices.
pub(in crate::cloth) struct Lists<V, E> {
    pub vertex_face: Vec<V>,
    pub obstacle_vertex_face: Vec<V>,
    pub edge_edge: Vec<E>,
}

/// The lists of the cloth with itself, and those with each obstacle. The two functions make a record from a pair's
/// indices within its objects.
pub(in crate::cloth) fn into_lists<T: Send + Sync, V: Send, E: Send>(
    objects: &Objects,
    found: Vec<Vec<(Candidate, T)>>,
    vertex_face: impl Fn(u32, u32, &(Candidate, T)) -> V + Sync,
    edge_edge: impl Fn([[u32; 2]; 2], &(Candidate, T)) -> E + Sync,
) -> (Lists<V, E>, Vec<Lists<V, E>>) {
    let mut unsorted = Vec::new();
    unsorted.resize_with(1 + objects.obstacles.len(), <[Vec<_>; 3]>::default);
    for pair in found.into_iter().flatten() {
        let candidate = pair.0;
        let is_of_obstacle = candidate.corners[0] as usize >= objects.cloth_vertices;
        let list = if candidate.face.is_some() { usize::from(is_of_obstacle) } else { 2 };
        unsorted[candidate.obstacle(objects).map_or(0, |index| index + 1)][list].push(pair);
    }
    let with_face = |mut pairs: Vec<(Candidate, T)>| {
        sort_by_key(&mut pairs, |(pair, _)| joined(pair.corners[0], pair.face.unwrap_or(0)));
        let record = |pair: &(Candidate, T)| match pair.0.features(objects) {
            [Feature::Vertex(vertex), Feature::Face(face)] => vertex_face(vertex, face as u32, pair),
            _ => unreachable!("the list holds vertices and faces"),
        };
        pairs.par_iter().with_min_len(GRAIN).map(record).collect()
    };
    let with_edges = |mut pairs: Vec<(Candidate, T)>| {
        sort_by_key(&mut pairs, |&(Candidate { corners: [a, b, c, d], .. }, _)| {
            u128::from(joined(a, b)) << 64 | u128::from(joined(c, d))
        });
        let record = |pair: &(Candidate, T)| match pair.0.features(objects) {
            [Feature::Edge(first), Feature::Edge(second)] => edge_edge([first, second], pair),
            _ => unreachable!("the list holds edges"),
        };
        pairs.par_iter().with_min_len(GRAIN).map(record).collect()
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
fn joined(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
