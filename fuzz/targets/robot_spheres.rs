//! A robot's spheres in cuRobo's YAML and in JSON, and the merge into such YAML.
#![no_main]

use osculate::robot::ModelFileOptions;
use osculate_fuzz::{ARM, model, with_file, write_model};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file("input.json", bytes, model);
    with_file("input.yml", bytes, |path| {
        model(path);
        let options = ModelFileOptions { merge: Some(path.into()), ..Default::default() };
        write_model(&ARM, &[&path.with_file_name("merged.yml")], &options);
    });
});
