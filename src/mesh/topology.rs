//! Which faces meet at each edge, once vertices are welded.

use foldhash::{HashMap, HashMapExt};

use crate::{Mesh, Point};

/// An edge as one of its faces runs along it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HalfEdge {
    high: u32,
    /// The face's third corner.
    opposite: u32,
    face_and_direction: u32,
}

impl HalfEdge {
    pub fn face(self) -> usize {
        (self.face_and_direction >> 1) as usize
    }

    /// 1 if the face runs from the edge's lower vertex to its higher, -1 otherwise.
    pub fn direction(self) -> i8 {
        1 - 2 * (self.face_and_direction & 1) as i8
    }
}

/// For an edge, lower vertex first, the vertices of T-junctions on it, in order from the lower.
pub(super) type Junctions = HashMap<[u32; 2], Vec<u32>>;

/// Two of a set of faces with the same corners.
struct Duplicates {
    faces: [usize; 2],
    /// Whether the set has faces of both orientations.
    two_sided: bool,
}

pub(super) struct Topology {
    /// For each vertex, the one that it is welded to.
    pub welded: Vec<u32>,
    /// Whether each face is part of the surface. Those with a repeated corner are not, nor are surplus copies.
    pub kept: Vec<bool>,
    /// Faces with the same corners as an earlier one.
    pub duplicate_faces: usize,
    duplicates: Vec<Duplicates>,
    junctions: Junctions,
    /// Half-edges, sorted by lower vertex, and where each vertex's begin.
    half_edges: Vec<HalfEdge>,
    starts: Vec<u32>,
}

impl Topology {
    /// Welds vertices at equal positions.
    pub fn new(mesh: &Mesh) -> Self {
        Self::with_welding(mesh, weld(mesh.vertices()))
    }

    pub fn with_welding(mesh: &Mesh, welded: Vec<u32>) -> Self {
        let corners = mesh.faces().iter().map(|face| face.map(|v| welded[v as usize]));
        let kept = corners.map(|[a, b, c]| a != b && b != c && c != a).collect();
        let (duplicates, junctions, half_edges, starts) = Default::default();
        let mut topology =
            Self { welded, kept, duplicate_faces: 0, duplicates, junctions, half_edges, starts };
        topology.sort_half_edges(mesh);
        topology.find_duplicates();
        topology.resolve_duplicates();
        topology
    }

    /// Divides edges at their T-junctions. A sliver whose own corner divides its edge is left out.
    pub fn split_edges(&mut self, mesh: &Mesh, junctions: Junctions) {
        self.junctions = junctions;
        self.duplicates.iter().flat_map(|set| set.faces).for_each(|face| self.kept[face] = true);
        for face in 0..self.kept.len() {
            let [a, b, c] = self.corners(mesh, face);
            let is_sliver = [(a, b, c), (b, c, a), (c, a, b)]
                .into_iter()
                .any(|(from, to, opposite)| self.junctions_on(from, to).contains(&opposite));
            self.kept[face] &= !is_sliver;
        }
        self.duplicates.retain(|set| self.kept[set.faces[0]]);
        self.sort_half_edges(mesh);
        self.resolve_duplicates();
    }

    /// The kept faces that also had a copy which faced the other way.
    pub fn two_sided_faces(&self) -> impl Iterator<Item = usize> {
        self.duplicates
            .iter()
            .filter(|set| set.two_sided)
            .map(|set| set.faces[0])
            .filter(|&face| self.kept[face])
    }

    /// The number of edges where a surface ends: those with an odd number of faces.
    pub fn boundary_edges(&self) -> usize {
        let mut count = 0;
        self.for_each_edge(|_, star| count += star.len() % 2);
        count
    }

    /// A face's welded vertices.
    #[inline]
    pub fn corners(&self, mesh: &Mesh, face: usize) -> [u32; 3] {
        mesh.faces()[face].map(|v| self.welded[v as usize])
    }

    /// The vertices that divide an edge, in order from its lower end.
    #[inline]
    pub fn junctions_on(&self, from: u32, to: u32) -> &[u32] {
        self.junctions.get(&[from.min(to), from.max(to)]).map_or(&[], Vec::as_slice)
    }

    /// A counting sort by lower vertex, and then a sort of each bucket.
    fn sort_half_edges(&mut self, mesh: &Mesh) {
        let mut starts = vec![0u32; self.welded.len() + 1];
        self.for_each_half_edge(mesh, |low, _| starts[low] += 1);
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut half_edges = vec![HalfEdge::default(); starts[self.welded.len()] as usize];
        self.for_each_half_edge(mesh, |low, half_edge| {
            starts[low] -= 1;
            half_edges[starts[low] as usize] = half_edge;
        });
        for range in starts.windows(2) {
            half_edges[range[0] as usize..range[1] as usize].sort_unstable();
        }
        (self.half_edges, self.starts) = (half_edges, starts);
    }

    fn for_each_half_edge(&self, mesh: &Mesh, mut visit: impl FnMut(usize, HalfEdge)) {
        for face in (0..self.kept.len()).filter(|&face| self.kept[face]) {
            let [a, b, c] = self.corners(mesh, face);
            for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
                let mut start = from.min(to);
                for &end in self.junctions_on(from, to).iter().chain(&[from.max(to)]) {
                    let face_and_direction = (face as u32) << 1 | u32::from((from > to) != (start > end));
                    visit(
                        start.min(end) as usize,
                        HalfEdge { high: start.max(end), opposite, face_and_direction },
                    );
                    start = end;
                }
            }
        }
    }

    /// Each edge's two vertices, lower first, and all its half-edges.
    fn all_edges(&self) -> impl Iterator<Item = ([u32; 2], &[HalfEdge])> {
        self.starts.windows(2).zip(0..).flat_map(|(range, low)| {
            let bucket = &self.half_edges[range[0] as usize..range[1] as usize];
            bucket.chunk_by(|a, b| a.high == b.high).map(move |star| ([low, star[0].high], star))
        })
    }

    /// Visits each edge, lower vertex first, with its star: the half-edges of the kept faces around it.
    pub fn for_each_edge(&self, mut visit: impl FnMut([u32; 2], &[HalfEdge])) {
        let mut kept = Vec::new();
        for (edge, star) in self.all_edges() {
            if self.duplicate_faces == 0 {
                visit(edge, star);
                continue;
            }
            kept.clear();
            kept.extend(star.iter().filter(|half_edge| self.kept[half_edge.face()]));
            if !kept.is_empty() {
                visit(edge, &kept);
            }
        }
    }

    fn find_duplicates(&mut self) {
        let (mut surplus, mut duplicates) = (Vec::new(), Vec::new());
        for ([_, high], star) in self.all_edges() {
            for copies in star.chunk_by(|a, b| a.opposite == b.opposite) {
                // A face is taken at the edge of its two lowest corners.
                if copies.len() > 1 && copies[0].opposite > high {
                    surplus.extend(copies[1..].iter().map(|copy| copy.face()));
                    let two_sided = copies.iter().any(|copy| copy.direction() != copies[0].direction());
                    duplicates.push(Duplicates { faces: [copies[0].face(), copies[1].face()], two_sided });
                }
            }
        }
        (self.duplicate_faces, self.duplicates) = (surplus.len(), duplicates);
        surplus.into_iter().for_each(|face| self.kept[face] = false);
    }

    /// Keeps one face of each set of duplicates, except in a wall between two flush solids. A connected
    /// region of duplicates is such a wall if one copy would leave an odd number of faces at a non-manifold
    /// edge. Its copies cancel if they face both ways. Otherwise one solid is inside out, and each keeps its own.
    fn resolve_duplicates(&mut self) {
        if self.duplicates.is_empty() {
            return;
        }
        let mut is_duplicate = vec![false; self.kept.len()];
        for &Duplicates { faces: [first, second], .. } in &self.duplicates {
            (is_duplicate[first], self.kept[second]) = (true, false);
        }
        let (mut regions, mut in_walls) = (Sets::new(self.kept.len()), Vec::new());
        self.for_each_edge(|_, star| {
            let mut copies = star.iter().map(|half_edge| half_edge.face()).filter(|&face| is_duplicate[face]);
            let Some(first) = copies.next() else { return };
            copies.for_each(|copy| regions.join(first, copy, false));
            if star.len() >= 3 && star.len() % 2 == 1 {
                in_walls.push(first);
            }
        });
        let mut is_wall = vec![false; self.kept.len()];
        in_walls.into_iter().for_each(|face| is_wall[regions.find(face).0] = true);
        for set in self.duplicates.iter().filter(|set| is_wall[regions.find(set.faces[0]).0]) {
            set.faces.into_iter().for_each(|face| self.kept[face] = !set.two_sided);
        }
    }
}

/// For each vertex, the first one at the same position.
pub(crate) fn weld(vertices: &[Point]) -> Vec<u32> {
    let mut first = HashMap::with_capacity(vertices.len());
    // Adding zero turns -0 into 0.
    let key = |vertex: &Point| [0, 1, 2].map(|k| (vertex[k] + 0.0).to_bits());
    vertices.iter().zip(0..).map(|(vertex, index)| *first.entry(key(vertex)).or_insert(index)).collect()
}

/// Union-find with parity: each member is also flipped, or not, against its set's root.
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
