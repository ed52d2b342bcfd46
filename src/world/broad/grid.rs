//! One uniform grid. A box is stored in the cell of its least corner.

use super::filter::Filter;
use super::layout::{Layout, Located};
use crate::Aabb;
use crate::random::mix;

/// How many quantized AABBs are tested at once.
pub(super) const LANES: usize = 8;

/// A grid is crowded if its buckets hold more pairs than this for each box.
const CROWDED: f64 = 1.5;

/// The buckets of one part of the table, whose boxes fit the cache while they are sorted.
const PART: usize = 1 << 13;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    pub layout: Layout,
    /// No member is wider.
    pub size: f64,
    /// It meets whatever a member does.
    pub filter: Filter,
    /// The members, as they were given.
    pub indices: Vec<u32>,
    /// The members in each part of the table, in the order given.
    parts: Vec<Vec<Entry>>,
    /// The members, in the order of the buckets.
    pub members: Vec<Member>,
    /// Their quantized AABBs, with [`LANES`] more to read past the end.
    pub aabbs: Vec<u64>,
    /// Where each bucket starts in that order, and where the last ends.
    pub starts: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    pub index: u32,
    pub bucket: u32,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    quantized: u64,
    member: Member,
}

impl Grid {
    /// Whether cells of `size` would be crowded, judged by the pairs in a sample. Only speed depends on it.
    #[inline(never)]
    pub fn would_be_crowded(&mut self, boxes: &[Aabb], members: &[u32], size: f64) -> bool {
        let (layout, draws, mut pairs) = (Layout::new(members.len(), size), 4 * members.len().isqrt(), 0);
        self.starts.clear();
        self.starts.resize(layout.mask as usize + 1, 0);
        for draw in 0..draws as u64 {
            let index = members[(((mix(draw) >> 32) * members.len() as u64) >> 32) as usize];
            let count = &mut self.starts[layout.bucket(layout.locate(&boxes[index as usize]).first) as usize];
            pairs += u64::from(*count);
            *count += 1;
        }
        // Boxes that are drawn twice add half a pair for each box.
        pairs as f64 * members.len() as f64 > (CROWDED + 0.5) * (draws as f64).powi(2)
    }

    /// Inserts the boxes of `indices`, none of which is wider than `size`.
    pub fn fill(&mut self, boxes: &[Aabb], size: f64, filter: Filter) {
        let count = self.indices.len();
        (self.layout, self.size, self.filter) = (Layout::new(count, size), size, filter);
        self.members.resize(count, Member::default());
        self.aabbs.resize(count + LANES, 0);
        self.partition(boxes);
        self.sort();
    }

    /// Groups the members by part. Sorting the whole table at once would miss the cache for each box.
    #[inline(never)]
    fn partition(&mut self, boxes: &[Aabb]) {
        let layout = self.layout;
        self.parts.resize(layout.mask as usize / PART + 1, Vec::new());
        let parts = &mut self.parts[..];
        parts.iter_mut().for_each(Vec::clear);
        for &index in &self.indices {
            let Located { first, quantized, .. } = layout.locate(&boxes[index as usize]);
            let bucket = layout.bucket(first);
            parts[bucket as usize / PART].push(Entry { quantized, member: Member { index, bucket } });
        }
    }

    /// A counting sort of each part.
    #[inline(never)]
    fn sort(&mut self) {
        let (buckets, mut total) = (self.layout.mask as usize + 1, 0);
        self.starts.resize(buckets + 1, 0);
        let (members, aabbs) = (&mut self.members[..], &mut self.aabbs[..]);
        for (entries, starts) in self.parts.iter().zip(self.starts[..buckets].chunks_mut(PART)) {
            starts.fill(0);
            // Writing in order first brings the memory into the cache, which scattered writes would wait for.
            members[total as usize..][..entries.len()].fill(Member::default());
            aabbs[total as usize..][..entries.len()].fill(0);
            entries.iter().for_each(|entry| starts[entry.member.bucket as usize % PART] += 1);
            for start in starts.iter_mut() {
                total += *start;
                *start = total;
            }
            // Each bucket fills from its end.
            for &Entry { quantized, member } in entries {
                let start = &mut starts[member.bucket as usize % PART];
                *start -= 1;
                let place = *start as usize;
                (members[place], aabbs[place]) = (member, quantized);
            }
        }
        self.starts[buckets] = total;
    }
}
