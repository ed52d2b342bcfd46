//! The game, from the side.

use osculate::{Aabb, Point, Pose};
use osculate_experiments::Result;
use osculate_viewer::{Color, Item, Key, Live, Pace, Scene, Shape, Simulation};

use crate::scene::{ENTRY, Game, REACH};

#[derive(Clone)]
pub struct Played<'a> {
    game: Game<'a>,
    is_scripted: bool,
    craft: Shape,
    obstacles: Vec<Shape>,
    field: Shape,
}

pub fn new(game: Game<'_>, is_scripted: bool) -> Live<Played<'_>> {
    let corner = Point::new(ENTRY, f64::from(REACH) + 1.6, 0.0);
    let colors = [Color::CLAY, Color::ORANGE, Color::GRAY, Color::GREEN];
    Live::new(Played {
        is_scripted,
        craft: Shape::mesh(&game.meshes.craft, Color::BLUE),
        obstacles: game
            .meshes
            .obstacles
            .iter()
            .zip(colors)
            .map(|(mesh, color)| Shape::mesh(mesh, color))
            .collect(),
        field: Shape::outline(&Aabb::around([corner, -corner]), Color::GRAY),
        game,
    })
}

impl Simulation for Played<'_> {
    const TITLE: &'static str = "Obstacles";
    const PACE: Pace = Pace::smooth(200);
    const ANGLES: Option<[f64; 2]> = Some([0.0, 0.0]);
    const KEYS: &'static [(&'static str, &'static str)] =
        &[("Arrows", "steer"), ("A", "let the script steer")];

    fn step(&mut self) -> Result {
        if self.is_scripted {
            crate::pilot::steer(&mut self.game)?;
        }
        self.game.step()
    }

    fn scene(&self) -> Scene {
        let at = |shape, pose: &Pose| Item { pose: *pose.isometry(), ..Item::new(shape) };
        let mut scene = vec![Item::new(&self.field), at(&self.craft, &self.game.craft)];
        scene.extend(
            self.game.obstacles.iter().map(|obstacle| at(&self.obstacles[obstacle.mesh], &obstacle.pose)),
        );
        if let Some((_, contact)) = self.game.hit {
            scene.push(Item {
                stroke: 12.0,
                decal: true,
                ..Item::new(&Shape::points(&[(contact.point, Color::RED)]))
            });
        }
        scene
    }

    fn notes(&self) -> Vec<String> {
        let state = match (self.game.hit, self.is_scripted) {
            (Some(_), _) => "Hit. Press R to start again.",
            (None, true) => "The script steers. An arrow key takes over.",
            (None, false) => "Steer with the arrow keys.",
        };
        let Game { time, passed, .. } = &self.game;
        vec![
            format!("Time {time:.2} s, speed {:.1}", self.game.speed()),
            format!("Passed: {passed}"),
            state.into(),
        ]
    }

    fn press(&mut self, key: Key) {
        let (axis, step) = match key {
            Key::Left => (0, -1),
            Key::Right => (0, 1),
            Key::Down => (1, -1),
            Key::Up => (1, 1),
            _ => return self.is_scripted ^= key == Key::Char('a'),
        };
        self.game.target[axis] = (self.game.target[axis] + step).clamp(-REACH, REACH);
        self.is_scripted = false;
    }
}
