//! A list of near pairs that is kept while the cloth moves little, as between the iterations of a solver (a neighbour
//! list with a skin, as in molecular dynamics).
//!
//! A point of a feature is a blend of vertices, so its displacement lies in the AABB of all vertices' displacements.
//! No two points then come closer by more than that box's diagonal. A pair that was beyond the list's reach is therefore
//! still beyond any distance that is less than the reach by that diagonal, and by the rounding of the distances.

use super::{Candidate, Searcher};
use crate::cloth::objects::{Objects, corners};
use crate::cloth::sorting::sort_by_key;
use crate::cloth::tree::LEAST_GAP;
use crate::cloth::{Positions, Waypoint};
use crate::{Aabb, Error, Point, Progress, Result};

/// A list reaches this fraction beyond the distance that was asked for.
const SKIN: f64 = 0.25;

/// A list is made only if it would last for this many calls, at the pace of the calls before.
const LEAST_CALLS: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub(in crate::cloth) struct Kept {
    /// The positions of the last search, and the number of calls since.
    searched: Waypoint,
    calls: usize,
    /// A reach, and every pair that was within it then, in the order of answers.
    list: Option<(f64, Vec<Candidate>)>,
}

impl Kept {
    /// Pairs among which are all that are `within` a distance, or `None` if a search is quicker. The `searcher` has
    /// been [placed](Searcher::place) `at` these positions.
    pub fn pairs(
        &mut self,
        (objects, searcher): (&Objects, &mut Searcher<1>),
        at: &Positions,
        within: f64,
        progress: &Progress,
    ) -> Result<Option<&[Candidate]>> {
        let (approach, reach) = (self.approach(objects, at), (1.0 + SKIN) * within);
        self.calls += 1;
        self.list.take_if(|(own, _)| within + approach >= *own || *own > 2.0 * reach);
        if self.list.is_none() {
            let would_last = LEAST_CALLS * approach < SKIN * within * std::mem::take(&mut self.calls) as f64;
            self.searched.cloth.clear();
            self.searched.cloth.extend(at.cloth);
            self.searched.obstacles = at.obstacles.iter().map(|vertices| vertices.to_vec()).collect();
            if would_last {
                self.list = search(objects, searcher, reach, progress)?.map(|pairs| (reach, pairs));
            }
        }
        Ok(self.list.as_ref().map(|(_, pairs)| &pairs[..]))
    }

    /// A bound on how much any computed distance has shrunk since the last search.
    fn approach(&self, objects: &Objects, at: &Positions) -> f64 {
        let before = Positions::from(&self.searched);
        if before.cloth.is_empty() || before.obstacles.len() != at.obstacles.len() {
            return f64::INFINITY;
        }
        let (mut moves, mut bounds) = (Aabb::EMPTY, Aabb::EMPTY);
        for (before, now) in before.obstacles.iter().zip(&at.obstacles).chain([(&before.cloth, &at.cloth)]) {
            moves = moves.merged(&Aabb::around(before.iter().zip(*now).map(|(p, q)| Point::from(q - p))));
            bounds = bounds.merged(&Aabb::around(now.iter().copied()));
        }
        for still in &objects.obstacles[at.obstacles.len()..] {
            (moves, bounds) =
                (moves.merged(&Aabb::around([Point::origin()])), bounds.merged(&still.mesh.bounds()));
        }
        moves.diagonal() + LEAST_GAP * (bounds.magnitude() + moves.magnitude())
    }
}

/// `None` if there are too many pairs.
fn search(
    objects: &Objects,
    searcher: &mut Searcher<1>,
    reach: f64,
    progress: &Progress,
) -> Result<Option<Vec<Candidate>>> {
    searcher.refit(objects);
    let is_near =
        |pair: &Candidate| (pair.distance(&corners(searcher.start(), pair.corners)) <= reach).then_some(());
    let mut pairs: Vec<Candidate> = match searcher.all(objects, reach, progress, is_near) {
        Err(Error::Invalid(_)) => return Ok(None),
        found => found?.into_iter().flatten().map(|(pair, ())| pair).collect(),
    };
    sort_by_key(&mut pairs, |&Candidate { corners: [a, b, c, d], face }| {
        [a, face.unwrap_or(b), c, d]
            .into_iter()
            .fold(u128::from(face.is_none()), |key, index| key << 31 | u128::from(index))
    });
    Ok(Some(pairs))
}
