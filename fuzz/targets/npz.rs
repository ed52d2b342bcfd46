//! NumPy archives, with frames of vertices and with faces.
#![no_main]

use osculate::cloth::CheckOptions;
use osculate::formats::SequenceFiles;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::with_file("input.npz", bytes, |path| {
    for faces in [None, Some("builtin:box".into())] {
        let files = SequenceFiles { frames: vec![path.into()], faces, ..Default::default() };
        if let Ok((mut frames, _)) = files.open() {
            for frame in [frames.count() - 1, 0] {
                _ = frames.check(frame, &CheckOptions { first: true, ..Default::default() });
            }
        }
    }
}));
