//! A mesh under the spheres of one level of a tree, or of several trees side by side.

mod drawing;
mod panel;
pub(crate) mod protrusion;
mod selection;
mod style;

use std::sync::Arc;

use kiss3d::egui::Ui;
use osculate::measure::{LevelMeasures, MeasureOptions};
use osculate::{Mesh, SphereTree};

use crate::background::Lazy;
use crate::{Color, Error, Item, Key, Ray, Result, Scene, Shape, View};
use drawing::Drawn;
pub(crate) use drawing::{Fit, PALETTE};
use selection::{Node, nodes, pick};
pub use style::{Coloring, SphereTreeStyle};

/// A tree opens at its deepest level of at most this many spheres, where the eye can still tell them apart.
const OPENING_SPHERES: usize = 1000;

/// A mesh under translucent spheres, with their measures, and in red the surface that they miss.
pub struct SphereTreeView {
    name: String,
    mesh: Arc<Mesh>,
    surface: Shape,
    trees: Vec<(String, Arc<SphereTree>)>,
    style: SphereTreeStyle,
    focus: Focus,
    /// By tree.
    drawn: Vec<Option<Drawn>>,
    waiting: bool,
    measure_options: MeasureOptions,
    /// All three by tree and level.
    measures: Lazy<(usize, usize), osculate::Result<LevelMeasures>>,
    fits: Lazy<(usize, usize), Fit>,
    protrusions: Lazy<(usize, usize), Vec<Color>>,
}

/// Which spheres are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Focus {
    tree: usize,
    level: usize,
    /// If set, only its subtree. It is never below `level`.
    selected: Option<Node>,
}

impl SphereTreeView {
    /// A view of the named `trees`, with the first in focus. There may be none.
    pub fn new(name: String, mesh: Mesh, trees: Vec<(String, SphereTree)>, style: SphereTreeStyle) -> Self {
        let levels = trees.first().map_or(&[][..], |(_, tree)| tree.levels());
        let level = levels.iter().rposition(|level| level.spheres.len() <= OPENING_SPHERES).unwrap_or(0);
        Self {
            name,
            surface: Shape::mesh(&mesh, Color::CLAY),
            mesh: Arc::new(mesh),
            drawn: trees.iter().map(|_| None).collect(),
            trees: trees.into_iter().map(|(name, tree)| (name, Arc::new(tree))).collect(),
            style,
            focus: Focus { tree: 0, level, selected: None },
            waiting: true,
            measure_options: MeasureOptions::default(),
            measures: Lazy::new(),
            fits: Lazy::new(),
            protrusions: Lazy::new(),
        }
    }

    /// Measures with `options` in place of the defaults.
    pub fn with_measure_options(self, options: MeasureOptions) -> Self {
        Self { measure_options: options, measures: Lazy::new(), ..self }
    }

    fn tree(&self) -> Option<Arc<SphereTree>> {
        self.trees.get(self.focus.tree).map(|(_, tree)| tree.clone())
    }

    fn last_level(&self) -> usize {
        self.tree().map_or(0, |tree| tree.levels().len() - 1)
    }

    /// Above the selected sphere, the selection moves up to its ancestor.
    fn go_to_level(&mut self, level: usize) {
        let Some(tree) = self.tree() else { return };
        let level = level.min(self.last_level());
        let selected =
            self.focus.selected.and_then(|node| node.lineage(&tree).find(|node| node.level <= level));
        self.focus = Focus { level, selected, ..self.focus };
    }

    fn go_to_tree(&mut self, tree: usize) {
        if !self.trees.is_empty() {
            self.focus = self.focus_of(tree % self.trees.len());
        }
    }

    /// Every other tree shows the level that is nearest in size to the one in focus.
    fn focus_of(&self, tree: usize) -> Focus {
        if tree == self.focus.tree {
            return self.focus;
        }
        let count = self.trees[self.focus.tree].1.levels()[self.focus.level].spheres.len();
        Focus { tree, level: self.trees[tree].1.level_nearest(count), selected: None }
    }

    fn tree_in(&self, pane: usize) -> usize {
        if self.style.single { self.focus.tree } else { pane }
    }

    fn change_opacity(&mut self, step: f32) {
        self.style.opacity = Some((self.style.shown_opacity() + step).clamp(0.0, 1.0));
    }
}

impl View for SphereTreeView {
    fn title(&self) -> String {
        self.name.clone()
    }

    fn scene(&mut self) -> Scene {
        let stroke = if self.style.wireframe { 1.0 } else { 0.0 };
        let mesh = Item { stroke, filled: !self.style.no_faces, ..Item::new(&self.surface) };
        if self.trees.is_empty() {
            return vec![mesh];
        }
        let mut scene = Scene::new();
        for pane in 0..self.panes() {
            let items = self.pane(self.focus_of(self.tree_in(pane)), mesh.clone());
            scene.extend(items.into_iter().map(|item| Item { pane, ..item }));
        }
        scene
    }

    fn panes(&self) -> usize {
        if self.style.single { 1 } else { self.trees.len().max(1) }
    }

    fn caption(&mut self, pane: usize) -> String {
        panel::caption(self, self.focus_of(self.tree_in(pane)))
    }

    fn choose_pane(&mut self, pane: usize) {
        self.go_to_tree(self.tree_in(pane));
    }

    fn panel(&mut self, ui: &mut Ui) {
        panel::show(ui, self);
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Up  Down", "coarser or finer level"),
            ("Left  Right", "another sphere file"),
            ("S", "side by side, or one file"),
            ("O", "color by protrusion"),
            ("-  +", "opacity"),
            ("W", "wireframe"),
            ("M", "the mesh's faces"),
            ("Click", "a sphere's subtree"),
            ("Backspace", "its parent's subtree"),
        ]
    }

    fn press(&mut self, key: Key) {
        let Focus { tree, level, selected } = self.focus;
        match key {
            Key::Up => self.go_to_level(level.saturating_sub(1)),
            Key::Down => self.go_to_level(level + 1),
            Key::Left => self.go_to_tree(tree + self.trees.len().saturating_sub(1)),
            Key::Right => self.go_to_tree(tree + 1),
            Key::Backspace => {
                self.focus.selected = selected.and_then(|node| node.parent(&self.trees[tree].1))
            }
            Key::Char('-') => self.change_opacity(-0.1),
            Key::Char('+' | '=') => self.change_opacity(0.1),
            Key::Char('s') => self.style.single ^= true,
            Key::Char('o') => self.style.toggle_color(),
            Key::Char('w') => self.style.wireframe ^= true,
            Key::Char('m') => self.style.no_faces ^= true,
            Key::Char(_) => {}
        }
    }

    /// Selects a sphere and goes down to its children, if it has any. A miss shows every sphere again.
    fn click(&mut self, ray: &Ray) {
        let Some(tree) = self.tree() else { return };
        let Focus { level, selected, .. } = self.focus;
        self.focus.selected = pick(&tree, nodes(&tree, level, selected), ray);
        let root = self.focus.selected;
        if root.is_some() && level < self.last_level() && nodes(&tree, level + 1, root).next().is_some() {
            self.focus.level += 1;
        }
    }

    fn set_level(&mut self, level: usize) -> Result<()> {
        let last = self.last_level();
        match self.trees.get(self.focus.tree) {
            None => {
                return Err(Error::Option(format!("there is no level {level}, since there are no spheres")));
            }
            Some((name, _)) if level > last => {
                return Err(Error::Option(format!("{name} has no level {level}; its last is level {last}")));
            }
            Some(_) => self.go_to_level(level),
        }
        Ok(())
    }

    fn set_waiting(&mut self, waiting: bool) {
        self.waiting = waiting;
    }
}

#[cfg(test)]
mod tests;
