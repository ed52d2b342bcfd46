//! NumPy arrays, as frames of vertices and as faces.
#![no_main]

use std::path::Path;

use osculate::formats::{Frames, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::with_file("input.npy", bytes, |path| {
    for faces in [path, Path::new("builtin:box")] {
        if let Ok(frames) = Frames::open(&[path], Some(faces), &ReadOptions::default()) {
            _ = frames.read(frames.count() - 1);
        }
    }
}));
