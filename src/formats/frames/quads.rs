//! A reader picks a quad's diagonal by its shape, so a quad that folds may be triangulated differently than in
//! an earlier frame.

use crate::Mesh;
use crate::formats::polygon;

/// Whether the faces differ only as a reader would have triangulated the same quads. An edge that a remesher
/// has flipped is a true difference.
pub(super) fn differs_only_in_quad_diagonals(first: &Mesh, later: &Mesh) -> bool {
    let (before, after) = (first.faces(), later.faces());
    if before.len() != after.len() || first.vertices().len() != later.vertices().len() {
        return false;
    }
    let is_quad_at = |face: usize| {
        let Some(&[one, other]) = before.get(face..face + 2) else { return false };
        let Some(corners) = outline(one, other) else { return false };
        (0..4).any(|start| {
            let quad = [0, 1, 2, 3].map(|k| corners[(start + k) % 4]);
            [first, later].iter().all(|mesh| triangulate_quad(mesh, quad) == mesh.faces()[face..face + 2])
        })
    };
    (0..before.len())
        .filter(|&face| before[face] != after[face])
        .all(|face| is_quad_at(face) || face > 0 && is_quad_at(face - 1))
}

/// The corners around two triangles that share an edge.
fn outline(one: [u32; 3], other: [u32; 3]) -> Option<[u32; 4]> {
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    turns(one).into_iter().find_map(|[a, b, c]| {
        turns(other).into_iter().find(|turn| turn[..2] == [a, c]).map(|[_, _, d]| [a, b, c, d])
    })
}

fn triangulate_quad(mesh: &Mesh, quad: [u32; 4]) -> Vec<[u32; 3]> {
    let fan: Vec<[u32; 3]> = polygon::fan(&quad).collect();
    match polygon::is_fan_valid(mesh.vertices(), &fan) {
        true => fan,
        false => polygon::triangulate(mesh.vertices(), &quad, &[]).unwrap_or_default(),
    }
}
