//! The command line's poses and paths of a robot, and the sample arm along them in its scene.
#![no_main]
#![expect(dead_code, reason = "only the readers are called")]

#[path = "../../cli/src/failure.rs"]
mod failure;
#[path = "../../cli/src/cases/file.rs"]
mod file;
#[path = "../../cli/src/output.rs"]
mod output;
#[path = "../../cli/src/commands/robot/paths.rs"]
mod paths;
#[path = "../../cli/src/commands/robot/poses.rs"]
mod poses;

use std::sync::LazyLock;

use osculate::robot::{Checker, CheckerOptions, Scene};
use osculate_fuzz::{ARM, ARM_FOLDER, with_file};

/// With a fixed base, and with one that moves.
static CHECKERS: LazyLock<[Checker; 2]> = LazyLock::new(|| {
    let scene = Scene::read(format!("{ARM_FOLDER}/scene.json")).expect("the sample scene");
    [false, true].map(|moving_base| {
        let options = CheckerOptions { moving_base, ..Default::default() };
        Checker::new(&ARM, &scene, &options).expect("the sample arm")
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let cases = with_file("input.jsonl", bytes, file::read::<paths::WrittenPath>);
    for (line, written) in cases.unwrap_or_default() {
        let checker = &CHECKERS[usize::from(!written.base.is_empty())];
        let mut reader = poses::PoseReader::new(&ARM, &[], checker.rest()).expect("no joint is named");
        let Ok(rows) = paths::PathRows::new(written, line, &mut reader) else { continue };
        let Ok(path) = rows.path(checker.width(), line % 2 == 0) else { continue };
        let Ok(contact) = checker.sweep(&path, &Default::default()) else { continue };
        // A sweep is never late, so all is free before its contact.
        let time = contact.map_or(1.0, |contact| contact.time);
        assert!((0.0..=1.0).contains(&time));
        if let Ok(Some(pair)) = checker.pose_on(&path, time / 2.0).and_then(|pose| checker.collide(&pose)) {
            assert!(time == 0.0, "{pair:?} collide before {time}");
        }
    }
});
