//! A robot's spheres in cuRobo's YAML, in XRDF and in JSON, and the merge into such YAML.
#![no_main]

use std::sync::LazyLock;

use osculate::robot::{ModelFileOptions, Robot, RobotOptions, read_model};
use osculate_fuzz::{with_file, write_model};

static ARM: LazyLock<Robot> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/arm/arm.urdf");
    Robot::read(path, &RobotOptions::default()).expect("the sample arm")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = with_file("input.json", bytes, |path| read_model(path));
    with_file("input.yml", bytes, |path| {
        _ = read_model(path);
        let options = ModelFileOptions { merge: Some(path.into()), ..Default::default() };
        write_model(&ARM, &[&path.with_file_name("merged.yml")], &options);
    });
});
