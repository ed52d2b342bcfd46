//! A descent for the least distance that starts where the last one ended: front tracking.
//!
//! The front is the set of pairs of boxes at which a descent stopped, so each pair of faces is below exactly one of
//! them. Each keeps a lower bound on its distance. If no point of A has since moved more than m against B, that
//! bound less m still holds, and only the pairs that it no longer rules out are tested again.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::pair::{Below, Pair, Query};
use crate::geometry::lanes::set_bits;

/// A front only ever moves down, so it is made anew when it has grown by this factor.
const GROWTH: usize = 2;

/// It is empty until a descent has run to its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Front {
    steps: Vec<Step>,
    /// The number of steps after its last descent from the roots.
    fresh: usize,
}

/// Some boxes of one node, against one box of the other tree.
#[derive(Clone, Copy, Debug)]
struct Step {
    /// None of these pairs is nearer, in the world's units.
    bound: f64,
    /// The first box of the node on `side`, and the other tree's box.
    slots: [u32; 2],
    side: u8,
    /// A bit for each box of the node that is still part of the front.
    lanes: u8,
}

impl Front {
    pub fn clear(&mut self) {
        self.steps.clear();
    }

    /// Takes in a move in which no point of A went farther than `travel` against B.
    pub fn age(&mut self, travel: f64) {
        if self.steps.len() > GROWTH * self.fresh {
            self.clear();
        }
        self.steps.iter_mut().for_each(|step| step.bound -= travel);
    }
}

impl Pair<'_> {
    /// [`Pair::walk`] for a query whose keys are lower bounds on the distance, and whose limit is already close.
    pub fn walk_from(&self, front: &mut Front, query: &mut impl Query) {
        let is_fresh = front.steps.is_empty();
        if is_fresh {
            front.steps.push(Step { bound: f64::NEG_INFINITY, slots: [0, 0], side: 0, lanes: 1 });
        }
        if dispatch!(self.level(), simd => self.advance(simd, &mut front.steps, query)).is_none() {
            front.clear();
            self.walk(query);
        } else if is_fresh {
            front.fresh = front.steps.len();
        }
    }

    /// Gives up where so many faces tie that [`Query::culls`] is needed, or if the query breaks.
    #[inline(always)]
    fn advance<S: Simd>(&self, simd: S, steps: &mut Vec<Step>, query: &mut impl Query) -> Option<()> {
        let (mut visits, mut index) = (self.visits_before_culling(), 0);
        while let Some(skipped) = {
            let limit = f64::from(query.limit()) * self.unit;
            steps[index..].iter().position(|step| step.bound <= limit)
        } {
            index += skipped;
            let Step { slots, side, mut lanes, .. } = steps[index];
            let side = usize::from(side);
            let keys = query.keys(&self.boxes(simd, side, slots[side] as usize / 8, slots[1 - side]));
            let (kept, keys) = (keys.simd_le(query.limit()).to_bitmask() & u64::from(lanes), keys.to_array());
            for lane in set_bits(kept) {
                let mut slots = slots;
                slots[side] += lane as u32;
                match self.below(slots) {
                    Below::Faces(faces) => {
                        visits = visits.checked_sub(1)?;
                        query.visit(faces, keys[lane % 8]).continue_value()?;
                    }
                    Below::Node { side, node } => {
                        (slots[side], lanes) = (8 * node as u32, lanes ^ 1 << lane);
                        let used = self.node(side, node).used() as u8;
                        steps.push(Step { bound: f64::NEG_INFINITY, slots, side: side as u8, lanes: used });
                    }
                }
            }
            let least = (0..8).fold(f32::INFINITY, |least, lane| {
                let key = if lanes >> lane & 1 == 1 { keys[lane] } else { f32::INFINITY };
                if key < least { key } else { least }
            });
            (steps[index].bound, steps[index].lanes) = (f64::from(least) * self.unit, lanes);
            index += 1;
        }
        Some(())
    }
}
