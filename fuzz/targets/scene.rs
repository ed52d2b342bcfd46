//! A robot's scene, as our JSON and as MoveIt's YAML, and the sample arm at rest in it.
#![no_main]

use std::sync::LazyLock;

use osculate::robot::{Checker, Scene};
use osculate_fuzz::{ARM, with_file};

static ALONE: LazyLock<Checker> =
    LazyLock::new(|| Checker::new(&ARM, &Scene::default(), &Default::default()).expect("the sample arm"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["scene.json", "scene.yaml"] {
        let Ok(scene) = with_file(name, bytes, |path| Scene::read(path)) else { continue };
        let mut checker = ALONE.clone();
        if checker.set_scene(&scene).is_ok() {
            let nearest = checker.distance(&checker.rest()).expect("the pose at rest is one");
            assert!(nearest.is_none_or(|nearest| nearest.distance.is_finite()));
        }
    }
});
