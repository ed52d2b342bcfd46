//! Offers each pair of features once. Every vertex and edge belongs to one of its faces, and is tested
//! for that face alone (representative triangles, Curtis et al. 2008).

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::cloth::culling::Fans;
use crate::cloth::objects::{Objects, corners};
use crate::cloth::sorting::sort_by_key;
use crate::cloth::tree::Tree;
use crate::cloth::watch::Watch;
use crate::continuous::{FeaturePair, LinearOptions};
use crate::geometry::lanes::set_bits;
use crate::geometry::tolerance::{CLEARANCE_SLACK, LINEAR_EARLINESS};
use crate::{Point, Progress, Result};

/// Two features that share no vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    /// In the order of [`FeaturePair`].
    pub corners: [u32; 4],
    /// `None` for two edges.
    pub face: Option<u32>,
}

impl Candidate {
    #[inline(always)]
    pub fn kind(&self) -> FeaturePair {
        if self.face.is_some() { FeaturePair::VertexFace } else { FeaturePair::EdgeEdge }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub candidate: Candidate,
    pub time: f64,
}

impl Hit {
    /// Ties go by index, so that the order of the search does not matter.
    pub fn earlier(self, other: Self) -> Self {
        if (other.time, other.candidate) < (self.time, self.candidate) { other } else { self }
    }
}

/// The vertices of all objects at both ends of a step.
#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    pub start: &'a [Point],
    pub end: &'a [Point],
}

impl Paths<'_> {
    #[inline(always)]
    pub fn corners(&self, candidate: &Candidate) -> [[Point; 4]; 2] {
        [corners(self.start, candidate.corners), corners(self.end, candidate.corners)]
    }

    /// The time of impact up to `until`, at a distance of `clearance`.
    #[inline(always)]
    pub fn time(&self, candidate: &Candidate, until: f64, clearance: f64) -> Option<f64> {
        let [start, end] = self.corners(candidate);
        candidate.kind().linear_time_unchecked(
            &start,
            &end,
            &LinearOptions { until, clearance, ..Default::default() },
        )
    }

    /// False only if no clearance up to `thickness` gives a time up to `until`.
    #[inline(always)]
    pub fn may_meet(&self, candidate: &Candidate, until: f64, thickness: f64) -> bool {
        let until = (until + 2.0 * LINEAR_EARLINESS).min(1.0);
        self.time(candidate, until, thickness * (1.0 + 10.0 * CLEARANCE_SLACK)).is_some()
    }
}

/// The structures that sweeps reuse from step to step.
#[derive(Clone, Debug, Default)]
pub(in crate::cloth) struct Sweeper {
    tree: Tree<2>,
    /// For each face, bit `k` if it has its corner `k`, and bit `3 + k` if it has the edge that leaves it.
    owned: Vec<u8>,
}

impl Sweeper {
    pub(super) fn fit(&mut self, objects: &Objects, paths: Paths, thickness: f64) {
        let own = || {
            if self.owned.is_empty() {
                self.owned = owners(&objects.faces, paths.start.len());
            }
        };
        rayon::join(own, || self.tree.fit(objects, [paths.start, paths.end], thickness, &[]));
    }

    /// Every candidate that `time` gives a time, by its first corner and then its face or other corners.
    pub(super) fn all(
        &self,
        objects: &Objects,
        progress: &Progress,
        time: impl Fn(&Candidate) -> Option<f64> + Sync,
    ) -> Result<Vec<Hit>> {
        let job = |leaves| {
            let mut hits = Vec::new();
            self.search(objects, leaves, |candidate| {
                hits.extend(time(&candidate).map(|time| Hit { candidate, time }))
            });
            hits
        };
        let jobs = Tree::<2>::jobs(objects.cloth_faces);
        let watch = Watch::new(progress, "sweeping", jobs.len());
        let mut hits = jobs.map(|leaves| watch.run(|| job(leaves))).collect::<Vec<_>>().concat();
        sort_by_key(&mut hits, |Hit { candidate, .. }| {
            (candidate.corners[0], candidate.face, candidate.corners)
        });
        watch.finish(hits)
    }

    /// The earliest of [`Self::all`]. `time` is told the best time so far, and need not give a later one.
    pub(super) fn first(
        &self,
        objects: &Objects,
        progress: &Progress,
        time: impl Fn(&Candidate, f64) -> Option<f64> + Sync,
    ) -> Result<Option<Hit>> {
        // The bits of times are in the order of the times.
        let best = AtomicU64::new(1.0_f64.to_bits());
        let job = |leaves| {
            let mut first: Option<Hit> = None;
            self.search(objects, leaves, |candidate| {
                if let Some(time) = time(&candidate, f64::from_bits(best.load(Relaxed))) {
                    let hit = Hit { candidate, time };
                    first = Some(first.map_or(hit, |first| first.earlier(hit)));
                    best.fetch_min(time.abs().to_bits(), Relaxed);
                }
            });
            first
        };
        let jobs = Tree::<2>::jobs(objects.cloth_faces);
        let watch = Watch::new(progress, "sweeping", jobs.len());
        watch.finish(jobs.filter_map(|leaves| watch.run(|| job(leaves))).reduce_with(Hit::earlier))
    }

    #[inline(always)]
    fn search(&self, objects: &Objects, leaves: Range<usize>, mut visit: impl FnMut(Candidate)) {
        let (mut overlaps, level) = (Vec::new(), crate::simd::level());
        for leaf in leaves {
            self.tree.overlaps(level, leaf, &mut overlaps);
            for overlap in &overlaps {
                for pair in set_bits(overlap.mask).map(|bit| self.tree.pair(leaf, overlap.leaf, bit)) {
                    let faces = [objects.faces[pair[0] as usize], objects.faces[pair[1] as usize]];
                    let mut free = [0; 2];
                    for own in 0..2 {
                        let other = faces[1 - own];
                        let shared =
                            (0..3).fold(0, |mask, k| mask | u8::from(other.contains(&faces[own][k])) << k);
                        free[own] = self.owned[pair[own] as usize];
                        for k in set_bits(u64::from(free[own] & !shared & 7)) {
                            let corners = [faces[own][k], other[0], other[1], other[2]];
                            visit(Candidate { corners, face: Some(pair[1 - own]) });
                        }
                    }
                    for first in set_bits(u64::from(free[0] >> 3)).map(|k| edge(faces[0], k)) {
                        for second in set_bits(u64::from(free[1] >> 3)).map(|k| edge(faces[1], k)) {
                            if !second.contains(&first[0]) && !second.contains(&first[1]) {
                                let ([a, b], [c, d]) = (first.min(second), first.max(second));
                                visit(Candidate { corners: [a, b, c, d], face: None });
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The edge that leaves corner `k`, its lower vertex first.
#[inline(always)]
fn edge(face: [u32; 3], k: usize) -> [u32; 2] {
    let (from, to) = (face[k % 3], face[(k + 1) % 3]);
    [from.min(to), from.max(to)]
}

/// Gives each vertex and each edge to the first face around its lowest vertex that has it.
fn owners(faces: &[[u32; 3]], vertices: usize) -> Vec<u8> {
    let (fans, mut owned) = (Fans::unordered(faces, vertices), vec![0; faces.len()]);
    // For each vertex, the last lower one whose edge to it has an owner.
    let mut joined = vec![u32::MAX; vertices];
    for vertex in 0..vertices as u32 {
        for (place, face) in
            fans.around(vertex as usize).iter().map(|wedge| wedge.face() as usize).enumerate()
        {
            let corner = faces[face].iter().position(|&corner| corner == vertex).unwrap_or(0);
            owned[face] |= u8::from(place == 0) << corner;
            for k in 0..3 {
                let [low, high] = edge(faces[face], k);
                if low == vertex
                    && high != vertex
                    && std::mem::replace(&mut joined[high as usize], low) != low
                {
                    owned[face] |= 8 << k;
                }
            }
        }
    }
    owned
}
