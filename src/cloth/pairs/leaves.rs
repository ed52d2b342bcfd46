//! From pairs of faces to pairs of features. Every vertex and edge belongs to one of its faces, and is tested for
//! that face alone (representative triangles, Curtis et al. 2008), by its own box against eight others.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use crate::cloth::culling::Fans;
use crate::cloth::tree::{BOX_ERROR, Boxes8, LeafPairs, Tree, WIDTH, Window};
use crate::geometry::lanes::{Vector8, set_bits};

/// Times a byte, this repeats it for each of three corners.
const EACH_CORNER: u64 = 0x01_0101;

/// The features of the eight faces of a leaf.
#[derive(Clone, Debug, Default)]
pub(super) struct Leaf {
    corners: [[u32; WIDTH]; 3],
    /// Bit `8k + i` is set if face `i` owns its corner `k`.
    vertices: u32,
    /// The same for the edge that leaves that corner.
    edges: u32,
}

/// Pairs of features whose boxes overlap: their corners, and the face if there is one.
#[derive(Default)]
pub(super) struct Batch {
    pub vertex_face: Vec<([u32; 4], u32)>,
    pub edge_edge: Vec<([u32; 4], ())>,
}

impl Leaf {
    /// `owned` is from [`owners`].
    pub fn new(members: &[u32], faces: &[[u32; 3]], owned: &[u8]) -> Self {
        let mut leaf = Self::default();
        for (lane, &face) in members.iter().enumerate() {
            for (k, &vertex) in faces[face as usize].iter().enumerate() {
                let owned = u32::from(owned[face as usize] >> k);
                leaf.corners[k][lane] = vertex;
                leaf.vertices |= (owned & 1) << (WIDTH * k + lane);
                leaf.edges |= (owned >> 3 & 1) << (WIDTH * k + lane);
            }
        }
        leaf
    }

    #[inline(always)]
    fn face(&self, lane: usize) -> [u32; 3] {
        [self.corners[0][lane % WIDTH], self.corners[1][lane % WIDTH], self.corners[2][lane % WIDTH]]
    }

    /// The edge that a bit of `edges` stands for.
    #[inline(always)]
    fn edge(&self, bit: usize) -> [u32; 2] {
        let corners = self.corners.as_flattened();
        [corners[bit], corners[if bit < 2 * WIDTH { bit + WIDTH } else { bit - 2 * WIDTH }]]
    }

    /// Bit `8k + i` is set if corner `k` of face `i` is one of two vertices.
    #[inline(always)]
    fn uses<S: Simd>(&self, simd: S, [a, b]: [u32; 2]) -> u64 {
        let mut bits = 0;
        for (k, corners) in self.corners.iter().enumerate() {
            let corners = u32x8::load_array_ref(simd, corners);
            bits |= (corners.simd_eq(a) | corners.simd_eq(b)).to_bitmask() << (WIDTH * k);
        }
        bits
    }
}

/// A leaf's features, with their boxes within a window.
struct Placed<'a, S: Simd, const TIMES: usize> {
    leaf: &'a Leaf,
    members: &'a [u32],
    vertices: [Boxes8<S, TIMES>; 3],
    edges: [Boxes8<S, TIMES>; 3],
    faces: Boxes8<S, TIMES>,
}

impl<'a, S: Simd, const TIMES: usize> Placed<'a, S, TIMES> {
    #[inline(always)]
    fn new(
        tree: &'a Tree<TIMES>,
        leaves: &'a [Leaf],
        index: usize,
        [a, b, c]: [Boxes8<S, TIMES>; 3],
    ) -> Self {
        let edges = [a.merged(&b), b.merged(&c), c.merged(&a)];
        let (leaf, members) = (&leaves[index], &tree.order()[index * WIDTH..]);
        Self { leaf, members, vertices: [a, b, c], edges, faces: edges[0].merged(&c) }
    }

    /// Adds the pairs of the vertex that `bit` stands for with those `lanes` of the faces of `other`.
    #[inline(always)]
    fn vertex_against(&self, simd: S, bit: usize, other: &Self, lanes: u64, batch: &mut Batch) {
        let vertex = self.leaf.corners.as_flattened()[bit];
        let shared = other.leaf.uses(simd, [vertex; 2]);
        let lanes = lanes & !(shared | shared >> WIDTH | shared >> (2 * WIDTH));
        for lane in set_bits(lanes & other.faces.meets(&self.vertices[bit / WIDTH].lane(bit))) {
            let [a, b, c] = other.leaf.face(lane);
            batch.vertex_face.push(([vertex, a, b, c], other.members[lane]));
        }
    }

    /// The same for an edge, with the edges that those faces own.
    #[inline(always)]
    fn edge_against(&self, simd: S, bit: usize, other: &Self, lanes: u64, batch: &mut Batch) {
        let (edge, boxes) = (self.leaf.edge(bit), self.edges[bit / WIDTH].lane(bit));
        let starts = other.leaf.uses(simd, edge);
        let shared = starts | starts >> WIDTH | starts << (2 * WIDTH);
        let [a, b, c] = &other.edges;
        let overlaps = a.meets(&boxes) | b.meets(&boxes) << WIDTH | c.meets(&boxes) << (2 * WIDTH);
        for bit in set_bits((lanes * EACH_CORNER) & u64::from(other.leaf.edges) & overlaps & !shared) {
            let [c, d] = other.leaf.edge(bit);
            batch.edge_edge.push(([edge[0], edge[1], c, d], ()));
        }
    }
}

/// Adds to `batch` the pairs of features of the `overlaps` of `leaf` whose boxes overlap within `window`.
#[inline(always)]
pub(super) fn add_pairs<S: Simd, const TIMES: usize>(
    simd: S,
    (tree, leaves): (&Tree<TIMES>, &[Leaf]),
    (leaf, overlaps): (usize, &[LeafPairs]),
    window: Window,
    batch: &mut Batch,
) {
    // The boxes of `leaf` take the margin, and the errors of both sides.
    let mut magnitudes = tree.magnitudes(simd, leaf);
    for overlap in overlaps {
        magnitudes = magnitudes.max(tree.magnitudes(simd, overlap.leaf));
    }
    let largest = magnitudes.to_array().into_iter().fold(0.0, f32::max);
    let slack = Vector8([f32x8::splat(simd, window.margin + 2.0 * BOX_ERROR * (largest + window.margin)); 3]);
    let [a, b, c] = window.corners(simd, tree.triangles(leaf));
    let own = Placed::new(tree, leaves, leaf, [a.widened(slack), b.widened(slack), c.widened(slack)]);
    for &LeafPairs { leaf: other, mask } in overlaps {
        let other = Placed::new(tree, leaves, other, window.corners(simd, tree.triangles(other)));
        let (rows, columns) = (any_in_rows(mask) * EACH_CORNER, any_in_columns(mask) * EACH_CORNER);
        for bit in set_bits(rows & u64::from(own.leaf.vertices)) {
            own.vertex_against(simd, bit, &other, row(mask, bit), batch);
        }
        for bit in set_bits(columns & u64::from(other.leaf.vertices)) {
            other.vertex_against(simd, bit, &own, column(mask, bit), batch);
        }
        for bit in set_bits(rows & u64::from(own.leaf.edges)) {
            own.edge_against(simd, bit, &other, row(mask, bit), batch);
        }
    }
}

/// A row of an 8 by 8 matrix of bits, counted modulo 8.
#[inline(always)]
fn row(mask: u64, index: usize) -> u64 {
    mask >> (WIDTH * (index % WIDTH)) & 0xff
}

/// The same for a column. The product moves bit `8i` to bit `56 + i`.
#[inline(always)]
fn column(mask: u64, index: usize) -> u64 {
    (mask >> (index % WIDTH) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

#[inline(always)]
fn any_in_rows(mask: u64) -> u64 {
    column([4, 2, 1].into_iter().fold(mask, |mask, shift| mask | mask >> shift), 0)
}

#[inline(always)]
fn any_in_columns(mask: u64) -> u64 {
    row([32, 16, 8].into_iter().fold(mask, |mask, shift| mask | mask >> shift), 0)
}

/// The edge that leaves corner `k`, its lower vertex first.
#[inline(always)]
fn edge(face: [u32; 3], k: usize) -> [u32; 2] {
    let (from, to) = (face[k % 3], face[(k + 1) % 3]);
    [from.min(to), from.max(to)]
}

/// Gives each vertex and each edge to the first face around its lowest vertex that has it. A face has bit `k` if it
/// owns its corner `k`, and bit `3 + k` if it owns the edge that leaves it.
pub(super) fn owners(faces: &[[u32; 3]], vertices: usize) -> Vec<u8> {
    let (fans, mut owned) = (Fans::unordered(faces, vertices), vec![0; faces.len()]);
    // For each vertex, the last lower one whose edge to it has an owner.
    let mut joined = vec![u32::MAX; vertices];
    for vertex in 0..vertices as u32 {
        for (place, face) in
            fans.around(vertex as usize).iter().map(|wedge| wedge.face() as usize).enumerate()
        {
            let corner = faces[face].iter().position(|&corner| corner == vertex).unwrap_or(0);
            owned[face] |= u8::from(place == 0) << corner;
            for k in 0..3 {
                let [low, high] = edge(faces[face], k);
                if low == vertex
                    && high != vertex
                    && std::mem::replace(&mut joined[high as usize], low) != low
                {
                    owned[face] |= 8 << k;
                }
            }
        }
    }
    owned
}
