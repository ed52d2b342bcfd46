//! Where a box lies in a grid, and its quantized AABB in one word.

use crate::Aabb;

/// A grid's cell is wider than its largest box by this fraction, which covers the rounding of a position.
const CELL_SLACK: f64 = 1.0 / 1024.0;

/// The steps in y and z, as fractions of the table: the inverse powers of the root of x³ = x + 1. The nine
/// rows around a cell lie at least 0.06 of the table apart.
const STRIDES: [f64; 2] = [0.754_877_666, 0.569_840_291];

/// From this size on those rows share no bucket, so that no pair is found twice.
const LEAST_BUCKETS: usize = 256;

/// A cell is 2⁵ ticks wide.
const TICK_BITS: u32 = 5;

/// A quantized AABB has six fields, each of nine bits and one more that takes a carry.
const FIELD_BITS: u32 = 10;
const ONES: u64 = ((1 << (6 * FIELD_BITS)) - 1) / ((1 << FIELD_BITS) - 1);
const VALUES: u64 = ONES * 511;
pub(super) const SIGNS: u64 = ONES * 256;

/// The widest query box, in cells. With a member's own cell and the rounding, that stays within the 256 ticks that nine bits tell apart.
pub(super) const WIDEST_QUERY: f64 = 6.5;

/// The spatial hash of a grid without bounds. The bucket is a linear function of the cell, so three cells
/// in a row are one run of memory, and the neighbours of successive buckets are successive too.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    ticks_per_unit: f64,
    strides: [u32; 2],
    /// The number of buckets, a power of two, less one.
    pub mask: u32,
}

/// A box's cells and quantized AABB.
pub(super) struct Located {
    pub first: [u32; 3],
    pub last: [u32; 3],
    /// The greatest x, y and z, and then the least negated, in ticks modulo 512.
    pub quantized: u64,
}

impl Layout {
    /// For `count` boxes, none wider than `size`.
    pub fn new(count: usize, size: f64) -> Self {
        let buckets = count.next_power_of_two().max(LEAST_BUCKETS);
        Self {
            ticks_per_unit: f64::from(1 << TICK_BITS) / (size * (1.0 + CELL_SLACK)),
            strides: STRIDES.map(|fraction| (fraction * buckets as f64) as u32 | 1),
            mask: buckets as u32 - 1,
        }
    }

    #[inline(always)]
    pub fn locate(&self, Aabb { min, max }: &Aabb) -> Located {
        // Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits. Rounding keeps order, so boxes
        // that touch still do in ticks.
        let tick = |coordinate: f64| (coordinate * self.ticks_per_unit + (3u64 << 51) as f64).to_bits();
        let (low, high) = ([tick(min.x), tick(min.y), tick(min.z)], [tick(max.x), tick(max.y), tick(max.z)]);
        let fields =
            |[x, y, z]: [u64; 3]| (x & 511) | (y & 511) << FIELD_BITS | (z & 511) << (2 * FIELD_BITS);
        let cells =
            |[x, y, z]: [u64; 3]| [(x >> TICK_BITS) as u32, (y >> TICK_BITS) as u32, (z >> TICK_BITS) as u32];
        let quantized = fields(high) | negated(fields(low)) << (3 * FIELD_BITS);
        Located { first: cells(low), last: cells(high), quantized: quantized & VALUES }
    }

    #[inline(always)]
    pub fn bucket(&self, [x, y, z]: [u32; 3]) -> u32 {
        x.wrapping_add(y.wrapping_mul(self.strides[0])).wrapping_add(z.wrapping_mul(self.strides[1]))
            & self.mask
    }
}

#[inline(always)]
fn negated(fields: u64) -> u64 {
    (ONES * 512 - fields) & VALUES
}

/// A quantized AABB with its halves swapped. Added to another box's, it gives the six depths by which each
/// reaches past the start of the other. For boxes that touch those are from 0 to their two widths, so the sum has
/// none of [`SIGNS`].
#[inline(always)]
pub(super) fn probe(quantized: u64) -> u64 {
    (quantized >> (3 * FIELD_BITS) | quantized << (3 * FIELD_BITS)) & VALUES
}
