//! Looks through the cells around each box, on the widest vector instructions that the processor has.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::grid::{BATCH, Grid, LANES};
use super::layout::{Located, SIGNS, probe};
use crate::Aabb;

/// Up to this many boxes, testing them all is quicker than finding the cells.
const FEW: usize = 4 * LANES;

impl Grid {
    /// Offers each pair that may touch, once: among the members, and of a member and one of `smaller`.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        boxes: &[Aabb],
        smaller: &[u32],
        offer: &mut dyn FnMut(&[[u32; 2]]),
    ) {
        let (layout, count, back) = (self.layout, self.keys.len(), u32::MAX);
        let mut found =
            Found { batch: Vec::with_capacity(BATCH + LANES), grid: self, are_members: true, offer };
        let mut scan = Scan { simd, starts: &self.starts, outlines: &self.outlines, found: &mut found };
        // Half of the neighbours will do, since the other half look this way.
        let rows =
            [[back, 1, 0], [back, back, 1], [back, 0, 1], [back, 1, 1]].map(|step| layout.bucket(step));
        for (at, (&key, &outline)) in self.keys.iter().zip(&self.outlines).enumerate() {
            let own = (at as u32, u64x8::splat(simd, probe(outline)));
            scan.up_to(own, at + 1, key + 2);
            scan.row(own, (key + rows[0]) & layout.mask, 3);
            scan.row(own, (key + rows[1]) & layout.mask, 3);
            scan.row(own, (key + rows[2]) & layout.mask, 3);
            scan.row(own, (key + rows[3]) & layout.mask, 3);
        }
        scan.found.flush();
        scan.found.are_members = false;
        let before = layout.bucket([back; 3]);
        let beside = [[0, 1, 0], [0, 0, 1], [0, 1, 1]].map(|step| layout.bucket(step));
        for &id in smaller {
            let Located { first, last, outline } = layout.locate(&boxes[id as usize]);
            let own = (id, u64x8::splat(simd, probe(outline)));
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

struct Found<'a> {
    batch: Vec<[u32; 2]>,
    grid: &'a Grid,
    /// Whether the seekers are known by their place in the grid, as what they find always is.
    are_members: bool,
    offer: &'a mut dyn FnMut(&[[u32; 2]]),
}

impl Found<'_> {
    /// Pairs `id` with a member for each bit of `hits`, counted from the place `from`.
    #[cold]
    fn add(&mut self, id: u32, from: usize, mut hits: u64) {
        while hits != 0 {
            self.batch.push([id, from as u32 + hits.trailing_zeros()]);
            hits &= hits - 1;
        }
        if self.batch.len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let index = |place: u32| self.grid.members[self.grid.order[place as usize] as usize];
        for [seeker, member] in &mut self.batch {
            (*seeker, *member) = (if self.are_members { index(*seeker) } else { *seeker }, index(*member));
        }
        (self.offer)(&self.batch);
        self.batch.clear();
    }
}

/// A box that looks for members: its place or index, and its probe in every lane.
type Seeker<S> = (u32, u64x8<S>);

struct Scan<'a, 'b, S> {
    simd: S,
    starts: &'a [u32],
    outlines: &'a [u64],
    found: &'a mut Found<'b>,
}

impl<S: Simd> Scan<'_, '_, S> {
    #[inline(always)]
    fn row(&mut self, seeker: Seeker<S>, first: u32, length: u32) {
        self.up_to(seeker, self.starts[first as usize] as usize, first + length);
    }

    /// The members from the place `from` up to the bucket `end`, which may lie past the table's end.
    #[inline(always)]
    fn up_to(&mut self, seeker: Seeker<S>, from: usize, end: u32) {
        if let Some(&to) = self.starts.get(end as usize) {
            self.run(seeker, from, to as usize);
        } else {
            std::hint::cold_path();
            self.run(seeker, from, self.outlines.len() - LANES);
            self.run(seeker, 0, self.starts[end as usize + 1 - self.starts.len()] as usize);
        }
    }

    /// Most runs fit the lanes and hold no hit, so that every branch here is foreseen.
    #[inline(always)]
    fn run(&mut self, (id, probe): Seeker<S>, mut from: usize, to: usize) {
        loop {
            let depths = u64x8::from_slice(self.simd, &self.outlines[from..from + LANES]) + probe;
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
