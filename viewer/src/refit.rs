//! The frames of a mesh that bends, under the spheres that follow it.

use kiss3d::egui::Ui;
use osculate::cloth::Sequence;
use osculate::{Result, SphereTree};

use crate::{Color, Error, Item, Key, Scene, Shape, View};

/// Plays the frames, which it reads as they are shown. A sphere keeps its color from frame to frame.
pub struct RefitView<'a> {
    frames: Sequence<'a>,
    trees: Vec<SphereTree>,
    moment: usize,
    level: usize,
    /// What is on show, for which moment and level, and the frame's name.
    shown: Option<([usize; 2], Scene, String)>,
}

impl<'a> RefitView<'a> {
    /// `trees` has one for each frame, all of one shape. It opens at the first frame's leaves.
    ///
    /// # Panics
    ///
    /// If they are not so.
    pub fn new(frames: Sequence<'a>, trees: Vec<SphereTree>) -> Self {
        let level = trees[0].levels().len() - 1;
        assert!(trees.iter().all(|tree| tree.levels().len() == level + 1), "the trees differ in depth");
        Self { frames, trees, moment: 0, level, shown: None }
    }

    fn levels(&self) -> usize {
        self.trees[0].levels().len()
    }

    fn shown(&mut self) -> (&Scene, &str) {
        let wanted = [self.moment, self.level];
        let shown = self.shown.take().filter(|shown| shown.0 == wanted).unwrap_or_else(|| {
            let (scene, name) = self.draw().unwrap_or_else(|error| (Vec::new(), error.to_string()));
            (wanted, scene, name)
        });
        let (_, scene, name) = self.shown.insert(shown);
        (scene, name)
    }

    fn draw(&mut self) -> Result<(Scene, String)> {
        let (frame, level) = (self.frames.frame(self.moment)?, &self.trees[self.moment].levels()[self.level]);
        let spheres = level.spheres.iter().enumerate().map(|(index, &sphere)| (sphere, Color::hue(index)));
        let spheres = Item { opacity: 0.35, ..Item::new(&Shape::spheres(&Vec::from_iter(spheres))) };
        Ok((vec![Item::new(&Shape::mesh(&frame.cloth, Color::CLAY)), spheres], frame.name.clone()))
    }
}

impl View for RefitView<'_> {
    fn title(&self) -> String {
        "Refit".into()
    }

    fn scene(&mut self) -> Scene {
        self.shown().0.clone()
    }

    fn panel(&mut self, ui: &mut Ui) {
        ui.label(self.shown().1);
        ui.label(format!(
            "Level {}: {} spheres",
            self.level,
            self.trees[0].levels()[self.level].spheres.len()
        ));
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("Up, Down", "level")]
    }

    fn press(&mut self, key: Key) {
        match key {
            Key::Up => self.level = self.level.saturating_sub(1),
            Key::Down => self.level = (self.level + 1).min(self.levels() - 1),
            _ => {}
        }
    }

    fn set_level(&mut self, level: usize) -> crate::Result<()> {
        if level >= self.levels() {
            return Err(Error::Option(format!(
                "there is no level {level} among {}, counted from 0",
                self.levels()
            )));
        }
        self.level = level;
        Ok(())
    }

    fn moments(&self) -> usize {
        self.trees.len()
    }

    fn seek(&mut self, moment: usize) {
        self.moment = moment;
    }
}
