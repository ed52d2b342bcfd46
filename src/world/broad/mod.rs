//! The pairs of boxes that overlap, from uniform grids.

mod grid;
mod layout;
mod search;

use fearless_simd::{Level, dispatch};
use grid::Grid;
use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::geometry::tolerance::{LEAST_CELL, MAX_COORDINATE, MIN_SIZE};
use crate::{Aabb, Result};

/// Indices of boxes and of buckets must fit 32 bits.
const MAX_BOXES: usize = 1 << 30;

/// Which bodies may hit which. Each bit is a group, and two bodies are a pair only if each hits a
/// group that the other is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groups {
    /// The groups that the body is in.
    pub member: u32,
    /// The groups that it hits.
    pub hits: u32,
}

impl Groups {
    /// In every group, and hitting every group. This is the default.
    pub const ALL: Self = Self { member: u32::MAX, hits: u32::MAX };

    /// Whether the two may be a pair.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.hits & other.member != 0) & (other.hits & self.member != 0)
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::ALL
    }
}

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
pub struct BroadPhase {
    /// From coarse to fine.
    grids: Vec<Grid>,
    sizes: Vec<f64>,
    /// The boxes that have no grid yet.
    waiting: Vec<u32>,
    large: Vec<u32>,
    pairs: Vec<[usize; 2]>,
}

impl BroadPhase {
    /// Every pair once, the lower index first, in an order that depends on the input alone. `groups` has
    /// an entry for each box, or is empty if anything may hit anything.
    pub fn pairs(&mut self, boxes: &[Aabb], groups: &[Groups]) -> Result<&[[usize; 2]]> {
        ensure!(boxes.len() <= MAX_BOXES, "there may be {MAX_BOXES} boxes at most, not {}", boxes.len());
        ensure!(
            groups.is_empty() || groups.len() == boxes.len(),
            "there are {} boxes, but groups for {}",
            boxes.len(),
            groups.len()
        );
        let mut cell = self.measure(boxes)?;
        self.pairs.clear();
        self.waiting.clear();
        self.waiting.extend(0..boxes.len() as u32);
        let (level, mut depth) = (Level::new(), 0);
        while !self.waiting.is_empty() {
            if depth == self.grids.len() {
                self.grids.push(Grid::default());
            }
            let is_last = self.grids[depth].fill_unless_crowded(boxes, &self.waiting, cell);
            if is_last {
                self.waiting.clear();
            } else {
                let finer = self.take_large(cell);
                self.grids[depth].fill(boxes, &self.large, cell);
                cell = finer;
            }
            let (grid, waiting, pairs) = (&self.grids[depth], &self.waiting, &mut self.pairs);
            let confirm = &mut |candidates: &[[u32; 2]]| confirm(boxes, groups, candidates, pairs);
            dispatch!(level, simd => grid.search(simd, boxes, waiting, confirm));
            depth += 1;
        }
        Ok(&self.pairs)
    }

    /// Checks the boxes, notes their sizes and returns the largest.
    fn measure(&mut self, boxes: &[Aabb]) -> Result<f64> {
        // Plain comparisons compile to one instruction; `f64::max` also handles NaN.
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        let is_valid = |b: &Aabb| {
            (0..3).fold(true, |valid, k| {
                valid & (-MAX_COORDINATE <= b.min[k]) & (b.min[k] <= b.max[k]) & (b.max[k] <= MAX_COORDINATE)
            })
        };
        let (mut largest, mut are_valid) = (0.0, true);
        self.sizes.clear();
        self.sizes.extend(boxes.iter().map(|b| {
            let along = |k: usize| greater(b.max[k] - b.min[k], b.min[k].abs() * LEAST_CELL);
            let size = greater(greater(along(0), along(1)), greater(along(2), MIN_SIZE));
            (largest, are_valid) = (greater(size, largest), are_valid & is_valid(b));
            size
        }));
        ensure!(
            are_valid,
            "box {} is inside out, or has a value that is not a number within ±{MAX_COORDINATE:e}",
            boxes.iter().take_while(|b| is_valid(b)).count()
        );
        Ok(largest)
    }

    /// Moves the waiting boxes that suit `cell` to `large`, and returns the size of the largest left.
    fn take_large(&mut self, cell: f64) -> f64 {
        let size = |&index: &u32| self.sizes[index as usize];
        // Each grid costs every smaller box a search, so one spans a factor of 4 unless that puts most
        // of the boxes in cells that are too wide for them.
        let middling =
            self.waiting.iter().map(size).filter(|&s| (s > cell / 4.0) & (s <= cell / 2.0)).count();
        let cut = if 2 * middling > self.waiting.len() { cell / 2.0 } else { cell / 4.0 };
        let mut largest = 0.0;
        self.large.clear();
        self.waiting.retain(|index| {
            if size(index) > cut {
                self.large.push(*index);
            } else if size(index) > largest {
                largest = size(index);
            }
            size(index) <= cut
        });
        largest
    }
}

/// Adds the candidates that are pairs. It takes no branch on a box, so that none waits for the one before.
fn confirm(boxes: &[Aabb], groups: &[Groups], candidates: &[[u32; 2]], pairs: &mut Vec<[usize; 2]>) {
    let mut count = pairs.len();
    pairs.resize(count + candidates.len(), [0; 2]);
    for &[a, b] in candidates {
        let [a, b] = [a.min(b) as usize, a.max(b) as usize];
        let touch =
            |all, k: usize| all & (boxes[a].min[k] <= boxes[b].max[k]) & (boxes[b].min[k] <= boxes[a].max[k]);
        pairs[count] = [a, b];
        count += usize::from((0..3).fold(groups.is_empty() || groups[a].meets(groups[b]), touch));
    }
    pairs.truncate(count);
}
