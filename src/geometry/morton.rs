//! Order along a Z-shaped space-filling curve.

use super::{Aabb, Point};

const BITS: u32 = 21;

/// Maps points in `bounds` to 63-bit codes. The cells are cubes, whatever the box's shape.
pub(crate) fn encoder(bounds: &Aabb) -> impl Fn(&Point) -> u64 + Sync + use<> {
    let (origin, last) = (bounds.min, (1u32 << BITS) - 1);
    let scale = f64::from(last) / bounds.extents().max().max(1e-290);
    move |point| {
        let cell = |k: usize| spread((((point[k] - origin[k]) * scale) as u32).min(last));
        cell(0) << 2 | cell(1) << 1 | cell(2)
    }
}

/// Puts two zeros between each two bits.
#[inline]
fn spread(value: u32) -> u64 {
    let x = u64::from(value);
    let x = (x | x << 32) & 0x001f_0000_0000_ffff;
    let x = (x | x << 16) & 0x001f_0000_ff00_00ff;
    let x = (x | x << 8) & 0x100f_00f0_0f00_f00f;
    let x = (x | x << 4) & 0x10c3_0c30_c30c_30c3;
    (x | x << 2) & 0x1249_2492_4924_9249
}
