use std::path::PathBuf;

use osculate::pack::Budget;
use osculate::robot::{
    ModelFileOptions, ModelFiles, Robot, RobotMeasureOptions, RobotMeasures, RobotOptions, RobotPackOptions,
    SphereModel, WrittenFiles, measure,
};
use osculate::{Result, Sphere};
use tempfile::TempDir;

pub const CUBE: &str = r#"<collision><geometry><box size="1 1 1"/></geometry></collision>"#;

pub fn arm_with(options: RobotOptions) -> Robot {
    Robot::read("data/arm/arm.urdf", &RobotOptions { srdf: Some("data/arm/arm.srdf".into()), ..options })
        .unwrap()
}

pub fn arm() -> Robot {
    arm_with(RobotOptions::default())
}

pub fn quick(count: usize) -> RobotPackOptions {
    RobotPackOptions {
        budget: Budget::Spheres(count),
        effort: 1,
        unblock: false,
        ..RobotPackOptions::default()
    }
}

pub fn audit(robot: &Robot, model: &SphereModel) -> RobotMeasures {
    measure(robot, model, &RobotMeasureOptions { poses: 2000, ..RobotMeasureOptions::default() }).unwrap()
}

pub fn model(links: &[(&str, [f64; 4])]) -> SphereModel {
    let mut model = SphereModel::default();
    links
        .iter()
        .for_each(|&(link, sphere)| model.links.entry(link.into()).or_default().push(Sphere::from(sphere)));
    model
}

pub fn joint(kind: &str, parent: &str, child: &str, inside: &str) -> String {
    format!(
        r#"<joint name="to_{child}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{inside}</joint>"#
    )
}

pub fn write_model(
    path: PathBuf,
    robot: &Robot,
    model: &SphereModel,
    options: &ModelFileOptions,
) -> Result<WrittenFiles> {
    ModelFiles::new(robot, &[path], options)?.write(model)
}

/// A link that is a unit cube about `xyz`.
pub fn cube(name: &str, xyz: &str) -> String {
    let shape = CUBE.replace("<geometry>", &format!(r#"<origin xyz="{xyz}"/><geometry>"#));
    format!(r#"<link name="{name}">{shape}</link>"#)
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn robot(&self, body: &str) -> Result<Robot> {
        self.robot_with(body, &RobotOptions::default())
    }

    pub fn robot_with(&self, body: &str, options: &RobotOptions) -> Result<Robot> {
        Robot::read(self.put("robot.urdf", format!(r#"<robot name="r">{body}</robot>"#)), options)
    }

    pub fn srdf(&self, body: &str) -> RobotOptions {
        let srdf = self.put("robot.srdf", format!(r#"<robot name="r">{body}</robot>"#));
        RobotOptions { srdf: Some(srdf), ..RobotOptions::default() }
    }
}
