//! The pairs of AABBs that overlap, by a hierarchical hash grid (Ericson 2005, section 7.2).
//!
//! The stages are not inlined, so that a profile shows each.

mod filter;
mod grid;
mod layout;
mod search;

pub(super) use filter::Filter;
pub use filter::Groups;
use grid::Grid;

use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, MIN_SIZE};
use crate::{Aabb, Result};

/// A box counts as at least this fraction of its largest coordinate in size: 2⁻⁴⁰. Its position, in cells,
/// is then right to within 2⁻¹³.
const LEAST_CELL: f64 = 1.0 / (1u64 << 40) as f64;

/// Indices of boxes and of buckets must fit 32 bits.
const MAX_BOXES: usize = 1 << 30;

/// Finds the pairs of boxes that overlap or touch.
///
/// A box is tested only against those in its own cell and the cells around it. If cells that fit the
/// largest box are crowded, the smaller boxes get a finer grid, and so on. Only memory is kept from one call
/// to the next, so boxes may come, go and jump freely.
///
/// ```
/// use osculate::world::{BroadPhase, Groups};
/// use osculate::Sphere;
///
/// let (craft, laser) = (Groups { member: 1, hits: 3 }, Groups { member: 2, hits: 1 });
/// let boxes = [0.0, 1.5, 3.0].map(|x| Sphere::from([x, 0.0, 0.0, 1.0]).bounds());
/// assert_eq!(BroadPhase::default().pairs(&boxes, &[craft, laser, laser])?, [[0, 1]]);
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "spatial_hash", alias = "hierarchical_grid")]
pub struct BroadPhase {
    /// From coarse to fine.
    grids: Vec<Grid>,
    /// Each box's longest side. The slack of a cell covers its rounding.
    sizes: Vec<f32>,
    /// The boxes that have no grid yet.
    waiting: Vec<u32>,
    pairs: Vec<[usize; 2]>,
}

impl BroadPhase {
    /// Every pair once, the lower index first, in an order that depends on the input alone. `groups` has
    /// an entry for each box, or is empty if anything may hit anything.
    pub fn pairs(&mut self, boxes: &[Aabb], groups: &[Groups]) -> Result<&[[usize; 2]]> {
        ensure!(
            groups.is_empty() || groups.len() == boxes.len(),
            "there are {} boxes, but groups for {}",
            boxes.len(),
            groups.len()
        );
        self.filtered_pairs(boxes, |index| Filter {
            groups: groups.get(index).copied().unwrap_or_default(),
            is_passive: false,
        })
    }

    /// The same, given each box's filter.
    pub(super) fn filtered_pairs(
        &mut self,
        boxes: &[Aabb],
        filter: impl Fn(usize) -> Filter + Copy,
    ) -> Result<&[[usize; 2]]> {
        ensure!(boxes.len() <= MAX_BOXES, "there may be {MAX_BOXES} boxes at most, not {}", boxes.len());
        let (count, pairs) = (self.insert_all(boxes, &filter)?, &mut self.pairs);
        pairs.clear();
        search::search(&self.grids[..count], boxes, &mut |found| confirm(boxes, filter, found, pairs));
        Ok(&self.pairs)
    }

    /// Inserts each box in one grid, and returns how many grids that takes.
    fn insert_all(&mut self, boxes: &[Aabb], filter: &dyn Fn(usize) -> Filter) -> Result<usize> {
        let (mut cell, mut count) = (self.measure(boxes)?, 0);
        self.waiting.clear();
        self.waiting.extend(0..boxes.len() as u32);
        while !self.waiting.is_empty() {
            self.grids.resize_with(self.grids.len().max(count + 2), Grid::default);
            let [grid, self_ignoring, ..] = &mut self.grids[count..] else { unreachable!() };
            let size = cell;
            grid.indices.clear();
            self_ignoring.indices.clear();
            if grid.would_be_crowded(boxes, &self.waiting, size) {
                cell = take_large(&mut self.waiting, &self.sizes, size, &mut grid.indices);
                // These are too large for a finer grid, but those whose groups miss their own may need no search.
                if self_ignoring.would_be_crowded(boxes, &grid.indices, size) {
                    let ignores_itself =
                        |index: &mut u32| !filter(*index as usize).meets(filter(*index as usize));
                    self_ignoring.indices.extend(grid.indices.extract_if(.., ignores_itself));
                }
            } else {
                std::mem::swap(&mut grid.indices, &mut self.waiting);
            }
            grid.fill(boxes, size, Filter::default());
            count += 1;
            if let Some(union) =
                self_ignoring.indices.iter().map(|&index| filter(index as usize)).reduce(Filter::union)
            {
                self_ignoring.fill(boxes, size, union);
                count += 1;
            }
        }
        Ok(count)
    }

    /// Checks the boxes, notes their sizes and returns the largest.
    #[inline(never)]
    fn measure(&mut self, boxes: &[Aabb]) -> Result<f64> {
        // Plain comparisons compile to one instruction; `f64::max` also handles NaN.
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        let (mut largest, mut farthest, mut are_ordered) = (0.0, 0.0, true);
        self.sizes.resize(boxes.len(), 0.0);
        for (noted, Aabb { min, max }) in self.sizes.iter_mut().zip(boxes) {
            let [x, y, z] = [max.x - min.x, max.y - min.y, max.z - min.z];
            are_ordered &= (x >= 0.0) & (y >= 0.0) & (z >= 0.0);
            let far = greater(greater(min.x.abs(), min.y.abs()), min.z.abs());
            let size = greater(greater(greater(x, y), greater(z, MIN_SIZE)), far * LEAST_CELL);
            (largest, farthest, *noted) = (greater(size, largest), greater(far, farthest), size as f32);
        }
        let is_valid =
            |b: &&Aabb| (0..3).all(|k| [-MAX_COORDINATE, b.min[k], b.max[k], MAX_COORDINATE].is_sorted());
        if !(are_ordered && largest + farthest < MAX_COORDINATE) {
            let valid = boxes.iter().take_while(is_valid).count();
            ensure!(
                valid == boxes.len(),
                "box {valid} is inside out, or has a value that is not a number within ±{MAX_COORDINATE:e}"
            );
        }
        Ok(largest)
    }
}

/// Moves the waiting boxes that suit `cell` to `large`, and returns the size of the largest left.
#[inline(never)]
fn take_large(waiting: &mut Vec<u32>, sizes: &[f32], cell: f64, large: &mut Vec<u32>) -> f64 {
    // Positive numbers are in the order of their bits, whose maximum is quicker to keep.
    let size = |index: u32| sizes[index as usize].to_bits();
    let [half, quarter] = [2.0, 4.0].map(|part| (cell as f32 / part).to_bits());
    let (all, mut kept, mut largest) = (&mut waiting[..], 0, 0);
    for at in 0..all.len() {
        let index = all[at];
        if size(index) > quarter {
            large.push(index);
        } else {
            (all[kept], largest) = (index, largest.max(size(index)));
            kept += 1;
        }
    }
    waiting.truncate(kept);
    // Each grid may cost every smaller box a search, so one spans a factor of 4 unless that puts most
    // of the boxes in cells that are too wide for them.
    if 2 * large.iter().filter(|&&index| size(index) <= half).count() > kept + large.len() {
        waiting.extend(large.extract_if(.., |index| size(*index) <= half));
        largest = waiting[kept..].iter().map(|&index| size(index)).fold(largest, u32::max);
    }
    f32::from_bits(largest).into()
}

/// Adds the candidates that are pairs. It takes no branch on a box, so that none waits for the one before.
#[inline(never)]
fn confirm(
    boxes: &[Aabb],
    filter: impl Fn(usize) -> Filter,
    candidates: &[[u32; 2]],
    pairs: &mut Vec<[usize; 2]>,
) {
    // A short loop that only reads keeps many more cache misses under way than the one below can.
    let read = |&index: &u32| {
        let (Aabb { min, max }, groups) = (&boxes[index as usize], filter(index as usize).groups);
        min.x.to_bits() ^ max.z.to_bits() ^ u64::from(groups.hits)
    };
    std::hint::black_box(candidates.as_flattened().iter().map(read).fold(0, |all, bits| all ^ bits));
    let mut count = pairs.len();
    pairs.resize(count + candidates.len(), [0; 2]);
    for &[a, b] in candidates {
        let [a, b] = [a.min(b) as usize, a.max(b) as usize];
        let touch =
            |all, k: usize| all & (boxes[a].min[k] <= boxes[b].max[k]) & (boxes[b].min[k] <= boxes[a].max[k]);
        pairs[count] = [a, b];
        count += usize::from((0..3).fold(filter(a).meets(filter(b)), touch));
    }
    pairs.truncate(count);
}
