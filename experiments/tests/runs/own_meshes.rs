//! Every experiment that takes meshes, on a folder in which one is broken.

use std::collections::HashMap;
use std::process::Command;

use osculate::formats::write_mesh;
use osculate::{Vector, shapes};

#[test]
fn an_unfit_mesh_is_a_row_and_the_rest_go_on() {
    let root = tempfile::tempdir().unwrap();
    let meshes = root.path().join("meshes");
    std::fs::create_dir(&meshes).unwrap();
    let brick = shapes::cuboid(Vector::new(30.0, 20.0, 10.0)).unwrap();
    let far =
        brick.with_vertices(brick.vertices().iter().map(|p| p + Vector::repeat(1e4)).collect()).unwrap();
    write_mesh(meshes.join("=brick.obj"), &far).unwrap();
    std::fs::write(meshes.join("broken.obj"), "f 1 2 3\n").unwrap();
    for (binary, column, more) in [
        (env!("CARGO_BIN_EXE_packing"), "mesh", &["--spheres", "4"][..]),
        (env!("CARGO_BIN_EXE_monte-carlo"), "shape", &[]),
        (env!("CARGO_BIN_EXE_time-critical"), "meshes", &[]),
        (env!("CARGO_BIN_EXE_separation"), "meshes", &[]),
        (env!("CARGO_BIN_EXE_tunnelling"), "scene", &[]),
        (env!("CARGO_BIN_EXE_droplets"), "mesh", &[]),
        (env!("CARGO_BIN_EXE_push-apart"), "mesh", &[]),
        (env!("CARGO_BIN_EXE_cloth-drape"), "mesh", &["--cells", "6"]),
    ] {
        let run = |source: &str, interior: &str| {
            let mut command = Command::new(binary);
            command.current_dir(&root).args([source, "--interior", interior]).args(more);
            let done =
                command.args("--scale 0.001 --threads 1 --quick --out out".split(' ')).output().unwrap();
            let table = csv::Reader::from_path(root.path().join("out/results.csv")).unwrap();
            let rows: Vec<HashMap<String, String>> = table.into_deserialize().map(Result::unwrap).collect();
            (done.status.code(), rows)
        };
        let (status, mut rows) = run("meshes", "auto");
        let last = rows.pop().unwrap();
        assert!(
            status == Some(0) && last[column] == "broken" && last["error"].contains("line 1"),
            "{binary}"
        );
        assert!(!rows.is_empty() && rows.iter().all(|row| row["error"].is_empty()), "{binary}");
        assert!(binary.contains("push-apart") || rows[0][column].starts_with("'=brick"), "{binary}");
        assert!(rows.iter().all(|row| row.get("tunnelled").is_none_or(|count| count == "0")));
        assert_eq!(run("meshes/broken.obj", "auto").0, Some(1), "{binary}");
        if ["packing", "monte-carlo"].iter().any(|name| binary.contains(name)) {
            assert!(run("meshes/=brick.obj", "sheet").1[0]["error"].contains("a sheet has no volume"));
        }
    }
}
