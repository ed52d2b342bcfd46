//! Counts the faces that meet another anywhere but at a shared corner or edge.
//!
//! Two faces with no common edge intersect exactly if one has an edge that meets the other and has none
//! of its corners. So each edge is tested against the OBB tree, and skips the subtrees in which every
//! face has one of its ends. The n faces around a vertex then cost n log n, not n².

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::topology::Topology;
use crate::Mesh;
use crate::bvh::Child;
use crate::bvh::oriented::BoxTree;
use crate::narrow::adjacent::faces_intersect;
use crate::narrow::degenerate::segment_intersects_triangle;

pub(super) fn count_intersecting_faces(mesh: &Mesh, topology: &Topology, has_area: &[bool]) -> usize {
    let (tree, corners) = (mesh.box_tree(), |face| topology.corners(mesh, face));
    let counts = |face: usize| has_area[face] && topology.kept[face];
    let found: Vec<AtomicBool> = has_area.iter().map(|_| AtomicBool::new(false)).collect();
    let mark = |face: usize| found[face].store(true, Relaxed);

    let (mut edges, mut stars) = (Vec::new(), Vec::new());
    topology.for_each_edge(|edge, star| {
        let start = stars.len();
        stars.extend(star.iter().map(|half_edge| half_edge.face()).filter(|&face| counts(face)));
        for &face in &stars[start..] {
            let is_folded_onto = |&other: &usize| {
                corners(other).iter().any(|corner| !corners(face).contains(corner))
                    && faces_intersect(mesh.vertices(), corners(face), corners(other))
            };
            if stars[start..].iter().any(is_folded_onto) {
                mark(face);
            }
        }
        edges.extend((start < stars.len()).then_some((edge, start..stars.len())));
    });

    let common =
        fold_nodes(tree, |face| corners(face).map(Some), |a, b| a.map(|v| v.filter(|_| b.contains(&v))));
    let search = |edge: &[u32; 2], skip: &dyn Fn(usize) -> bool, accept: &dyn Fn(usize) -> bool| {
        let ends = edge.map(|v| &mesh.vertices()[v as usize]);
        let is_adjacent = |node: usize| edge.iter().any(|&v| common[node].contains(&Some(v)));
        let meets = |face: usize| {
            !corners(face).iter().any(|v| edge.contains(v))
                && counts(face)
                && segment_intersects_triangle(ends, &mesh.triangle(face))
        };
        tree.find_on_segment(ends, |node| is_adjacent(node) || skip(node), |face| meets(face) && accept(face))
    };
    // One hit settles an edge's own faces. The edges that had one then look for the faces still unmarked,
    // which spares a mesh that intersects itself everywhere the list of all pairs.
    let piercing: Vec<_> =
        edges.par_iter().filter(|(edge, _)| search(edge, &|_| false, &|_| true).is_some()).collect();
    piercing.iter().flat_map(|(_, star)| &stars[star.clone()]).for_each(|&face| mark(face));
    let settled = fold_nodes(tree, |face| found[face].load(Relaxed) || !counts(face), |a, b| a && b);
    piercing.par_iter().for_each(|(edge, _)| {
        search(edge, &|node| settled[node], &|face| {
            mark(face);
            false
        });
    });
    found.iter().filter(|found| found.load(Relaxed)).count()
}

/// For each node, the values of its faces merged into one.
fn fold_nodes<T: Copy + Default>(
    tree: &BoxTree,
    of_face: impl Fn(usize) -> T,
    merge: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut values = vec![T::default(); tree.nodes.len()];
    for (index, node) in tree.nodes.iter().enumerate().rev() {
        let children = (0..node.used().count_ones() as usize).map(|lane| match node.child(lane) {
            Child::Node(child) => values[child],
            Child::Item(face) => of_face(face),
        });
        values[index] = children.reduce(&merge).unwrap_or_default();
    }
    values
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Point;
    use crate::geometry::predicates::viewing_axis;
    use crate::random::generator;

    #[test]
    fn the_count_equals_that_of_all_pairs() {
        let mut rng = generator(13, 0);
        for case in 0..600 {
            let (steps, count) = ([[4, 4, 4], [9, 9, 1], [1000, 1000, 3]][case % 3], 3 + case as u32 % 80);
            let mut vertices = Vec::from_iter(
                (0..count).map(|_| Point::from(steps.map(|n| f64::from(rng.random_range(0..n))))),
            );
            // Faces join vertices that are close along x, or fan out from the first.
            vertices.sort_by(|a, b| a.x.total_cmp(&b.x));
            let faces = (0..count / 2).map(|_| {
                let first = rng.random_range(0..count - 2);
                [if case % 2 == 0 { first } else { 0 }, first + 1, first + 2]
            });
            let mesh = Mesh::new(vertices, faces.collect()).unwrap();
            let topology = Topology::new(&mesh);
            let has_area = Vec::from_iter(mesh.triangles().map(|corners| viewing_axis(&corners).is_some()));
            let faces = (0..has_area.len()).filter(|&face| has_area[face] && topology.kept[face]);
            let faces = Vec::from_iter(faces.map(|face| topology.corners(&mesh, face)));
            let intersects = |a: &&[u32; 3]| {
                faces
                    .iter()
                    .any(|b| b.iter().any(|v| !a.contains(v)) && faces_intersect(mesh.vertices(), **a, *b))
            };
            let expected = faces.iter().filter(intersects).count();
            assert_eq!(count_intersecting_faces(&mesh, &topology, &has_area), expected, "case {case}");
        }
    }
}
