use std::fs;

use osculate::robot::{ModelFileOptions, Robot, RobotOptions, pack, read_model, write_model};

use crate::support::*;

#[test]
fn every_format_reads_back_the_same_spheres_and_names() {
    let folder = Folder::new();
    let names = ["no", "1e3", "a&quot;: &lt;é&gt; #b", "007"];
    let links = names.map(|name| format!(r#"<link name="{name}">{CUBE}</link>"#)).concat();
    let joints = String::from_iter(names[1..].iter().map(|name| joint("continuous", "no", name, "")));
    let robot = folder.robot(&(links + &joints)).unwrap();
    let mut model = pack(&robot, &quick(9)).unwrap();
    model.links.get_mut("no").unwrap().push([1e-7, -0.0, 1e21, 2.0].into());
    for name in ["out.urdf", "out.yml", "out.json"] {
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
        6
    );
    assert!(write_model(folder.path("robot.urdf"), &robot, &model, &ModelFileOptions::default()).is_err());
}

#[test]
fn a_urdf_keeps_every_other_byte_in_any_encoding() {
    let text = |first: &str, second: &str, b: &str| {
        let (joint, gazebo) = (joint("fixed", "a", "b", ""), "<gazebo><sensor:camera  k='v' /></gazebo>");
        format!(
            " <?xml version='1.0'?>\r\n<!-- é --><robot name='r'>\r\n<link name='a'>\r\n\t{first}<!--c-->{second}\r\n</link>{gazebo}\r\n<link name='b'{b}{joint}</robot>"
        )
    };
    let sphere = r#"<collision><origin xyz="0 0.5 0" rpy="0 0 0"/><geometry><sphere radius="2"/></geometry></collision>"#;
    let before = text(CUBE, &format!("\r\n\t{CUBE}"), "/>");
    let after = text(&format!("{sphere}\r\n\t{sphere}"), "", &format!(">\r\n  {sphere}\r\n</link>"));
    let model = model(&["a", "a", "b"].map(|link| (link, [0.0, 0.5, 0.0, 2.0])));
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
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
    let flow = "{kinematics: {collision_sphere_buffer: -0.25, collision_spheres: spheres/arm.yml}}";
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
