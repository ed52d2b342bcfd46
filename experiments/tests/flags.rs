//! With the viewer built in, each experiment has more flags, which must not clash with its own.

use std::path::Path;
use std::process::Command;

/// In a debug build, clap refuses a clash as it parses.
#[test]
fn every_experiment_has_well_formed_flags() {
    let built = Path::new(env!("CARGO_BIN_EXE_packing"));
    for source in std::fs::read_dir("src/bin").unwrap() {
        let source = source.unwrap().path();
        let done =
            Command::new(built.with_file_name(source.file_stem().unwrap())).arg("--help").output().unwrap();
        assert!(done.status.success(), "{source:?}: {}", String::from_utf8_lossy(&done.stderr));
    }
}
