//! Which faces meet at each edge, once vertices at equal positions count as one.

use foldhash::{HashMap, HashMapExt};

use crate::{Mesh, Point};

/// A face's use of an edge.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeUse {
    high: u32,
    /// The face's third corner.
    opposite: u32,
    face_and_direction: u32,
}

impl EdgeUse {
    pub fn face(self) -> usize {
        (self.face_and_direction >> 1) as usize
    }

    /// 1 if the face runs from the edge's lower vertex to its higher, -1 otherwise.
    pub fn direction(self) -> i8 {
        1 - 2 * (self.face_and_direction & 1) as i8
    }
}

pub(super) struct Topology {
    /// For each vertex, the first one at its position.
    pub welded: Vec<u32>,
    /// Whether each face counts. Those with a repeated corner do not, nor do surplus copies.
    pub counts: Vec<bool>,
    /// Faces with the same corners as an earlier one.
    pub duplicate_faces: usize,
    /// Edge uses by lower vertex.
    uses: Vec<EdgeUse>,
    starts: Vec<u32>,
}

impl Topology {
    pub fn new(mesh: &Mesh) -> Self {
        let welded = weld(mesh.vertices());
        let corners = |face: usize| mesh.faces()[face].map(|v| welded[v as usize]);
        let counts: Vec<bool> =
            (0..mesh.faces().len()).map(corners).map(|[a, b, c]| a != b && b != c && c != a).collect();
        let half_edges = || {
            (0..counts.len()).filter(|&face| counts[face]).flat_map(|face| {
                let [a, b, c] = corners(face);
                [(a, b, c), (b, c, a), (c, a, b)].map(|(from, to, opposite)| {
                    let face_and_direction = (face as u32) << 1 | u32::from(from > to);
                    (from.min(to) as usize, EdgeUse { high: from.max(to), opposite, face_and_direction })
                })
            })
        };
        let mut starts = vec![0u32; welded.len() + 1];
        half_edges().for_each(|(low, _)| starts[low] += 1);
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut uses = vec![EdgeUse::default(); starts[welded.len()] as usize];
        half_edges().for_each(|(low, edge_use)| {
            starts[low] -= 1;
            uses[starts[low] as usize] = edge_use;
        });
        for range in starts.windows(2) {
            uses[range[0] as usize..range[1] as usize].sort_unstable();
        }
        let mut topology = Self { welded, counts, duplicate_faces: 0, uses, starts };
        topology.drop_duplicates();
        topology
    }

    /// Each edge's two vertices, lower first, and all its uses.
    fn all_edges(&self) -> impl Iterator<Item = ([u32; 2], &[EdgeUse])> {
        self.starts.windows(2).zip(0..).flat_map(|(range, low)| {
            let bucket = &self.uses[range[0] as usize..range[1] as usize];
            bucket.chunk_by(|a, b| a.high == b.high).map(move |uses| ([low, uses[0].high], uses))
        })
    }

    /// Visits each edge, lower vertex first, with its uses by faces that count.
    pub fn for_each_edge(&self, mut visit: impl FnMut([u32; 2], &[EdgeUse])) {
        let mut kept = Vec::new();
        for (edge, uses) in self.all_edges() {
            if self.duplicate_faces == 0 {
                visit(edge, uses);
                continue;
            }
            kept.clear();
            kept.extend(uses.iter().filter(|edge_use| self.counts[edge_use.face()]));
            if !kept.is_empty() {
                visit(edge, &kept);
            }
        }
    }

    /// Keeps one of each set of copies. Copies that face both ways and join single-sided faces are a
    /// wall between two solids, and all go; on their own they are a double-sided surface.
    fn drop_duplicates(&mut self) {
        let (mut surplus, mut two_sided) = (Vec::new(), Vec::new());
        for ([_, high], uses) in self.all_edges() {
            for copies in uses.chunk_by(|a, b| a.opposite == b.opposite) {
                // A face is taken at the edge of its two lowest corners.
                if copies.len() > 1 && copies[0].opposite > high {
                    surplus.extend(copies[1..].iter().map(|copy| copy.face()));
                    if copies.iter().any(|copy| copy.direction() != copies[0].direction()) {
                        two_sided.push(copies[0].face());
                    }
                }
            }
        }
        self.duplicate_faces = surplus.len();
        surplus.into_iter().for_each(|face| self.counts[face] = false);
        if two_sided.is_empty() {
            return;
        }
        let mut is_two_sided = vec![false; self.counts.len()];
        two_sided.iter().for_each(|&face| is_two_sided[face] = true);
        let (mut regions, mut joined) = (Sets::new(self.counts.len()), Vec::new());
        self.for_each_edge(|_, uses| {
            let mut twins = uses.iter().map(|edge_use| edge_use.face()).filter(|&face| is_two_sided[face]);
            let Some(first) = twins.next() else { return };
            twins.for_each(|twin| regions.join(first, twin, false));
            // A wall's edge has a single-sided face on either side of it.
            if uses.iter().filter(|edge_use| !is_two_sided[edge_use.face()]).count() >= 2 {
                joined.push(first);
            }
        });
        let mut is_wall = vec![false; self.counts.len()];
        joined.into_iter().for_each(|face| is_wall[regions.find(face).0] = true);
        two_sided.into_iter().for_each(|face| self.counts[face] = !is_wall[regions.find(face).0]);
    }
}

/// For each vertex, the first one at the same position.
pub(crate) fn weld(vertices: &[Point]) -> Vec<u32> {
    let mut first = HashMap::with_capacity(vertices.len());
    // Adding zero turns -0 into 0.
    let key = |vertex: &Point| [0, 1, 2].map(|k| (vertex[k] + 0.0).to_bits());
    vertices.iter().zip(0..).map(|(vertex, index)| *first.entry(key(vertex)).or_insert(index)).collect()
}

/// Disjoint sets in which each member is also flipped, or not, against its set's root.
pub(crate) struct Sets {
    /// Twice the parent, plus 1 if flipped against it.
    links: Vec<u32>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { links: (0..count as u32).map(|member| member << 1).collect() }
    }

    /// The root, which is the set's lowest member, and whether `member` is flipped against it.
    pub fn find(&mut self, mut member: usize) -> (usize, bool) {
        let mut flipped = 0;
        loop {
            let link = self.links[member];
            if (link >> 1) as usize == member {
                return (member, flipped == 1);
            }
            let skipping = self.links[(link >> 1) as usize] ^ (link & 1);
            self.links[member] = skipping;
            flipped ^= skipping & 1;
            member = (skipping >> 1) as usize;
        }
    }

    /// Joins two members' sets, unless they are one already.
    pub fn join(&mut self, a: usize, b: usize, flipped: bool) {
        let ((a, a_flipped), (b, b_flipped)) = (self.find(a), self.find(b));
        if a != b {
            self.links[a.max(b)] = (a.min(b) as u32) << 1 | u32::from(a_flipped ^ b_flipped ^ flipped);
        }
    }
}
