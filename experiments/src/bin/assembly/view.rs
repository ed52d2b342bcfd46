//! One scene twice, side by side: on the meshes' contacts, and on those of their hulls.

use std::time::Duration;

use osculate::Vector;
use osculate::nalgebra::Translation3;
use osculate_experiments::Result;
use osculate_viewer::{Color, Item, Live, Pace, Scene, Shape, Simulation};

use crate::STEPS_PER_FRAME;
use crate::solver::World;

/// Where along X each world is drawn.
const PLACES: [f64; 2] = [-2.1, 2.1];
const NORMAL_LENGTH: f64 = 0.15;

#[derive(Clone)]
pub struct Assembly {
    worlds: [World; 2],
    /// Each body's true mesh, which both worlds show.
    looks: Vec<Shape>,
}

pub fn new(worlds: [World; 2]) -> Live<Assembly> {
    let bodies = worlds[0].bodies.iter().enumerate();
    let looks = bodies
        .map(|(k, body)| Shape::mesh(&body.mesh, if body.is_free() { Color::hue(k) } else { Color::CLAY }));
    Live::new(Assembly { looks: looks.collect(), worlds })
}

impl Simulation for Assembly {
    const TITLE: &'static str = "Assembly";
    const PACE: Pace = Pace { step: Duration::from_micros(16_667), pictured: 100 };

    fn step(&mut self) -> Result {
        self.worlds.iter_mut().try_for_each(|world| (0..STEPS_PER_FRAME).try_for_each(|_| world.step()))
    }

    fn scene(&self) -> Scene {
        let mut items = Vec::new();
        for (world, x) in self.worlds.iter().zip(PLACES) {
            let shift = Vector::x() * x;
            // Contacts lie between the bodies, so those are drawn to be seen through.
            items.extend(world.bodies.iter().zip(&self.looks).map(|(body, look)| Item {
                pose: Translation3::from(shift) * body.pose.isometry(),
                opacity: 0.55,
                ..Item::new(look)
            }));
            let (mut points, mut normals) = (Vec::new(), Vec::new());
            for joint in &world.joints {
                let color = if joint.impulse == Vector::zeros() { Color::GRAY } else { Color::RED };
                let point = joint.contact.point + shift;
                points.push((point, color));
                normals.push(([point, point + joint.contact.normal * NORMAL_LENGTH], color));
            }
            items.extend([Shape::points(&points), Shape::lines(&normals)].iter().map(Item::new));
        }
        items.into_iter().collect()
    }

    fn notes(&self) -> Vec<String> {
        vec![
            format!("Left, on the meshes: {} contacts", self.worlds[0].joints.len()),
            format!("Right, on their hulls: {} contacts", self.worlds[1].joints.len()),
            "A contact is red while it pushes.".into(),
        ]
    }
}
