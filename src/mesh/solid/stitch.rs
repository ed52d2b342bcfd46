//! Closes hairline cracks and T-junctions, as a CAD program leaves them between the patches that it meshes
//! one by one.
//!
//! Only the connectivity is changed: near boundary vertices are snapped together, and edges are split at
//! the vertices that lie on them. Thin seam triangles then join each true edge to its stitched path, so the
//! surface is closed exactly, whatever was snapped.

use rayon::prelude::*;

use super::shells::Shells;
use crate::bvh::Bvh;
use crate::geometry::predicates::viewing_axis;
use crate::mesh::topology::{Junctions, Topology};
use crate::narrow::closest::closest_point;
use crate::{Aabb, Mesh, Point};

/// A vertex is snapped across at most this fraction of its shortest edge, so that no detail collapses.
const LOCAL_TOLERANCE: f64 = 0.2;

/// A segment whose AABB holds more vertices than this is searched in halves.
const CROWDED: usize = 16;

/// Some of a mesh's edges, and their vertices.
struct Candidates<'a> {
    points: &'a [Point],
    edges: Vec<[u32; 2]>,
    vertices: Vec<u32>,
    bvh: Bvh,
    /// For each of the mesh's vertices, how far it may be snapped.
    tolerances: Vec<f64>,
}

impl<'a> Candidates<'a> {
    /// The edges whose number of faces passes `select`, unless there are none. No vertex is snapped over `reach`.
    fn new(mesh: &'a Mesh, topology: &Topology, reach: f64, select: impl Fn(usize) -> bool) -> Option<Self> {
        let (points, mut edges) = (mesh.vertices(), Vec::new());
        topology.for_each_edge(|edge, star| edges.extend(select(star.len()).then_some(edge)));
        edges.first()?;
        let mut vertices = edges.as_flattened().to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        let mut tolerances = vec![reach; points.len()];
        topology.for_each_edge(|edge, _| {
            let [a, b] = edge.map(|v| v as usize);
            let limit = LOCAL_TOLERANCE * (points[a] - points[b]).norm();
            (tolerances[a], tolerances[b]) = (tolerances[a].min(limit), tolerances[b].min(limit));
        });
        let bvh = Bvh::new(vertices.len(), |k| Aabb::around([points[vertices[k] as usize]]));
        Some(Self { points, edges, vertices, bvh, tolerances })
    }

    /// The edges where a surface ends: those with an odd number of faces.
    fn on_boundary(mesh: &'a Mesh, topology: &Topology, reach: f64) -> Option<Self> {
        Self::new(mesh, topology, reach, |faces| faces % 2 == 1)
    }

    /// Each free vertex in turn becomes the target of its free neighbours within `limit`, so that clusters do
    /// not chain. Returns the widest gap that was closed.
    fn snap(&self, limit: f64, targets: &mut [u32]) -> Option<f64> {
        let mut widest: Option<f64> = None;
        for vertex in self.vertices.iter().map(|&vertex| vertex as usize) {
            if targets[vertex] as usize != vertex {
                continue;
            }
            let (point, limit) = (self.points[vertex], limit.min(self.tolerances[vertex]));
            self.bvh.for_each_overlapping(&Aabb::around([point]).grown(limit), |k| {
                let other = self.vertices[k] as usize;
                let gap = (self.points[other] - point).norm();
                if other > vertex
                    && targets[other] as usize == other
                    && gap <= limit.min(self.tolerances[other])
                {
                    targets[other] = vertex as u32;
                    widest = Some(gap.max(widest.unwrap_or(0.0)));
                }
            });
        }
        widest
    }

    fn junctions(&self, hairline: f64) -> Junctions {
        let on_edge = |found: &mut Vec<u32>, edge: &[u32; 2]| {
            let [a, b] = edge.map(|v| self.points[v as usize]);
            found.clear();
            self.gather([a, b], hairline.min(LOCAL_TOLERANCE * (b - a).norm()), 12, found);
            found.retain(|&vertex| {
                let point = &self.points[vertex as usize];
                let to_end = (point - a).norm().min((point - b).norm());
                let limit = self.tolerances[vertex as usize].min(LOCAL_TOLERANCE * to_end);
                (closest_point(&[a, b, b], point) - point).norm() < limit
            });
            let along = |vertex: &u32| (self.points[*vertex as usize] - a).dot(&(b - a));
            found.sort_unstable_by(|u, v| along(u).total_cmp(&along(v)).then(u.cmp(v)));
            found.dedup();
            (!found.is_empty()).then(|| (*edge, found.clone()))
        };
        let split: Vec<_> = self.edges.par_iter().map_init(Vec::new, on_edge).flatten_iter().collect();
        split.into_iter().collect()
    }

    /// Appends at least the vertices within `margin` of a segment, which is halved at most `depth` times.
    fn gather(&self, [a, b]: [Point; 2], margin: f64, depth: u32, found: &mut Vec<u32>) {
        let (start, may_halve) = (found.len(), depth > 0 && (b - a).amax() > 4.0 * margin);
        let crowded = self.bvh.find_overlapping(&Aabb::around([a, b]).grown(margin), |k| {
            found.push(self.vertices[k]);
            may_halve && found.len() > start + CROWDED
        });
        if crowded.is_some() {
            found.truncate(start);
            let middle = nalgebra::center(&a, &b);
            self.gather([a, middle], margin, depth - 1, found);
            self.gather([middle, b], margin, depth - 1, found);
        }
    }
}

/// A welding that also snaps vertices within `reach` together, and the number of positions that it moves, if any.
///
/// The boundary shows how wide the cracks are. Other vertices are then snapped across that width too, since
/// where parts are flush, rounding closes some cracks by joining faces of different parts.
pub(super) fn snap_vertices(mesh: &Mesh, topology: &Topology, reach: f64) -> Option<(Vec<u32>, usize)> {
    let mut targets = Vec::from_iter(0..mesh.vertices().len() as u32);
    let boundary = Candidates::on_boundary(mesh, topology, reach)?;
    let widest = boundary.snap(f64::INFINITY, &mut targets)?;
    let mut has_others = false;
    topology.for_each_edge(|_, star| has_others |= star.len() % 2 == 0);
    if has_others && let Some(all) = Candidates::new(mesh, topology, reach, |_| true) {
        all.snap(4.0 * widest, &mut targets);
    }
    let moved = targets.iter().zip(0..).filter(|&(&target, vertex)| target != vertex).count();
    // A vertex that took others in the first pass may itself be taken in the second.
    let target = |&vertex: &u32| targets[targets[vertex as usize] as usize];
    Some((topology.welded.iter().map(target).collect(), moved))
}

/// Splits the edges at T-junctions, and returns whether there were any.
///
/// They need not lie on the boundary: where two parts are flush, a face of each may share an edge that their
/// neighbours divide. So all edges are searched, but only given a sign of that: a T-junction on the boundary,
/// a boundary in a mesh with duplicate faces, or neighbours that disagree in orientation.
pub(super) fn split_at_junctions(mesh: &Mesh, topology: &mut Topology) -> bool {
    let mut is_suspect = false;
    topology.for_each_edge(|_, star| is_suspect |= matches!(star, [a, b] if a.direction() == b.direction()));
    is_suspect = is_suspect
        || Candidates::on_boundary(mesh, topology, mesh.hairline()).is_some_and(|boundary| {
            topology.duplicate_faces > 0 || !boundary.junctions(mesh.hairline()).is_empty()
        });
    let all = is_suspect.then(|| Candidates::new(mesh, topology, mesh.hairline(), |_| true)).flatten();
    let junctions = all.map(|all| all.junctions(mesh.hairline())).filter(|junctions| !junctions.is_empty());
    junctions.map(|junctions| topology.split_edges(mesh, junctions)).is_some()
}

/// The seam triangles, each with its shell, and the number of edges that they join to a stitched path.
/// `exact` welds equal positions only.
pub(super) fn seams(
    mesh: &Mesh,
    exact: &[u32],
    stitched: &Topology,
    shells: &Shells,
) -> (Vec<(u32, [Point; 3])>, usize) {
    let snapped = |vertex: u32| stitched.welded[vertex as usize];
    let mut changed = Vec::new();
    for (face, corners) in mesh.faces().iter().enumerate().filter(|&(face, _)| shells.signs[face] != 0) {
        let ([a, b, c], sign) = (corners.map(|v| exact[v as usize]), i32::from(shells.signs[face]));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if snapped(from) != from || snapped(to) != to || !stitched.junctions_on(from, to).is_empty() {
                let direction = if from < to { sign } else { -sign };
                changed.push(([shells.shell_of[face], from.min(to), from.max(to)], direction));
            }
        }
    }
    changed.sort_unstable();
    let (mut seams, mut cracked_edges) = (Vec::new(), 0);
    for star in changed.chunk_by(|a, b| a.0 == b.0) {
        let ([shell, low, high], net) = (star[0].0, star.iter().map(|half_edge| half_edge.1).sum::<i32>());
        let (from, to) = if net > 0 { (low, high) } else { (high, low) };
        for _ in 0..net.abs() {
            // The polygon `to`, `from`, path cancels the true edge and leaves the stitched path in its place.
            let mut path = stitched.junctions_on(snapped(from), snapped(to)).to_vec();
            if snapped(from) > snapped(to) {
                path.reverse();
            }
            let path = [&[from, snapped(from)][..], &path, &[snapped(to)]].concat();
            let fan = path.windows(2).map(|pair| [to, pair[0], pair[1]].map(|v| mesh.vertices()[v as usize]));
            // No ray crosses a triangle without area, so exact T-junctions need no seam.
            seams.extend(fan.filter(|seam| viewing_axis(seam).is_some()).map(|seam| (shell, seam)));
            cracked_edges += 1;
        }
    }
    (seams, cracked_edges)
}
