//! A hierarchy of connected patches with their outlines. It depends on the faces alone.

use std::ops::Range;

use super::{Fans, outline};

/// The most faces in a patch that has no smaller ones.
const LEAF_FACES: usize = 24;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Patch {
    /// In `members`: its faces if it is a leaf, and its smaller patches otherwise.
    members: Range<usize>,
    /// In `rings`. It is empty unless the outline is one loop.
    ring: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::cloth) struct Patches {
    /// The leaves come first, and each other patch after its members.
    pub(super) patches: Vec<Patch>,
    pub(super) leaves: usize,
    /// One for each connected part.
    pub(super) roots: Vec<u32>,
    members: Vec<u32>,
    rings: Vec<u32>,
}

impl Patches {
    pub fn new(faces: &[[u32; 3]], fans: &Fans, vertices: usize) -> Self {
        let twins = fans.twins(faces.len());
        let (patches, following) = (Self::default(), vec![NONE; vertices]);
        let mut builder = Builder { patches, faces, twins, borders: Vec::new(), following };
        let mut level = builder.grow_leaves();
        while !level.is_empty() {
            level = builder.merge(level);
        }
        builder.patches
    }

    pub(super) fn members(&self, patch: usize) -> &[u32] {
        &self.members[self.patches[patch].members.clone()]
    }

    pub(super) fn ring(&self, patch: usize) -> &[u32] {
        &self.rings[self.patches[patch].ring.clone()]
    }
}

/// A half-edge on the outline of a patch, and the patch on its other side.
#[derive(Clone, Copy)]
struct Border {
    edge: [u32; 2],
    beyond: u32,
}

struct Builder<'a> {
    patches: Patches,
    faces: &'a [[u32; 3]],
    twins: Vec<u32>,
    /// For each patch, until it is merged.
    borders: Vec<Vec<Border>>,
    following: Vec<u32>,
}

impl Builder<'_> {
    fn add(&mut self, members: &[u32], borders: Vec<Border>) {
        let Patches { patches, members: all, rings, .. } = &mut self.patches;
        let (first_member, first_vertex) = (all.len(), rings.len());
        all.extend_from_slice(members);
        outline::chain(borders.iter().map(|border| border.edge), &mut self.following, rings);
        patches.push(Patch { members: first_member..all.len(), ring: first_vertex..rings.len() });
        self.borders.push(borders);
    }

    /// Grows each leaf breadth first, from a face at the edge of the earlier ones.
    fn grow_leaves(&mut self) -> Range<usize> {
        let mut leaf_of = vec![NONE; self.faces.len()];
        let (mut order, mut ends, mut seeds) = (Vec::new(), vec![0], std::collections::VecDeque::new());
        let mut unseen = 0..self.faces.len() as u32;
        while let Some(seed) = seeds.pop_front().or_else(|| unseen.next()) {
            if leaf_of[seed as usize] != NONE {
                continue;
            }
            let (start, leaf) = (order.len(), ends.len() as u32 - 1);
            leaf_of[seed as usize] = leaf;
            order.push(seed);
            for next in start.. {
                let Some(&face) = order.get(next) else { break };
                for twin in &self.twins[3 * face as usize..][..3] {
                    match leaf_of.get_mut((twin / 3) as usize) {
                        Some(free @ &mut NONE) if order.len() - start < LEAF_FACES => {
                            *free = leaf;
                            order.push(twin / 3);
                        }
                        Some(&mut NONE) => seeds.push_back(twin / 3),
                        _ => {}
                    }
                }
            }
            ends.push(order.len());
        }
        for (leaf, &[start, end]) in (0..).zip(ends.array_windows()) {
            let mut borders = Vec::with_capacity(LEAF_FACES + 2);
            for (face, k) in order[start..end].iter().flat_map(|&face| [0, 1, 2].map(|k| (face as usize, k)))
            {
                let beyond = leaf_of.get((self.twins[3 * face + k] / 3) as usize).copied().unwrap_or(NONE);
                if beyond != leaf {
                    borders
                        .push(Border { edge: [self.faces[face][k], self.faces[face][(k + 1) % 3]], beyond });
                }
            }
            self.add(&order[start..end], borders);
        }
        self.patches.leaves = ends.len() - 1;
        0..self.patches.leaves
    }

    /// Joins each patch of a level to a neighbour, which at least halves their number.
    fn merge(&mut self, level: Range<usize>) -> Range<usize> {
        let (mut group_of, mut groups) = (vec![NONE; level.len()], Vec::<Vec<u32>>::new());
        let mut shared = vec![0u32; level.len()];
        let place = |patch: u32| patch as usize - level.start;
        for patch in level.clone().map(|patch| patch as u32) {
            if group_of[place(patch)] != NONE {
                continue;
            }
            let neighbours = || self.borders[patch as usize].iter().map(|b| b.beyond).filter(|&b| b != NONE);
            neighbours().for_each(|other| shared[place(other)] += 1);
            // Taking the neighbour with the largest fraction of its outline in common keeps patches round.
            let rank = |&other: &u32| {
                let fraction =
                    (u64::from(shared[place(other)]) << 20) / self.borders[other as usize].len() as u64;
                (group_of[place(other)] == NONE, fraction)
            };
            let best = neighbours().max_by_key(rank);
            neighbours().for_each(|other| shared[place(other)] = 0);
            let Some(best) = best else {
                self.patches.roots.push(patch);
                continue;
            };
            if group_of[place(best)] == NONE {
                group_of[place(best)] = groups.len() as u32;
                groups.push(vec![best]);
            }
            group_of[place(patch)] = group_of[place(best)];
            groups[group_of[place(best)] as usize].push(patch);
        }
        for (merged, members) in (level.end as u32..).zip(&groups) {
            let mut borders = Vec::new();
            members
                .iter()
                .for_each(|&member| borders.extend(std::mem::take(&mut self.borders[member as usize])));
            borders.retain_mut(|Border { beyond, .. }| {
                if *beyond != NONE {
                    *beyond = level.end as u32 + group_of[place(*beyond)];
                }
                *beyond != merged
            });
            self.add(members, borders);
        }
        level.end..level.end + groups.len()
    }
}
