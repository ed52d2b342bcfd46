//! Looks through the cells around each box, on the widest vector instructions that the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use super::grid::{Grid, LANES, Member};
use super::layout::{Located, SIGNS, WIDEST_QUERY, probe};
use crate::Aabb;
use crate::geometry::lanes::set_bits;

/// Up to this many boxes, testing them all is quicker than finding the cells.
const FEW: usize = 4 * LANES;

/// Pairs are offered in batches, so that many scattered reads of boxes are under way at once.
const BATCH: usize = 256;

/// Takes the indices of boxes that may touch.
type Offer<'a> = &'a mut dyn FnMut(&[[u32; 2]]);

/// Offers each pair of boxes that may touch, once. The grids run from coarse to fine.
pub(super) fn search(grids: &[Grid], boxes: &[Aabb], offer: Offer<'_>) {
    let level = crate::simd::level();
    for (at, fine) in grids.iter().enumerate() {
        if fine.filter.meets(fine.filter) {
            dispatch!(level, simd => fine.search_within(simd, offer));
        }
        for coarse in grids[..at].iter().filter(|coarse| coarse.filter.meets(fine.filter)) {
            let (grid, queries) = if coarse.should_query(fine) { (fine, coarse) } else { (coarse, fine) };
            dispatch!(level, simd => grid.search_for(simd, boxes, queries, offer));
        }
    }
}

impl Grid {
    /// Offers each pair of members that may touch, once.
    #[inline(always)]
    fn search_within<S: Simd>(&self, simd: S, offer: Offer<'_>) {
        let (layout, back) = (self.layout, u32::MAX);
        let mut found = Candidates {
            batch: Vec::with_capacity(2 * BATCH),
            members: &self.members,
            may_repeat: false,
            offer,
        };
        let mut scan = Scan { simd, starts: &self.starts, aabbs: &self.aabbs, found: &mut found };
        // Half of the neighbouring cells will do: a pair with the other half is found from its other member.
        let rows =
            [[back, 1, 0], [back, back, 1], [back, 0, 1], [back, 1, 1]].map(|step| layout.bucket(step));
        for (at, (&Member { index, bucket }, &quantized)) in self.members.iter().zip(&self.aabbs).enumerate()
        {
            let own = (index, u64x8::splat(simd, probe(quantized)));
            scan.up_to(own, at + 1, bucket + 2);
            scan.row(own, (bucket + rows[0]) & layout.mask, 3);
            scan.row(own, (bucket + rows[1]) & layout.mask, 3);
            scan.row(own, (bucket + rows[2]) & layout.mask, 3);
            scan.row(own, (bucket + rows[3]) & layout.mask, 3);
        }
        found.flush();
    }

    /// Whether it is cheaper to query `finer` with these members than the other way round. Each has many
    /// more rows of cells to look through than the usual four.
    fn should_query(&self, finer: &Self) -> bool {
        let cells = self.size / finer.size;
        let rows = self.members.len() as f64 * (cells + 2.0).powi(2);
        cells <= WIDEST_QUERY && rows < 4.0 * finer.members.len() as f64
    }

    /// Offers each pair of a member and one of `queries` that may touch, once. No query may be wider than
    /// [`WIDEST_QUERY`].
    #[inline(always)]
    fn search_for<S: Simd>(&self, simd: S, boxes: &[Aabb], queries: &Self, offer: Offer<'_>) {
        let (layout, count, may_repeat) = (self.layout, self.members.len(), queries.size > self.size);
        let mut found =
            Candidates { batch: Vec::with_capacity(2 * BATCH), members: &self.members, may_repeat, offer };
        let mut scan = Scan { simd, starts: &self.starts, aabbs: &self.aabbs, found: &mut found };
        let before = layout.bucket([u32::MAX; 3]);
        let beside = [[0, 1, 0], [0, 0, 1], [0, 1, 1]].map(|step| layout.bucket(step));
        for &id in &queries.indices {
            let Located { first, last, quantized } = layout.locate(&boxes[id as usize]);
            let own = (id, u64x8::splat(simd, probe(quantized)));
            if count <= FEW {
                scan.run(own, 0, count);
                continue;
            }
            // A member that touches it starts at most one cell before it does, and not after its end.
            let span = |k: usize| last[k].wrapping_sub(first[k]) + 2;
            let corner = layout.bucket(first) + before;
            if (span(1) == 2) & (span(2) == 2) {
                scan.row(own, corner & layout.mask, span(0));
                scan.row(own, (corner + beside[0]) & layout.mask, span(0));
                scan.row(own, (corner + beside[1]) & layout.mask, span(0));
                scan.row(own, (corner + beside[2]) & layout.mask, span(0));
                continue;
            }
            for up in 0..span(2) {
                for across in 0..span(1) {
                    scan.row(own, (corner + layout.bucket([0, across, up])) & layout.mask, span(0));
                }
            }
        }
        found.flush();
    }
}

struct Candidates<'a> {
    /// A query's index, and a member's place.
    batch: Vec<[u32; 2]>,
    members: &'a [Member],
    /// Two rows of a wide query may share a bucket.
    may_repeat: bool,
    offer: Offer<'a>,
}

impl Candidates<'_> {
    /// Pairs `id` with a member for each bit of `hits`, counted from the place `from`.
    #[cold]
    fn add(&mut self, id: u32, from: usize, hits: u64) {
        // A query's candidates stay in one batch, where repeats can be seen.
        if self.batch.len() >= BATCH && self.batch[self.batch.len() - 1][0] != id {
            self.flush();
        }
        self.batch.extend(set_bits(hits).map(|lane| [id, (from + lane) as u32]));
    }

    fn flush(&mut self) {
        if self.may_repeat {
            self.batch.chunk_by_mut(|a, b| a[0] == b[0]).for_each(<[_]>::sort_unstable);
            self.batch.dedup();
        }
        self.batch.iter_mut().for_each(|[_, found]| *found = self.members[*found as usize].index);
        (self.offer)(&self.batch);
        self.batch.clear();
    }
}

/// A box that looks for members: its index, and its probe in every lane.
type QueryBox<S> = (u32, u64x8<S>);

struct Scan<'a, 'b, S> {
    simd: S,
    starts: &'a [u32],
    aabbs: &'a [u64],
    found: &'a mut Candidates<'b>,
}

impl<S: Simd> Scan<'_, '_, S> {
    #[inline(always)]
    fn row(&mut self, query: QueryBox<S>, first: u32, length: u32) {
        self.up_to(query, self.starts[first as usize] as usize, first + length);
    }

    /// The members from the place `from` up to the bucket `end`, which may lie past the table's end.
    #[inline(always)]
    fn up_to(&mut self, query: QueryBox<S>, from: usize, end: u32) {
        if let Some(&to) = self.starts.get(end as usize) {
            self.run(query, from, to as usize);
        } else {
            std::hint::cold_path();
            self.run(query, from, self.aabbs.len() - LANES);
            self.run(query, 0, self.starts[end as usize + 1 - self.starts.len()] as usize);
        }
    }

    /// Most runs fit the lanes and hold no hit, so that every branch here is predicted.
    #[inline(always)]
    fn run(&mut self, (id, probe): QueryBox<S>, mut from: usize, to: usize) {
        loop {
            let depths = u64x8::from_slice(self.simd, &self.aabbs[from..from + LANES]) + probe;
            let touch =
                (depths & u64x8::splat(self.simd, SIGNS)).simd_eq(u64x8::splat(self.simd, 0)).to_bitmask();
            if touch != 0 {
                self.found.add(id, from, touch & !(!0 << (to - from).min(LANES)));
            }
            from += LANES;
            if from >= to {
                return;
            }
            std::hint::cold_path();
        }
    }
}
