//! What the fuzz targets share. A reader may refuse its input, but must not panic, hang or run out of memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use osculate::formats::{SphereFileOptions, read_mesh, read_spheres, write_spheres};
use osculate::robot::{ModelFileOptions, ModelFiles, Robot, RobotOptions, SphereModel, read_model};
use osculate::{Aabb, Point, Sphere};

/// The folder of the sample arm.
pub const ARM_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/arm");

/// The sample arm, with its SRDF.
pub static ARM: LazyLock<Robot> = LazyLock::new(|| {
    let options = RobotOptions { srdf: Some(format!("{ARM_FOLDER}/arm.srdf").into()), ..Default::default() };
    Robot::read(format!("{ARM_FOLDER}/arm.urdf"), &options).expect("the sample arm")
});

/// Calls `read` on a file called `name` that holds `bytes`, in a folder of its own.
pub fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join(name);
    fs::write(&path, bytes).expect("room for the input");
    read(&path)
}

/// Reads a mesh in the format that `name` ends in.
pub fn mesh(name: &str, bytes: &[u8]) {
    if let Ok(mesh) = with_file(name, bytes, |path| read_mesh(path)) {
        assert!(mesh.area().is_finite());
    }
}

/// Reads spheres in the format that `name` ends in. Whatever is read must survive our own format.
pub fn spheres(name: &str, bytes: &[u8]) {
    let mesh_bounds = Some(Aabb::around([Point::origin(), Point::new(1.0, 2.0, 3.0)]));
    let options = SphereFileOptions { mesh_bounds, ..Default::default() };
    with_file(name, bytes, |path| {
        if let Ok(tree) = read_spheres(path, &options) {
            let copy = path.with_file_name("copy.json");
            write_spheres(&copy, &tree, &options).expect("a tree can be written");
            assert_eq!(read_spheres(&copy, &options).expect("our format reads back"), tree);
        }
    });
}

/// Reads a robot's spheres in the format of `path`. Whatever is read must survive our own format.
pub fn model(path: &Path) {
    let Ok(model) = read_model(path) else { return };
    let copy = path.with_file_name("copy.json");
    // This fails if the file names a link that the arm lacks.
    if ModelFiles::new(&ARM, &[&copy], &Default::default()).and_then(|files| files.write(&model)).is_ok() {
        assert_eq!(read_model(&copy).expect("our format reads back").links, model.links);
    }
}

/// Writes a sphere for each link with a shape to each of `paths`. Whatever is written must read back.
pub fn write_model(robot: &Robot, paths: &[&Path], options: &ModelFileOptions) {
    let shaped = robot.links().iter().filter(|link| link.mesh().is_some());
    let links: BTreeMap<_, _> =
        shaped.map(|link| (link.name().to_owned(), vec![Sphere::new(Point::origin(), 0.5)])).collect();
    let model = SphereModel::from(links);
    for path in paths {
        let written = ModelFiles::new(robot, &[path], options).and_then(|files| files.write(&model));
        // A merge says so when it leaves links out.
        let is_whole =
            written.is_ok_and(|files| files.warnings.iter().all(|text| !text.contains("not covered")));
        if is_whole && !model.links.is_empty() {
            let copy = read_model(path).expect("our own file reads back");
            assert!(model.links.keys().all(|link| copy.links.contains_key(link)), "a link is lost");
        }
    }
}
