//! `cloth check`, `cloth sweep` and `cloth untangle`.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// In `fall/`, a spike sinks by 2 a frame, and meets a triangle halfway from `f9` to `f10`.
fn scene() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("fall")).unwrap();
    for (frame, tip) in [(8, 3), (9, 1), (10, -1)] {
        let spike = format!("v 2 2 {tip}\nv 1 2 {0}\nv 3 2 {0}\nf 4 5 6\n", tip + 4);
        write(&format!("fall/f{frame}.obj"), &format!("v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n{spike}"));
    }
    write("seam.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 4 6 5\n");
    write("roof.obj", "v -9 -9 2.5\nv 30 -9 2.5\nv -9 30 2.5\nf 1 2 3\n");
    write("walk.npy", "");
    folder
}

/// The exit status, the output and the errors.
fn run(folder: &TempDir, line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_osculate"));
    let done = command.current_dir(folder).arg("cloth").args(line.split(' ')).output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

fn rows(folder: &TempDir, line: &str) -> Vec<Value> {
    let (status, output, errors) = run(folder, &format!("{line} --json"));
    assert_eq!(status, 0, "{errors}");
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_sequence_gives_a_row_and_files_for_each_frame() {
    let folder = scene();
    let rows = rows(&folder, "check fall --obstacle roof.obj --curves c.obj --colored c.ply");
    assert_eq!(rows.iter().map(|row| row["pairs"].clone()).collect::<Value>(), json!([[], [], [[0, 1]]]));
    assert_eq!(rows[2]["curves"], json!([[[1.75, 2.0, 0.0], [2.25, 2.0, 0.0]]]));
    assert_eq!(rows[1]["obstacles"][0]["pairs"], json!([[1, 0]]));
    assert!(std::fs::read_to_string(folder.path().join("c-00002.obj")).unwrap().contains("l 3 4"));
    assert!(run(&folder, "check c-00002.ply").1.contains("1 pair of faces meets (0 and 1)"));
    assert_eq!(
        ["fall", "fall/f9.obj"].map(|input| run(&folder, &format!("check {input} --fail-on-hit")).0),
        [3, 0]
    );
}

#[test]
fn a_seam_gets_a_warning_until_it_is_welded() {
    let folder = scene();
    for line in ["check seam.obj", "check seam.obj --first", "sweep seam.obj seam.obj"] {
        assert!(run(&folder, line).2.contains("--weld"));
        let (status, _, errors) = run(&folder, &format!("{line} --weld --fail-on-hit"));
        assert_eq!((status, errors.as_str()), (0, ""));
    }
}

#[test]
fn a_sweep_names_the_first_tangle() {
    let folder = scene();
    let answer = &rows(&folder, "sweep fall --safe-step --back-off 0.5")[0];
    assert_eq!(
        (&answer["frame"], &answer["first"]["features"]),
        (&json!(1), &json!([{"vertex": 3}, {"face": 0}]))
    );
    assert!((0.5 - 1e-6..=0.5).contains(&answer["vertex_face"][0][2].as_f64().unwrap()));
    assert!((answer["safe_step"]["fraction"].as_f64().unwrap() - 0.25).abs() < 1e-6);
    assert_eq!(rows(&folder, "sweep fall --thickness 1.5")[0]["frame"], 0);
    assert_eq!(rows(&folder, "sweep fall --obstacle roof.obj")[0]["first"]["obstacle"], 0);
    assert!(run(&folder, "sweep fall/f10.obj fall/f10.obj").2.contains("not free to begin with"));
}

#[test]
fn a_still_cloth_meets_a_moving_body() {
    let answer = &rows(&scene(), "sweep roof.obj --obstacle fall")[0];
    assert_eq!((&answer["frames"], &answer["frame"]), (&json!(3), &json!(0)));
}

#[test]
fn an_obstacle_in_the_folder_is_no_frame() {
    assert_eq!(rows(&scene(), "check fall --obstacle fall/f8.obj").len(), 2);
}

#[test]
fn a_table_marks_counts_that_were_cut_short() {
    let (_, table, _) = run(&scene(), "check fall --obstacle roof.obj --first");
    assert!(
        table.lines().any(|row| row.contains("f9.obj") && row.contains('?') && row.contains("1+")),
        "{table}"
    );
}

#[test]
fn wrong_input_gets_its_cause() {
    let folder = scene();
    for (line, status, cause) in [
        ("sweep seam.obj fall/f8.obj", 1, "its face 1 is [3, 4, 5], not [3, 5, 4]"),
        ("sweep seam.obj", 2, "two frames"),
        ("sweep fall --thickness -1", 2, "thickness"),
        ("check fell", 1, "os error 2"),
        ("check walk.npy", 2, "--faces"),
        ("check seam.obj seam.obj --obstacle fall", 1, "3 frames"),
        ("check fall --show-frame 3", 2, "no frame 3"),
        ("sweep fall --thickness 1e300", 2, "not 1e300"),
        ("check seam.obj --curves seam.obj", 1, "replace the input"),
        ("check seam.obj --colored marked.stl", 1, ".ply"),
    ] {
        let (found, _, errors) = run(&folder, line);
        assert!(found == status && errors.contains(cause), "{line}: {found}, {errors}");
    }
}

#[test]
fn check_names_the_kinds_of_curves() {
    let folder = scene();
    assert_eq!(rows(&folder, "check fall/f10.obj")[0]["curve_kinds"], json!(["border"]));
    assert!(run(&folder, "check fall/f10.obj").1.contains("(1 ending at a border)"));
}

#[test]
fn untangle_keeps_an_objs_text_and_takes_pins_by_group_index_or_file() {
    let folder = scene();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let text = read("fall/f10.obj").replace("f 1 2 3", "vt 0 1\ng floor\nf 1/1 2/1 3/1\ng spike");
    std::fs::write(folder.path().join("in.obj"), &text).unwrap();
    std::fs::write(folder.path().join("pins.txt"), "\u{feff}# the floor\r\n0.0e+00\r\n1-2\r\n").unwrap();
    for pins in ["floor", "0,1-2", "@pins.txt"] {
        let row = &rows(&folder, &format!("untangle in.obj -o out.obj --pin {pins} --fail-on-hit"))[0];
        assert_eq!(
            [&row["free"], &row["pairs_before"], &row["pairs_after"]],
            [&json!(true), &json!(1), &json!(0)]
        );
        assert!(read("out.obj").starts_with(text.split("g spike").next().unwrap()));
        assert_eq!(run(&folder, "check out.obj --fail-on-hit").0, 0);
    }
    assert!(run(&folder, "untangle fall/f9.obj -o out.obj").1.contains("unchanged"));
    assert_eq!(read("out.obj"), read("fall/f9.obj"));
    assert_eq!(
        rows(&folder, "untangle in.obj -o out.ply --from fall/f8.obj --thickness 0.1")[0]["too_near"],
        0
    );
}

#[test]
fn untangle_says_what_is_left_and_warns_of_seams() {
    let folder = scene();
    let (status, output, _) = run(&folder, "untangle fall/f10.obj -o out.obj --pin 0-5 --fail-on-hit");
    assert!(status == 3 && output.contains("Not free") && output.contains("(0 and 1)"), "{output}");
    assert!(folder.path().join("out.obj").exists());
    for from in ["", " --from seam.obj"] {
        assert!(run(&folder, &format!("untangle seam.obj -o out.obj{from}")).2.contains("--weld"));
    }
    let (status, output, errors) = run(&folder, "untangle seam.obj -o out.obj --weld");
    assert!(status == 0 && output.contains("unchanged") && errors.is_empty());
    assert!(std::fs::read_to_string(folder.path().join("out.obj")).unwrap().ends_with("f 4 6 5\n"));
}

#[test]
fn an_untangled_sequence_passes_check_and_sweep() {
    let folder = scene();
    std::fs::create_dir(folder.path().join("free")).unwrap();
    let rows = rows(&folder, "untangle fall -o free/f.obj --fail-on-hit");
    assert!(rows[1]["moved"] == 0 && rows[2]["free_step"] == true && rows[2]["output"] == "free/f-00002.obj");
    assert_eq!(
        ["check", "sweep"].map(|command| run(&folder, &format!("{command} free --fail-on-hit")).0),
        [0, 0]
    );
}

#[test]
fn untangle_refuses_bad_calls_before_it_writes() {
    let folder = scene();
    for (flags, status, words) in [
        ("-o out.stl", 1, ".obj or .ply"),
        ("-o fall/f10.obj", 1, "replace the input"),
        ("-o fall/f8.obj --from fall/f8.obj", 1, "replace the input"),
        ("-o out.obj --from fall/f10.obj", 1, "is not free"),
        ("-o out.obj --from roof.obj", 1, "has 3 vertices"),
        ("-o out.obj --pin 6", 2, "no vertex 6"),
        ("-o out.obj --pin 3-1", 2, "backwards"),
        ("-o out.obj --pin hem", 2, "no faces in a group"),
        ("-o out.obj --pin @seam.obj", 1, "not a vertex's index"),
        ("-o out.obj --layer 0-2", 2, "at least twice"),
        ("-o out.obj --thickness 99", 1, "median height"),
    ] {
        let (found, _, errors) = run(&folder, &format!("untangle fall/f10.obj {flags}"));
        assert!(
            found == status && errors.contains(words) && !folder.path().join("out.obj").exists(),
            "{flags}: {errors}"
        );
    }
}
