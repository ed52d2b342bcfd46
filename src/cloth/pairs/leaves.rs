//! From pairs of faces to pairs of the features that they own. Each feature's box is tested against eight others.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::owners::Owners;
use crate::cloth::tree::{BOX_ERROR, Boxes, Boxes8, LeafPairs, Tree, Triangles, WIDTH, Window};
use crate::geometry::lanes::{Vector8, set_bits};

/// Times a byte, this repeats it for each of three corners.
const EACH_CORNER: u64 = 0x01_0101;

/// The features of the eight faces of a leaf.
#[derive(Clone, Debug, Default)]
pub(super) struct Leaf {
    /// The first corners come again at the end, so that an edge runs from one row to the next.
    corners: [[u32; WIDTH]; 4],
    /// Bit `8k + i` is set if face `i` owns its corner `k`.
    vertices: u32,
    /// The same for the edge that leaves that corner.
    edges: u32,
}

impl Leaf {
    pub fn new(members: &[u32], owners: &Owners) -> Self {
        let mut leaf = Self::default();
        for (lane, &face) in members.iter().enumerate() {
            for (k, &vertex) in owners.faces[face as usize].iter().enumerate() {
                let owned = u32::from(owners.owned[face as usize] >> k);
                leaf.corners[k][lane] = vertex;
                leaf.vertices |= (owned & 1) << (WIDTH * k + lane);
                leaf.edges |= (owned >> 3 & 1) << (WIDTH * k + lane);
            }
        }
        leaf.corners[3] = leaf.corners[0];
        leaf
    }

    /// The vertex that a bit stands for.
    #[inline(always)]
    fn vertex(&self, bit: usize) -> u32 {
        self.corners.as_flattened()[bit % (4 * WIDTH)]
    }

    /// The lanes whose corner `k` is `vertex`.
    #[inline(always)]
    fn has<S: Simd>(&self, simd: S, k: usize, vertex: u32) -> fearless_simd::mask32x8<S> {
        u32x8::load_array_ref(simd, &self.corners[k]).simd_eq(vertex)
    }

    /// The faces that do not use `vertex`, and whose `boxes` meet its own.
    #[inline(always)]
    fn faces_near<S: Simd, const TIMES: usize>(
        &self,
        simd: S,
        boxes: &Boxes8<S, TIMES>,
        (vertex, own): (u32, &Boxes<TIMES>),
    ) -> u64 {
        let adjacent = self.has(simd, 0, vertex) | self.has(simd, 1, vertex) | self.has(simd, 2, vertex);
        !(adjacent | boxes.apart(own)).to_bitmask()
    }

    /// The same for the edges that leave corner `k`, and another edge.
    #[inline(always)]
    fn edges_near<S: Simd, const TIMES: usize>(
        &self,
        simd: S,
        (k, boxes): (usize, &[Boxes8<S, TIMES>; 3]),
        ([a, b], own): ([u32; 2], &Boxes<TIMES>),
    ) -> u64 {
        let adjacent = (self.has(simd, k, a) | self.has(simd, k, b))
            | (self.has(simd, k + 1, a) | self.has(simd, k + 1, b));
        (!(adjacent | boxes[k].apart(own)).to_bitmask() & 0xff) << (WIDTH * k)
    }
}

/// One vertex or edge, and the features of a leaf whose boxes overlap its own.
#[derive(Clone, Copy, Default)]
struct Row {
    vertices: [u32; 2],
    leaf: u32,
    bits: u32,
}

/// Rows are added and read with no branch on their bits, which a processor could not predict.
#[derive(Default)]
struct Rows {
    rows: Vec<Row>,
    count: usize,
}

impl Rows {
    #[inline(always)]
    fn add(&mut self, vertices: [u32; 2], leaf: usize, bits: u64) {
        if self.count >= self.rows.len() {
            self.grow();
        }
        self.rows[self.count] = Row { vertices, leaf: leaf as u32, bits: bits as u32 };
        self.count += usize::from(bits != 0);
    }

    #[cold]
    fn grow(&mut self) {
        self.rows.resize(256 + 2 * self.count, Row::default());
    }

    /// Visits the vertices, the leaf and each bit of every row.
    #[inline(always)]
    fn drain(&mut self, mut visit: impl FnMut([u32; 2], usize, usize)) {
        let (rows, mut next) = (&mut self.rows[..std::mem::take(&mut self.count)], 0);
        while let Some(Row { vertices, leaf, bits }) = rows.get_mut(next) {
            visit(*vertices, *leaf as usize, bits.trailing_zeros() as usize);
            *bits &= *bits - 1;
            next += usize::from(*bits == 0);
        }
    }
}

/// Pairs of features whose boxes overlap.
#[derive(Default)]
pub(super) struct Batch {
    vertices: Rows,
    edges: Rows,
    /// Their corners, and the face's place in the tree's order.
    pub vertex_face: Vec<([u32; 4], u32)>,
    pub edge_edge: Vec<([u32; 4], ())>,
}

impl Batch {
    /// How many features wait to be [listed](Self::list) with their partners.
    pub fn waiting(&self) -> usize {
        self.vertices.count + self.edges.count
    }

    /// Moves all that waits to the two lists.
    pub fn list(&mut self, leaves: &[Leaf]) {
        self.vertices.drain(|[vertex, _], leaf, lane| {
            let [a, b, c] = [0, 1, 2].map(|k| leaves[leaf].vertex(lane + k * WIDTH));
            self.vertex_face.push(([vertex, a, b, c], (leaf * WIDTH + lane) as u32));
        });
        self.edges.drain(|[a, b], leaf, bit| {
            self.edge_edge.push(([a, b, leaves[leaf].vertex(bit), leaves[leaf].vertex(bit + WIDTH)], ()));
        });
    }

    /// Adds the pairs of features, of the `overlaps` of `leaf`, whose boxes overlap within `window`.
    #[inline(always)]
    pub fn add<S: Simd, const TIMES: usize>(
        &mut self,
        simd: S,
        (tree, leaves): (&Tree<TIMES>, &[Leaf]),
        (leaf, overlaps): (usize, &[LeafPairs]),
        window: Window,
    ) {
        // The boxes of `leaf` take the margin, and the errors of both sides.
        let largest =
            overlaps.iter().map(|other| tree.magnitude(other.leaf)).fold(tree.magnitude(leaf), f32::max);
        let slack = window.margin + 2.0 * BOX_ERROR * (largest + window.margin);
        let (own, widening) = (&leaves[leaf], Vector8([f32x8::splat(simd, slack); 3]));
        let (mut own_corners, mut corners) = (*tree.triangles(leaf), *tree.triangles(leaf));
        let [a, b, c] = window.place(simd, tree.triangles(leaf), &mut own_corners);
        let edges =
            [a.merged(&b).widened(widening), b.merged(&c).widened(widening), c.merged(&a).widened(widening)];
        let faces = edges[0].merged(&edges[1]);
        for &LeafPairs { leaf: index, mask } in overlaps {
            let ([a, b, c], other) =
                (window.place(simd, tree.triangles(index), &mut corners), &leaves[index]);
            let other_faces = a.merged(&b).merged(&c).widened(widening);
            for bit in set_bits((any_in_rows(mask) * EACH_CORNER) & u64::from(own.vertices)) {
                let vertex = own.vertex(bit);
                let near = other.faces_near(simd, &other_faces, (vertex, &around(&own_corners, bit, bit)));
                self.vertices.add([vertex; 2], index, near & row(mask, bit));
            }
            let columns = any_in_columns(mask) * EACH_CORNER;
            for bit in set_bits(columns & u64::from(other.vertices)) {
                let vertex = other.vertex(bit);
                let near = own.faces_near(simd, &faces, (vertex, &around(&corners, bit, bit)));
                self.vertices.add([vertex; 2], leaf, near & column(mask, bit));
            }
            for bit in set_bits(columns & u64::from(other.edges)) {
                let ends = [other.vertex(bit), other.vertex(bit + WIDTH)];
                let edge =
                    (ends, &around(&corners, bit, if bit < 2 * WIDTH { bit + WIDTH } else { bit % WIDTH }));
                let mut near =
                    own.edges_near(simd, (0, &edges), edge) | own.edges_near(simd, (1, &edges), edge);
                if own.edges >> (2 * WIDTH) != 0 {
                    near |= own.edges_near(simd, (2, &edges), edge);
                }
                self.edges.add(ends, leaf, near & u64::from(own.edges) & (column(mask, bit) * EACH_CORNER));
            }
        }
    }
}

/// The box around the two corners of `triangles` that the bits stand for.
#[inline(always)]
fn around<const TIMES: usize>(triangles: &Triangles<TIMES>, one: usize, other: usize) -> Boxes<TIMES> {
    let mut boxes = [[[0.0; 3]; 2]; TIMES];
    for ([min, max], corners) in boxes.iter_mut().zip(triangles) {
        for k in 0..3 {
            let (a, b) = (corners[one / WIDTH][k][one % WIDTH], corners[other / WIDTH][k][other % WIDTH]);
            (min[k], max[k]) = (if a < b { a } else { b }, if a > b { a } else { b });
        }
    }
    boxes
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
