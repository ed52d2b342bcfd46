//! The table, and a cue to aim.

use std::f64::consts::{PI, TAU};

use osculate::nalgebra::Isometry3;
use osculate::world::Balls;
use osculate::{Point, Vector, shapes};
use osculate_experiments::Result;
use osculate_viewer::egui::{Slider, SliderClamping, Ui};
use osculate_viewer::{Color, Item, Key, Live, Pace, Ray, Scene, Shape, Simulation};

use crate::scene::{HALF_LENGTH, HALF_WIDTH, RADIUS, Shot, TOP_SPEED, energy};

const RAIL: f64 = 0.06;
const COLORS: [Color; 5] =
    [Color(245, 200, 40), Color::BLUE, Color(150, 70, 170), Color::ORANGE, Color(40, 40, 45)];

#[derive(Clone)]
pub struct Game {
    balls: Balls,
    shot: Shot,
    /// Whether the next step plays the shot.
    is_due: bool,
    events: usize,
    /// The cue ball's path since the last shot.
    trail: Vec<Point>,
    table: Scene,
}

/// The cue is set to `shot`, which is played at once if it `is_due`.
pub fn new(balls: Balls, shot: Shot, is_due: bool) -> Result<Live<Game>> {
    let block = |size: [f64; 3], [x, y, z]: [f64; 3], color| -> Result<Item> {
        let shape = Shape::mesh(&shapes::cuboid(size.into())?, color);
        Ok(Item { pose: Isometry3::translation(x, y, z), ..Item::new(&shape) })
    };
    let (length, width, wood) = (2.0 * HALF_LENGTH, 2.0 * HALF_WIDTH, Color(140, 95, 60));
    let mut table = vec![block([length, RADIUS, width], [0.0, -1.5 * RADIUS, 0.0], Color(50, 140, 95))?];
    for side in [-0.5, 0.5] {
        table.push(block(
            [length + 2.0 * RAIL, 2.0 * RADIUS, RAIL],
            [0.0, -0.5 * RADIUS, side * (width + RAIL)],
            wood,
        )?);
        table.push(block([RAIL, 2.0 * RADIUS, width], [side * (length + RAIL), -0.5 * RADIUS, 0.0], wood)?);
    }
    Ok(Live::new(Game { balls, shot, is_due, events: 0, trail: Vec::new(), table }))
}

impl Game {
    fn cue_ball(&self) -> Point {
        self.balls.balls().next().map_or(Point::origin(), |ball| ball.sphere.center)
    }
}

impl Simulation for Game {
    const TITLE: &str = "Billiards";
    const PACE: Pace = Pace::smooth(24);
    const ANGLES: Option<[f64; 2]> = Some([0.0, 1.05]);
    const KEYS: &[(&str, &str)] =
        &[("Click", "aim there"), ("Left  Right", "turn the cue"), ("Up  Down", "speed"), ("S", "shoot")];

    fn step(&mut self) -> Result {
        if std::mem::take(&mut self.is_due) {
            self.shot.play(&mut self.balls)?;
            self.trail = vec![self.cue_ball()];
        }
        let until = self.balls.time() + 1.0 / 30.0;
        while !self.balls.at_rest() && self.balls.advance(until).is_some() {
            self.events += 1;
            self.trail.push(self.cue_ball());
        }
        Ok(())
    }

    fn scene(&self) -> Scene {
        let colors = [Color(255, 255, 250)].into_iter().chain(COLORS.into_iter().cycle());
        let balls: Vec<_> = self.balls.balls().map(|ball| ball.sphere).zip(colors).collect();
        let cue = self.cue_ball();
        let ends = self.trail.iter().skip(1).chain([&cue]);
        let mut lines: Vec<_> =
            self.trail.iter().zip(ends).map(|(&from, &to)| ([from, to], Color(150, 205, 175))).collect();
        let reach: Vector = self.shot.direction() * (0.1 + 0.04 * self.shot.speed);
        if self.balls.at_rest() {
            lines.push(([cue, cue + reach], Color::ORANGE));
        }
        let moving = [Shape::spheres(&balls), Shape::lines(&lines)];
        self.table.iter().cloned().chain(moving.iter().map(Item::new)).collect()
    }

    fn notes(&self) -> Vec<String> {
        vec![
            format!("Time {:.2} s, {} events", self.balls.time(), self.events),
            format!(
                "Energy {:.4} J{}",
                energy(&self.balls),
                if self.balls.at_rest() { ", at rest" } else { "" }
            ),
            "Click to aim, and press S to shoot.".into(),
        ]
    }

    fn controls(&mut self, ui: &mut Ui) -> bool {
        // Otherwise a slider would round the value that a flag or a click gave.
        let mut slider = |value, range, label| {
            ui.add(Slider::new(value, range).clamping(SliderClamping::Edits).max_decimals(3).text(label))
                .changed()
        };
        let changed = slider(&mut self.shot.angle, -PI..=PI, "radians")
            | slider(&mut self.shot.speed, 0.0..=TOP_SPEED, "m/s");
        self.is_due |= ui.button("Shoot").clicked();
        changed
    }

    fn press(&mut self, key: Key) {
        let Shot { angle, speed } = &mut self.shot;
        match key {
            Key::Left | Key::Right => {
                *angle = (*angle + if key == Key::Left { 0.02 } else { -0.02 } + PI).rem_euclid(TAU) - PI
            }
            Key::Up => *speed = (*speed + 0.5).min(TOP_SPEED),
            Key::Down => *speed = (*speed - 0.5).max(0.0),
            Key::Char('s') => self.is_due = true,
            _ => {}
        }
    }

    fn click(&mut self, ray: &Ray) {
        let along = -ray.origin.y / ray.direction.y;
        if along.is_finite() && along > 0.0 {
            let aim = ray.origin + ray.direction * along - self.cue_ball();
            self.shot.angle = (-aim.z).atan2(aim.x);
        }
    }
}
