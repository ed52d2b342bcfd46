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
    let frames = arm
        .link_poses(&arm.joint_values(&format!("turn={FRAC_PI_2},elbow={FRAC_PI_2},grip=0.02")).unwrap())
        .unwrap();
    let right = arm.links().iter().position(|link| link.name() == "right_finger").unwrap();
    assert!((frames[right].translation() - Vector::new(0.02, 0.315, 0.46)).norm() < 1e-12);
    assert_eq!(arm.joint_values("ready").unwrap(), arm.joint_values("0,0.4,1.2,0.8,0").unwrap());
    for (text, cause) in
        [("redy", "`ready`"), ("elbo=1", "`elbow`"), ("1,2", "5 moving joints"), ("lift=nan", "not a number")]
    {
        assert!(arm.joint_values(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn an_origin_rolls_then_pitches_then_yaws_or_is_a_quaternion() {
    for turn in [format!(r#"rpy="{FRAC_PI_2} 0 {FRAC_PI_2}""#), r#"quat_xyzw="0.5 0.5 0.5 0.5""#.into()] {
        let shape = format!(r#"<origin xyz="5 0 0" {turn}/><geometry><box size="2 4 6"/></geometry>"#);
        let robot = Folder::new().robot(&format!(r#"<link name="a"><collision>{shape}</collision></link>"#));
        let corner = robot.unwrap().links()[0].mesh().unwrap().bounds().max;
        assert!((corner - Point::new(8.0, 1.0, 2.0)).norm() < 1e-12);
    }
}

#[test]
fn a_capsule_is_held_closely() {
    for tag in ["capsule", "drake:capsule"] {
        let shape = CUBE.replace(r#"box size="1 1 1""#, &format!(r#"{tag} radius="2" length="6""#));
        let robot = Folder::new().robot(&format!(r#"<link name="a">{shape}</link>"#)).unwrap();
        let mesh = robot.links()[0].mesh().unwrap();
        for [a, b, c] in mesh.faces().iter().map(|face| face.map(|k| mesh.vertices()[k as usize])) {
            let outward = (b - a).cross(&(c - a)).normalize();
            let height = outward.dot(&a.coords) - 3.0 * outward.z.abs();
            assert!((2.0..2.005).contains(&height), "{height}");
        }
        let volume = mesh.volume().unwrap().value / (FRAC_PI_2 * (48.0 + 64.0 / 3.0));
        assert!((1.0..1.005).contains(&volume), "{volume}");
    }
}

#[test]
fn limits_that_are_endless_or_blank_and_links_that_are_only_drawn() {
    let read = |limit: &str, shape: &str| {
        let body = format!(r#"{}<link name="b">{shape}</link>"#, cube("a", "0 0 0"));
        Folder::new().robot(&(body + &joint("revolute", "a", "b", &format!("<limit {limit}/>")))).unwrap()
    };
    assert_eq!(
        read(r#"lower="-inf" upper="inf""#, "").joints()[0].limits,
        [-2.0 * FRAC_PI_2, 2.0 * FRAC_PI_2]
    );
    assert!(read(r#"lower="0" upper="0""#, "").warnings()[0].ends_with("one position: `to_b`"));
    let drawn = read(r#"upper="1""#, &CUBE.replace("collision", "visual"));
    assert!(drawn.warnings()[0].contains("only visual shapes"));
}

#[test]
fn meshes_are_found_by_every_kind_of_path() {
    let folder = Folder::new();
    let mesh = folder.put("src/kit-main/my meshes/f.obj", FINGER).display().to_string();
    folder.put("src/kit-main/package.xml", "<package><name> kit\n</name></package>");
    folder.put("src/other/f.obj", FINGER);
    let packages = [("given".into(), folder.path("src/other"))].into();
    let options = RobotOptions { packages, ..RobotOptions::default() };
    let read = |name: &str| Robot::read(folder.put("src/kit-main/a/b/r.urdf", with_mesh(name)), &options);
    let names = [
        "../../my meshes/f.obj",
        "package://kit/my%20meshes/f.obj",
        "package://other/f.obj",
        "model://other/f.obj",
        "package://kit/My Meshes/F.OBJ",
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
    assert!(
        error.contains("link `a`")
            && error.contains("option `packages`, as lost=DIR")
            && error.contains("tried")
    );
    assert!(error.find("`packages`") < error.find("not found") && !error.contains(", /"), "{error}");
    let visual =
        Robot::read(folder.put("v.urdf", with_mesh(&mesh)), &RobotOptions { visual: true, ..options });
    assert!(visual.unwrap_err().to_string().contains("gone.dae"));
}

#[test]
fn bad_robots_are_refused_with_the_cause() {
    let (a, b) = (format!(r#"<link name="a">{CUBE}</link>"#), r#"<link name="b"/>"#);
    let cases = [
        ("<xacro:include filename=\"x\"/>".into(), "`xacro "),
        (a.replace("box", "xacro:box"), "`xacro "),
        (a.replace("\"a\"", "\"a&b\""), "`&amp;`"),
        (a.replace("1 1 1", "${side} 1 1"), "`xacro "),
        (a.replace("1 1 1", "1,5 1 1"), "3 finite numbers"),
        (a.replace("box", "cone"), "<cone>"),
        (a.replace("<geometry>", r#"<origin quat_xyzw="0 0 0 0"/><geometry>"#), "no length"),
        (a.replace("\"a\"", "\"\u{fffd}\""), "save the file as UTF-8"),
        (format!("{a}<!-- -"), "expected '-->'"),
        (a.repeat(2), "a second link"),
        (format!("{a}{b}{}", joint("fixed", "a", "bb", "")), "the nearest is `b`"),
        (format!("{a}{b}{}{}", joint("fixed", "a", "b", ""), joint("fixed", "b", "a", "")), "loop"),
        (format!("{a}{b}{}", joint("revolute", "a", "b", r#"<limit lower="nan"/>"#)), "`lower` must be"),
        (format!("{a}{b}{}", joint("hinge", "a", "b", "")), "unknown type `hinge`"),
        (b.into(), "no link has a shape"),
        (String::new(), "no links"),
    ];
    for (body, cause) in cases {
        let error = Folder::new().robot(&body).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
