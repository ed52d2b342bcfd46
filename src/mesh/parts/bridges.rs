//! Short segments that join the parts of a cracked mesh into a forest, so that one test of containment serves
//! a whole tree of parts.

use crate::geometry::morton;
use crate::mesh::Sets;
use crate::{Aabb, Mesh};

/// With no more parts than this, testing each costs less than testing bridges.
const FEW_PARTS: usize = 16;

/// A bridge is at most this fraction of the diagonal of either part that it joins.
const LONGEST: f64 = 0.25;

/// Each vertex may be joined to this many that follow it along a space-filling curve.
const NEIGHBOURS: usize = 2;

#[derive(Clone, Debug)]
pub(in crate::mesh) struct Bridges {
    /// Each face has no area: its first two corners are the ends of one bridge.
    pub segments: Mesh,
    /// The two parts that each bridge joins.
    pub ends: Vec<[usize; 2]>,
    /// For each part, whether it stands for its tree.
    pub is_root: Vec<bool>,
}

impl Bridges {
    /// Kruskal's algorithm on the vertices that are close in Morton order. Any forest gives right answers, and
    /// short bridges are seldom crossed. `bounds` are those of the parts.
    pub(super) fn new(mesh: &Mesh, vertices: &[u32], part_of: &[u32], bounds: &[Aabb]) -> Option<Self> {
        if bounds.len() <= FEW_PARTS {
            return None;
        }
        let (point, part) = (|v: u32| mesh.vertices()[v as usize], |v: u32| part_of[v as usize] as usize);
        let encode = morton::encoder(&mesh.bounds());
        let mut order: Vec<(u64, u32)> =
            vertices.iter().map(|&vertex| (encode(&point(vertex)), vertex)).collect();
        order.sort_unstable();
        let limits: Vec<f64> = bounds.iter().map(|bounds| LONGEST * bounds.diagonal()).collect();
        let pairs =
            (1..=NEIGHBOURS).flat_map(|step| order.iter().zip(&order[step..]).map(|(a, b)| [a.1, b.1]));
        let candidate = |ends @ [a, b]: [u32; 2]| {
            let length = (point(a) - point(b)).norm();
            // Lengths are not negative, so their bits sort as they do.
            (part(a) != part(b) && length <= limits[part(a)].min(limits[part(b)]))
                .then_some((length.to_bits(), ends))
        };
        let mut candidates: Vec<_> = pairs.filter_map(candidate).collect();
        candidates.sort_unstable();
        let (mut trees, mut corners, mut ends) = (Sets::new(bounds.len()), Vec::new(), Vec::new());
        for (_, [a, b]) in candidates {
            if trees.find(part(a)).0 != trees.find(part(b)).0 {
                trees.join(part(a), part(b), false);
                corners.extend([point(a), point(b)]);
                ends.push([part(a), part(b)]);
            }
        }
        let faces =
            (0..ends.len() as u32).map(|bridge| [2 * bridge, 2 * bridge + 1, 2 * bridge + 1]).collect();
        let is_root = (0..bounds.len()).map(|part| trees.find(part).0 == part).collect();
        Some(Self { segments: Mesh::new(corners, faces).ok()?, ends, is_root })
    }
}
