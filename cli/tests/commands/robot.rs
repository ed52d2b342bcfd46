//! `robot pack` and `robot measure`.

use std::fs;
use std::process::Command;

use crate::packing::{json, run};

fn arm() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("meshes")).unwrap();
    for name in ["arm.urdf", "arm.srdf", "meshes/finger.obj"] {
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
