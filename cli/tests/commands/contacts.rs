//! `contacts`, and `sweep --leave`.

use std::process::Command;

use serde_json::Value;

/// The exit status, and the output followed by the errors.
fn run(line: &str) -> (Option<i32>, String) {
    let done = Command::new(env!("CARGO_BIN_EXE_osculate")).args(line.split(' ')).output().unwrap();
    (done.status.code(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

fn answer(line: &str) -> Value {
    serde_json::from_str(&run(&format!("{line} --json")).1).unwrap()
}

#[test]
fn contacts_are_listed_within_the_distance() {
    let line = "contacts builtin:box builtin:box --a 0.5,1.25,0";
    assert_eq!(run(line).1, "0 contacts.\n");
    let found = answer(&format!("{line} --within 0.5"));
    let found = found["contacts"].as_array().unwrap();
    assert!(
        found.len() == 4
            && found.iter().all(|c| c["distance"] == 0.25 && c["normal"][1] == 1.0 && c["id"].is_u64())
    );
    assert_eq!(run(&format!("{line} --within -1")).0, Some(2));
    assert_eq!(run("contacts spheres.json builtin:box").0, Some(2));
}

#[test]
fn leave_frees_only_what_comes_no_closer() {
    let hit = |flags: &str| {
        answer(&format!("sweep builtin:box builtin:box --a 0,1,0 --a-to {flags}"))["hit"] == true
    };
    assert_eq!(
        ["3,1,0", "3,1,0 --leave", "0,2,0 --leave", "0,0,0 --leave"].map(hit),
        [true, false, false, true]
    );
    assert_eq!(run("sweep spheres.json builtin:box --leave").0, Some(2));
}
