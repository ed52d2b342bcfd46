use std::fs;

use osculate::robot::{ModelFileOptions, Robot, RobotOptions, pack, read_model};

use crate::support::*;

#[test]
fn every_format_reads_back_the_same_spheres_and_names() {
    let folder = Folder::new();
    // Once escaped, this is longer than a plain key of YAML may be.
    let long = "é".repeat(120);
    let names = ["no", "1e3", "a&quot;: &lt;é&gt; #b", "007", &long];
    let links = names.map(|name| format!(r#"<link name="{name}">{CUBE}</link>"#)).concat();
    let joints = String::from_iter(names[1..].iter().map(|name| joint("continuous", "no", name, "")));
    let robot = folder.robot(&(links + &joints)).unwrap();
    let mut model = pack(&robot, &quick(9)).unwrap();
    model.links.get_mut("no").unwrap().push([1e-7, -0.0, 1e21, 2.0].into());
    for name in ["out.urdf", "out.yml", "out.xrdf", "out.json"] {
        write_model(folder.path(name), &robot, &model, &ModelFileOptions::default()).unwrap();
        assert_eq!(read_model(folder.path(name)).unwrap().links, model.links, "{name}");
    }
    let yaml = fs::read_to_string(folder.path("out.yml")).unwrap();
    assert!(
        yaml.contains(r#"base_link: "no""#) && yaml.contains("[0.0000001, -0.0, 1000000000000000000000.0]")
    );
    write_model(folder.path("out.srdf"), &robot, &model, &ModelFileOptions::default()).unwrap();
    let options = RobotOptions { srdf: Some(folder.path("out.srdf")), ..RobotOptions::default() };
    assert!(Robot::read(folder.path("robot.urdf"), &options).unwrap().warnings().is_empty());
    assert_eq!(
        fs::read_to_string(folder.path("out.srdf")).unwrap().matches("<disable_collisions").count(),
        10
    );
    assert!(write_model(folder.path("robot.urdf"), &robot, &model, &ModelFileOptions::default()).is_err());
}

#[test]
fn a_urdf_keeps_every_other_byte_in_any_encoding() {
    let text = |first: &str, second: &str, b: &str| {
        let (joint, gazebo) =
            (joint("fixed", "a", "b", ""), "<gazebo><sensor:camera  k='${{v}}' /></gazebo>");
        format!(
            "<!-- ÿ --> <?xml version='1.0'?>\r\n<!-- é --- Ã --><robot name='r'>\r\n<link name='a'>\r\n\t{first}<!--c-->{second}\r\n</link>{gazebo}\r\n<link name='b'{b}{joint}</robot>"
        )
    };
    let sphere = r#"<collision><origin xyz="0 0.5 0" rpy="0 0 0"/><geometry><sphere radius="2"/></geometry></collision>"#;
    let before = text(CUBE, &format!("\r\n\t{CUBE}"), "/>");
    let after = text(&format!("{sphere}\r\n\t{sphere}"), "", &format!(">\r\n  {sphere}\r\n</link>"));
    let model = model(&["a", "a", "b"].map(|link| (link, [0.0, 0.5, 0.0, 2.0])));
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| {
            format!("\u{feff}{text}").replace('é', "🦾").encode_utf16().flat_map(u16::to_be_bytes).collect()
        },
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::new();
        let robot = Robot::read(folder.put("in.urdf", encode(&before)), &RobotOptions::default()).unwrap();
        write_model(folder.path("out.urdf"), &robot, &model, &ModelFileOptions::default()).unwrap();
        assert_eq!(fs::read(folder.path("out.urdf")).unwrap(), encode(&after));
    }
}

const CONFIG: &str = "\
# Ours.
kinematics:
  collision_link_names: [base, held]
  collision_sphere_buffer: -0.25
  collision_spheres: spheres/arm.yml
  # Keep this.
  self_collision_ignore:
    base:
    - held
  lock_joints: {grip: 0.02}
";

const SPHERES: &str = "\
collision_spheres:
  base: [{center: [0, 0, 0], radius: 1}, {center: [0, 0, 0], radius: -10}]
  held: [{center: [0, 0, 1], radius: 0.5}]
  hand: [{center: [0, 0, 0], radius: 1}]
";

#[test]
fn curobo_s_buffer_placeholders_and_list_of_links_are_heeded_and_merged() {
    let folder = Folder::new();
    folder.put("spheres/arm.yml", SPHERES);
    let old = read_model(folder.put("old.yml", CONFIG)).unwrap();
    assert_eq!(old.links, model(&[("base", [0.0, 0.0, 0.0, 0.75]), ("held", [0.0, 0.0, 1.0, 0.25])]).links);
    assert!(old.warnings[0].contains("`hand`"));

    let new = model(&[("base", [0.0, 0.0, 0.0, 0.5]), ("shoulder", [0.0, 0.0, 0.0, 0.5])]);
    let flow =
        "{collision_link_names: [held], collision_sphere_buffer: -0.25, collision_spheres: spheres/arm.yml}";
    for (name, config) in [("flow.yml", flow), ("old.yml", CONFIG)] {
        let options =
            ModelFileOptions { merge: Some(folder.put(name, config)), ..ModelFileOptions::default() };
        write_model(folder.path("new.yml"), &arm(), &new, &options).unwrap();
        let merged = read_model(folder.path("new.yml")).unwrap();
        assert!((0.5..0.5001).contains(&merged.links["shoulder"][0].radius));
        assert_eq!(merged.links["held"], old.links["held"]);
    }
    let text = fs::read_to_string(folder.path("new.yml")).unwrap();
    assert!(text.starts_with("# Ours.\n") && text.contains("  # Keep this.\n"));
    assert!(text.ends_with("      - held\n      - shoulder\n  lock_joints: {grip: 0.02}\n"), "{text}");
}

fn merged(folder: &Folder, old: &str) -> (String, Vec<String>) {
    let options = ModelFileOptions { merge: Some(folder.put("old.yml", old)), ..ModelFileOptions::default() };
    let new = model(&["base", "shoulder", "hand"].map(|link| (link, [0.0, 0.0, 0.0, 0.1])));
    let written = write_model(folder.path("new.yml"), &arm(), &new, &options).unwrap();
    (fs::read_to_string(folder.path("new.yml")).unwrap(), written.warnings)
}

#[test]
fn a_merge_keeps_no_sphere_that_would_not_load() {
    let (folder, new) = (Folder::new(), model(&[("base", [0.0, 0.0, 0.0, 0.1])]));
    for (old, cause) in [
        ("collision_spheres: {held: [{cen-er: [0, 0, 0], radius: 1}]}", "`held`: missing field `center`"),
        ("collision_spheres: {held: []}\ncollision_sphere_buffer: {held: wide}", "not a number"),
    ] {
        let options = ModelFileOptions { merge: Some(folder.put("old.yml", old)), ..Default::default() };
        let error = write_model(folder.path("new.yml"), &arm(), &new, &options).unwrap_err().to_string();
        assert!(error.contains(cause) && !folder.path("new.yml").exists(), "{error}");
    }
}

#[test]
fn a_merge_into_a_blank_template_lists_the_links_and_their_pairs() {
    let folder = Folder::new();
    let blanks = "  collision_link_names: null\n  collision_spheres: null\n  self_collision_ignore: {}\n";
    for keys in [blanks, "  self_collision_ignore:\n    base:\n", ""] {
        let (text, warnings) = merged(&folder, &format!("kinematics:\n  base_link: base # Ours.\n{keys}"));
        assert!(text.contains("collision_link_names:\n    - base\n    - hand\n    - shoulder\n"), "{text}");
        assert!(
            text.contains("ignore:\n    base:\n      - shoulder\n") && text.contains("# Ours."),
            "{text}"
        );
        assert!(warnings.is_empty() && read_model(folder.path("new.yml")).unwrap().warnings.is_empty());
    }
    assert!(!merged(&folder, SPHERES).0.contains("collision_link_names"));
    let unlisted = folder.put("unlisted.yml", format!("base_link: base\n{SPHERES}"));
    assert!(read_model(unlisted).unwrap().warnings[0].contains("uses no sphere"));
}

#[test]
fn curobo_s_own_rules_for_self_collision_are_told() {
    let folder = Folder::new();
    let rules = "self_collision_ignore: {hand: [base]}\nself_collision_buffer: {base: -0.01, hand: 0.02}";
    let (_, warnings) = merged(&folder, &format!("collision_link_names: [base, hand]\n{rules}\n{SPHERES}"));
    assert!(warnings[0].contains("keep their old spheres") && warnings[0].contains("`held`"));
    assert!(warnings[1].ends_with("ignores `base/hand`; shrinks `base`; pads `hand`"), "{warnings:?}");
    assert!(audit(&arm(), &read_model(folder.path("new.yml")).unwrap()).warnings.contains(&warnings[1]));
}

#[test]
fn a_new_curobo_file_starts_free_and_takes_the_srdf_s_tool() {
    let folder = Folder::new();
    let state =
        |at: &str| format!(r#"<group_state name="{at}"><joint name="to_c" value="{at}"/></group_state>"#);
    let options = folder.srdf(&format!(r#"{}{}<end_effector parent_link="b"/>"#, state("0"), state("4")));
    let spheres = model(&["a", "c"].map(|link| (link, [0.0, 0.0, 0.0, 1.0])));
    let links = [cube("a", "0 0 0"), cube("b", "0 9 0"), cube("c", "0 0 0")].concat();
    let body = links
        + &joint("fixed", "a", "b", "")
        + &joint("prismatic", "b", "c", r#"<limit lower="0" upper="5"/>"#);
    let robot = folder.robot_with(&body, &options).unwrap();
    assert!(
        write_model(folder.path("new.yml"), &robot, &spheres, &Default::default())
            .unwrap()
            .warnings
            .is_empty()
    );
    let text = fs::read_to_string(folder.path("new.yml")).unwrap();
    assert!(
        text.contains("tool_frames:\n      - b\n") && text.contains("default_joint_position: [4.0]"),
        "{text}"
    );
    let written = write_model(folder.path("arm.yml"), &arm(), &model(&[]), &Default::default()).unwrap();
    assert!(written.warnings.is_empty());
}

#[test]
fn the_srdf_beside_a_urdf_is_never_replaced_and_is_warned_of_only_if_it_differs() {
    let folder = Folder::new();
    let robot = folder.robot(&cube("a", "0 0 0")).unwrap();
    let spheres = model(&[("a", [0.0, 0.0, 0.0, 1.0])]);
    let write = || write_model(folder.path("out.urdf"), &robot, &spheres, &Default::default()).unwrap();
    assert_eq!(write().paths, [folder.path("out.urdf"), folder.path("out.srdf")]);
    assert!(write().warnings.is_empty());
    let own = folder.put("out.srdf", "mine");
    assert!(write().warnings[0].contains("is kept") && fs::read_to_string(own).unwrap() == "mine");
}

#[test]
fn json_of_another_format_is_refused() {
    let folder = Folder::new();
    let other = folder.put("a.json", r#"{"format": "x", "links": {"a": [[0, 0, 0, 1]]}}"#);
    assert!(read_model(other).unwrap_err().to_string().contains("not `osculate.robot`"));
}
