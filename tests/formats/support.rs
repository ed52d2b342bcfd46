use std::collections::HashMap;
use std::fmt::Debug;
use std::io::Write;
use std::path::Path;

use osculate::formats::{SphereFileOptions, read_mesh, read_mesh_with_warnings, read_spheres};
use osculate::{Aabb, Mesh, Result, SphereTree};

/// A file in a folder of its own, for tests that put more beside it.
pub fn with_file<T>(name: &str, content: impl AsRef<[u8]>, work: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    work(&path)
}

/// A file whose name ends in `name`. Without a folder it is cheap enough to make thousands.
pub fn with_lone_file<T>(name: &str, content: impl AsRef<[u8]>, work: impl FnOnce(&Path) -> T) -> T {
    let mut file = tempfile::NamedTempFile::with_suffix(name).unwrap();
    file.write_all(content.as_ref()).unwrap();
    work(file.path())
}

pub fn mesh(name: &str, content: impl AsRef<[u8]>) -> Result<Mesh> {
    with_lone_file(name, content, |path| read_mesh(path))
}

/// A mesh, and its warnings as one text.
pub fn warned_mesh(name: &str, content: impl AsRef<[u8]>) -> (Mesh, String) {
    let (mesh, warnings) =
        with_lone_file(name, content, |path| read_mesh_with_warnings(path, &Default::default())).unwrap();
    (mesh, warnings.concat())
}

/// Options for a mesh whose box is centred on `center`.
pub fn centered(center: [f64; 3]) -> SphereFileOptions {
    SphereFileOptions { mesh_bounds: Some(Aabb::around([center.into()])), ..Default::default() }
}

pub fn spheres(name: &str, content: impl AsRef<[u8]>) -> Result<SphereTree> {
    with_lone_file(name, content, |path| read_spheres(path, &centered([0.0; 3])))
}

pub fn rows(tree: &SphereTree) -> Vec<[f64; 4]> {
    tree.leaves().iter().map(|&sphere| sphere.into()).collect()
}

pub fn points(mesh: &Mesh) -> Vec<[f64; 3]> {
    mesh.vertices().iter().map(|&point| point.into()).collect()
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    assert!(!message.contains(char::is_control), "{message:?} is not one plain line");
}

#[track_caller]
pub fn assert_near(found: &Mesh, expected: &[[f64; 3]]) {
    let near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-12;
    let found = points(found);
    assert_eq!(found.len(), expected.len());
    assert!(found.as_flattened().iter().zip(expected.as_flattened()).all(near), "{found:?}");
}

/// The directed edges that no opposite edge cancels, in order.
pub fn boundary(mesh: &Mesh) -> Vec<(u32, u32)> {
    let mut counts = HashMap::new();
    for &[a, b, c] in mesh.faces() {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *counts.entry((from, to)).or_insert(0) += 1;
            *counts.entry((to, from)).or_insert(0) -= 1;
        }
    }
    let mut edges: Vec<_> =
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(edge, _)| edge).collect();
    edges.sort_unstable();
    edges
}
