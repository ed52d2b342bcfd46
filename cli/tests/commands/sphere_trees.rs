//! `collide` and `sweep` on sphere files, and the masses in `info` and `measure`.

use serde_json::json;

use crate::packing::{json, run};

/// Two balls of radius 1 at x = ±2, under a root.
fn dumbbell() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let levels =
        json!([{"spheres": [[0, 0, 0, 3]]}, {"spheres": [[-2, 0, 0, 1], [2, 0, 0, 1]], "parents": [0, 0]}]);
    let tree = json!({"format": "osculate.spheres", "version": 1, "levels": levels});
    std::fs::write(folder.path().join("tree.json"), tree.to_string()).unwrap();
    std::fs::write(folder.path().join("ball.csv"), "0,0,0,0.5\n").unwrap();
    folder
}

#[test]
fn a_sphere_file_is_a_body_on_either_side() {
    let folder = dumbbell();
    let ask = |line: &str| json(folder.path(), line);
    assert_eq!(ask("collide tree.json ball.csv"), json!({"colliding": false}));
    assert_eq!(ask("collide ball.csv tree.json --a 1,0,0 --pairs")["pairs"], json!([[0, 1]]));
    assert_eq!(
        ask("collide ball.csv tree.json --pairs --level-b 0"),
        json!({"colliding": false, "pairs": [[0, 0]]})
    );
    let found = ask("collide builtin:box tree.json --b 5,0,0 --distance");
    assert_eq!((&found["point_a"], &found["point_b"]), (&json!([1.0, 0.0, 0.0]), &json!([2.0, 0.0, 0.0])));

    let hit = ask("sweep builtin:box tree.json --b -6,0,0 --b-to -2,0,0");
    assert!((0.5 - 1e-5..=0.5).contains(&hit["time"].as_f64().unwrap()));
    assert_eq!((&hit["normal"], &hit["indices"][1]), (&json!([1.0, 0.0, 0.0]), &json!(1)));
    assert_eq!(ask("sweep ball.csv tree.json --a 0,5,0 --a-to 0,-5,0"), json!({"hit": false}));
}

#[test]
fn flags_that_do_not_suit_the_bodies_are_a_wrong_call() {
    let folder = dumbbell();
    for line in [
        "collide builtin:box builtin:box --pairs",
        "collide tree.json builtin:box --pairs --level-a 2",
        "collide tree.json builtin:box --pairs --level-b 0",
        "collide tree.json tree.json --trees tree.json tree.json",
    ] {
        assert_eq!(run(folder.path(), line).0, 2, "{line}");
    }
}

#[test]
fn info_and_measure_give_the_masses() {
    let folder = dumbbell();
    let mass = &json(folder.path(), "info builtin:box")["mass_properties"];
    assert!((mass["inertia"][0][0].as_f64().unwrap() - 3.0 * (1.0 + 1.5 * 1.5) / 12.0).abs() < 1e-12);
    let measures = json(folder.path(), "measure builtin:box ball.csv");
    let inertia = measures["levels"][0]["union_mass_properties"]["inertia"][2][2].as_f64().unwrap();
    assert!((inertia - std::f64::consts::PI / 60.0).abs() < 0.003);
    assert_eq!(&measures["mass_properties"], mass);
}
