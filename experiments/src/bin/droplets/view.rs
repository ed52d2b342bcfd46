//! The rain and the ground.

use osculate_experiments::Result;
use osculate_viewer::{Color, Item, Live, Pace, Scene, Shape, Simulation};

use crate::scene::Rain;

#[derive(Clone)]
pub struct Shower<'a>(Rain<'a>, Shape);

pub fn new(rain: Rain<'_>) -> Live<Shower<'_>> {
    let ground = Shape::mesh(rain.ground, Color::CLAY);
    Live::new(Shower(rain, ground))
}

impl Simulation for Shower<'_> {
    const TITLE: &'static str = "Droplets";
    const PACE: Pace = Pace::smooth(48);

    fn step(&mut self) -> Result {
        if self.0.is_over() { Ok(()) } else { self.0.step() }
    }

    fn scene(&self) -> Scene {
        let falling = self.0.falling.iter().map(|drop| (drop.sphere, Color::BLUE));
        let drops: Vec<_> =
            falling.chain(self.0.landed.iter().map(|drop| (drop.sphere, Color::GREEN))).collect();
        vec![Item::new(&self.1), Item::new(&Shape::spheres(&drops))]
    }

    fn notes(&self) -> Vec<String> {
        let Rain { time, falling, merges, landed, .. } = &self.0;
        vec![
            format!("Time {time:.2} s"),
            format!("{} falling (blue), {} landed (green)", falling.len(), landed.len()),
            format!("{merges} merges"),
        ]
    }
}
