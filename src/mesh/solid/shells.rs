//! Groups faces into consistently oriented shells, and finds each shell's boundary loops.

use foldhash::{HashMap, HashMapExt};

use super::patches::Patches;
use crate::geometry::triangle;
use crate::mesh::topology::{Sets, Topology};
use crate::{Aabb, Mesh, Point};

/// A consistently oriented patch, or several open ones that end on common edges.
pub(super) struct Shell {
    pub bounds: Aabb,
    pub area: f64,
    /// The part of that which the mesh has in both orientations.
    pub two_sided_area: f64,
    /// The signed volume of the faces' cones on `apex`.
    pub volume: f64,
    pub apex: Point,
}

pub(super) struct Shells {
    pub shells: Vec<Shell>,
    /// Each face's shell; meaningless where the sign is 0.
    pub shell_of: Vec<u32>,
    /// For each face: 1 to keep its orientation, -1 to turn it, 0 if it is left out.
    pub signs: Vec<i8>,
    /// See [`Patches::signs_before_guessing`].
    pub signs_before_guessing: Option<Vec<i8>>,
    /// Directed boundary edges as shell, from, to; sorted.
    boundary: Vec<[u32; 3]>,
}

impl Shells {
    pub fn new(mesh: &Mesh, topology: &Topology) -> Self {
        let Patches { mut sets, signs, signs_before_guessing } = Patches::new(mesh, topology);
        let boundary = boundary_edges(topology, &signs, &mut sets);
        let (mut shells, mut shell_of) = (Vec::new(), vec![0; signs.len()]);
        for (face, corners) in mesh.triangles().enumerate().filter(|&(face, _)| signs[face] != 0) {
            let root = sets.find(face).0;
            if root == face {
                shell_of[face] = shells.len() as u32;
                shells.push(Shell {
                    bounds: Aabb::EMPTY,
                    area: 0.0,
                    two_sided_area: 0.0,
                    volume: 0.0,
                    apex: corners[0],
                });
            }
            shell_of[face] = shell_of[root];
            let shell = &mut shells[shell_of[face] as usize];
            shell.bounds = shell.bounds.merged(&Aabb::around(corners));
            shell.area += triangle::area(&corners);
            shell.volume += f64::from(signs[face]) * triangle::cone_volume(&corners, &shell.apex);
        }
        for face in topology.two_sided_faces() {
            shells[shell_of[face] as usize].two_sided_area += triangle::area(&mesh.triangle(face));
        }
        let mut boundary: Vec<_> =
            boundary.into_iter().map(|[face, a, b]| [shell_of[face as usize], a, b]).collect();
        boundary.sort_unstable();
        Self { shells, shell_of, signs, signs_before_guessing, boundary }
    }

    /// Signs that rest on no guess.
    pub fn sure_signs(&self) -> &[i8] {
        self.signs_before_guessing.as_deref().unwrap_or(&self.signs)
    }

    /// The number of shells with a boundary.
    pub fn open_count(&self) -> usize {
        self.boundary.chunk_by(|a, b| a[0] == b[0]).count()
    }

    /// Visits each boundary loop, in the direction of its shell's faces. No loop repeats a vertex.
    pub fn for_each_loop(&self, mut visit: impl FnMut(usize, &[u32])) {
        let (mut path, mut position) = (Vec::new(), HashMap::new());
        for edges in self.boundary.chunk_by(|a, b| a[0] == b[0]) {
            // At the first edge from each vertex: how many of that vertex's edges are used.
            let mut used = vec![0; edges.len()];
            for &[shell, start, _] in edges {
                let mut vertex = start;
                loop {
                    if let Some(&first) = position.get(&vertex) {
                        visit(shell as usize, &path[first..]);
                        path.drain(first..).for_each(|passed| _ = position.remove(&passed));
                    }
                    let first = edges.partition_point(|edge| edge[1] < vertex);
                    // As many edges leave a vertex as enter it, so the walk can end only at its start.
                    let Some(next) = edges.get(first + used[first]).filter(|edge| edge[1] == vertex) else {
                        break;
                    };
                    used[first] += 1;
                    position.insert(vertex, path.len());
                    path.push(vertex);
                    vertex = next[2];
                }
            }
        }
    }
}

/// Joins patches that end on a common edge, and returns the boundary of the oriented faces: the
/// half-edges that do not cancel, as face, from, to.
fn boundary_edges(topology: &Topology, signs: &[i8], patches: &mut Sets) -> Vec<[u32; 3]> {
    let (mut boundary, mut joins, mut nets) = (Vec::new(), Vec::new(), Vec::new());
    topology.for_each_edge(|[low, high], star| {
        let direction = |k: usize| i32::from(star[k].direction() * signs[star[k].face()]);
        if star.len() == 2 && direction(0) != direction(1) {
            return;
        }
        nets.clear();
        nets.extend((0..star.len()).map(|k| (patches.find(star[k].face()).0, direction(k))));
        nets.sort_unstable();
        let (mut first_open, mut total) = (None, 0i32);
        for of_patch in nets.chunk_by(|a, b| a.0 == b.0) {
            let net: i32 = of_patch.iter().map(|entry| entry.1).sum();
            if net != 0 {
                total += net;
                let first = *first_open.get_or_insert(of_patch[0].0);
                joins.extend((first != of_patch[0].0).then_some((first, of_patch[0].0)));
            }
        }
        if let Some(face) = first_open.map(|face| face as u32) {
            let edge = if total > 0 { [face, low, high] } else { [face, high, low] };
            boundary.extend(std::iter::repeat_n(edge, total.unsigned_abs() as usize));
        }
    });
    joins.into_iter().for_each(|(a, b)| patches.join(a, b, false));
    boundary
}
