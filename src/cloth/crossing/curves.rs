//! The intersection curves of a frame, from its pairs of faces.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Curve;
use super::kinds::{CurveKind, classify};
use crate::Point;
use crate::cloth::objects::corners;
use crate::narrow::curves::chain;
use crate::narrow::intersection::{by_position, common_segment};

const PAIRS_IN_JOB: usize = 1024;

/// The curves, and the kind of each.
pub(super) fn trace(
    faces: &[[u32; 3]],
    vertices: &[Point],
    pairs: &[[u32; 2]],
) -> (Vec<Curve>, Vec<CurveKind>) {
    // Nearly every pair gives one segment, and collecting those in place saves a copy of them all.
    let more = Mutex::new(Vec::new());
    let first_segment = |(index, &[a, b]): (usize, &[u32; 2])| {
        let triangles = [&corners(vertices, faces[a as usize]), &corners(vertices, faces[b as usize])];
        common_segment(triangles, &mut |side| {
            more.lock().unwrap_or_else(PoisonError::into_inner).push((index, side))
        })
    };
    let mut segments: Vec<_> =
        pairs.par_iter().enumerate().with_min_len(PAIRS_IN_JOB).map(first_segment).collect();
    let mut more = more.into_inner().unwrap_or_else(PoisonError::into_inner);
    more.sort_by_key(|&(index, _)| index);
    segments.extend(more.into_iter().map(|(_, side)| side));
    let mut curves: Vec<Curve> = chain(&segments).into_iter().flatten().collect();
    curves.par_iter_mut().with_min_len(64).for_each(start_lowest);
    curves.sort_by(|a, b| compare(a.iter(), b.iter()));
    let kinds = classify((faces, vertices), (pairs, &segments), &curves);
    (curves, kinds)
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
