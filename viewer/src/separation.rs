//! Two overlapping bodies, their loops, and the move that parts them.

use kiss3d::egui::{self, Ui};
use osculate::interference::{SeparateOptions, Separation, separate};
use osculate::mesh::Posed;
use osculate::nalgebra::{Isometry3, Translation3};
use osculate::{Point, Pose, Vector};

use crate::{Color, Item, Key, Scene, Shape, View};

/// One press moves A by this share of the bodies' size, or turns it by this many radians.
const STEP: f64 = 0.01;
const TURN: f64 = 0.05;

const LOOP: Color = Color(200, 40, 160);

/// Shows what [`separate`] finds, as the user moves A.
pub struct SeparationView<'a> {
    bodies: [Posed<'a>; 2],
    options: SeparateOptions,
    /// A, B, and A once it is moved.
    shapes: [Shape; 3],
    /// How far the user has moved A, in units of the bodies' size, and turned it about its middle.
    shift: Vector,
    angles: Vector,
    shows_separated: bool,
    found: Option<Found>,
}

struct Found {
    pose: Pose,
    separation: osculate::Result<Separation>,
    lines: Option<Shape>,
}

impl<'a> SeparationView<'a> {
    /// A view that starts at the bodies' poses.
    pub fn new(a: Posed<'a>, b: Posed<'a>, options: SeparateOptions) -> Self {
        let shapes = [(a, Color::BLUE), (b, Color::CLAY), (a, Color::GREEN)]
            .map(|(body, color)| Shape::mesh(body.mesh, color));
        let (shift, angles) = Default::default();
        Self { bodies: [a, b], options, shapes, shift, angles, shows_separated: true, found: None }
    }

    fn size(&self) -> f64 {
        self.bodies.iter().map(|body| body.mesh.bounds().diagonal() / 2.0).sum()
    }

    fn pose(&self) -> Pose {
        let [a, _] = self.bodies;
        let middle = a.pose.place(&a.mesh.bounds().center());
        let turn =
            Isometry3::rotation_wrt_point(osculate::nalgebra::UnitQuaternion::new(self.angles), middle);
        Pose::try_from(Translation3::from(self.shift * self.size()) * turn * a.pose.isometry())
            .unwrap_or(a.pose)
    }

    /// The answer for the present pose.
    fn found(&mut self) -> &Found {
        let (pose, [a, b], size) = (self.pose(), self.bodies, self.size());
        self.found.take_if(|found| found.pose != pose);
        self.found.get_or_insert_with(|| {
            let separation = separate(a.mesh.at(pose), b, &self.options);
            let middle = pose.place(&a.mesh.bounds().center());
            let lines = separation.as_ref().map(|found| lines(found, middle, size)).unwrap_or_default();
            Found { pose, separation, lines: (!lines.is_empty()).then(|| Shape::lines(&lines)) }
        })
    }
}

/// The curves, an arrow for each loop's normal, and one for the vector from A's `middle`.
fn lines(found: &Separation, middle: Point, size: f64) -> Vec<([Point; 2], Color)> {
    let curves = &found.intersection;
    let pieces = curves.loops.iter().chain(&curves.open_curves).flat_map(|points| points.windows(2));
    let mut lines: Vec<_> = pieces.map(|ends| ([ends[0], ends[1]], LOOP)).collect();
    for (points, normal) in curves.loops.iter().zip(&curves.loop_normals) {
        let center = points[1..].iter().map(|point| point.coords).sum::<Vector>() / (points.len() - 1) as f64;
        let length = normal.norm().sqrt().clamp(0.06 * size, 0.25 * size);
        lines.extend(arrow(
            center.into(),
            normal.try_normalize(0.0).unwrap_or_default() * length,
            Color::ORANGE,
        ));
    }
    lines.extend(arrow(middle, found.vector, Color(10, 120, 60)));
    lines
}

fn arrow(tail: Point, vector: Vector, color: Color) -> Vec<([Point; 2], Color)> {
    let Some(along) = vector.try_normalize(0.0) else { return Vec::new() };
    let side = along.cross(&Vector::ith(along.iamin(), 1.0)).normalize() * (0.07 * vector.norm());
    let barbs = [side, -side, along.cross(&side), side.cross(&along)].map(|side| tail + vector * 0.8 + side);
    barbs.into_iter().chain([tail]).map(|from| ([from, tail + vector], color)).collect()
}

impl View for SeparationView<'_> {
    fn title(&self) -> String {
        "Separation".into()
    }

    fn scene(&mut self) -> Scene {
        let Found { pose, separation, lines } = self.found();
        let (pose, vector) =
            (*pose.isometry(), separation.as_ref().map_or(Vector::zeros(), |found| found.vector));
        let mut scene: Scene =
            lines.iter().map(|lines| Item { stroke: 3.5, decal: true, ..Item::new(lines) }).collect();
        let body = |index: usize, pose, opacity| Item { pose, opacity, ..Item::new(&self.shapes[index]) };
        if self.shows_separated && vector != Vector::zeros() {
            scene.push(body(2, Translation3::from(vector) * pose, 0.25));
        }
        scene.extend([body(0, pose, 0.4), body(1, *self.bodies[1].pose.isometry(), 0.45)]);
        scene
    }

    fn panel(&mut self, ui: &mut Ui) {
        for (values, verb, reach) in
            [(&mut self.shift, "Move along", 1.0), (&mut self.angles, "Turn about", std::f64::consts::PI)]
        {
            for (value, axis) in values.iter_mut().zip(["x", "y", "z"]) {
                let slider = egui::Slider::new(value, -reach..=reach).clamping(egui::SliderClamping::Never);
                ui.add(slider.show_value(false).text(format!("{verb} {axis}")));
            }
        }
        ui.checkbox(&mut self.shows_separated, "Separated pose (green)");
        ui.separator();
        let notes = match &self.found().separation {
            Err(error) => vec![error.to_string()],
            Ok(found) if !found.colliding => vec!["Apart".into()],
            Ok(found) if found.vector == Vector::zeros() => vec!["Touching, with no overlap".into()],
            Ok(Separation { vector, lower_bound, loop_vector, intersection, .. }) => {
                let figure = |value: Option<f64>| value.map_or("none".into(), |value| format!("{value:.3e}"));
                vec![
                    format!("Loops (purple): {}", intersection.loops.len()),
                    format!("Open curves: {}", intersection.open_curves.len()),
                    format!("Overlap volume: {}", figure(intersection.overlap_volume)),
                    format!("Vector (green): {:.3e}", vector.norm()),
                    format!("Lower bound: {lower_bound:.3e}"),
                    format!("Along the normals (orange): {}", figure(loop_vector.map(|plain| plain.norm()))),
                ]
            }
        };
        notes.into_iter().for_each(|note| drop(ui.label(note)));
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("arrows", "move A along x and y"),
            ("W S", "move A along z"),
            ("A D", "turn A about y"),
            ("G", "go to the separated pose"),
            ("R", "go back to the start"),
        ]
    }

    fn press(&mut self, key: Key) {
        match key {
            Key::Left => self.shift.x -= STEP,
            Key::Right => self.shift.x += STEP,
            Key::Down => self.shift.y -= STEP,
            Key::Up => self.shift.y += STEP,
            Key::Char('w') => self.shift.z -= STEP,
            Key::Char('s') => self.shift.z += STEP,
            Key::Char('a') => self.angles.y -= TURN,
            Key::Char('d') => self.angles.y += TURN,
            Key::Char('g') => {
                let vector = self.found().separation.as_ref().map_or(Vector::zeros(), |found| found.vector);
                self.shift += vector / self.size().max(f64::MIN_POSITIVE);
            }
            Key::Char('r') => (self.shift, self.angles) = Default::default(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_follows_the_keys_and_a_still_scene_is_kept() {
        let mesh = osculate::shapes::builtin("box").unwrap();
        let (a, b) = (mesh.at("0.1,0.8,0.1".parse().unwrap()), mesh.at(Pose::identity()));
        let mut view = SeparationView::new(a, b, SeparateOptions::default());
        let lift = |view: &mut SeparationView| view.found().separation.as_ref().unwrap().vector.y;
        assert!((lift(&mut view) - 0.2).abs() < 1e-6);
        assert_eq!(view.scene(), view.scene());
        view.press(Key::Up);
        assert!((lift(&mut view) - (0.2 - STEP * view.size())).abs() < 1e-6);
        view.press(Key::Char('g'));
        assert_eq!((lift(&mut view), view.scene().len()), (0.0, 2));
    }
}
