use std::path::Path;

use osculate::compare::{CompareOptions, Comparison, Entry, JobOptions, Report};
use osculate::formats::write_mesh;
use osculate::pack::Method;
use osculate::{Vector, shapes};

pub const OCTREE: Entry = Entry::Method(Method::Octree);

pub fn options(entries: &[Entry]) -> CompareOptions {
    let job = JobOptions { precision: 0.02, effort: 1, ..JobOptions::default() };
    CompareOptions { entries: entries.to_vec(), spheres: vec![8], job, ..CompareOptions::default() }
}

pub fn files(name: &str, pattern: &Path) -> Entry {
    Entry::Files { name: name.into(), pattern: pattern.to_str().unwrap().into() }
}

/// A cube about the origin.
pub fn write_cube(path: &Path, side: f64) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    write_mesh(path, &shapes::cuboid(Vector::repeat(side)).unwrap()).unwrap();
}

/// Compares on `root/meshes`, in `root/out`. Also gives the number of jobs that ran.
pub fn run(root: &Path, options: &CompareOptions) -> (usize, Report) {
    let comparison = Comparison::open(&[root.join("meshes")], root.join("out"), options).unwrap();
    (comparison.run().unwrap(), comparison.report())
}

/// A folder with a cube of side 2 for each name in `meshes/`.
pub fn root(names: &[&str]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    names.iter().for_each(|name| write_cube(&root.path().join("meshes").join(name), 2.0));
    root
}
