//! The connected parts of a mesh, each with a spanning tree of its edges.

mod bridges;
mod tree;

pub(super) use bridges::Bridges;
pub(crate) use tree::{Members, PartGroup};

use super::topology::weld;
use crate::{Aabb, Mesh};

const NONE: u32 = u32::MAX;

/// Faces joined by vertices at equal positions.
#[derive(Clone, Debug)]
pub(crate) struct Parts {
    /// For each vertex, the first one at its position. The other fields speak of those alone.
    pub welded: Vec<u32>,
    /// The vertices that faces use, part by part, each after its parent.
    pub order: Vec<u32>,
    /// For each vertex, the neighbour by which it is reached. A part's root is its own parent.
    pub parents: Vec<u32>,
    /// For each vertex, its part.
    part_of: Vec<u32>,
    /// For each part, its vertices with the least and the greatest x, y and z.
    pub extremes: Vec<[u32; 6]>,
    pub tree: PartGroup,
    pub(super) bridges: Option<Box<Bridges>>,
}

impl Parts {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let (vertices, corners) = (mesh.vertices(), mesh.faces().as_flattened());
        let welded = weld(vertices);
        // The corners at each vertex, as linked lists.
        let mut heads = vec![NONE; vertices.len()];
        let links: Vec<u32> = (corners.iter().zip(0..))
            .map(|(&vertex, corner)| std::mem::replace(&mut heads[welded[vertex as usize] as usize], corner))
            .collect();
        let (mut parents, mut part_of) = (vec![NONE; vertices.len()], vec![NONE; vertices.len()]);
        let (mut order, mut extremes) = (Vec::with_capacity(vertices.len()), Vec::new());
        for root in (0..vertices.len() as u32).filter(|&root| heads[root as usize] != NONE) {
            if parents[root as usize] != NONE {
                continue;
            }
            let (mut done, mut outermost) = (order.len(), [root; 6]);
            parents[root as usize] = root;
            order.push(root);
            while let Some(&vertex) = order.get(done) {
                done += 1;
                part_of[vertex as usize] = extremes.len() as u32;
                for (k, best) in outermost.iter_mut().enumerate() {
                    let lead = vertices[vertex as usize][k / 2] - vertices[*best as usize][k / 2];
                    if (lead > 0.0) == (k % 2 == 1) {
                        *best = vertex;
                    }
                }
                let mut corner = heads[vertex as usize];
                while corner != NONE {
                    for neighbour in mesh.faces()[corner as usize / 3].map(|v| welded[v as usize]) {
                        if parents[neighbour as usize] == NONE {
                            parents[neighbour as usize] = vertex;
                            order.push(neighbour);
                        }
                    }
                    corner = links[corner as usize];
                }
            }
            extremes.push(outermost);
        }
        let bounds: Vec<Aabb> =
            extremes.iter().map(|six| Aabb::around(six.map(|v| vertices[v as usize]))).collect();
        let bridges = Bridges::new(mesh, &order, &part_of, &bounds).map(Box::new);
        let is_root = |part: usize| bridges.as_ref().is_none_or(|bridges| bridges.is_root[part]);
        let tree = PartGroup::new(&mut Vec::from_iter(0..bounds.len()), &bounds, &is_root);
        Self { welded, order, parents, part_of, extremes, tree, bridges }
    }

    pub fn of_face(&self, mesh: &Mesh, face: usize) -> usize {
        self.part_of[self.welded[mesh.faces()[face][0] as usize] as usize] as usize
    }

    pub fn vertices(&self, part: usize) -> &[u32] {
        let start = |part: usize| self.order.partition_point(|&v| (self.part_of[v as usize] as usize) < part);
        &self.order[start(part)..start(part + 1)]
    }
}
