//! The search for pairs of features, at one moment or over a step. It offers each pair once.
//!
//! The tree gives pairs of faces, [`leaves`] the pairs of their features whose boxes overlap, and [`axes`] takes out
//! nearly all of those that stay apart. All three work in lanes, and on a few leaves at a time, so that memory follows
//! the mesh and the answer.

mod axes;
mod candidate;
mod kept;
mod leaves;
mod lists;
mod owners;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use fearless_simd::dispatch;
use rayon::prelude::*;

pub(super) use self::candidate::{Candidate, Nearest, Paths};
pub(super) use self::kept::Kept;
use self::leaves::{Batch, Leaf};
pub(super) use self::lists::{Lists, into_lists};
use self::owners::Owners;
use super::Positions;
use super::objects::{Objects, Placement};
use super::tree::{Tree, WIDTH, Window};
use super::watch::Watch;
use crate::error::ensure;
use crate::geometry::tolerance::LINEAR_EARLINESS;
use crate::{Point, Progress, Result};

/// The most pairs that an answer lists. They take about 4 GB.
const MAX_PAIRS: usize = 1 << 25;

/// Pairs are tested once this many features have any, which fills the lanes.
const BATCH: usize = 128;

/// A pair, and its time of impact.
pub(super) type Hit = (Candidate, f64);

/// Ties go by index, so that the order of the search does not matter.
pub(super) fn earlier(one: Hit, other: Hit) -> Hit {
    if (other.1, other.0) < (one.1, one.0) { other } else { one }
}

/// The structures that searches reuse from call to call.
#[derive(Clone, Debug)]
pub(super) struct Searcher<const TIMES: usize> {
    frames: [Placement; TIMES],
    tree: Tree<TIMES>,
    /// Whether the obstacles are where the tree has them.
    is_still: bool,
    owners: Owners,
    leaves: Vec<Leaf>,
}

impl<const TIMES: usize> Default for Searcher<TIMES> {
    fn default() -> Self {
        let frames = std::array::from_fn(|_| Placement::default());
        Self {
            frames,
            tree: Tree::for_features(),
            is_still: false,
            owners: Owners::default(),
            leaves: Vec::new(),
        }
    }
}

impl<const TIMES: usize> Searcher<TIMES> {
    /// Checks the positions, and takes them for the searches that follow.
    pub fn fit(&mut self, objects: &Objects, positions: [&Positions; TIMES]) -> Result<()> {
        self.place(objects, positions)?;
        self.refit(objects);
        Ok(())
    }

    /// The same, but leaves the tree to a later [`Self::refit`].
    pub fn place(&mut self, objects: &Objects, positions: [&Positions; TIMES]) -> Result<()> {
        positions.iter().try_for_each(|positions| objects.check(positions))?;
        for (frame, positions) in self.frames.iter_mut().zip(positions) {
            self.is_still &= frame.update(objects, positions);
        }
        Ok(())
    }

    pub fn refit(&mut self, objects: &Objects) {
        let still = std::mem::replace(&mut self.is_still, true);
        let frames = self.frames.each_ref().map(|frame| &frame.points[..]);
        if self.owners.faces.is_empty() {
            self.owners = Owners::new(&objects.faces, frames[0].len());
        }
        if self.tree.fit((objects, &self.owners.faces), frames, still, &[]) {
            let leaf = |members| Leaf::new(members, &self.owners);
            self.leaves = self.tree.order().par_chunks(WIDTH).with_min_len(1024).map(leaf).collect();
        }
    }

    /// The vertices of all objects at the first moment.
    pub fn start(&self) -> &[Point] {
        &self.frames[0].points
    }

    pub fn paths(&self) -> Paths<'_> {
        Paths { start: self.start(), end: &self.frames[TIMES - 1].points }
    }

    /// Offers `test` every pair that comes within `distance`, and some others. Gives, in runs and in no fixed
    /// order, those for which it has an answer.
    pub fn all<T: Send>(
        &self,
        objects: &Objects,
        distance: f64,
        progress: &Progress,
        test: impl Fn(&Candidate) -> Option<T> + Sync,
    ) -> Result<Vec<Vec<(Candidate, T)>>> {
        let (window, count) = (self.tree.window(distance), AtomicUsize::new(0));
        let job = |leaves| {
            let mut found = Vec::new();
            if count.load(Relaxed) <= MAX_PAIRS {
                self.search(objects, leaves, &|| window, &mut |pair| {
                    found.extend(test(&pair).map(|t| (pair, t)))
                });
                count.fetch_add(found.len(), Relaxed);
            }
            found
        };
        let jobs = Tree::<TIMES>::jobs(objects.cloth_faces);
        let watch = Watch::new(progress, if TIMES > 1 { "sweeping" } else { "searching" }, jobs.len());
        let found = watch.finish(jobs.map(|leaves| watch.run(|| job(leaves))).collect())?;
        ensure!(
            count.into_inner() <= MAX_PAIRS,
            "over {MAX_PAIRS} pairs of features come within {distance:?}, which is the limit"
        );
        Ok(found)
    }

    /// The pair with the least `time`, which is that of a linear test with a clearance up to `thickness`.
    ///
    /// The search ends its window just after the best time so far. `time` is told that time, and need not give a
    /// later one.
    pub fn first(
        &self,
        objects: &Objects,
        thickness: f64,
        progress: &Progress,
        time: impl Fn(&Candidate, f64) -> Option<f64> + Sync,
    ) -> Result<Option<Hit>> {
        // The bits of times are in the order of the times.
        let (bits, whole) = (AtomicU64::new(1.0_f64.to_bits()), self.tree.window(thickness));
        let best = || f64::from_bits(bits.load(Relaxed));
        let job = |leaves| {
            let mut first: Option<Hit> = None;
            self.search(objects, leaves, &|| whole.until(best() + 2.0 * LINEAR_EARLINESS), &mut |pair| {
                if let Some(time) = time(&pair, best()) {
                    first = Some(first.map_or((pair, time), |first| earlier(first, (pair, time))));
                    bits.fetch_min(time.abs().to_bits(), Relaxed);
                }
            });
            first
        };
        // In the order of their reversed bits the first jobs sample the whole cloth, and soon find an early time.
        let mut jobs: Vec<_> = Tree::<TIMES>::jobs(objects.cloth_faces).enumerate().collect();
        jobs.sort_unstable_by_key(|(index, _)| index.reverse_bits());
        let watch = Watch::new(progress, "sweeping", jobs.len());
        let hits = jobs.into_par_iter().with_max_len(1).filter_map(|(_, leaves)| watch.run(|| job(leaves)));
        watch.finish(hits.reduce_with(earlier))
    }

    fn search(
        &self,
        objects: &Objects,
        leaves: Range<usize>,
        window: &dyn Fn() -> Window,
        visit: &mut dyn FnMut(Candidate),
    ) {
        let (mut overlaps, mut batch, level) = (Vec::new(), Batch::default(), crate::simd::level());
        let (tree, points) = (&self.tree, self.tree.points());
        for leaf in leaves.clone() {
            let window = window();
            tree.overlaps(level, leaf, window, &mut overlaps);
            dispatch!(level, simd => batch.add(simd, (tree, &self.leaves), (leaf, &overlaps), window));
            if batch.waiting() < BATCH && leaf + 1 < leaves.end {
                continue;
            }
            batch.list(&self.leaves);
            let Batch { vertex_face, edge_edge, .. } = &mut batch;
            dispatch!(level, simd => axes::retain_near::<_, _, 3, TIMES>(simd, points, window, vertex_face));
            dispatch!(level, simd => axes::retain_near::<_, _, 4, TIMES>(simd, points, window, edge_edge));
            let with_faces = vertex_face.drain(..).map(|([vertex, ..], place)| {
                let face = tree.order()[place as usize];
                let [a, b, c] = objects.faces[face as usize];
                Candidate { corners: [vertex, a, b, c], face: Some(face) }
            });
            for pair in with_faces.chain(edge_edge.drain(..).map(|(corners, ())| Candidate::edges(corners))) {
                if !objects.groups.ignores(pair.sides().0, pair.sides().1) {
                    visit(pair);
                }
            }
        }
    }
}
