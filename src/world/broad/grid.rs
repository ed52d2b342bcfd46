//! One uniform grid, without bounds, folded into a table of about one bucket for each box.
//!
//! A box is filed under the cell of its least corner. The bucket is a linear function of the cell, so
//! three cells in a row are one run of memory, and the neighbours of successive buckets are successive too.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::Aabb;
use crate::geometry::tolerance::CELL_SLACK;

const LANES: usize = 8;

/// The steps in y and z, as shares of the table: the inverse powers of the root of x³ = x + 1. The nine
/// rows around a cell lie at least 0.06 of the table apart.
const STRIDES: [f64; 2] = [0.754_877_666, 0.569_840_291];

/// From this size on those rows share no bucket, so that no pair is found twice.
const LEAST_BUCKETS: usize = 256;

/// A grid is crowded if its buckets hold more pairs than this for each box.
const CROWDED: usize = 2;

/// Up to this many boxes, testing them all is quicker than finding the cells.
const FEW: usize = 4 * LANES;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    layout: Layout,
    /// The bucket of each box, in the order given.
    keys: Vec<u32>,
    /// Where each bucket starts in `ids`, and where the last ends.
    starts: Vec<u32>,
    /// The boxes and their buckets, in the order of the buckets.
    ids: Vec<[u32; 2]>,
    /// Their least x, y and z, then their greatest, with [`LANES`] more to read past the end. Rounding
    /// keeps order, so boxes that touch still do in `f32`.
    sides: [Vec<f32>; 6],
}

#[derive(Clone, Copy, Debug, Default)]
struct Layout {
    cells_per_unit: f64,
    strides: [u32; 2],
    /// The number of buckets, a power of two, less one.
    mask: u32,
}

impl Layout {
    /// The nearest whole number of cells, modulo 2³²: adding 1.5 × 2⁵² leaves it in the low bits.
    #[inline(always)]
    fn cell(&self, coordinate: f64) -> u32 {
        (coordinate * self.cells_per_unit + (3u64 << 51) as f64).to_bits() as u32
    }

    #[inline(always)]
    fn bucket(&self, [x, y, z]: [u32; 3]) -> u32 {
        x.wrapping_add(y.wrapping_mul(self.strides[0])).wrapping_add(z.wrapping_mul(self.strides[1]))
            & self.mask
    }
}

#[inline(always)]
fn rounded(Aabb { min, max }: &Aabb) -> [f32; 6] {
    [min.x as f32, min.y as f32, min.z as f32, max.x as f32, max.y as f32, max.z as f32]
}

impl Grid {
    /// Files `members`, none of which is wider than `size`.
    pub fn fill(&mut self, boxes: &[Aabb], members: &[u32], size: f64) {
        self.fill_within(boxes, members, size, usize::MAX);
    }

    /// The same, but it gives up on a crowded grid. Says whether it is filled.
    pub fn fill_unless_crowded(&mut self, boxes: &[Aabb], members: &[u32], size: f64) -> bool {
        self.fill_within(boxes, members, size, CROWDED * members.len())
    }

    /// A counting sort, which stops if the buckets hold more than `most_pairs`.
    fn fill_within(&mut self, boxes: &[Aabb], members: &[u32], size: f64, most_pairs: usize) -> bool {
        let buckets = members.len().next_power_of_two().max(LEAST_BUCKETS);
        let layout = Layout {
            cells_per_unit: 1.0 / (size * (1.0 + CELL_SLACK)),
            strides: STRIDES.map(|share| (share * buckets as f64) as u32 | 1),
            mask: buckets as u32 - 1,
        };
        self.layout = layout;
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        self.keys.resize(members.len(), 0);
        let (starts, mut pairs) = (&mut self.starts[..], 0usize);
        for (key, &id) in self.keys.iter_mut().zip(members) {
            let corner = &boxes[id as usize].min;
            *key = layout.bucket([layout.cell(corner.x), layout.cell(corner.y), layout.cell(corner.z)]);
            pairs = pairs.saturating_add(starts[*key as usize] as usize);
            starts[*key as usize] += 1;
            if pairs > most_pairs {
                return false;
            }
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        self.ids.resize(members.len(), [0; 2]);
        for (&key, &id) in self.keys.iter().zip(members) {
            starts[key as usize] -= 1;
            self.ids[starts[key as usize] as usize] = [id, key];
        }
        let mut sides = self.sides.each_mut().map(|side| {
            side.resize(members.len() + LANES, 0.0);
            &mut side[..members.len()]
        });
        for (at, &[id, _]) in self.ids.iter().enumerate() {
            sides.iter_mut().zip(rounded(&boxes[id as usize])).for_each(|(side, value)| side[at] = value);
        }
        true
    }

    /// Offers each pair that may touch, once: among the members, and of a member and one of `smaller`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, boxes: &[Aabb], smaller: &[u32], offer: &mut dyn FnMut(u32, u32)) {
        let (layout, count, back) = (self.layout, self.ids.len(), u32::MAX);
        let side = |k: usize| &self.sides[k][..count + LANES];
        let sides = [side(0), side(1), side(2), side(3), side(4), side(5)];
        let mut scan = Scan { simd, grid: self, sides, offer };
        // Half of the neighbours will do, since the other half look this way.
        let rows =
            [[back, 1, 0], [back, back, 1], [back, 0, 1], [back, 1, 1]].map(|step| layout.bucket(step));
        for (at, &[id, key]) in self.ids.iter().enumerate() {
            let own = [sides[0][at], sides[1][at], sides[2][at], sides[3][at], sides[4][at], sides[5][at]];
            let probe = Probe::new(simd, id, own);
            scan.up_to(&probe, at + 1, key + 2);
            for row in rows {
                scan.row(&probe, (key + row) & layout.mask, 3);
            }
        }
        for &id in smaller {
            let bounds = &boxes[id as usize];
            let probe = Probe::new(simd, id, rounded(bounds));
            if count <= FEW {
                scan.run(&probe, 0, count);
                continue;
            }
            // A member that touches it starts at most one cell before it does, and not after its end.
            let span = |k: usize| {
                let first = layout.cell(bounds.min[k]).wrapping_sub(1);
                (first, layout.cell(bounds.max[k]).wrapping_sub(first) + 1)
            };
            let ((x, length), (y, width), (z, height)) = (span(0), span(1), span(2));
            for up in 0..height {
                for across in 0..width {
                    scan.row(&probe, layout.bucket([x, y.wrapping_add(across), z.wrapping_add(up)]), length);
                }
            }
        }
    }
}

/// A box that looks for members, in every lane.
struct Probe<S: Simd> {
    id: u32,
    sides: [f32x8<S>; 6],
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(simd: S, id: u32, sides: [f32; 6]) -> Self {
        let mut lanes = [f32x8::splat(simd, 0.0); 6];
        for k in 0..6 {
            lanes[k] = f32x8::splat(simd, sides[k]);
        }
        Self { id, sides: lanes }
    }
}

struct Scan<'a, S> {
    simd: S,
    grid: &'a Grid,
    sides: [&'a [f32]; 6],
    offer: &'a mut dyn FnMut(u32, u32),
}

impl<S: Simd> Scan<'_, S> {
    #[inline(always)]
    fn row(&mut self, probe: &Probe<S>, first: u32, length: u32) {
        self.up_to(probe, self.grid.starts[first as usize] as usize, first + length);
    }

    /// The members from the place `from` up to the bucket `end`, which may lie past the table's end.
    #[inline(always)]
    fn up_to(&mut self, probe: &Probe<S>, from: usize, end: u32) {
        let Grid { starts, ids, .. } = self.grid;
        if let Some(&to) = starts.get(end as usize) {
            self.run(probe, from, to as usize);
        } else {
            self.run(probe, from, ids.len());
            self.run(probe, 0, starts[end as usize + 1 - starts.len()] as usize);
        }
    }

    /// Most runs fit the lanes and hold no hit, so that every branch here is foreseen.
    #[inline(always)]
    fn run(&mut self, probe: &Probe<S>, mut from: usize, to: usize) {
        loop {
            let mut touch = self.touch_along(probe, from, 0);
            touch = touch & self.touch_along(probe, from, 1) & self.touch_along(probe, from, 2);
            let mut hits = touch.to_bitmask() & !(!0 << (to - from).min(LANES));
            while hits != 0 {
                (self.offer)(probe.id, self.grid.ids[from + hits.trailing_zeros() as usize][0]);
                hits &= hits - 1;
            }
            from += LANES;
            if from >= to {
                return;
            }
        }
    }

    #[inline(always)]
    fn touch_along(&self, probe: &Probe<S>, from: usize, axis: usize) -> fearless_simd::mask32x8<S> {
        let least = f32x8::from_slice(self.simd, &self.sides[axis][from..from + LANES]);
        let greatest = f32x8::from_slice(self.simd, &self.sides[axis + 3][from..from + LANES]);
        least.simd_le(probe.sides[axis + 3]) & greatest.simd_ge(probe.sides[axis])
    }
}
