use osculate::pack::{Budget, Method};
use osculate::{Level, SphereTree, Vector};

use crate::meshes::{mapped, packed};
use crate::support::*;

#[test]
fn parents_children_paths_and_faces_agree() {
    let ring = ring();
    let tree = packed(&ring, Method::Cluster, Budget::Tree { branch: 3, depth: 3 });
    for (level, Level { spheres, .. }) in tree.levels().iter().enumerate() {
        for (index, sphere) in spheres.iter().enumerate() {
            let path = tree.path_to_root(level, index);
            assert_eq!(
                (path.len(), path[0], path.get(1).copied()),
                (level + 1, index, tree.parent(level, index))
            );
            for (above, pair) in (0..level).rev().zip(path.windows(2)) {
                assert!(tree.children(above, pair[1]).contains(&(pair[0] as u32)));
            }
            let touched = Vec::from_iter((0..100).filter(|&face| ball_to_face(sphere, &ring, face) == 0.0));
            assert!(!touched.is_empty());
            assert_eq!(tree.covered_faces(&ring, level, index).unwrap(), touched);
        }
    }
}

#[test]
fn what_is_not_there_is_empty_or_an_error() {
    let ring = ring();
    let mut levels = packed(&ring, Method::Cluster, Budget::Tree { branch: 3, depth: 2 }).levels().to_vec();
    levels[1].parents.clear();
    let tree = SphereTree::new(levels).unwrap();
    assert_eq!(
        [(2, 0), (1, 0), (2, 99), (9, 0)].map(|(level, k)| tree.path_to_root(level, k).len()),
        [2, 1, 0, 0]
    );
    let elsewhere = mapped(&ring, |p| p + Vector::repeat(50.0));
    let refusal = |mesh, level, index| tree.covered_faces(mesh, level, index).unwrap_err().to_string();
    assert!(refusal(&ring, 3, 0).contains("no level 3"));
    assert!(refusal(&ring, 0, 1).contains("no sphere 1"));
    assert!(refusal(&elsewhere, 0, 0).contains("clear of the mesh"));
}
