//! Covers a shell of translations with regions that collide, depth first.

use arrayvec::ArrayVec;

use super::cell::Cell;
use super::region::Region;
use super::region_search::regions_around;
use crate::Vector;
use crate::interference::obstacle::CSpaceObstacle;

/// A new region is searched for if none holds a cell's middle at this fraction of the cell's radius. Halving a cell
/// costs far less than that search.
const WANTED_DEPTH: f64 = 1.0 / 16.0;

/// Halving can follow the rim of a region for ever, with each cell's middle inside and a corner out. So after every
/// this many halvings, a middle that is not as deep as expected gets a search too.
const RETRY_LEVELS: usize = 6;

/// Cells on the rim of a free place cannot be decided either. This many are passed over, to reach a free one beside them.
const UNDECIDED_CELLS: usize = 256;

/// Why a shell was not covered.
pub(super) enum Stop {
    Free(Vector),
    /// A cell no larger than the margin is neither free nor covered, as where a peg fits its hole with no play.
    Undecided(Vector),
    OutOfWork,
}

pub(super) struct Cover<'a> {
    obstacle: &'a CSpaceObstacle<'a>,
    /// They serve every shell.
    regions: Vec<Region>,
    /// How many more steps may be taken. A cell is one, and a search counts its own.
    budget: usize,
    /// A search for a region goes on at least to this depth, however small its cell.
    expected: f64,
    /// The middles of this shell's undecided cells.
    undecided: Vec<Vector>,
}

/// What is known of a cell that no region holds.
#[derive(Default)]
struct Open {
    /// Of the first `known` regions, only these may reach it.
    near: Vec<usize>,
    known: usize,
    /// The greatest depth of its middle in a region.
    depth: f64,
    /// How many halvings led to it.
    level: usize,
}

impl<'a> Cover<'a> {
    pub fn new(obstacle: &'a CSpaceObstacle<'a>, budget: usize) -> Self {
        Self { obstacle, regions: Vec::new(), budget, expected: 0.0, undecided: Vec::new() }
    }

    /// Succeeds only if the bodies collide at every translation with a length in this range.
    pub fn shell(&mut self, lengths: [f64; 2], expected: f64) -> Result<(), Stop> {
        (self.expected, self.undecided) = (expected, Vec::new());
        self.cover(Cell::shell(lengths), &Open::default())?;
        self.undecided.first().map_or(Ok(()), |&middle| Err(Stop::Undecided(middle)))
    }

    /// The cell that is covered least is halved first, which leads to a free place if there is one.
    fn cover<const N: usize>(&mut self, cells: [Cell; N], parent: &Open) -> Result<(), Stop> {
        let mut open = ArrayVec::<_, N>::new();
        for cell in &cells {
            open.extend(self.test(cell, parent)?.map(|state| (cell, state)));
        }
        open.sort_by(|(_, first), (_, second)| first.depth.total_cmp(&second.depth));
        for (cell, state) in open {
            if cell.radius > self.obstacle.margin {
                self.cover(cell.halves(), &state)?;
            } else if self.undecided.len() < UNDECIDED_CELLS {
                self.undecided.push(cell.middle);
            } else {
                return Err(Stop::Undecided(self.undecided[0]));
            }
        }
        Ok(())
    }

    /// `None` if a region that is already known holds the cell.
    fn test(&mut self, cell: &Cell, parent: &Open) -> Result<Option<Open>, Stop> {
        self.budget = self.budget.checked_sub(1).ok_or(Stop::OutOfWork)?;
        let mut open = Open { known: self.regions.len(), level: parent.level + 1, ..Open::default() };
        let mut hint = (f64::NEG_INFINITY, None);
        for index in (parent.known..open.known).rev().chain(parent.near.iter().copied()) {
            let region = &self.regions[index];
            let depth = region.depth(&cell.middle, -cell.radius);
            if depth > 0.0 && region.covers(&cell.corners, self.obstacle.margin) {
                return Ok(None);
            }
            open.near.extend((depth > -cell.radius).then_some(index));
            open.depth = open.depth.max(depth);
            if let Some(balls) = region.balls().filter(|_| depth > hint.0) {
                hint = (depth, Some(balls));
            }
        }
        let wanted = WANTED_DEPTH * cell.radius;
        if open.depth < wanted || (open.level.is_multiple_of(RETRY_LEVELS) && open.depth < self.expected) {
            let known_depth = open.depth;
            let (found, steps) =
                regions_around(self.obstacle, &cell.middle, wanted.max(self.expected), hint.1);
            self.budget = self.budget.saturating_sub(steps);
            for region in found.into_iter().flatten() {
                let depth = region.depth(&cell.middle, 0.0);
                self.regions.extend((depth > known_depth).then_some(region));
                open.depth = open.depth.max(depth);
            }
            if open.depth == 0.0 && self.obstacle.is_free(&cell.middle) {
                return Err(Stop::Free(cell.middle));
            }
        }
        Ok(Some(open))
    }
}
