//! A robot's scene, as our JSON and as MoveIt's YAML.
#![no_main]

use osculate::robot::Scene;
use osculate_fuzz::with_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["scene.json", "scene.yaml"] {
        _ = with_file(name, bytes, |path| Scene::read(path));
    }
});
