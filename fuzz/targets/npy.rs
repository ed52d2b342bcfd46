//! NumPy arrays, as frames of vertices and as faces.
#![no_main]

use std::path::Path;

use osculate::cloth::CheckOptions;
use osculate::formats::SequenceFiles;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::with_file("input.npy", bytes, |path| {
    for faces in [path, Path::new("builtin:box")] {
        let files =
            SequenceFiles { frames: vec![path.into()], faces: Some(faces.into()), ..Default::default() };
        if let Ok((mut frames, _)) = files.open() {
            _ = frames.check(frames.count() - 1, &CheckOptions { first: true, ..Default::default() });
        }
    }
}));
