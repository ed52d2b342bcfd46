//! Files that a release wrote open whole, with the values that they hold.
//!
//! Each folder is named after the commit that wrote it, and is never written again. From the root:
//!
//! ```text
//! osculate pack box-with-unused-vertex.obj --branch 2 --depth 2 --effort 1 -o tree.json -o tree.sph -o tree.csv
//! osculate robot pack data/arm/arm.urdf --spheres 10 --effort 1 --poses 100 -o arm.json -o arm.yml -o arm.urdf
//! osculate compare data/box.obj --spheres 2 --methods tight,cluster --effort 1 --out comparison
//! ```
//!
//! The viewer's tests open a camera of the same commit.

use std::fs;
use std::path::{Path, PathBuf};

use osculate::Sphere;
use osculate::compare::{CompareOptions, Comparison, Entry, JobOptions, Pictures};
use osculate::formats::{SphereFileOptions, read_mesh, read_spheres};
use osculate::pack::Method;
use osculate::robot::{self, Robot, RobotMeasureOptions, RobotOptions, read_model};
use osculate::spheres::prove_cover;

fn stored(name: &str) -> PathBuf {
    Path::new("tests/released/42792a3").join(name)
}

#[test]
fn a_sphere_tree_opens_in_each_format() {
    let mesh = read_mesh(stored("box-with-unused-vertex.obj")).unwrap();
    let read = |name| read_spheres(stored(name), &SphereFileOptions::for_mesh(&mesh)).unwrap();
    let tree = read("tree.json");
    assert_eq!(Vec::from_iter(tree.levels().iter().map(|level| level.spheres.len())), [1, 2, 4]);
    assert_eq!(tree.levels()[2].parents, [0, 0, 1, 1]);
    let first = [0.5000000016474805, -3.852815561718884e-14, 0.375892014019606, 0.7999735324048526];
    assert_eq!(tree.leaves()[0], Sphere::from(first));
    assert_eq!(prove_cover(&mesh, tree.leaves()).unwrap().covers_solid, Some(true));
    assert_eq!(read("tree.csv").leaves(), tree.leaves());
    // This one is centred on the faces, 4 units from the centre of all vertices.
    assert_eq!(read("tree.sph"), tree);
}

#[test]
fn a_robot_s_spheres_open_in_each_format() {
    let model = read_model(stored("arm.json")).unwrap();
    assert_eq!((model.links.len(), model.links.values().flatten().count()), (7, 10));
    assert_eq!(model.links["hand"], [Sphere::from([0.0, 0.0, 0.05, 0.060415229870393224])]);
    for name in ["arm.yml", "arm.urdf"] {
        assert_eq!(read_model(stored(name)).unwrap().links, model.links, "{name}");
    }
    let arm = Robot::read("data/arm/arm.urdf", &RobotOptions::default()).unwrap();
    let options = RobotMeasureOptions { poses: 0, ..Default::default() };
    assert!(robot::measure(&arm, &model, &options).unwrap().covers_surface);
}

#[test]
fn a_comparison_resumes_with_its_rows() {
    let folder = tempfile::tempdir().unwrap();
    for kind in ["rows", "spheres"] {
        fs::create_dir(folder.path().join(kind)).unwrap();
        for file in stored("comparison").join(kind).read_dir().unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(kind).join(file.file_name())).unwrap();
        }
    }
    let options = CompareOptions {
        entries: [Method::Tight, Method::Cluster].map(Entry::Method).into(),
        spheres: vec![2, 3],
        job: JobOptions { effort: 1, ..Default::default() },
        ..Default::default()
    };
    let comparison = Comparison::open(&["data/box.obj"], folder.path(), &options).unwrap();
    assert_eq!(Vec::from_iter(comparison.pending().iter().map(|job| job.budget)), [3, 3]);
    assert_eq!(comparison.run().unwrap(), 2);
    let report = comparison.report();
    assert_eq!((report.rows.len(), report.rows[0].waste), (4, Some(1.55378384185975)));
    assert_eq!(report.rows[1].seconds, Some(0.000024927));
    assert!(report.rows[0].effort == Some(1) && report.rows.iter().all(|row| row.false_body > Some(0.0)));
    let spheres = [0.5, -0.5].map(|x| Sphere::from([x, 0.0, 0.0, 1.0307764064583245]));
    assert_eq!(comparison.packing(&report.rows[1]).unwrap(), spheres);
    report.write(folder.path(), &Pictures::default()).unwrap();
}
