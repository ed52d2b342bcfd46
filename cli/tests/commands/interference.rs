//! `collide` and `separate`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// Runs a command on two boxes in `folder`. Gives the exit status, the output and the errors.
fn on_boxes(folder: &Path, command: &str, flags: &str) -> (i32, String, String) {
    let mut call = Command::new(env!("CARGO_BIN_EXE_osculate"));
    call.current_dir(folder).args([command, "builtin:box", "builtin:box"]).args(flags.split_whitespace());
    let done = call.output().unwrap();
    let [out, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.code().unwrap(), out, errors)
}

fn answers(folder: &Path, command: &str, flags: &str) -> Vec<Value> {
    let (status, out, errors) = on_boxes(folder, command, &format!("{flags} --json"));
    assert_eq!((status, &*errors), (0, ""));
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn with_cases(content: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cases.jsonl"), content).unwrap();
    folder
}

#[test]
fn flags_give_one_case() {
    let here = Path::new(".");
    assert_eq!(answers(here, "collide", "--a -2,0,0"), [json!({"colliding": true})]);
    assert_eq!(answers(here, "collide", "--a -2,0,0 --b 0.5,0,0,0,1,0,0 --distance")[0]["distance"], 0.5);
    let found = &answers(here, "separate", "--a 0,-0.75,0")[0];
    assert!((found["vector"][1].as_f64().unwrap() + 0.25).abs() < 1e-8);
    assert_eq!((&found["overlap_volume"], found["loops"].as_array().unwrap().len()), (&json!(0.75), 1));
    assert!(on_boxes(here, "separate", "--a 0,-0.75,0").1.contains("0.250000, a local optimum"));
    assert!(on_boxes(here, "separate", "--direction -1,0,0").1.contains("move A by (-2.00000, 0, 0)"));
}

#[test]
fn cases_keep_their_order_on_any_number_of_threads() {
    let heights = (0..5000).map(|line| 1.0 + f64::from(line) / 8.0);
    let folder = with_cases(heights.clone().map(|y| format!("{{\"a\": [0, {y}, 0]}}\n")).collect::<String>());
    for threads in [1, 3] {
        let found =
            answers(folder.path(), "collide", &format!("--cases cases.jsonl --distance --threads {threads}"));
        assert!(found.iter().map(|answer| answer["distance"].as_f64().unwrap() + 1.0).eq(heights.clone()));
    }
}

#[test]
fn cases_read_alike_however_they_are_saved() {
    let text = "\u{feff}{\"a\": [3, 0, 0]}\r\n\r\n  {}";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [text.as_bytes(), &wide, text.replace('\n', "").as_bytes()] {
        let (_, out, _) = on_boxes(with_cases(content).path(), "collide", "--cases cases.jsonl");
        assert_eq!(out, "Line 1: Apart.\nLine 3: Colliding.\n");
    }
}

#[test]
fn a_wrong_case_names_its_line_and_field() {
    for (line, cause) in [
        (r#"{"c": [0, 0, 0]}"#, "unknown field `c`"),
        (r#"{"b": [0, 0]}"#, "`b`: a pose has 3 numbers"),
        (r#"{"a": [0, "0", 0]}"#, "`a[1]`"),
        (r#"{"a": [0, 0, 0]"#, "the line ends"),
        (r#"{"direction": [0, 0, 0]}"#, "the direction"),
        (r#"{"direction": [0, 0, 0, 1]}"#, "three numbers"),
        ("[0, 0, 0]", "one JSON object"),
    ] {
        let (status, _, errors) =
            on_boxes(with_cases(format!("{{}}\n\n{line}\n")).path(), "separate", "--cases cases.jsonl");
        assert!(
            status == 1 && errors.contains("cases.jsonl, line 3: ") && errors.contains(cause),
            "{errors}"
        );
    }
}

#[test]
fn a_wrong_call_has_status_2() {
    for (command, flags) in [
        ("collide", "--a 1,2"),
        ("collide", "--a 0,0,0 --cases none.jsonl"),
        ("collide", "--tests 5"),
        ("separate", "--direction 0,0,0"),
        ("separate", "--cases none.jsonl --screenshot none.png"),
    ] {
        assert_eq!(on_boxes(Path::new("."), command, flags).0, 2, "{flags}");
    }
}

#[test]
fn trees_stop_early_on_the_safe_side_and_must_cover() {
    let folder = tempfile::tempdir().unwrap();
    for (name, radius) in [("wide.csv", 2), ("narrow.csv", 1)] {
        std::fs::write(folder.path().join(name), format!("0,0,0,{radius}\n")).unwrap();
    }
    for (budget, colliding, verdict) in
        [("--tests 2", true, "undecided"), ("--time-limit 60", false, "apart")]
    {
        let found =
            &answers(folder.path(), "collide", &format!("--a 0,1.1,0 --trees wide.csv wide.csv {budget}"))[0];
        assert_eq!((&found["colliding"], &found["verdict"]), (&json!(colliding), &json!(verdict)));
    }
    let (status, _, errors) = on_boxes(folder.path(), "collide", "--trees wide.csv narrow.csv");
    assert!(status == 1 && errors.contains("narrow.csv: the spheres do not cover"), "{errors}");
}

#[test]
fn a_gap_is_proven_or_said_not_to_be() {
    let (here, turned) = (Path::new("."), "--a 0.3,0.2,0.1,0.5,0.1,0.3,0.8");
    let found = &answers(here, "separate", &format!("{turned} --gap 0.001"))[0];
    assert_eq!(found["proven"], true);
    assert!(on_boxes(here, "separate", &format!("{turned} --gap 0.001")).1.contains("proven within"));
    assert!(
        on_boxes(here, "separate", &format!("{turned} --gap 0.001 --budget 5")).1.contains("ran out of work")
    );
    for flags in ["--gap 0", "--gap 0.1 --direction 1,0,0", "--budget 5"] {
        assert_eq!(on_boxes(here, "separate", flags).0, 2, "{flags}");
    }
}

#[test]
fn signed_distances_thresholds_and_trajectories() {
    let heights = [1.5, 1.49, 1.0, 0.99, 0.98, 1.25];
    let folder = with_cases(heights.map(|y| format!("{{\"a\": [0.1, {y}, 0.2]}}\n")).concat());
    let ask = |flags: &str| answers(folder.path(), "collide", &format!("--cases cases.jsonl {flags}"));
    for flags in ["--signed", "--signed --trajectory", "--signed --gap 0.01 --trajectory"] {
        for (found, height) in ask(flags).iter().zip(heights) {
            assert!((found["distance"].as_f64().unwrap() + 1.0 - height).abs() < 1e-7, "{flags}: {found}");
            assert!((found["gradient_b"][1].as_f64().unwrap() + 1.0).abs() < 1e-7, "{flags}: {found}");
        }
    }
    assert_eq!(ask("--distance --trajectory")[4]["distance"], 0.0);
    assert_eq!(ask("--within 0.3"), heights.map(|y| json!({"within": y < 1.3})));
    for flags in
        ["--within=-1", "--within 1 --distance", "--signed --distance", "--signed --trajectory", "--gap 0.1"]
    {
        assert_eq!(on_boxes(folder.path(), "collide", flags).0, 2, "{flags}");
    }
}
