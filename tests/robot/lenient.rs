//! URDFs and SRDFs that urdfdom, Drake or MoveIt load in spite of their faults.

use std::f64::consts::{PI, TAU};

use osculate::robot::{Robot, RobotOptions, UpAxis};
use osculate::{Point, Vector};

use crate::support::*;

/// Two cubes, of which `b` has these shapes too, and whatever `rest` adds.
fn pair(folder: &Folder, geometry: &str, rest: &str) -> Robot {
    let link = format!(r#"<link name="b"><collision><geometry>{geometry}</geometry></collision></link>"#);
    folder.robot(&(cube("a", "0 0 -9") + &link + rest)).unwrap()
}

const BOX: &str = r#"<box size="2 2 2"/>"#;

fn assert_warns(robot: &Robot, text: &str) {
    assert!(matches!(robot.warnings(), [only] if only.contains(text)), "{text}: {:?}", robot.warnings());
}

fn far_corner(robot: &Robot, link: usize) -> Point {
    robot.links()[link].mesh().unwrap().bounds().max
}

#[test]
fn limits_that_are_endless_or_reversed_get_a_range() {
    for (kind, limit, limits, continuous, warning) in [
        ("revolute", r#"<limit lower="-1.8e308" upper="1.797e308"/>"#, [-PI, PI], true, "one turn"),
        ("revolute", r#"<limit lower="1" upper="1e16"/>"#, [1.0, 1.0 + TAU], true, "one turn"),
        ("revolute", r#"<limit upper="-1"/>"#, [-1.0 - TAU, -1.0], true, "one turn"),
        ("prismatic", r#"<limit lower="-3.4e38" upper="3.4e38"/>"#, [-1.0, 1.0], true, "2 m"),
        ("prismatic", "", [-1.0, 1.0], true, "2 m"),
        ("revolute", r#"<limit lower="2" upper="-1"/>"#, [-1.0, 2.0], false, "swapped"),
        ("continuous", r#"<mimic joint="gone" offset="3"/>"#, [-PI, PI], true, "robot lacks"),
        ("continuous", r#"<mimic joint="to_b"/>"#, [-PI, PI], true, "leads back"),
        ("continuous", r#"<axis xyz="0 0 0"/>"#, [-PI, PI], true, "default axis"),
    ] {
        let robot = pair(&Folder::new(), BOX, &joint(kind, "a", "b", limit));
        assert_eq!((robot.joints()[0].limits, robot.joints()[0].continuous), (limits, continuous), "{limit}");
        assert_eq!(robot.link_poses(&[0.0]).unwrap()[1].isometry().rotation.angle(), 0.0);
        assert_warns(&robot, warning);
    }
}

#[test]
fn of_joints_that_mimic_each_other_one_leads() {
    let follow = |child, leader| {
        joint(
            "prismatic",
            "a",
            child,
            &format!(r#"<limit upper="1"/><mimic joint="{leader}" multiplier="2"/>"#),
        )
    };
    let robot =
        pair(&Folder::new(), BOX, &(cube("c", "0 0 0") + &follow("b", "to_c") + &follow("c", "to_b")));
    let frames = robot.link_poses(&[0.25]).unwrap();
    assert_eq!([frames[1].translation().x, frames[2].translation().x], [0.5, 0.25]);
}

#[test]
fn every_shape_that_a_loader_could_take_is_covered() {
    let weld = joint("fixed", "a", "b", "");
    for (geometry, reach, warning) in [
        (format!("<material/>{BOX}<drake:declare_convex/>"), 1.0, "other tags"),
        (format!(r#"{BOX}<box size="6 6 6"/>"#), 3.0, "every shape"),
        (r#"<box size="-4 4 4"/>"#.into(), 2.0, "negative"),
    ] {
        let robot = pair(&Folder::new(), &geometry, &weld);
        assert_eq!(far_corner(&robot, 1), Point::from(Vector::repeat(reach)));
        assert_warns(&robot, warning);
    }
    assert_warns(&pair(&Folder::new(), "", &weld), "no shape in a <geometry>");

    let robot = pair(&Folder::new(), r#"<drake:ellipsoid a="1" b="2" c="4"/>"#, &weld);
    let mesh = robot.links()[1].mesh().unwrap();
    for corners in mesh.faces().iter().map(|face| face.map(|k| mesh.vertices()[k as usize])) {
        let [a, b, c] = corners.map(|corner| corner.coords.component_div(&Vector::new(1.0, 2.0, 4.0)));
        assert!((1.0..1.002).contains(&(b - a).cross(&(c - a)).normalize().dot(&a)));
    }
}

#[test]
fn a_placeholder_mesh_is_left_out_and_a_damaged_one_is_not() {
    let (folder, weld) = (Folder::new(), joint("fixed", "a", "b", ""));
    let placeholders: [(&str, &[u8]); 5] = [
        ("header.STL", &[b' '; 80]),
        ("count.stl", &[0; 84]),
        ("text.stl", b"solid a\nendsolid a\n"),
        ("blank.stl", b""),
        ("comment.obj", b"# No faces.\n"),
    ];
    for (name, bytes) in placeholders {
        folder.put(name, bytes);
        let robot = pair(&folder, &format!(r#"<mesh filename="{name}"/>"#), &weld);
        assert!(robot.links()[1].mesh().is_none() && robot.files().any(|file| file.ends_with(name)));
        assert_warns(&robot, name);
    }
    for (name, bytes) in
        [("cut.stl", &[1; 90][..]), ("cloud.obj", b"v 0 0 0\n"), ("page.obj", b"404: Not Found")]
    {
        folder.put(name, bytes);
        let link = cube("b", "0 0 0").replace(r#"box size="1 1 1""#, &format!(r#"mesh filename="{name}""#));
        assert!(folder.robot(&(cube("a", "0 0 0") + &link + &weld)).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn links_that_are_undeclared_or_free_and_drake_s_joints() {
    let (folder, weld) = (Folder::new(), joint("fixed", "a", "b", ""));
    let robot = pair(&folder, BOX, &(joint("fixed", "world", "a", r#"<origin xyz="0 0 7"/>"#) + &weld));
    assert_eq!((robot.links()[0].name(), robot.link_poses(&[]).unwrap()[2].translation().z), ("world", 7.0));
    assert_warns(&robot, "`world`");
    let ball = joint("ball", "a", "b", "").replace("joint", "drake:joint");
    for (rest, warning) in [("", "no joint joins"), (&ball, "ball")] {
        let robot = pair(&folder, BOX, rest);
        assert_warns(&robot, warning);
        // They may move against each other, so the pair is tested.
        let spheres = model(&["a", "b"].map(|link| (link, [0.0, 0.0, 0.0, 1.0])));
        assert!(audit(&robot, &spheres).ignored_pairs.is_empty());
    }
}

#[test]
fn stray_text_is_passed_over_and_kept() {
    let (folder, link) = (Folder::new(), cube("a", "0 0 0"));
    for (inside, after, warning) in [
        ("", "\n\0", None),
        (r#"<gazebo url="?a=1&b=2">&lt; & </gazebo>"#, "", None),
        ("", "\0rest <", Some("what follows </robot>")),
        (r#"<xacro:link name="a"/>"#, "", Some("xacro tags are ignored")),
    ] {
        let text = format!(r#"<robot name="r" xmlns:xacro="x">{link}{inside}</robot>{after}"#);
        let robot = Robot::read(folder.put("r.urdf", &text), &RobotOptions::default()).unwrap();
        match warning {
            Some(warning) => assert_warns(&robot, warning),
            None => assert!(robot.warnings().is_empty()),
        }
        write_model(folder.path("s.urdf"), &robot, &model(&[]), &Default::default()).unwrap();
        let written = std::fs::read_to_string(folder.path("s.urdf")).unwrap();
        assert!(written.ends_with(&format!("</link>{inside}</robot>{after}")));
    }
    let source = folder.put("r.urdf.xacro", format!("<robot>{link}<xacro:arm/></robot>"));
    assert!(
        Robot::read(source, &RobotOptions::default()).unwrap_err().to_string().contains("expand it first")
    );
}

#[test]
fn rpy_comes_before_a_quaternion() {
    let origin = r#"<origin rpy="0 0 0" quat_xyzw="0 1 0 0"/>"#;
    let robot = pair(&Folder::new(), BOX, &joint("fixed", "a", "b", origin));
    assert_eq!(robot.link_poses(&[]).unwrap()[1].isometry().rotation.angle(), 0.0);
    assert_warns(&robot, "ignored beside `rpy`");
}

#[test]
fn an_srdf_s_names_are_trimmed() {
    let folder = Folder::new();
    let state = r#"<group_state name=" up "><joint name="to_b " value="1"/></group_state>"#;
    let options = folder.srdf(&format!(r#"<disable_collisions link1=" a" link2="b&#10;"/>{state}"#));
    let body = cube("a", "0 0 0") + &cube("b", "0 0 3") + &joint("continuous", "a", "b", "");
    let robot = folder.robot_with(&body, &options).unwrap();
    assert!(robot.warnings().is_empty() && robot.joint_values("up").unwrap() == [1.0]);
    let spheres = model(&["a", "b"].map(|link| (link, [0.0, 0.0, 0.0, 1.0])));
    assert_eq!(audit(&robot, &spheres).ignored_pairs[0].reason, osculate::robot::IgnoreReason::User);
}

#[test]
fn a_gltf_shape_is_turned_before_it_is_scaled() {
    let folder = Folder::new();
    let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, -0.5];
    folder.put("t.bin", corners.map(f32::to_le_bytes).concat());
    folder.put(
        "t.gltf",
        r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "t.bin", "byteLength": 36}]}"#,
    );
    let link = cube("a", "0 0 0").replace(r#"box size="1 1 1""#, r#"mesh filename="t.gltf" scale="1 2 3""#);
    let read = |gltf_up| folder.robot_with(&link, &RobotOptions { gltf_up, ..Default::default() }).unwrap();
    assert_warns(&read(None), "option `gltf_up`");
    for (up, corner) in
        [(None, [1.0, 4.0, 0.0]), (Some(UpAxis::Z), [1.0, 4.0, 0.0]), (Some(UpAxis::Y), [1.0, 1.0, 6.0])]
    {
        assert_eq!((far_corner(&read(up), 0), read(up).warnings().is_empty()), (corner.into(), up.is_some()));
    }
}

#[test]
fn a_collada_unit_other_than_the_metre_is_warned_of() {
    let (folder, weld) = (Folder::new(), joint("fixed", "a", "b", ""));
    for (meter, warnings) in [(1.0, 0), (0.25, 1)] {
        folder.put(
            "t.dae",
            format!(
                r##"<COLLADA><asset><unit meter="{meter}"/></asset><library_geometries><geometry id="g"><mesh>
                <source id="s"><float_array id="f" count="9">0 0 0 1 0 0 0 1 1</float_array>
                <technique_common><accessor source="#f" count="3" stride="3"><param name="X"/><param name="Y"/>
                <param name="Z"/></accessor></technique_common></source>
                <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
                <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
                </mesh></geometry></library_geometries></COLLADA>"##
            ),
        );
        let robot = pair(&folder, r#"<mesh filename="t.dae"/>"#, &weld);
        assert_eq!((far_corner(&robot, 1).x, robot.warnings().len()), (meter, warnings));
        assert!(robot.warnings().iter().all(|warning| warning.contains("MoveIt and Coal")));
    }
}
