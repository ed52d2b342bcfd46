//! The numbers in the names of frames, a name on each line. Ordering them loses none.
#![no_main]

#[path = "../../src/formats/frames/names.rs"]
mod names;

use std::path::PathBuf;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut given: Vec<PathBuf> = text.lines().map(PathBuf::from).collect();
    given.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    for order in [names::sort, names::undo_glob] {
        let mut paths = given.clone();
        order(&mut paths);
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        assert_eq!(paths, given);
    }
});
