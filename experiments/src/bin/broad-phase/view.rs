//! The battle, with the bodies that are in a pair picked out.

use osculate::world::BroadPhase;
use osculate_experiments::{Result, Run};
use osculate_viewer::{Color, Item, Key, Live, Pace, Scene, Shape, Simulation};

use crate::scene::{Battle, Sizes};

#[derive(Clone)]
pub struct Watched {
    /// The first is shown.
    battles: [(Sizes, Battle, Vec<[usize; 2]>); 2],
    grid: BroadPhase,
}

pub fn new(count: usize, run: &Run) -> Result<Live<Watched>> {
    let mut grid = BroadPhase::default();
    let mut start = |sizes| -> Result<_> {
        let battle = Battle::new(count, sizes, &mut run.generator());
        let pairs = grid.pairs(&battle.boxes, &battle.groups)?.to_vec();
        Ok((sizes, battle, pairs))
    };
    Ok(Live::new(Watched { battles: [start(Sizes::Alike)?, start(Sizes::Thousandfold)?], grid }))
}

impl Simulation for Watched {
    const TITLE: &str = "Craft and lasers";
    const PACE: Pace = Pace::smooth(30);
    const KEYS: &[(&str, &str)] = &[("S", "the other sizes")];

    fn step(&mut self) -> Result {
        let (_, battle, pairs) = &mut self.battles[0];
        battle.step();
        *pairs = self.grid.pairs(&battle.boxes, &battle.groups)?.to_vec();
        Ok(())
    }

    fn scene(&self) -> Scene {
        let (_, battle, pairs) = &self.battles[0];
        let mut colors: Vec<_> =
            [Color::BLUE, Color::GREEN].into_iter().cycle().take(battle.flyers.len()).collect();
        pairs.iter().flatten().for_each(|&body| colors[body] = Color::ORANGE);
        let every_other = |first| battle.flyers.iter().zip(&colors).skip(first).step_by(2);
        let craft: Vec<_> = every_other(0).map(|(craft, &color)| (craft.sphere, color)).collect();
        let lasers: Vec<_> = every_other(1).map(|(laser, &color)| (laser.ends(), color)).collect();
        [Shape::spheres(&craft), Shape::lines(&lasers), Shape::outline(&battle.space, Color::GRAY)]
            .iter()
            .map(Item::new)
            .collect()
    }

    fn notes(&self) -> Vec<String> {
        let (sizes, battle, pairs) = &self.battles[0];
        let shots = pairs.iter().filter(|[a, b]| (a + b) % 2 == 1).count();
        vec![
            format!("{} bodies, sizes {}", battle.flyers.len(), sizes.name()),
            format!("{shots} pairs of a laser and a craft"),
            format!("{} pairs of two craft", pairs.len() - shots),
            "Craft are blue and lasers green. Bodies whose boxes overlap are orange.".into(),
        ]
    }

    fn press(&mut self, key: Key) {
        if key == Key::Char('s') {
            self.battles.reverse();
        }
    }
}
