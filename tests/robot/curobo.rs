//! Files that cuRobo loads, and warnings where it will not.

use osculate::robot::{CuroboRelease, ModelFileOptions, Robot, SphereModel, read_model};
use serde_json::{Value, json};

use crate::support::*;

const LIMIT: &str = r#"<limit lower="0" upper="4" effort="1" velocity="1"/>"#;

/// A cube `a`, on which `b` slides, on which `c` slides back into `a`; and whatever `rest` adds.
fn slides(folder: &Folder, to_b: &str, rest: &str) -> Robot {
    let links = [cube("a", "0 0 0"), cube("b", "0 9 0"), cube("c", "-3 0 0")].concat();
    let joints = joint("prismatic", "a", "b", to_b) + &joint("prismatic", "b", "c", LIMIT);
    folder.robot(&(links + &joints + rest)).unwrap()
}

/// A cube on a joint that is `LIMIT` and `inside`.
fn finger(parent: &str, name: &str, inside: &str) -> String {
    cube(name, "0 0 9") + &joint("prismatic", parent, name, &format!("{inside}{LIMIT}"))
}

/// A sphere around each link.
fn around(robot: &Robot) -> SphereModel {
    let sphere = |link: &osculate::robot::Link| {
        let center = link.mesh()?.bounds().center();
        Some((link.name().to_owned(), vec![osculate::Sphere::new(center, 0.9)]))
    };
    std::collections::BTreeMap::from_iter(robot.links().iter().filter_map(sphere)).into()
}

/// The kinematics that are written, or a whole XRDF, and the warnings.
fn write(folder: &Folder, name: &str, robot: &Robot, options: &ModelFileOptions) -> (Value, Vec<String>) {
    let written = write_model(folder.path(name), robot, &around(robot), options).unwrap();
    let root: Value = serde_saphyr::from_str(&std::fs::read_to_string(folder.path(name)).unwrap()).unwrap();
    (root.pointer("/robot_cfg/kinematics").unwrap_or(&root).clone(), written.warnings)
}

fn merge(folder: &Folder, robot: &Robot, old: &str) -> (Value, String) {
    let old = folder.put("old.yml", old);
    let (new, warnings) =
        write(folder, "new.yml", robot, &ModelFileOptions { merge: Some(old), ..Default::default() });
    (new, warnings.join("\n"))
}

fn tool(name: &str) -> ModelFileOptions {
    ModelFileOptions { tool_frames: vec![name.into()], ..Default::default() }
}

#[test]
fn each_layout_has_its_own_keys_the_urdf_s_limits_and_a_start_off_the_limits() {
    let folder = Folder::new();
    let limit = LIMIT.replace("effort", r#"acceleration="3" deceleration="2" jerk="40" effort"#);
    let idle = r#"<link name="idle"/>"#.to_owned() + &joint("continuous", "a", "idle", LIMIT);
    let robot = slides(&folder, &limit, &idle);
    let (new, warnings) = write(&folder, "new.yml", &robot, &tool("c"));
    assert!(warnings.is_empty() && new["format_version"] == 2.0 && new["tool_frames"] == json!(["c"]));
    assert_eq!(new["cspace"]["default_joint_position"], json!([0.08, 0.08]));
    assert_eq!(
        [&new["cspace"]["max_acceleration"], &new["cspace"]["max_jerk"]],
        [&json!([2.0, 15.0]), &json!([40.0, 500.0])]
    );

    let for_0_7 = ModelFileOptions { curobo: CuroboRelease::V0_7, ..tool("c") };
    let (old, _) = write(&folder, "old.yml", &robot, &for_0_7);
    assert!(old["ee_link"] == "c" && old["link_names"] == json!(["c"]));
    assert_eq!(old["cspace"]["retract_config"], new["cspace"]["default_joint_position"]);
    for key in ["/format_version", "/tool_frames", "/cspace/default_joint_position"] {
        assert!(old.pointer(key).is_none(), "{key}");
    }
    let many = model(&[("a", [0.0, 0.0, 0.0, 1.0]); 1024]);
    assert!(
        write_model(folder.path("old.yml"), &robot, &many, &for_0_7).unwrap().warnings[0].contains("1024")
    );

    let (xrdf, _) = write(&folder, "new.xrdf", &robot, &tool("c"));
    assert!(xrdf["format"] == "xrdf" && xrdf["default_joint_positions"]["to_c"] == 0.08);
    assert_eq!(xrdf["cspace"]["joint_names"], json!(["to_b", "to_c", "to_idle"]));
    assert_eq!(xrdf["cspace"]["jerk_limits"], json!([40.0, 500.0, 500.0]));
    assert_eq!(xrdf["self_collision"]["ignore"], new["self_collision_ignore"]);
    assert_eq!(xrdf["self_collision"]["geometry"], xrdf["collision"]["geometry"]);
}

#[test]
fn an_xrdf_is_read_with_its_buffers_and_rules() {
    const XRDF: &str = "\
format: xrdf
format_version: 1.0
collision: {geometry: fine, buffer_distance: {a: 0.5}}
self_collision: {geometry: fine, ignore: {a: [b, c]}}
geometry:
  coarse: {spheres: {a: [{center: [0, 0, 0], radius: 9}]}}
  fine: {spheres: {a: [{center: [0, 0, 0], radius: 1}], c: [{center: [1, 0, 0], radius: 2}]}}
";
    let (folder, second) = (Folder::new(), XRDF.replace("1.0\ncollision", "2.0\nworld_collision"));
    for (name, text) in [("a.xrdf", XRDF), ("a.yaml", XRDF), ("b.xrdf", &second)] {
        let found = read_model(folder.put(name, text)).unwrap();
        assert_eq!(found.links, model(&[("a", [0.0, 0.0, 0.0, 1.5]), ("c", [1.0, 0.0, 0.0, 2.0])]).links);
        assert!(audit(&slides(&folder, LIMIT, ""), &found).warnings[0].ends_with("ignores `a/c`"));
    }
    let two = read_model(folder.put("a.xrdf", XRDF.replace("fine, ignore", "coarse, ignore"))).unwrap();
    assert!(two.warnings[0].contains("only the spheres of `fine`"));
    for (from, to, cause) in [
        ("format: xrdf", "", "`format: xrdf`"),
        ("1.0", "3.0", "too new"),
        ("  fine:", "  other:", "no `fine`"),
        ("0.5", "wide", "`buffer_distance`"),
    ] {
        let error = read_model(folder.put("a.xrdf", XRDF.replace(from, to))).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn what_curobo_refuses_or_moves_differently_is_told() {
    let with = |extra: &str| format!("{extra}{LIMIT}");
    let mimic = |leader: &str| format!(r#"<mimic joint="to_{leader}"/>"#);
    let backward = r#"<axis xyz="-1 0 0"/><mimic joint="to_c" offset="1"/>"#;
    let plain = finger("c", "d", "");
    let cases = [
        (LIMIT.replace(r#"effort="1""#, r#"effort="-1""#), String::new(), "effort"),
        (LIMIT.replace(r#"velocity="1""#, r#"velocity="0""#), String::new(), "velocity"),
        (LIMIT.replace(r#"lower="0""#, ""), String::new(), "no lower"),
        (LIMIT.replace('4', "0"), String::new(), "equal"),
        (LIMIT.replace('4', "1e300"), String::new(), "endless"),
        (String::new(), String::new(), "no <limit>"),
        (with(r#"<axis xyz="0.6 0.8 0"/>"#), String::new(), "axis is not"),
        (with(r#"<axis xyz="1 0.01 0"/>"#), String::new(), "oblique"),
        (with(r#"<origin quat_xyzw="0.01 0 0 1"/>"#), String::new(), "quat_xyzw"),
        (with(&mimic("d")), finger("a", "d", ""), "ahead of their leaders: `to_b`"),
        (
            with(&mimic("e")),
            r#"<link name="e"/>"#.to_owned() + &joint("prismatic", "a", "e", LIMIT),
            "no sphere",
        ),
        (with(&mimic("gone")), String::new(), "missing"),
        (
            with(""),
            finger("c", "d", &mimic("c")) + &finger("d", "e", &mimic("d")),
            "mimic a mimic joint: `to_e`",
        ),
        (with(""), finger("c", "d", backward), "wrong sign"),
        (with(""), plain.replace(r#"box size="1 1 1""#, r#"capsule radius="1" length="1""#), "capsule"),
        (with(""), plain.replace("<collision>", "<inertial><inertia/></inertial><collision>"), "<mass>"),
        (with(""), joint("fixed", "world", "a", ""), "does not declare"),
    ];
    let folder = Folder::new();
    for (to_b, rest, cause) in cases {
        let (_, warnings) = write(&folder, "new.yml", &slides(&folder, &to_b, &rest), &tool("c"));
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{cause}: {warnings:?}");
    }
    // Neither rounding in an axis nor the limits of a mimic joint matter.
    let rest = finger("c", "d", &mimic("c")).replace(r#"effort="1""#, r#"effort="0""#);
    let robot = slides(&folder, &with(r#"<axis xyz="1 1e-16 0"/>"#), &rest);
    assert_eq!(write(&folder, "new.yml", &robot, &tool("c")).1, [""; 0]);
    let warnings =
        write_model(folder.path("new.urdf"), &robot, &around(&robot), &tool("c")).unwrap().warnings;
    assert!(warnings[0].contains("VAMP") && warnings[0].ends_with(": `to_d`"));
}

#[test]
fn one_pair_is_left_to_test_if_there_can_be_one() {
    let folder = Folder::new();
    let two = cube("a", "0 0 0") + &finger("a", "b", "");
    let (_, warnings) = write(&folder, "new.yml", &folder.robot(&two).unwrap(), &Default::default());
    assert!(warnings[0].contains("no pair"));
    // Of the pairs that never meet, only `a` and `c` have spheres that do.
    let near =
        finger("b", "c", "").replace("0 0 9", "0 0 1.2") + &finger("b", "d", "").replace("0 0 9", "0 5 0");
    let robot = folder.robot(&(two + &near)).unwrap();
    let (new, warnings) = write(&folder, "new.yml", &robot, &Default::default());
    assert_eq!(new["self_collision_ignore"], json!({"a": ["b", "c"], "b": ["c", "d"], "c": ["d"]}));
    assert!(warnings.is_empty());
    let (merged, _) = merge(&folder, &robot, "base_link: a\ntool_frames: [c, d]\ncollision_spheres:\n");
    assert_eq!(merged["self_collision_ignore"], new["self_collision_ignore"]);
}

const OLD: &str = "\
robot_cfg:
  kinematics:
    base_link: a # Ours.
    tool_frames: [c]
    collision_sphere_buffer: 0
    cspace: {joint_names: [to_b, to_c], default_joint_position: [0.5, 0.5]}
";

#[test]
fn a_merge_adds_what_spheres_need_and_locks_new_joints() {
    let folder = Folder::new();
    // The effort of a locked joint does not matter.
    let grip = finger("c", "d", "").replace(r#"effort="1""#, r#"effort="0""#);
    let robot = slides(&folder, LIMIT, &(grip + &finger("c", "e", r#"<mimic joint="to_d"/>"#)));
    let (new, warnings) = merge(&folder, &robot, OLD);
    assert_eq!(new["collision_link_names"], json!(["a", "b", "c", "d", "e"]));
    assert_eq!(new["lock_joints"], json!({"to_d": 0.08}));
    assert!(new["self_collision_buffer"].is_object() && new["collision_sphere_buffer"].is_f64());
    assert!(warnings.contains("`lock_joints`") && !warnings.contains("cannot"), "{warnings}");
    assert!(std::fs::read_to_string(folder.path("new.yml")).unwrap().contains("# Ours."));
    let (planned, _) =
        merge(&folder, &slides(&folder, LIMIT, &finger("c", "d", "")), &OLD.replace("to_c]", "to_c, to_d]"));
    assert!(planned["lock_joints"].is_null() && planned["collision_spheres"]["d"].is_array());
}

#[test]
fn a_merge_leaves_out_the_links_that_would_break_the_file() {
    let folder = Folder::new();
    let skewed =
        finger("c", "d", r#"<axis xyz="0.6 0.8 0"/>"#) + &finger("c", "e", r#"<mimic joint="to_d"/>"#);
    let pedestal = cube("p", "0 0 -1") + &joint("fixed", "p", "a", "");
    let (new, warnings) = merge(&folder, &slides(&folder, LIMIT, &(skewed + &pedestal)), OLD);
    assert_eq!(new["collision_link_names"], json!(["a", "b", "c"]));
    assert!(new["lock_joints"].is_null() && new["collision_spheres"]["p"].is_null());
    for part in
        ["`base_link`, `a`, get no spheres, and are not covered: `p`", "not covered: `d`, `e`", "axis"]
    {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn spheres_that_curobo_would_replace_cover_nothing_until_a_merge_frees_them() {
    let folder = Folder::new();
    let robot = slides(&folder, LIMIT, "");
    let ball = "[{center: [0, 0, 0], radius: 99}]";
    let old = format!(
        "{OLD}    collision_link_names: [a, c]\n    collision_spheres: {{a: {ball}, c: {ball}}}\n    \
         extra_collision_spheres: {{c: 3, held: 2}}\n"
    );
    let (new, warnings) = merge(&folder, &robot, &old);
    let before = read_model(folder.path("old.yml")).unwrap();
    assert!(!before.links.contains_key("c") && before.warnings[0].contains("`extra_collision_spheres`"));
    assert!(warnings.contains("`extra_collision_spheres`"));
    assert_eq!(new["extra_collision_spheres"], json!({"held": 2}));
    assert_eq!(new["collision_spheres"]["c"].as_array().unwrap().len(), 3);
    assert!(audit(&robot, &read_model(folder.path("new.yml")).unwrap()).covers_surface);
}
