//! Joins segments into polylines, at the ends that they share.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;

use crate::Point;

/// In place of the end that a curve goes on with: it stops here.
const UNLINKED: usize = usize::MAX;
/// Likewise: the segment is a duplicate, or is in a curve already.
const USED: usize = usize::MAX - 1;

/// One end of a segment.
pub(crate) trait End {
    /// Whether a segment may only follow one that ends where it starts. Undirected segments join either
    /// way, and duplicates among them count once.
    const IS_DIRECTED: bool;
    /// Ends with equal keys are joined.
    type Key: Hash + Ord;
    fn key(&self) -> Self::Key;
    fn point(&self) -> Point;
}

/// Bare points are joined by position.
impl End for Point {
    const IS_DIRECTED: bool = false;
    type Key = (u64, u64, u64);

    #[inline]
    fn key(&self) -> Self::Key {
        // Adding zero turns -0 into 0.
        ((self.x + 0.0).to_bits(), (self.y + 0.0).to_bits(), (self.z + 0.0).to_bits())
    }

    fn point(&self) -> Point {
        *self
    }
}

/// The open polylines, and then the closed ones, whose last point is their first. Points that repeat are
/// left out, so a polyline may have only one.
pub(crate) fn chain<E: End>(segments: &[[E; 2]]) -> [Vec<Vec<Point>>; 2] {
    // Ends 2i and 2i + 1 are those of segment i, so `end ^ 1` is the opposite one.
    let ends = segments.as_flattened();
    let (mut links, mut points) = (link(ends), Vec::new());
    // Once the open curves are gone, only loops are left.
    [false, true].map(|takes_loops| {
        let mut curves = Vec::new();
        for start in (0..ends.len()).step_by(1 + usize::from(E::IS_DIRECTED)) {
            if links[start] == USED || links[start] != UNLINKED && !takes_loops {
                continue;
            }
            let mut at = start;
            points.clear();
            points.push(ends[start].point());
            while at < USED && links[at] != USED {
                points.push(ends[at ^ 1].point());
                links[at] = USED;
                at = std::mem::replace(&mut links[at ^ 1], USED);
            }
            points.dedup();
            curves.push(points.clone());
        }
        curves
    })
}

/// For each end, the one that it is joined to.
fn link<E: End>(ends: &[E]) -> Vec<usize> {
    let hash = |&end: &usize| foldhash::fast::FixedState::default().hash_one(ends[end].key());
    let (mut firsts, mut links) = (HashTable::with_capacity(ends.len() / 2), vec![UNLINKED; ends.len()]);
    // Two ends share a key as a rule. Any others are listed here, each after the first end with its key.
    let mut irregular = Vec::new();
    for end in 0..ends.len() {
        let is_same = |&other: &usize| ends[other].key() == ends[end].key();
        let first = *firsts.entry(hash(&end), is_same, hash).or_insert(end).get();
        if first == end {
            continue;
        }
        let fits =
            if E::IS_DIRECTED { first % 2 != end % 2 } else { ends[first ^ 1].key() != ends[end ^ 1].key() };
        if fits && links[first] == UNLINKED {
            (links[first], links[end]) = (end, first);
        } else {
            irregular.push([first, end]);
        }
    }
    irregular.sort_unstable();
    for junction in irregular.chunk_by(|a, b| a[0] == b[0]) {
        let first = junction[0][0];
        let earlier = [first, links[first]].into_iter().filter(|&end| end != UNLINKED);
        link_junction(earlier.chain(junction.iter().map(|pair| pair[1])).collect(), ends, &mut links);
    }
    links
}

/// Pairs off all the ends with one key.
fn link_junction<E: End>(mut junction: Vec<usize>, ends: &[E], links: &mut [usize]) {
    let (first, opposite) = (junction[0], |end: usize| ends[end ^ 1].key());
    if !E::IS_DIRECTED {
        junction.iter().for_each(|&end| links[end] = USED);
        // A segment of no length stays only if it is alone. The first of duplicates stays, at both its ends.
        junction.retain(|&end| ends[end].key() != opposite(end));
        junction.sort_unstable_by_key(|&end| (opposite(end), end));
        junction.dedup_by_key(|end| opposite(*end));
        if junction.is_empty() {
            (links[first], links[first ^ 1]) = (UNLINKED, UNLINKED);
        }
    }
    junction.iter().for_each(|&end| links[end] = UNLINKED);
    let leaves = |&(place, end): &(usize, usize)| if E::IS_DIRECTED { end } else { place } % 2 == 0;
    let (leaving, arriving): (Vec<_>, Vec<_>) = junction.into_iter().enumerate().partition(leaves);
    for ((_, a), (_, b)) in leaving.into_iter().zip(arriving) {
        (links[a], links[b]) = (b, a);
    }
}
