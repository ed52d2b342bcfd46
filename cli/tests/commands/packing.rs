//! `info`, `pack`, `measure`, `convert` and `view`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Runs in `folder`. Gives the exit status, and the output followed by the errors.
pub fn run(folder: &Path, line: &str) -> (i32, String) {
    let done = Command::new(env!("CARGO_BIN_EXE_osculate"))
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap();
    (done.status.code().unwrap(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

pub fn json(folder: &Path, line: &str) -> Value {
    let (status, text) = run(folder, &format!("{line} --json"));
    assert_eq!(status, 0, "{text}");
    serde_json::from_str(&text).unwrap()
}

#[test]
fn info_gives_the_documented_fields() {
    let info = json(Path::new("."), "info builtin:box --scale 2");
    assert_eq!(
        (&info["triangles"], &info["closed"], &info["volume"]),
        (&12.into(), &true.into(), &24.0.into())
    );
    assert_eq!(info["bounds"][1], serde_json::json!([2.0, 1.0, 1.5]));
    assert!(json(Path::new("."), "info builtin:sheet")["volume"].is_null());
}

#[test]
fn what_pack_writes_measures_the_same_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let packed = json(
        here,
        "pack builtin:gear --branch 3 --depth 2 --effort 1 --samples 4096 -o a.json -o a.csv -o a.sph --format csv",
    );
    assert_eq!(packed["method"], "tight");
    assert_eq!(packed["outputs"], serde_json::json!(["a.json", "a.csv", "a.sph"]));
    assert_eq!(json(here, "measure builtin:gear a.json --samples 4096")["levels"], packed["levels"]);
    assert_eq!(run(here, "convert a.json -o foam.json --format foam").0, 0);
    for file in ["a.csv", "a.sph", "foam.json"] {
        let measured = json(here, &format!("measure builtin:gear {file} --samples 4096"));
        let leaves = measured["levels"].as_array().unwrap().last().unwrap();
        assert_eq!(
            (&leaves["spheres"], &leaves["covers_solid"]),
            (&packed["levels"][2]["spheres"], &true.into())
        );
    }
}

#[test]
fn the_summary_says_what_was_proven() {
    for (flags, promise) in [
        ("--method cluster --depth full", "every point of the surface lies in a sphere of each level"),
        ("--spheres 5 --margin 0.1", "the surface and the solid lies at least 0.1 inside a sphere"),
        ("--spheres 5 --margin -0.1", "lies within 0.1 of a sphere"),
        ("--max-protrusion 0.4", "the surface and the solid lies in a sphere"),
        ("--method inner", "lie inside the solid"),
    ] {
        let (status, text) =
            run(Path::new("."), &format!("pack builtin:box --effort 1 --samples 4096 {flags}"));
        assert!(status == 0 && text.contains(promise), "{text}");
    }
}

#[test]
fn bad_input_is_1_a_wrong_call_is_2_and_no_file_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (here, mesh) = (folder.path(), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    std::fs::write(here.join("good.obj"), mesh).unwrap();
    std::fs::write(here.join("bad.obj"), mesh.replace("2 3\n", "2 9\n")).unwrap();
    for (line, status, cause) in [
        ("pack bad.obj -o out.json", 1, "bad.obj, line 4"),
        ("pack good.obj -o ./good.obj", 1, "would replace the input"),
        ("pack good.obj -o nowhere/out.json", 1, "does not exist"),
        ("pack good.obj --method inner -o out.json", 1, "sheet"),
        ("measure good.obj missing.json", 1, "missing.json"),
        ("pack good.obj --spheres 0", 2, "number of spheres"),
        ("pack good.obj --effort 10", 2, "effort"),
        ("pack good.obj --spheres 4 --max-protrusion 1", 2, "cannot be used with"),
    ] {
        let (found, text) = run(here, line);
        assert!(found == status && text.contains(cause), "{line}: {found}, {text}");
    }
    assert_eq!(std::fs::read_dir(here).unwrap().count(), 2);
    assert_eq!(std::fs::read_to_string(here.join("good.obj")).unwrap(), mesh);
}

#[cfg(not(feature = "viewer"))]
#[test]
fn a_build_without_the_viewer_says_so() {
    let (status, text) = run(Path::new("."), "view builtin:box --screenshot box.png");
    assert!(status == 2 && text.contains("--no-default-features"), "{text}");
}

#[test]
fn morphit_s_json_names_the_mesh_if_its_file_is_what_was_packed() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    json(here, "convert builtin:box -o m.obj");
    for (line, is_named) in [
        ("pack m.obj --spheres 2 --effort 1 -o a.json", true),
        ("convert a.json --mesh m.obj -o b.json", true),
        ("pack m.obj --scale 2 --spheres 2 --effort 1 -o c.json", false),
    ] {
        json(here, &format!("{line} --format morphit"));
        let text = std::fs::read_to_string(here.join(line.rsplit(' ').next().unwrap())).unwrap();
        let file: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(std::path::Path::new(file["mesh_path"].as_str().unwrap()).is_file(), is_named, "{line}");
    }
}
