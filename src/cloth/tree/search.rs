//! The pairs of faces whose boxes overlap, found a leaf at a time so that they are never all stored.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use rayon::prelude::*;

use super::node::Node;
use super::{BOX_ERROR, Tree, WIDTH, Window};
use crate::geometry::lanes::{Vector8, set_bits};

const LEAVES_IN_JOB: usize = 32;

/// Eight children wait on each of at most ten levels.
type Stack = ArrayVec<(u32, u32), { 10 * WIDTH }>;

/// Which faces of one leaf may meet which of another.
#[derive(Clone, Copy)]
pub(in crate::cloth) struct LeafPairs {
    /// The other leaf.
    pub leaf: usize,
    /// Bit `8i + j` is for face `i` of the one and face `j` of the other.
    pub mask: u64,
}

impl<const TIMES: usize> Tree<TIMES> {
    /// Runs of the leaves that hold cloth. They come first, so every pair with cloth in it starts there.
    pub fn jobs(cloth_faces: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
        let leaves = cloth_faces.div_ceil(WIDTH);
        // The work gathers where the cloth is crumpled, so every job must be free for an idle thread to take.
        let jobs = (0..leaves).into_par_iter().step_by(LEAVES_IN_JOB).with_max_len(1);
        jobs.map(move |from| from..leaves.min(from + LEAVES_IN_JOB))
    }

    /// Replaces `found` by the overlaps, within `window`, of each face of `leaf` with the faces after it. Unless
    /// the tree is [for features](Self::for_features), faces that share a vertex may be left out.
    pub fn overlaps(&self, level: Level, leaf: usize, window: Window, found: &mut Vec<LeafPairs>) {
        found.clear();
        match self.hubs.is_empty() {
            true => dispatch!(level, simd => self.search::<_, false>(simd, leaf, window, found)),
            false => dispatch!(level, simd => self.search::<_, true>(simd, leaf, window, found)),
        }
    }

    /// The two faces that a bit of a [`LeafPairs`] stands for, the lower first.
    #[inline(always)]
    pub fn pair(&self, leaf: usize, other: usize, bit: usize) -> [u32; 2] {
        let (a, b) = (self.order[leaf * WIDTH + bit / WIDTH], self.order[other * WIDTH + bit % WIDTH]);
        [a.min(b), a.max(b)]
    }

    #[inline(always)]
    fn search<S: Simd, const IS_ORIENTED: bool>(
        &self,
        simd: S,
        leaf: usize,
        window: Window,
        found: &mut Vec<LeafPairs>,
    ) {
        let (mut own, margin) = (self.levels[0][leaf].boxes(simd, window), window.margin);
        if margin > 0.0 {
            let margins = Vector8::splat(simd, [margin; 3]);
            own = own.widened(margins + (own.magnitudes(simd) + margins) * f32x8::splat(simd, BOX_ERROR));
        }
        let own = Node::new(&own, self.levels[0][leaf].labels);
        let (whole, whole_label) = own.whole();
        let mut stack = Stack::new();
        stack.push((self.levels.len() as u32 - 1, 0));
        while let Some((level, index)) = stack.pop() {
            let (level, index) = (level as usize, index as usize);
            let node = &self.levels[level][index];
            let boxes = node.boxes(simd, window);
            if level > 0 {
                let passed = (leaf >> (3 * (level - 1))).saturating_sub(index * WIDTH);
                let mut lanes = (boxes.meets(&whole) & node.differs(simd, whole_label)) >> passed << passed;
                if IS_ORIENTED {
                    lanes = self.oriented.filter(
                        simd,
                        margin,
                        lanes,
                        (level, index),
                        (1, leaf / WIDTH),
                        leaf % WIDTH,
                    );
                }
                for lane in set_bits(lanes) {
                    stack.push((level as u32 - 1, (index * WIDTH + lane) as u32));
                }
                continue;
            }
            let mut mask = 0;
            // An OBB test is dear, so one against the whole other leaf first rules out most rows.
            let rows = match IS_ORIENTED && index != leaf {
                true => {
                    self.oriented.filter(simd, margin, 0xff, (0, leaf), (1, index / WIDTH), index % WIDTH)
                }
                false => 0xff,
            };
            for lane in (0..WIDTH).filter(|lane| rows >> lane & 1 == 1) {
                let (face, label) = own.lane(lane);
                let mut lanes = boxes.meets(&face) & node.differs(simd, label);
                if IS_ORIENTED {
                    lanes = self.oriented.filter(simd, margin, lanes, (0, index), (0, leaf), lane);
                }
                mask |= lanes << (WIDTH * lane);
            }
            if index == leaf {
                const ABOVE_DIAGONAL: u64 = 0x0080_c0e0_f0f8_fcfe;
                mask &= ABOVE_DIAGONAL;
            }
            if mask != 0 {
                found.push(LeafPairs { leaf: index, mask });
            }
        }
    }
}
