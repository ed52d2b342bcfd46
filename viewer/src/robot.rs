//! A robot in a pose, under its spheres.

use kiss3d::egui::{self, Ui};
use osculate::robot::{Robot, RobotMeasureOptions, RobotMeasures, SphereModel, measure, uncovered_surface};
use osculate::{Mesh, Point};

use crate::{Axis, Color, Item, Key, Scene, Shape, View};

/// A robot under translucent spheres, with a slider for each joint, and in red the surface that they miss.
pub struct RobotView<'a> {
    robot: &'a Robot,
    /// Each link's mesh, if it has one.
    meshes: Vec<Option<Shape>>,
    models: Vec<Model>,
    shown: usize,
    values: Vec<f64>,
    opacity: f32,
    /// The spheres as they were last placed: one shape, so that they read as one shell.
    placed: Option<((usize, Vec<f64>), Shape)>,
}

struct Model {
    name: String,
    spheres: SphereModel,
    measures: RobotMeasures,
    /// Each link's uncovered surface.
    gaps: Vec<Option<Shape>>,
}

impl<'a> RobotView<'a> {
    /// A view of the named `models`, one at a time, that starts at the joint `values`.
    pub fn new(
        robot: &'a Robot,
        models: Vec<(String, SphereModel)>,
        values: Vec<f64>,
        opacity: f32,
    ) -> osculate::Result<Self> {
        robot.link_poses(&values)?;
        let red = |triangles: Vec<[Point; 3]>| {
            let faces = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|k| 3 * face + k)).collect();
            Some(Shape::mesh(&Mesh::new(triangles.into_flattened(), faces).ok()?, Color::RED))
        };
        let prepare = |(name, spheres)| {
            let options = RobotMeasureOptions { poses: 0, ..RobotMeasureOptions::default() };
            let gaps = uncovered_surface(robot, &spheres)?.into_iter().map(red).collect();
            Ok(Model { name, measures: measure(robot, &spheres, &options)?, spheres, gaps })
        };
        let models = models.into_iter().map(prepare).collect::<osculate::Result<_>>()?;
        let meshes = robot.links().iter().map(|link| Some(Shape::mesh(link.mesh()?, Color::CLAY))).collect();
        Ok(Self { robot, meshes, models, shown: 0, values, opacity, placed: None })
    }

    /// What [`measure`] warns of, for every model.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.models.iter().flat_map(|model| &model.measures.warnings)
    }
}

impl View for RobotView<'_> {
    fn title(&self) -> String {
        self.robot.name().into()
    }

    fn up(&self) -> Axis {
        Axis::Z
    }

    fn scene(&mut self) -> Scene {
        let frames = self.robot.link_poses(&self.values).unwrap_or_default();
        let on_links = |shapes: &[Option<Shape>], decal| -> Scene {
            let placed =
                shapes.iter().zip(&frames).filter_map(|(shape, frame)| Some((shape.as_ref()?, frame)));
            placed.map(|(shape, frame)| Item { pose: *frame.isometry(), decal, ..Item::new(shape) }).collect()
        };
        let mut scene = on_links(&self.meshes, false);
        let Some(model) = self.models.get(self.shown) else { return scene };
        scene.extend(on_links(&model.gaps, true));
        let state = (self.shown, self.values.clone());
        self.placed.take_if(|(old, _)| *old != state);
        let (_, shape) = self.placed.get_or_insert_with(|| {
            let mut spheres = Vec::new();
            for ((link, frame), color) in self.robot.links().iter().zip(&frames).zip((0..).map(Color::hue)) {
                for sphere in model.spheres.links.get(link.name()).into_iter().flatten() {
                    spheres.push((osculate::Sphere::new(frame.place(&sphere.center), sphere.radius), color));
                }
            }
            (state, Shape::spheres(&spheres))
        });
        scene
            .extend((model.measures.spheres > 0).then(|| Item { opacity: self.opacity, ..Item::new(shape) }));
        scene
    }

    fn panel(&mut self, ui: &mut Ui) {
        if let Some(Model { name, measures, .. }) = self.models.get(self.shown) {
            ui.label(format!("{name}: {} spheres", measures.spheres));
            ui.label(match (measures.covers_surface, measures.worst_gap) {
                (true, _) => "Every link is covered".into(),
                (false, gap) => {
                    let gap = gap.map(|gap| format!(", by up to {:.1} mm", 1e3 * gap)).unwrap_or_default();
                    format!("{:.1}% is uncovered{gap}", 100.0 * measures.surface_uncovered.value)
                }
            });
            ui.label(format!("Waste: {:.2} L", 1e3 * measures.waste_volume.value));
            ui.add(egui::Slider::new(&mut self.opacity, 0.0..=1.0).show_value(false).text("Opacity"));
            ui.separator();
        }
        ui.horizontal_wrapped(|ui| {
            for pose in self.robot.named_poses() {
                if ui.selectable_label(self.values == pose.joint_values, &pose.name).clicked() {
                    self.values.clone_from(&pose.joint_values);
                }
            }
        });
        for (joint, value) in self.robot.joints().iter().zip(&mut self.values) {
            let slider = egui::Slider::new(value, joint.limits[0]..=joint.limits[1]);
            ui.add(slider.clamping(egui::SliderClamping::Edits).show_value(false).text(&joint.name));
        }
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("N", "next named pose"), ("Left Right", "previous or next spheres"), ("- +", "opacity")]
    }

    fn press(&mut self, key: Key) {
        let (poses, count) = (self.robot.named_poses(), self.models.len().max(1));
        match key {
            Key::Char('n') if !poses.is_empty() => {
                let next =
                    poses.iter().rposition(|pose| pose.joint_values == self.values).map_or(0, |now| now + 1);
                self.values.clone_from(&poses[next % poses.len()].joint_values);
            }
            Key::Left => self.shown = (self.shown + count - 1) % count,
            Key::Right => self.shown = (self.shown + 1) % count,
            Key::Char('-') => self.opacity = (self.opacity - 0.1).max(0.0),
            Key::Char('+' | '=') => self.opacity = (self.opacity + 0.1).min(1.0),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use osculate::robot::{RobotOptions, grow_to_cover};

    use super::*;

    #[test]
    fn gaps_are_drawn_only_where_they_are_and_the_scene_follows_the_pose() {
        let options = RobotOptions { srdf: Some("../data/arm/arm.srdf".into()), ..RobotOptions::default() };
        let arm = Robot::read("../data/arm/arm.urdf", &options).unwrap();
        let whole = grow_to_cover(&arm, &SphereModel::default(), &Default::default()).unwrap();
        let mut handless = whole.clone();
        handless.links.remove("hand");
        let models = vec![("whole".into(), whole), ("handless".into(), handless)];
        let mut view = RobotView::new(&arm, models, arm.joint_values("").unwrap(), 0.4).unwrap();
        let first = view.scene();
        assert_eq!((first.len(), &first), (8, &view.scene()));
        view.press(Key::Right);
        view.press(Key::Char('n'));
        assert_eq!(view.scene().iter().filter(|item| item.decal).count(), 1);
        assert_ne!(view.scene()[4].pose, first[4].pose);
    }
}
