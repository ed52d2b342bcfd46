//! One uniform grid. A box is filed under the cell of its least corner.

use super::layout::{Layout, Located};
use crate::Aabb;

/// How many outlines are tested at once.
pub(super) const LANES: usize = 8;

/// A grid is crowded if its buckets hold more pairs than this for each box.
const CROWDED: usize = 1;

/// Work is done in batches, so that many scattered reads of memory are under way at once.
pub(super) const BATCH: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    pub layout: Layout,
    /// The index of each box, and its entry, in the order given.
    pub members: Vec<u32>,
    unsorted: Vec<Entry>,
    /// Indices of those two, in the order of the buckets.
    pub order: Vec<u32>,
    /// Where each bucket starts in that order, and where the last ends.
    pub starts: Vec<u32>,
    /// The buckets of the boxes, in that order.
    pub keys: Vec<u32>,
    /// Their outlines, with [`LANES`] more to read past the end.
    pub outlines: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    outline: u64,
    key: u32,
    /// Within its bucket at first, and then among all.
    place: u32,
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
        let layout = Layout::new(members.len(), size);
        self.layout = layout;
        self.starts.clear();
        self.starts.resize(layout.mask as usize + 2, 0);
        self.unsorted.resize(members.len(), Entry::default());
        let (starts, mut pairs) = (&mut self.starts[..], 0usize);
        for (entries, ids) in self.unsorted.chunks_mut(BATCH).zip(members.chunks(BATCH)) {
            for (entry, &id) in entries.iter_mut().zip(ids) {
                let Located { first, outline, .. } = layout.locate(&boxes[id as usize]);
                *entry = Entry { outline, key: layout.bucket(first), place: 0 };
            }
            for entry in entries {
                entry.place = starts[entry.key as usize];
                starts[entry.key as usize] += 1;
                pairs = pairs.saturating_add(entry.place as usize);
            }
            if pairs > most_pairs {
                return false;
            }
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        // Scattered writes wait for each other and scattered reads do not, so only an index is scattered.
        self.order.resize(members.len(), 0);
        let order = &mut self.order[..];
        for (entries, first) in self.unsorted.chunks_mut(BATCH).zip((0..).step_by(BATCH)) {
            entries.iter_mut().for_each(|entry| entry.place += starts[entry.key as usize]);
            entries.iter().zip(first..).for_each(|(entry, index)| order[entry.place as usize] = index);
        }
        self.keys.resize(members.len(), 0);
        self.outlines.resize(members.len() + LANES, 0);
        let unsorted = &self.unsorted[..];
        for ((key, outline), &index) in self.keys.iter_mut().zip(&mut self.outlines).zip(&self.order) {
            (*key, *outline) = (unsorted[index as usize].key, unsorted[index as usize].outline);
        }
        self.members.clear();
        self.members.extend_from_slice(members);
        true
    }
}
