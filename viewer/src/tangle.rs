//! One step of a cloth, close up on its first contact.

use std::sync::Arc;

use kiss3d::egui::Ui;
use osculate::cloth::{Contact, Frame, Tangle};
use osculate::continuous::Feature;
use osculate::{Aabb, Mesh, Point};

use crate::{Color, Item, Key, Scene, Shape, View};

const STEPS: usize = 60;
/// The close-up takes in the faces within this many times the size of the two features.
const REACH: f64 = 2.0;

/// Shows the faces around a contact as the step goes by. It opens at the time of contact.
pub struct TangleView {
    step: [Arc<Frame>; 2],
    contact: Option<Contact>,
    /// For the cloth and each obstacle, the faces near the contact.
    near: Vec<Vec<[u32; 3]>>,
    moment: usize,
    shows_all: bool,
    /// What is on show, and for which moment and extent.
    shown: Option<((usize, bool), Scene)>,
}

impl TangleView {
    /// With no contact, it shows the whole cloth in the last step.
    pub fn new(tangle: &Tangle) -> Self {
        let (step, contact) = (tangle.meshes.clone(), tangle.contacts.first);
        let mut view =
            Self { step, contact, near: Vec::new(), moment: 0, shows_all: contact.is_none(), shown: None };
        if let Some(contact) = contact {
            let vertices = view.vertices(contact.time);
            // The smaller sets the scale, since the other may be a face of a vast floor.
            let sizes = view.features(&contact, &vertices).map(|corners| Aabb::around(corners).diagonal());
            let size = sizes.into_iter().filter(|&size| size > 0.0).reduce(f64::min).unwrap_or(0.0);
            let region = Aabb::around([contact.point]).grown(REACH * size);
            let near = |(mesh, vertices): (&Mesh, &Vec<Point>)| {
                let is_near =
                    |face: &[u32; 3]| region.overlaps(&Aabb::around(face.map(|v| vertices[v as usize])));
                mesh.faces().iter().copied().filter(is_near).collect()
            };
            view.near = view.step[0].meshes().zip(&vertices).map(near).collect();
        }
        view
    }

    /// Moments run from the contact to the end of the step, and on from its start.
    fn time(&self) -> f64 {
        let time = self.contact.map_or(0.0, |contact| contact.time) + self.moment as f64 / STEPS as f64;
        if time > 1.0 { time - 1.0 } else { time }
    }

    fn vertices(&self, time: f64) -> Vec<Vec<Point>> {
        let blend = |(from, to): (&Mesh, &Mesh)| {
            from.vertices().iter().zip(to.vertices()).map(|(p, q)| p.lerp(q, time)).collect()
        };
        self.step[0].meshes().zip(self.step[1].meshes()).map(blend).collect()
    }

    /// The corners of the two features.
    fn features(&self, contact: &Contact, vertices: &[Vec<Point>]) -> [Vec<Point>; 2] {
        [(0, None), (1, contact.obstacle)].map(|(side, obstacle)| {
            let mesh = obstacle.map_or(&self.step[0].cloth, |index| &self.step[0].obstacles[index]);
            let corners = match contact.features[side] {
                Feature::Vertex(vertex) => vec![vertex],
                Feature::Edge(ends) => ends.to_vec(),
                Feature::Face(face) => mesh.faces()[face].to_vec(),
            };
            corners.into_iter().map(|v| vertices[obstacle.map_or(0, |index| index + 1)][v as usize]).collect()
        })
    }

    fn draw(&self) -> Scene {
        let (vertices, mut scene) = (self.vertices(self.time()), Scene::new());
        if let Some(contact) = &self.contact {
            for (corners, color) in
                self.features(contact, &vertices).into_iter().zip([Color::BLUE, Color::ORANGE])
            {
                let sides: Vec<_> = (0..corners.len())
                    .map(|k| ([corners[k], corners[(k + 1) % corners.len()]], color))
                    .collect();
                let stroke = if corners.len() == 1 { 16.0 } else { 5.0 };
                scene.push(Item { stroke, decal: true, ..Item::new(&Shape::lines(&sides)) });
            }
            scene.push(Item {
                stroke: 10.0,
                decal: true,
                ..Item::new(&Shape::points(&[(contact.point, Color::RED)]))
            });
        }
        for (object, (mesh, vertices)) in self.step[0].meshes().zip(vertices).enumerate() {
            let faces = if self.shows_all { mesh.faces() } else { &self.near[object] };
            // An object with no face near the contact makes no mesh.
            let Ok(part) = Mesh::new(vertices, faces.to_vec()) else { continue };
            let item = Item::new(&Shape::mesh(&part, if object == 0 { Color::CLAY } else { Color::GRAY }));
            scene.push(if self.shows_all { item } else { Item { opacity: 0.45, stroke: 1.0, ..item } });
        }
        scene
    }
}

impl View for TangleView {
    fn title(&self) -> String {
        "First contact".into()
    }

    fn scene(&mut self) -> Scene {
        let wanted = (self.moment, self.shows_all);
        let shown =
            self.shown.take().filter(|shown| shown.0 == wanted).unwrap_or_else(|| (wanted, self.draw()));
        self.shown.insert(shown).1.clone()
    }

    fn panel(&mut self, ui: &mut Ui) {
        ui.label(format!("{} to {}", self.step[0].name, self.step[1].name));
        ui.label(format!("Time {:.6}", self.time()));
        ui.separator();
        let Some(Contact { time, features: [own, other], obstacle, .. }) = self.contact else {
            return drop(ui.label("No contact"));
        };
        let owner = obstacle.map_or(String::new(), |index| format!(" of obstacle {index}"));
        ui.label(format!("First contact (red) at time {time:.6}"));
        ui.label(format!("{own} (blue) meets {other}{owner} (orange)"));
        ui.checkbox(&mut self.shows_all, "The whole cloth");
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("A", "the whole cloth")]
    }

    fn press(&mut self, key: Key) {
        self.shows_all ^= key == Key::Char('a') && self.contact.is_some();
    }

    fn moments(&self) -> usize {
        STEPS + 1
    }

    fn seek(&mut self, moment: usize) {
        self.moment = moment;
    }
}
