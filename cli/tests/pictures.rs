//! The tutorial's picture can be taken. Its other commands need no viewer, and `python/tests/test_docs.py` runs them.

#![cfg(feature = "viewer")]

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "needs a graphics adapter"]
fn the_tutorial_packs_a_tree_and_takes_its_picture() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::copy(root.join("data/figure.obj"), folder.path().join("data/figure.obj")).unwrap();
    let page = fs::read_to_string(root.join("docs/tutorial.md")).unwrap();
    let commands =
        page.lines().filter_map(|line| line.trim_start_matches([' ', '$']).strip_prefix("osculate "));
    for command in commands.filter(|command| command.starts_with("pack ") || command.contains("--screenshot"))
    {
        let mut osculate = Command::new(env!("CARGO_BIN_EXE_osculate"));
        let output = osculate.args(command.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    }
    assert!(fs::read(folder.path().join("tree.png")).unwrap().starts_with(b"\x89PNG"));
}
