//! The flood for layers that are nearly parallel, however they curve. Up is the bisector of their normals.
//!
//! It sums the squared height for each sign, and the sign with the smaller sum is the cheaper one to undo.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::stack::{Stack, Up, sorted};
use crate::cloth::untangle::surface::Surface;
use crate::{Point, Vector};

/// A flood ends once all of one sign is known, and the other costs this many times as much.
const CLEAR_MAJORITY: f64 = 8.0;

const SIGNS: [f64; 2] = [1.0, -1.0];

/// The stacks around the curve of a `pair`, turned so that each first face belongs on top. `known` is the side on
/// which the pair's first face belongs, if that is not left to the flood. It is `None` if the faces are not layers.
///
/// The cheaper sign is flooded first, so that the work follows the size of the tangle and not that of the cloth.
pub(super) fn flood(
    (surface, at): (&Surface, &[Point]),
    pair: [u32; 2],
    known: impl FnOnce() -> Option<Vector>,
    work_left: &mut usize,
) -> Option<Vec<Stack>> {
    let layers = |faces, rule| surface.are_separate(faces).then(|| Stack::new(surface, at, faces, rule))?;
    let seed = SIGNS.into_iter().find_map(|sign| layers(pair, Up::Bisector([1.0, sign])))?;
    let known_wrong = known().map(|side| usize::from(side.dot(&seed.up) > 0.0));
    let (mut seen, mut stacks, mut queued) = (HashSet::from_iter([pair]), vec![seed], 0);
    let (mut costs, mut fronts) = ([0.0; 2], [VecDeque::new(), VecDeque::new()]);
    loop {
        for (index, Stack { overlap, .. }) in stacks.iter().enumerate().skip(queued) {
            for (side, sign) in SIGNS.into_iter().enumerate().filter(|&(_, sign)| overlap.has(sign)) {
                costs[side] += overlap.squared_height(sign);
                fronts[side].push_back(index);
            }
        }
        queued = stacks.len();
        let wrong = known_wrong.unwrap_or(usize::from(costs[0] >= costs[1]));
        let is_close = known_wrong.is_none() && costs[1 - wrong] < CLEAR_MAJORITY * costs[wrong];
        let front = if is_close && fronts[wrong].is_empty() { 1 - wrong } else { wrong };
        let Some(index) = fronts[front].pop_front().filter(|_| *work_left > 0) else {
            stacks.iter_mut().filter(|_| SIGNS[wrong] > 0.0).for_each(Stack::turn_over);
            return Some(stacks);
        };
        *work_left -= 1;
        let unseen = stacks[index].neighbours(surface).filter(|&(faces, _)| seen.insert(sorted(faces)));
        let found: arrayvec::ArrayVec<_, 6> =
            unseen.filter_map(|(faces, rule)| layers(faces, rule)).collect();
        stacks.extend(found);
    }
}
