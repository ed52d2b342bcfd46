//! Two bodies on their screws, and their first contact.

use kiss3d::egui::Ui;
use osculate::continuous::{Contact, Moving, Start};
use osculate::motion::Motion;
use osculate::{Aabb, Point, Vector};

use crate::{Color, Item, Key, Scene, Shape, View};

const STEPS: usize = 120;
const COLORS: [Color; 2] = [Color::BLUE, Color::ORANGE];

/// Shows two moving meshes, the axes of their screws, the paths of their outermost vertices and the
/// contact. One of its moments is the time of contact.
pub struct SweepView {
    title: String,
    bodies: [(Shape, Motion); 2],
    /// The paths and the axes.
    guides: Vec<Item>,
    contact: Option<(Contact, Vec<Item>)>,
    /// The times at which a test with fixed steps looks.
    samples: Vec<f64>,
    notes: Vec<String>,
    moment: usize,
    ghosts: bool,
}

impl SweepView {
    /// `contact` is the answer of [`sweep`](osculate::continuous::sweep) for `bodies`.
    pub fn new(title: String, bodies: [Moving<'_>; 2], contact: Option<Contact>) -> Self {
        let size = bodies[0].mesh.bounds().diagonal().max(bodies[1].mesh.bounds().diagonal());
        Self {
            title,
            bodies: [0, 1].map(|k| (Shape::mesh(bodies[k].mesh, COLORS[k]), bodies[k].motion.clone())),
            guides: [0, 1].into_iter().flat_map(|k| guides(&bodies[k], COLORS[k])).collect(),
            contact: contact.map(|contact| (contact, marks(&bodies, &contact, size))),
            samples: Vec::new(),
            notes: Vec::new(),
            moment: 0,
            ghosts: true,
        }
    }

    /// Also shows A faintly at each of `times`, and `notes` in the panel.
    pub fn with_samples(self, times: Vec<f64>, notes: Vec<String>) -> Self {
        Self { samples: times, notes, ..self }
    }

    fn time(&self) -> f64 {
        let nearest = |time: f64| ((time * STEPS as f64).round() as usize).clamp(1, STEPS - 1);
        match &self.contact {
            Some((contact, _)) if contact.time > 0.0 && self.moment == nearest(contact.time) => contact.time,
            _ => self.moment as f64 / STEPS as f64,
        }
    }

    fn body(&self, side: usize, time: f64, opacity: f32) -> Item {
        let (shape, motion) = &self.bodies[side];
        Item { pose: *motion.pose_at(time).isometry(), opacity, ..Item::new(shape) }
    }
}

/// The paths of the vertices that are outermost along the body's axes, and the axis of each screw.
fn guides(body: &Moving, color: Color) -> Vec<Item> {
    let screws = (0..=STEPS).map(|step| body.motion.screw_at(step as f64 / STEPS as f64));
    let turn = screws.clone().map(|screw| screw.angular_velocity().norm()).fold(0.0, f64::max);
    let pieces = (16.0 * turn).clamp(4.0 * STEPS as f64, 20_000.0) as usize;
    let poses: Vec<_> = (0..=pieces).map(|k| body.motion.pose_at(k as f64 / pieces as f64)).collect();
    if poses.iter().all(|pose| *pose == poses[0]) {
        return Vec::new();
    }
    let outermost = |direction: Vector| {
        let used = body.mesh.faces().iter().flatten().map(|&vertex| body.mesh.vertices()[vertex as usize]);
        used.max_by(|p, q| p.coords.dot(&direction).total_cmp(&q.coords.dot(&direction)))
    };
    let tracers = (0..6).filter_map(|k| outermost(Vector::ith(k / 2, [1.0, -1.0][k % 2])));
    let paths: Vec<_> = tracers
        .flat_map(|p| poses.windows(2).map(move |ends| ([ends[0].place(&p), ends[1].place(&p)], color)))
        .collect();
    let bounds = Aabb::around(paths.iter().flat_map(|line| line.0));
    let mut axes: Vec<([Point; 2], Color)> = (screws.filter_map(|screw| {
        let middle = screw.axis_point(&bounds.center())?;
        let reach = screw.angular_velocity().normalize() * 0.5 * bounds.diagonal();
        // The axis of a slight turn is far away, and would shrink the rest to a speck.
        ((middle - bounds.center()).norm() < 2.0 * bounds.diagonal())
            .then_some(([middle - reach, middle + reach], Color::GRAY))
    }))
    .collect();
    axes.dedup();
    let drawn = [(paths, 1.2), (axes, 3.0)].into_iter().filter(|(lines, _)| !lines.is_empty());
    drawn.map(|(lines, stroke)| Item { stroke, ..Item::new(&Shape::lines(&lines)) }).collect()
}

/// The point, the normal and the outlines of the two faces.
fn marks(bodies: &[Moving; 2], contact: &Contact, size: f64) -> Vec<Item> {
    let mut lines = vec![([contact.point, contact.point + contact.normal * 0.2 * size], Color::RED)];
    for (body, face) in bodies.iter().zip(contact.faces) {
        let corners = body.mesh.at(body.motion.pose_at(contact.time)).triangle(face);
        lines.extend((0..3).map(|k| ([corners[k], corners[(k + 1) % 3]], Color::RED)));
    }
    let point = Shape::points(&[(contact.point, Color::RED)]);
    [(Shape::lines(&lines), 2.0), (point, 11.0)]
        .map(|(shape, stroke)| Item { stroke, decal: true, ..Item::new(&shape) })
        .into()
}

impl View for SweepView {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn scene(&mut self) -> Scene {
        let mut scene = vec![self.body(0, self.time(), 1.0), self.body(1, self.time(), 1.0)];
        scene.extend(self.guides.iter().cloned());
        scene.extend(self.contact.iter().flat_map(|(_, marks)| marks.iter().cloned()));
        if self.ghosts {
            scene.extend(self.samples.iter().map(|&time| self.body(0, time, 0.15)));
            if let Some((contact, _)) = &self.contact {
                let has_left =
                    |&side: &usize| self.body(side, contact.time, 1.0) != self.body(side, self.time(), 1.0);
                scene.extend((0..2).filter(has_left).map(|side| self.body(side, contact.time, 0.45)));
            }
        }
        scene
    }

    fn panel(&mut self, ui: &mut Ui) {
        ui.label(format!("Time {:.6}", self.time()));
        ui.checkbox(&mut self.ghosts, "Faint copies");
        ui.separator();
        match &self.contact {
            None => drop(ui.label("No contact")),
            Some((contact, _)) => {
                let [a, b] = contact.features;
                ui.label(format!("First contact (red) at time {:.6}", contact.time));
                ui.label(match contact.start {
                    Start::AInsideB => "A starts inside B".into(),
                    Start::BInsideA => "B starts inside A".into(),
                    _ if contact.through_hole => "One body is inside the other, by way of a hole".into(),
                    _ => format!("{a} of A (blue), {b} of B (orange)"),
                });
            }
        }
        ui.weak("Thin lines are paths of vertices; gray ones are the screws' axes.");
        for note in &self.notes {
            ui.label(note);
        }
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("G", "faint copies")]
    }

    fn press(&mut self, key: Key) {
        self.ghosts ^= key == Key::Char('g');
    }

    fn moments(&self) -> usize {
        STEPS + 1
    }

    fn seek(&mut self, moment: usize) {
        self.moment = moment;
    }
}
