//! Joins the segments of all pairs into polylines.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rayon::prelude::*;

use super::Curve;
use super::segments::{Segment, by_position, common};
use crate::Point;
use crate::cloth::objects::corners;
use crate::random::mix;

const PAIRS_IN_JOB: usize = 1024;

/// In place of the end that a curve goes on with: it stops here.
const LOOSE: usize = usize::MAX;
/// Likewise: the segment is a copy, or is in a curve already.
const SPENT: usize = usize::MAX - 1;

pub(super) fn trace(faces: &[[u32; 3]], vertices: &[Point], pairs: &[[u32; 2]]) -> Vec<Curve> {
    let segment = |more: &mut Vec<Segment>, &[a, b]: &[u32; 2]| {
        common([&corners(vertices, faces[a as usize]), &corners(vertices, faces[b as usize])], more)
    };
    let overlaps = Mutex::new(Vec::new());
    let first_side = |(index, pair)| {
        let mut more = Vec::new();
        let first = segment(&mut more, pair);
        if !more.is_empty() {
            overlaps.lock().unwrap_or_else(PoisonError::into_inner).push((index, more));
        }
        first
    };
    // Nearly every pair gives one segment, and collecting those in place saves a copy of them all.
    let mut segments: Vec<Segment> =
        pairs.par_iter().enumerate().with_min_len(PAIRS_IN_JOB).map(first_side).collect();
    let mut overlaps = overlaps.into_inner().unwrap_or_else(PoisonError::into_inner);
    overlaps.sort_unstable_by_key(|overlap| overlap.0);
    segments.extend(overlaps.into_iter().flat_map(|overlap| overlap.1));
    // Ends `2i` and `2i + 1` are those of segment `i`.
    let ends = segments.as_flattened();
    let mut links = link(ends);
    let (mut curves, mut curve) = (Vec::new(), Vec::new());
    // Once the open curves are gone, only loops are left.
    for takes_loops in [false, true] {
        for start in 0..ends.len() {
            if links[start] == SPENT || links[start] != LOOSE && !takes_loops {
                continue;
            }
            let mut at = start;
            curve.clear();
            curve.push(ends[start]);
            while at < SPENT && links[at] != SPENT {
                curve.push(ends[at ^ 1]);
                links[at] = SPENT;
                at = std::mem::replace(&mut links[at ^ 1], SPENT);
            }
            curve.dedup();
            curves.push(curve.clone());
        }
    }
    curves.par_iter_mut().with_min_len(64).for_each(start_lowest);
    curves.sort_by(|a, b| compare(a.iter(), b.iter()));
    curves
}

fn compare<'a>(a: impl Iterator<Item = &'a Point>, b: impl Iterator<Item = &'a Point>) -> Ordering {
    a.map(|p| [p.x, p.y, p.z]).partial_cmp(b.map(|p| [p.x, p.y, p.z])).unwrap_or(Ordering::Equal)
}

/// Gives a curve a start and a direction that do not depend on the order in which pairs were found.
fn start_lowest(curve: &mut Curve) {
    if curve.len() > 2 && curve.first() == curve.last() {
        curve.pop();
        let lowest = (0..curve.len()).min_by(|&a, &b| by_position(&curve[a], &curve[b])).unwrap_or(0);
        curve.rotate_left(lowest);
        curve.push(curve[0]);
    }
    if compare(curve.iter(), curve.iter().rev()).is_gt() {
        curve.reverse();
    }
}

/// For each end, another at the same position.
fn link(ends: &[Point]) -> Vec<usize> {
    let hash = |&end: &usize| {
        // Adding zero turns -0 into 0.
        let bits = |k: usize| (ends[end][k] + 0.0).to_bits();
        mix(bits(0) ^ bits(1).rotate_left(21) ^ bits(2).rotate_left(42))
    };
    let (mut firsts, mut links) = (HashTable::with_capacity(ends.len() / 2), vec![LOOSE; ends.len()]);
    // Ends that are not simply the second at their position, each after the first that is there.
    let mut crowded = Vec::new();
    for end in 0..ends.len() {
        let first = *firsts.entry(hash(&end), |&other| ends[other] == ends[end], hash).or_insert(end).get();
        if first == end {
            continue;
        }
        if links[first] == LOOSE && ends[first ^ 1] != ends[end ^ 1] {
            (links[first], links[end]) = (end, first);
        } else {
            crowded.push([first, end]);
        }
    }
    crowded.sort_unstable();
    for junction in crowded.chunk_by(|a, b| a[0] == b[0]) {
        let first = junction[0][0];
        let earlier = [first, links[first]].into_iter().filter(|&end| end != LOOSE);
        relink(earlier.chain(junction.iter().map(|pair| pair[1])).collect(), ends, &mut links);
    }
    links
}

/// Pairs off the ends at one position, without copies of a segment or points that lie on one.
fn relink(mut junction: Vec<usize>, ends: &[Point], links: &mut [usize]) {
    let first = junction[0];
    junction.iter().for_each(|&end| links[end] = SPENT);
    junction.retain(|&end| ends[end] != ends[end ^ 1]);
    // The first of equal segments stays, as it does at their other end.
    junction.sort_unstable_by(|&a, &b| by_position(&ends[a ^ 1], &ends[b ^ 1]).then(a.cmp(&b)));
    junction.dedup_by_key(|end| ends[*end ^ 1]);
    if junction.is_empty() {
        (links[first], links[first ^ 1]) = (LOOSE, LOOSE);
    }
    for pair in junction.chunks(2) {
        match *pair {
            [a, b] => (links[a], links[b]) = (b, a),
            _ => links[pair[0]] = LOOSE,
        }
    }
}
