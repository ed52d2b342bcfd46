//! The connectivity of the cloth and its obstacles, and the shape that untangling tries to keep.

use super::UntangleOptions;
use crate::cloth::Positions;
use crate::cloth::advance::RESTING_GAP;
use crate::cloth::culling::Fans;
use crate::cloth::groups::GroupTable;
use crate::cloth::objects::{Objects, corners};
use crate::geometry::triangle::vector_area;
use crate::mesh::weld;
use crate::{Point, Vector};

/// An edge's strain is taken relative to at least this fraction of the median length, so that slivers can give way.
const SHORT_EDGE: f64 = 0.2;

/// How far apart faces are put if no thickness asks for more, as a fraction of the spacing of their vertices.
const GAP: f64 = 0.02;

/// The face across an edge.
#[derive(Clone, Copy)]
pub(super) struct Across {
    pub face: u32,
    /// 1 if the two faces are oriented alike, and otherwise -1.
    pub orientation: f64,
}

/// An edge of the cloth.
pub(super) struct Edge {
    pub ends: [u32; 2],
    pub length: f64,
    /// The length that a change is measured against.
    pub scale: f64,
}

impl Edge {
    pub fn strain(&self, at: &[Point]) -> f64 {
        let [a, b] = corners(at, self.ends);
        ((a - b).norm() - self.length) / self.scale
    }

    pub fn other_end(&self, vertex: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == vertex)]
    }
}

/// All objects in their common numbering, with the cloth first.
pub(super) struct Surface {
    /// The obstacles' are welded, so that their faces have neighbours.
    pub faces: Vec<[u32; 3]>,
    pub cloth_faces: usize,
    pub cloth_vertices: usize,
    /// The tangled positions.
    pub given: Vec<Point>,
    /// 1 for a vertex that may move, and 0 for one that is pinned, unused or an obstacle's.
    pub inverse_masses: Vec<f64>,
    /// The mean scale of the edges at each vertex. Every step and gap is relative to it.
    pub spacing: Vec<f64>,
    pub edges: Vec<Edge>,
    /// For each corner of each face, the face across the opposite edge, if just two faces are on that edge.
    pub across: Vec<[Option<Across>; 3]>,
    /// Each vertex that no face uses, with one at the same position that is used. Welding leaves such copies.
    pub copies: Vec<[u32; 2]>,
    edges_at: Vec<Vec<u32>>,
    fans: Fans,
    groups: GroupTable,
    least_gap: f64,
}

impl Surface {
    /// The positions and the options have been checked.
    pub fn new(objects: &Objects, at: &Positions, options: &UntangleOptions) -> Self {
        let (mut faces, mut given) = (objects.cloth().to_vec(), at.cloth.to_vec());
        for (index, obstacle) in objects.obstacles.iter().enumerate() {
            let vertices = objects.obstacle_at(at, index);
            let welded = weld(vertices);
            let common = |vertex: u32| obstacle.first_vertex + welded[vertex as usize];
            faces.extend(obstacle.mesh.faces().iter().map(|face| face.map(common)));
            given.extend(vertices);
        }
        let (across, mut ends) = connect(&faces);
        ends.retain(|ends| (ends[1] as usize) < objects.cloth_vertices);
        let (edges, shortest) = measure(&ends, &given);
        let mut edges_at = vec![Vec::new(); given.len()];
        for (index, edge) in (0..).zip(&edges) {
            edge.ends.iter().for_each(|&end| edges_at[end as usize].push(index));
        }
        let spacing = |(vertex, around): (usize, &Vec<u32>)| {
            let sum: f64 = around.iter().map(|&edge| edges[edge as usize].scale).sum();
            let is_cloth = vertex < objects.cloth_vertices;
            if is_cloth { (sum / around.len() as f64).max(shortest) } else { f64::INFINITY }
        };
        let fans = Fans::unordered(objects.cloth(), given.len());
        let is_used = |vertex: usize| !fans.around(vertex).is_empty();
        let copies = find_copies(at.cloth, is_used);
        let mut inverse_masses = Vec::from_iter((0..given.len()).map(|vertex| f64::from(is_used(vertex))));
        options.pinned.iter().for_each(|&vertex| inverse_masses[original(&copies, vertex) as usize] = 0.0);
        Self {
            spacing: edges_at.iter().enumerate().map(spacing).collect(),
            cloth_faces: objects.cloth_faces,
            cloth_vertices: objects.cloth_vertices,
            groups: objects.groups.clone(),
            faces,
            given,
            inverse_masses,
            edges,
            across,
            copies,
            edges_at,
            fans,
            least_gap: RESTING_GAP * options.thickness,
        }
    }

    pub fn corners(&self, face: u32) -> [u32; 3] {
        self.faces[face as usize]
    }

    pub fn triangle(&self, at: &[Point], face: u32) -> [Point; 3] {
        corners(at, self.corners(face))
    }

    /// The unit normal, or zero for a face with no area.
    pub fn normal(&self, at: &[Point], face: u32) -> Vector {
        vector_area(&self.triangle(at, face)).try_normalize(0.0).unwrap_or_default()
    }

    pub fn is_cloth(&self, face: u32) -> bool {
        (face as usize) < self.cloth_faces
    }

    pub fn is_movable(&self, vertex: u32) -> bool {
        self.inverse_masses[vertex as usize] > 0.0
    }

    /// The vertex that a copy follows, or else the vertex itself. What the options say of the one holds for the other.
    pub fn original(&self, vertex: u32) -> u32 {
        original(&self.copies, vertex)
    }

    /// The spacing of the finer of two faces. Obstacles do not count.
    pub fn pair_spacing(&self, pair: [u32; 2]) -> f64 {
        let sum = |face| self.corners(face).iter().map(|&corner| self.spacing[corner as usize]).sum::<f64>();
        sum(pair[0]).min(sum(pair[1])) / 3.0
    }

    /// How far apart to put features where the vertices have this spacing.
    pub fn gap(&self, spacing: f64) -> f64 {
        self.least_gap.max(GAP * spacing)
    }

    pub fn edges_at(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.edges_at[vertex as usize].iter().copied()
    }

    pub fn edges_around(&self, vertex: u32) -> impl Iterator<Item = &Edge> {
        self.edges_at(vertex).map(|edge| &self.edges[edge as usize])
    }

    pub fn faces_at(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.fans.around(vertex as usize).iter().map(|wedge| wedge.face())
    }

    pub fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.edges_around(vertex).map(move |edge| edge.other_end(vertex))
    }

    /// Whether the faces share no vertex, and do not ignore each other.
    pub fn are_separate(&self, pair @ [f, g]: [u32; 2]) -> bool {
        !self.corners(f).iter().any(|corner| self.corners(g).contains(corner)) && !self.ignores(pair)
    }

    /// Whether the faces' groups let them pass through each other.
    pub fn ignores(&self, [f, g]: [u32; 2]) -> bool {
        self.groups.ignores(&self.corners(f), &self.corners(g))
    }

    /// Whether anything can part two faces. Nothing can if they have the same corners, or if none of those may move.
    pub fn can_part(&self, pair: [u32; 2]) -> bool {
        let [own, other] = pair.map(|face| self.corners(face));
        let mut differing =
            own.iter().filter(|v| !other.contains(v)).chain(other.iter().filter(|v| !own.contains(v)));
        differing.next().is_some() && own.iter().chain(&other).any(|&vertex| self.is_movable(vertex))
    }
}

/// The faces across the edges of each face, and the ends of each edge, the lower first.
fn connect(faces: &[[u32; 3]]) -> (Vec<[Option<Across>; 3]>, Vec<[u32; 2]>) {
    let mut sides = Vec::with_capacity(3 * faces.len());
    for (face, corners) in (0..).zip(faces) {
        for corner in 0..3_u8 {
            let [a, b] = [1, 2].map(|next| corners[usize::from((corner + next) % 3)]);
            sides.extend((a != b).then_some(([a.min(b), a.max(b)], face, corner, a < b)));
        }
    }
    sides.sort_unstable();
    let (mut across, mut edges) = (vec![[None; 3]; faces.len()], Vec::new());
    for on_edge in sides.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, f, i, forward), (_, g, j, other_forward)] = on_edge {
            let orientation = if forward == other_forward { -1.0 } else { 1.0 };
            across[f as usize][usize::from(i)] = Some(Across { face: g, orientation });
            across[g as usize][usize::from(j)] = Some(Across { face: f, orientation });
        }
        edges.push(on_edge[0].0);
    }
    (across, edges)
}

/// The edges with these ends, and the least scale of any.
fn measure(ends: &[[u32; 2]], at: &[Point]) -> (Vec<Edge>, f64) {
    let length = |&[a, b]: &[u32; 2]| (at[a as usize] - at[b as usize]).norm();
    let mut lengths = Vec::from_iter(ends.iter().map(length).filter(|&length| length > 0.0));
    lengths.sort_unstable_by_key(|length| length.to_bits());
    let shortest = SHORT_EDGE * lengths.get(lengths.len() / 2).unwrap_or(&1.0);
    let edge =
        |ends: &[u32; 2]| Edge { ends: *ends, length: length(ends), scale: length(ends).max(shortest) };
    (ends.iter().map(edge).collect(), shortest)
}

/// Each unused vertex in ascending order, with a used one at the same position.
fn find_copies(at: &[Point], is_used: impl Fn(usize) -> bool) -> Vec<[u32; 2]> {
    let (used, unused): (Vec<usize>, Vec<usize>) = (0..at.len()).partition(|&vertex| is_used(vertex));
    if unused.is_empty() {
        return Vec::new();
    }
    let firsts = weld(&Vec::from_iter(used.iter().chain(&unused).map(|&vertex| at[vertex])));
    let with_first = unused.iter().zip(&firsts[used.len()..]);
    with_first.filter_map(|(&copy, &first)| Some([copy as u32, *used.get(first as usize)? as u32])).collect()
}

fn original(copies: &[[u32; 2]], vertex: u32) -> u32 {
    copies.binary_search_by_key(&vertex, |copy| copy[0]).map_or(vertex, |found| copies[found][1])
}
