//! The command line's files of cases.
#![no_main]

#[expect(dead_code, reason = "only the reader is called")]
#[path = "../../cli/src/failure.rs"]
mod failure;
#[path = "../../cli/src/cases/file.rs"]
mod file;

use std::collections::BTreeMap;

use osculate::Pose;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::with_file("input.jsonl", bytes, |path| {
    if let Ok(cases) = file::read::<BTreeMap<String, Pose>>(path) {
        assert!(!cases.is_empty() && cases.is_sorted_by(|a, b| a.0 < b.0));
    }
}));
