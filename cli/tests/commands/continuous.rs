//! `sweep` and `queries`.

use std::process::Command;

use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Runs in the project's root, with `FILE` standing for a file that holds `content`. Gives the exit
/// status, and the output followed by the errors.
fn run(line: &str, content: &str) -> (Option<i32>, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let words =
        line.split(' ').map(|word| if word == "FILE" { file.path().as_os_str() } else { word.as_ref() });
    let done = Command::new(env!("CARGO_BIN_EXE_osculate")).current_dir(ROOT).args(words).output().unwrap();
    (done.status.code(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

fn times(line: &str, content: &str) -> Vec<Option<f64>> {
    let (status, text) = run(&format!("{line} --json"), content);
    assert_eq!(status, Some(0), "{text}");
    let rounded = |answer: Value| {
        assert_eq!(answer["hit"], !answer["time"].is_null());
        answer["time"].as_f64().map(|time| (time * 1e4).round() / 1e4)
    };
    text.lines().map(|line| rounded(serde_json::from_str(line).unwrap())).collect()
}

const BOXES: &str = "sweep builtin:box builtin:box";

#[test]
fn flags_and_cases_give_the_same_motions() {
    let motions = [
        ("--a-to 0,-5,0", r#""a_to": [0, -5, 0]"#, Some(0.25)),
        ("--a-to 0,2,0 --a-to 0,0,0", r#""a_path": [[0, 2, 0], [0, 0, 0]]"#, Some(0.75)),
        (
            "--a-screw 0,-2,0,0,0,0,20,4",
            r#""a_screw": {"axis": [0, -2, 0], "angle": 20, "slide": 4}"#,
            Some(0.5),
        ),
        ("--a-to 0,1,0 --b-to 0,2,0", r#""a_to": [0, 1, 0], "b_to": [0, 2, 0]"#, Some(0.5)),
        ("--a-spin 0,-8,0,0,9,0", r#""a_spin": {"travel": [0, -8, 0], "turn": [0, 9, 0]}"#, Some(0.25)),
        ("--b-screw 0,1,0,0,0,0,9,1", r#""b_screw": {"axis": [0, 1, 0], "angle": 9, "slide": 1}"#, None),
    ];
    let mut lines = String::new();
    for (flags, fields, time) in motions {
        assert_eq!(times(&format!("{BOXES} --a 0,3,0 {flags}"), ""), [time]);
        lines += &format!("{{\"a\": [0, 3, 0], {fields}}}\n");
    }
    assert_eq!(times(&format!("{BOXES} --cases FILE"), &lines), motions.map(|motion| motion.2));
    assert_eq!(times(&format!("{BOXES} --a 0,3,0 --a-to 0,-5,0 --clearance 1"), ""), [Some(0.125)]);
    // The screw of a half turn swings around the other box.
    let turning = |flag| times(&format!("{BOXES} --a 0,0,5 --a-to 0,0,-5,0,1,0,0{flag}"), "")[0].is_some();
    assert_eq!(["", " --straight"].map(turning), [false, true]);
    assert!(run("sweep builtin:box builtin:sheet --a 0,0.2,0", "").1.contains("already touches"));
}

#[test]
fn a_wrong_case_names_its_line_and_field() {
    for (case, cause) in [
        (r#"{"a_to": [1, 2]}"#, "line 2: `a_to`: a pose has 3 numbers"),
        (r#"{"b_screw": {"axis": [0, 0, 0]}}"#, "line 2: `b_screw`: a screw's axis must not be zero"),
        (r#"{"a_screw": {"axis": [0, 0, 1], "turns": 2}}"#, "line 2: `a_screw.turns`: unknown field"),
        (
            r#"{"a_to": [1, 2, 3], "a_path": []}"#,
            "line 2: give only one of `a_to`, `a_path`, `a_screw` and `a_spin`\n",
        ),
    ] {
        let (status, text) = run(&format!("{BOXES} --cases FILE"), &format!("{{}}\n{case}\n"));
        assert!(status == Some(1) && text.contains(cause), "{text}");
    }
    for flags in ["--tolerance 0", "--clearance -1", "--a-screw 1,0,0", "--a-to 1,1,1 --cases FILE"] {
        assert_eq!(run(&format!("{BOXES} {flags}"), "{}").0, Some(2), "{flags}");
    }
}

#[test]
fn queries_are_answered_and_held_against_their_labels() {
    let faces = "queries data/queries/vertex-face.csv --kind vertex-face";
    assert_eq!(times(faces, ""), [Some(0.25), Some(0.5), None, Some(0.5), None]);
    assert_eq!(times(&format!("{faces} --until 0.3"), ""), [Some(0.25), None, None, None, None]);
    let edges = std::fs::read_to_string(format!("{ROOT}/data/queries/edge-edge.csv")).unwrap();
    assert!(run("queries FILE --kind edge-edge", &edges).1.contains("misses      0\nfalse hits  0\n"));
    let mislabelled = run("queries FILE --kind edge-edge", &edges.replace(",0\n", ",1\n")).1;
    assert!(mislabelled.contains("misses      2, first query 2"), "{mislabelled}");
}
