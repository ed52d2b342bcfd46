//! `robot pack`, `measure`, `check` and `sweep`.

use std::fs;
use std::process::Command;

use crate::packing::{json, run};

fn arm() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("meshes")).unwrap();
    for name in ["arm.urdf", "arm.srdf", "scene.json", "meshes/finger.obj"] {
        fs::copy(format!("../data/arm/{name}"), folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn what_robot_pack_writes_measures_the_same_and_can_be_grown() {
    let folder = arm();
    let (here, flags) = (folder.path(), "--srdf arm.srdf --poses 500");
    let outputs = "-o s.urdf -o s.yml -o s.xrdf --curobo 0.7";
    let (_, text) = run(
        here,
        &format!("robot pack arm.urdf --spheres 16 --effort 1 --margin -0.004 {outputs} {flags} --json"),
    );
    let (packed, warning) = text.split_once("warning: ").unwrap();
    assert!(warning.contains("VAMP") && warning.lines().count() == 1, "{warning}");
    let packed: serde_json::Value = serde_json::from_str(packed).unwrap();
    assert_eq!(packed["outputs"], serde_json::json!(["s.urdf", "s.yml", "s.xrdf", "s.srdf"]));
    assert!(fs::read_to_string(here.join("s.yml")).unwrap().contains("ee_link: tool"));
    for file in ["s.urdf", "s.yml", "s.xrdf"] {
        let found = json(here, &format!("robot measure arm.urdf {file} --grow -o grown.json {flags}"));
        assert_eq!((&found["links"], &found["blocked_poses"]), (&packed["links"], &packed["blocked_poses"]));
        assert!(found["covers_surface"] == false && found["grown"]["covers_surface"] == true);
    }
}

#[test]
fn robot_commands_refuse_before_they_write() {
    let folder = arm();
    let cases = [
        ("pack arm.urdf", 2, "--spheres"),
        ("pack arm.urdf --spheres 20 --link-spheres hand=0", 2, "link `hand`"),
        ("pack arm.urdf --spheres 20 --merge a.yml -o s.json", 2, ".yml"),
        ("pack arm.urdf --spheres 20 --merge a.yml -o s.xrdf", 2, ".yml"),
        ("pack arm.urdf --spheres 20 --curobo 0.7 -o s.json", 2, ".xrdf"),
        ("pack arm.urdf --spheres 20 --curobo 0.7 --merge a.yml -o s.yml", 2, "--merge"),
        ("pack arm.urdf --max-blocked 5 -o s.json", 2, "from 0 to 1"),
        ("pack arm.urdf --spheres 3 -o s.json", 1, "at least 8"),
        ("pack arm.urdf --spheres 20 --skip Hand -o s.json", 1, "the nearest is `hand`"),
        ("pack arm.urdf --spheres 20 -o s.json -o arm.urdf", 1, "replace the input"),
        ("pack arm.urdf --spheres 20 -o s.json -o s.txt", 1, ".urdf"),
        ("measure arm.urdf arm.srdf", 1, ".yml"),
    ];
    for (line, status, cause) in cases {
        let (found, text) = run(folder.path(), &format!("robot {line}"));
        assert!(found == status && text.contains(cause), "{line}: {text}");
    }
    assert!(!folder.path().join("s.json").exists());
}

#[test]
fn packages_are_found_through_ros_s_variables() {
    let (folder, prefix) = (arm(), tempfile::tempdir().unwrap());
    let (urdf, package) = (folder.path().join("arm.urdf"), prefix.path().join("share/kit"));
    fs::create_dir_all(&package).unwrap();
    fs::rename(folder.path().join("meshes/finger.obj"), package.join("finger.obj")).unwrap();
    fs::write(package.join("package.xml"), "<name>kit</name>").unwrap();
    fs::write(&urdf, fs::read_to_string(&urdf).unwrap().replace("meshes/", "package://kit/")).unwrap();
    for (variable, is_found) in [("AMENT_PREFIX_PATH", true), ("ROS_PACKAGE_PATH", true), ("OTHER", false)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_osculate"));
        command.args(["robot", "pack", "--spheres", "8", "--poses", "0", "--no-unblock"]).arg(&urdf);
        let done = command.env(variable, prefix.path()).output().unwrap();
        assert_eq!(done.status.success(), is_found);
        assert_eq!(String::from_utf8(done.stderr).unwrap().contains("with --package kit=DIR"), !is_found);
    }
}

#[test]
fn a_gltf_shape_is_warned_of_until_its_up_axis_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("ball.csv"), "0,5,0,1").unwrap();
    json(here, "convert ball.csv -o ball.glb");
    let shape = r#"<collision><geometry><mesh filename="ball.glb"/></geometry></collision>"#;
    fs::write(here.join("r.urdf"), format!(r#"<robot name="r"><link name="a">{shape}</link></robot>"#))
        .unwrap();
    fs::write(here.join("above.json"), r#"{"links": {"a": [[0, 0, 5, 1.1]]}}"#).unwrap();
    assert!(run(here, "robot measure r.urdf above.json").1.contains("--gltf-up"));
    for (axis, covers) in [("y", true), ("z", false)] {
        let line = format!("robot measure r.urdf above.json --gltf-up {axis}");
        assert_eq!(json(here, &line)["covers_surface"], covers);
        assert!(!run(here, &line).1.contains("glTF"));
    }
}

const IN_SCENE: &str = "arm.urdf --srdf arm.srdf --scene scene.json";

#[test]
fn robot_check_takes_a_pose_in_every_form() {
    let folder = arm();
    let here = folder.path();
    let by_flag = json(here, &format!("robot check {IN_SCENE} --pose lift=1,turn=-1 --distance"));
    assert!(by_flag["colliding"] == false && by_flag["distance"].as_f64() > Some(0.0));
    let by_order = json(here, &format!("robot check {IN_SCENE} --joints lift,turn --pose 1,-1 --distance"));
    assert_eq!(by_flag, by_order);
    fs::write(here.join("cases"), r#"{"q": [1, -1], "base": [0, 0, 0]}"#).unwrap();
    let by_list = json(here, &format!("robot check {IN_SCENE} --joints lift,turn --cases cases --distance"));
    assert!((by_list["distance"].as_f64().unwrap() - by_flag["distance"].as_f64().unwrap()).abs() < 1e-12);
    assert!(by_list["gradient"][1].is_f64() && by_flag["gradient"]["turn"].is_f64());
    assert!(by_list["base_gradient"][5].is_f64());
    let hit = json(here, &format!("robot check {IN_SCENE} --pose lift=1.5 --all"));
    assert!(hit["colliding"] == true && hit["pair"][1] == "pane" && hit["pairs"][0][1] == "pane");
}

#[test]
fn robot_sweep_finds_a_thin_obstacle_between_free_poses() {
    let folder = arm();
    let sweep = |flags: &str| json(folder.path(), &format!("robot sweep {IN_SCENE} {flags}"));
    let path = "--pose lift=1,turn=0.4 --pose lift=1,turn=1.2";
    let (contact, wide) = (sweep(path), sweep(&format!("{path} --clearance 0.01")));
    assert!(contact["hit"] == true && contact["pair"][1] == "wire" && wide["pair"][1] == "wire");
    assert!(Some(0.0) < wide["time"].as_f64() && wide["time"].as_f64() < contact["time"].as_f64());
    assert_eq!(sweep(&format!("{path} --yes-or-no")), serde_json::json!({"hit": true}));
    let back = "--pose lift=1,turn=2 --pose lift=1,turn=1 --pose lift=1,turn=1 --pose lift=1,turn=2";
    assert!(sweep(back)["hit"] == false && sweep(&format!("{back} --spline"))["hit"] == true);
    assert_eq!(sweep("--pose turn=0 --pose turn=0 --base 0,0,0 --base 0,0,-1")["pair"][1], "table");
}

#[test]
fn a_wrong_pose_names_its_line_and_field_and_one_past_a_limit_gets_a_warning() {
    let folder = arm();
    for (case, status, cause) in [
        (r#"{"path": [{}, {"elbo": 1}]}"#, 1, "line 2: `path[1]`: the robot has no moving joint `elbo`"),
        (r#"{"path": [{"grip_mirror": 0}]}"#, 1, "line 2: `path[0]`: the joint `grip_mirror` mimics `grip`"),
        (r#"{"path": [[0, 1]]}"#, 1, "line 2: `path[0]`: there are 2 values, but the robot has 5"),
        (r#"{"path": [[0, NaN, 0, 0, 0]]}"#, 1, "line 2: `path[0][1]`: NaN"),
        (r#"{"path": []}"#, 1, "line 2: `path`"),
        (r#"{"path": [{}, {}], "velocities": [{}]}"#, 1, "line 2: `velocities`"),
        (r#"{"q": []}"#, 1, "line 2: `q`: unknown field"),
        (r#"{"path": [{"turn": 9, "lift": 1.8}]}"#, 0, "line 2: `lift` is 1.8, outside its limits"),
    ] {
        fs::write(folder.path().join("cases"), format!("{{\"path\": [{{}}]}}\n{case}\n")).unwrap();
        let (found, text) = run(folder.path(), &format!("robot sweep {IN_SCENE} --cases cases"));
        assert!(found == status && text.contains(cause) && !text.contains("`turn` is"), "{text}");
    }
    for flags in ["--joints lift,lift", "--joints lft", "--pose 1,2", "--mount-plane 0"] {
        assert_eq!(run(folder.path(), &format!("robot check {IN_SCENE} {flags}")).0, 2, "{flags}");
    }
}

#[test]
fn poses_to_keep_free_are_read_beside_their_scenes() {
    let folder = arm();
    let here = folder.path();
    fs::rename(here.join("scene.json"), here.join("meshes/scene.json")).unwrap();
    let lines = [
        r#"{"scene": "scene.json", "q": "folded"}"#,
        r#"{"q": {"elbow": 1}}"#,
        r#"{"scene": "scene.json", "q": {}}"#,
    ];
    fs::write(here.join("meshes/free.jsonl"), lines.join("\r\n")).unwrap();
    let flags = "--srdf arm.srdf --poses 200 --keep-free meshes/free.jsonl";
    let packed = json(here, &format!("robot pack arm.urdf --spheres 30 --effort 1 -o s.json {flags}"));
    let kept = &packed["keep_free"];
    assert!(
        kept["tasks"] == 2 && kept["blocked_poses"]["poses"] == 3 && kept["kept"] == kept["free"],
        "{kept}"
    );
    assert_eq!(&json(here, &format!("robot measure arm.urdf s.json {flags}"))["keep_free"], kept);

    for (line, cause) in
        [(r#"{"scene": "no.json", "q": {}}"#, "no.json"), (r#"{"q": {"elbo": 1}}"#, "`elbow`")]
    {
        fs::write(here.join("meshes/free.jsonl"), format!("{}\n{line}", lines[0])).unwrap();
        let (status, text) = run(here, &format!("robot pack arm.urdf --spheres 30 -o t.json {flags}"));
        assert!(status == 1 && text.contains("line 2") && text.contains(cause), "{text}");
    }
    assert!(!here.join("t.json").exists());
}
