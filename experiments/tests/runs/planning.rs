//! `planning`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

fn run(folder: &Path, arguments: &[&str], table: &str) -> Vec<HashMap<String, String>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_planning"));
    let done =
        command.current_dir(folder).args(arguments).args(["--quick", "--out", "out"]).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    csv::Reader::from_path(folder.join("out").join(table))
        .unwrap()
        .into_deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn sampled_paths_collide_and_swept_ones_do_not() {
    let rows = run(tempfile::tempdir().unwrap().path(), &[], "summary.csv");
    let [meshes, sweep] = [&rows[1], &rows[2]];
    assert!(meshes["colliding"] != "0" && sweep["colliding"] == "0");
    assert!(sweep["solved"].parse::<u32>().unwrap() > 50);
}

#[test]
fn a_request_states_the_problem_and_a_broken_one_is_a_row() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "world:\n  collision_objects:\n  - id: post\n    primitives: [{type: box, dimensions: [0.02, 0.02, 2]}]\n    \
        primitive_poses: [{position: [0.4, 0, 0], orientation: [0, 0, 0, 1]}]\n";
    for (number, joint) in [(1, "turn"), (2, "knee")] {
        let request = format!(
            "start_state: {{joint_state: {{name: [lift, turn, tool_mount], position: [1, -1, 0]}}}}\ngoal_constraints:\n\
             - joint_constraints: [{{joint_name: {joint}, position: 1}}, {{joint_name: lift, position: 1}}]\n"
        );
        fs::write(folder.path().join(format!("scene{number}.yaml")), scene).unwrap();
        fs::write(folder.path().join(format!("request{number}.yaml")), request).unwrap();
    }
    let rows = run(
        folder.path(),
        &[concat!(env!("CARGO_MANIFEST_DIR"), "/../data/arm/arm.urdf"), "."],
        "results.csv",
    );
    assert!(rows[2]["solved"] == "true" && rows[2]["length"].parse::<f64>().unwrap() > 2.0);
    assert!(rows.len() == 4 && rows[3]["error"].contains("no moving joint `knee`"));
}
