//! The pile, one pass at a time.

use std::time::Duration;

use osculate::world::{self, Body, touching};
use osculate::{Mesh, Sphere};
use osculate_experiments::Result;
use osculate_viewer::{Color, Item, Live, Pace, Scene, Shape, Simulation};

#[derive(Clone)]
pub struct Pile<'a> {
    start: Vec<Body<'a>>,
    bodies: Vec<Body<'a>>,
    overlapping: Vec<[usize; 2]>,
    passes: usize,
    /// Each mesh when it is free, and when it overlaps.
    looks: Vec<[Shape; 2]>,
    /// Unseen: it only makes the camera stand back.
    room: Shape,
}

/// The bodies take the meshes in turn. The camera takes in their `end`.
pub fn new<'a>(meshes: &[Mesh], bodies: Vec<Body<'a>>, end: &[Body<'_>]) -> Result<Live<Pile<'a>>> {
    let room: Vec<_> = end.iter().map(|body| (Sphere::new(body.shape.center(), 0.45), Color::GRAY)).collect();
    Ok(Live::new(Pile {
        overlapping: touching(&bodies)?,
        start: bodies.clone(),
        bodies,
        passes: 0,
        looks: meshes
            .iter()
            .map(|mesh| [Color::BLUE, Color::ORANGE].map(|color| Shape::mesh(mesh, color)))
            .collect(),
        room: Shape::spheres(&room),
    }))
}

impl Simulation for Pile<'_> {
    const TITLE: &'static str = "Push-apart";
    const PACE: Pace = Pace { step: Duration::from_millis(400), pictured: 2 };

    fn step(&mut self) -> Result {
        if !self.overlapping.is_empty() {
            let (bodies, pushed) = crate::after(&self.start, self.passes + 1)?;
            (self.bodies, self.overlapping, self.passes) = (bodies, pushed.overlapping, self.passes + 1);
        }
        Ok(())
    }

    fn scene(&self) -> Scene {
        let item = |(index, body): (usize, &Body<'_>)| {
            let world::Shape::Mesh(posed) = body.shape else { return None };
            let overlaps = self.overlapping.iter().any(|pair| pair.contains(&index));
            let look = &self.looks[index % self.looks.len()][usize::from(overlaps)];
            Some(Item { pose: *posed.pose.isometry(), ..Item::new(look) })
        };
        let room = Item { opacity: 0.0, ..Item::new(&self.room) };
        self.bodies.iter().enumerate().filter_map(item).chain([room]).collect()
    }

    fn notes(&self) -> Vec<String> {
        vec![
            format!("Passes: {}", self.passes),
            format!("Pairs that overlap: {}", self.overlapping.len()),
            "A mesh is orange until it is free.".into(),
        ]
    }
}
