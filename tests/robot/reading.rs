use std::f64::consts::FRAC_PI_2;

use osculate::robot::{Robot, RobotOptions};
use osculate::{Point, Vector};

use crate::support::*;

const FINGER: &str = include_str!("../../data/arm/meshes/finger.obj");

fn with_mesh(name: &str) -> String {
    let shape = |kind, name| format!(r#"<{kind}><geometry><mesh filename="{name}"/></geometry></{kind}>"#);
    format!(
        r#"<robot name="r"><link name="a">{}{}</link></robot>"#,
        shape("visual", "gone.dae"),
        shape("collision", name)
    )
}

#[test]
fn joints_place_the_links() {
    let arm = arm();
    let frames =
        arm.frames(&arm.pose(&format!("turn={FRAC_PI_2},elbow={FRAC_PI_2},grip=0.02")).unwrap()).unwrap();
    let right = arm.links().iter().position(|link| link.name() == "right_finger").unwrap();
    assert!((frames[right].translation() - Vector::new(0.02, 0.315, 0.46)).norm() < 1e-12);
    assert_eq!(arm.pose("ready").unwrap(), arm.pose("0,0.4,1.2,0.8,0").unwrap());
    for (text, cause) in
        [("redy", "`ready`"), ("elbo=1", "`elbow`"), ("1,2", "5 moving joints"), ("lift=nan", "not a number")]
    {
        assert!(arm.pose(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn an_origin_rolls_then_pitches_then_yaws() {
    let origin = format!(r#"<origin xyz="5 0 0" rpy="{FRAC_PI_2} 0 {FRAC_PI_2}"/>"#);
    let body = format!(
        r#"<link name="a"><collision>{origin}<geometry><box size="2 4 6"/></geometry></collision></link>"#
    );
    let robot = Folder::new().robot(&body).unwrap();
    assert!((robot.links()[0].mesh().unwrap().bounds().max - Point::new(8.0, 1.0, 2.0)).norm() < 1e-12);
}

#[test]
fn meshes_are_found_by_every_kind_of_path() {
    let folder = Folder::new();
    let mesh = folder.put("src/kit-main/my meshes/f.obj", FINGER).display().to_string();
    folder.put("src/kit-main/package.xml", "<package><name>kit</name></package>");
    folder.put("src/other/f.obj", FINGER);
    let packages = [("given".into(), folder.path("src/other"))].into();
    let options = RobotOptions { packages, ..RobotOptions::default() };
    let read = |name: &str| Robot::read(folder.put("src/kit-main/a/b/r.urdf", with_mesh(name)), &options);
    let names = [
        "../../my meshes/f.obj",
        "package://kit/my%20meshes/f.obj",
        "package://other/f.obj",
        "package://given/f.obj",
    ];
    for name in names.into_iter().chain([mesh.as_str(), &format!("file://{mesh}")]) {
        assert!(read(name).unwrap().warnings()[0].contains("millimetres"), "{name}");
    }
    let renamed = Robot::read(folder.put("src/other/r.urdf", with_mesh("package://lost/f.obj")), &options);
    assert!(renamed.unwrap().warnings()[0].contains("package `lost` is not found"));
    let foreign = folder.put("src/kit-main/r.urdf", with_mesh("package://lost/my meshes/f.obj"));
    assert!(Robot::read(foreign, &options).is_err());
    let error = read("package://lost/f.obj").unwrap_err().to_string();
    assert!(error.contains("link `a`") && error.contains("--package lost=DIR") && error.contains("tried"));
    let visual =
        Robot::read(folder.put("v.urdf", with_mesh(&mesh)), &RobotOptions { visual: true, ..options });
    assert!(visual.unwrap_err().to_string().contains("gone.dae"));
}

#[test]
fn bad_robots_are_refused_with_the_cause() {
    let (a, b) = (format!(r#"<link name="a">{CUBE}</link>"#), r#"<link name="b"/>"#);
    let cases = [
        (format!("{a}<xacro:include filename=\"x\"/>"), "`xacro "),
        (a.replace("1 1 1", "${side} 1 1"), "`xacro "),
        (a.replace("1 1 1", "1,5 1 1"), "3 finite numbers"),
        (a.replace("1 1 1", "-1 1 1"), "negative"),
        (a.replace("box", "capsule"), "<capsule>"),
        (a.repeat(2), "a second link"),
        (format!("{a}{b}"), "no joint joins"),
        (format!("{a}{b}{}", joint("fixed", "a", "bb", "")), "the nearest is `b`"),
        (format!("{a}{b}{}{}", joint("fixed", "a", "b", ""), joint("fixed", "b", "a", "")), "loop"),
        (format!("{a}{b}{}", joint("revolute", "a", "b", r#"<mimic joint="to_b"/>"#)), "mimic each other"),
        (format!("{a}{b}{}", joint("revolute", "a", "b", r#"<axis xyz="0 0 0"/>"#)), "no length"),
        (b.into(), "no link has a shape"),
        (String::new(), "no links"),
    ];
    for (body, cause) in cases {
        let error = Folder::new().robot(&body).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
