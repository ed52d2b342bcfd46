//! A robot on a path through its scene.

use kiss3d::egui::Ui;
use osculate::robot::{self, Checker, JointPath, Robot, RobotContact};
use osculate::{Point, Pose, Sphere};

use crate::{Axis, Color, Item, Key, Scene, Shape, View};

const STEPS: usize = 120;
const OBSTACLE: Color = Color(165, 185, 210);

/// Plays a path up to its first contact, where the two things that meet turn orange.
pub struct RobotPathView {
    title: String,
    /// The shapes of the links and the objects.
    parts: Vec<Part>,
    /// For each moment, the frames of the links and then of the objects.
    frames: Vec<Vec<Pose>>,
    /// The trace of the last link, and the point of contact.
    guides: Vec<Item>,
    /// The time of the last moment.
    end: f64,
    verdict: String,
    moment: usize,
    ghost: bool,
}

struct Part {
    /// Its index in a moment's frames.
    frame: usize,
    /// Where it stands in that frame.
    pose: Pose,
    shape: Shape,
    /// Its look at the contact, if it is one of the two that meet.
    met: Option<Shape>,
}

impl RobotPathView {
    /// `contact` is the answer of [`Checker::sweep`] for `path`.
    pub fn new(
        robot: &Robot,
        checker: &Checker,
        path: &JointPath<'_>,
        contact: Option<RobotContact>,
    ) -> osculate::Result<Self> {
        let end = contact.map_or(1.0, |contact| contact.time);
        let steps = if end > 0.0 { STEPS } else { 0 };
        let frames = |step: usize| {
            let pose = checker.pose_on(path, end * step as f64 / STEPS as f64)?;
            Ok([checker.link_poses(&pose)?, checker.object_poses(&pose)?].concat())
        };
        let frames: Vec<_> = (0..=steps).map(frames).collect::<osculate::Result<_>>()?;
        let verdict = match contact.map(|contact| checker.names(contact.pair)).transpose()? {
            Some([a, b]) => format!("{a} meets {b} at time {end:.6}"),
            None => "It is proven that the path is free".into(),
        };
        let tip = robot.links().iter().rposition(|link| link.mesh().is_some()).unwrap_or(0);
        let place = |frames: &[Pose]| Point::from(*frames[tip].translation());
        let trace = frames.windows(2).map(|ends| ([place(&ends[0]), place(&ends[1])], Color::BLUE));
        let mut guides =
            Vec::from_iter((steps > 0).then(|| Item::new(&Shape::lines(&Vec::from_iter(trace)))));
        guides.extend(contact.map(|contact| {
            let point = Shape::points(&[(contact.points[0], Color::RED)]);
            Item { stroke: 11.0, decal: true, ..Item::new(&point) }
        }));
        let parts = parts(robot, checker, contact)?;
        Ok(Self { title: robot.name().into(), parts, frames, guides, end, verdict, moment: 0, ghost: true })
    }

    fn placed(&self, part: &Part, moment: usize) -> Item {
        let met = part.met.as_ref().filter(|_| moment + 1 == self.frames.len());
        let pose = self.frames[moment][part.frame].isometry() * part.pose.isometry();
        Item { pose, ..Item::new(met.unwrap_or(&part.shape)) }
    }
}

fn parts(robot: &Robot, checker: &Checker, contact: Option<RobotContact>) -> osculate::Result<Vec<Part>> {
    let meets = |item| contact.is_some_and(|contact| contact.pair.contains(&item));
    let mut parts = Vec::new();
    for (frame, mesh) in robot.links().iter().enumerate().filter_map(|(k, link)| Some((k, link.mesh()?))) {
        let met = meets(robot::Item::Link(frame)).then(|| Shape::mesh(mesh, Color::ORANGE));
        parts.push(Part { frame, pose: Pose::identity(), shape: Shape::mesh(mesh, Color::CLAY), met });
    }
    for (index, object) in checker.scene().objects.iter().enumerate() {
        for (shape, pose) in &object.shapes {
            let color = if object.link.is_some() { Color::GREEN } else { OBSTACLE };
            let met = meets(robot::Item::Object(index)).then(|| drawn(shape, Color::ORANGE)).transpose()?;
            parts.push(Part {
                frame: robot.links().len() + index,
                pose: *pose,
                shape: drawn(shape, color)?,
                met,
            });
        }
    }
    Ok(parts)
}

fn drawn(shape: &robot::CollisionShape, color: Color) -> osculate::Result<Shape> {
    Ok(match shape {
        robot::CollisionShape::Points { points, radius } => {
            Shape::spheres(&Vec::from_iter(points.iter().map(|&point| (Sphere::new(point, *radius), color))))
        }
        _ => Shape::mesh(&shape.mesh()?, color),
    })
}

impl View for RobotPathView {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn up(&self) -> Axis {
        Axis::Z
    }

    fn scene(&mut self) -> Scene {
        let mut scene = Vec::from_iter(self.parts.iter().map(|part| self.placed(part, self.moment)));
        let last = self.parts.iter().map(|part| self.placed(part, self.frames.len() - 1));
        let moved = last.zip(&scene).filter(|(then, now)| self.ghost && then.pose != now.pose);
        let ghosts = Vec::from_iter(moved.map(|(then, _)| Item { opacity: 0.45, ..then }));
        scene.extend(self.guides.iter().cloned().chain(ghosts));
        scene
    }

    fn panel(&mut self, ui: &mut Ui) {
        ui.label(format!("Time {:.6}", self.end * self.moment as f64 / STEPS as f64));
        ui.checkbox(&mut self.ghost, "Faint copy at the end");
        ui.separator();
        ui.label(&self.verdict);
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("G", "faint copy")]
    }

    fn press(&mut self, key: Key) {
        self.ghost ^= key == Key::Char('g');
    }

    fn moments(&self) -> usize {
        self.frames.len()
    }

    fn seek(&mut self, moment: usize) {
        self.moment = moment.min(self.frames.len() - 1);
    }
}

#[cfg(test)]
mod tests {
    use osculate::robot::{RobotOptions, SceneObject};

    use super::*;

    #[test]
    fn the_last_moment_is_the_contact() {
        let arm = Robot::read("../data/arm/arm.urdf", &RobotOptions::default()).unwrap();
        let mut checker = Checker::new(&arm, &Default::default(), &Default::default()).unwrap();
        let wire = robot::CollisionShape::Cylinder { radius: 0.0005, length: 3.0 };
        checker.add(SceneObject::new("wire", wire, "0.3,0,0".parse().unwrap())).unwrap();
        let [from, to] = ["lift=1,turn=-1", "lift=1,turn=1"].map(|pose| arm.joint_values(pose).unwrap());
        let path = JointPath::edge(&from, &to);
        let contact = checker.sweep(&path, &Default::default()).unwrap().unwrap();
        let mut view = RobotPathView::new(&arm, &checker, &path, Some(contact)).unwrap();
        let first = view.scene();
        view.seek(view.moments() - 1);
        let last = view.scene();
        let changed = first.iter().zip(&last).filter(|(before, after)| before.shape != after.shape);
        assert_eq!(changed.count(), 2);
        assert!(first.iter().any(|item| item.opacity < 1.0) && last.iter().all(|item| item.opacity == 1.0));
        let there = checker.link_poses(&checker.pose_on(&path, contact.time).unwrap()).unwrap();
        assert!((last[3].pose.to_matrix() - there[3].isometry().to_matrix()).norm() < 1e-12);
    }
}
