//! A mesh under the spheres of one level of a tree, or of several levels and trees side by side.

mod drawing;
mod panel;
pub(crate) mod protrusion;
mod selection;
mod style;

use std::collections::HashMap;
use std::sync::Arc;

use kiss3d::egui::Ui;
use osculate::measure::{LevelMeasures, MeasureOptions};
use osculate::{Mesh, SphereTree};

use crate::background::Lazy;
use crate::{Color, ColorBar, Error, Item, Key, Ray, Result, Scene, Shape, View};
use drawing::Drawn;
pub(crate) use drawing::Fit;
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
    /// The levels that stand side by side, in a row for each tree. If there are none, each tree shows one.
    levels: Vec<usize>,
    /// By pane.
    drawn: HashMap<usize, Drawn>,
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
            levels: Vec::new(),
            drawn: HashMap::new(),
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

    /// Shows that level alone. Above the selected sphere, the selection moves up to its ancestor.
    fn go_to_level(&mut self, level: usize) {
        self.levels.clear();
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
        if self.style.single { self.focus.tree } else { pane / self.levels.len().max(1) }
    }

    fn focus_in(&self, pane: usize) -> Focus {
        let tree = self.tree_in(pane);
        let Some(&level) = self.levels.get(pane % self.levels.len().max(1)) else {
            return self.focus_of(tree);
        };
        let selected = self.focus.selected.filter(|_| tree == self.focus.tree);
        let above =
            selected.and_then(|node| node.lineage(&self.trees[tree].1).find(|node| node.level <= level));
        Focus { tree, level, selected: above }
    }

    fn check_level(&self, tree: usize, level: usize) -> Result<()> {
        let cause = match self.trees.get(tree).map(|(name, tree)| (name, tree.levels().len() - 1)) {
            None => format!("there is no level {level}, since there are no spheres"),
            Some((name, last)) if level > last => {
                format!("{name} has no level {level}; its last is level {last}")
            }
            Some(_) => return Ok(()),
        };
        Err(Error::Option(cause))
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
            let items = self.pane(pane, mesh.clone());
            scene.extend(items.into_iter().map(|item| Item { pane, ..item }));
        }
        scene
    }

    fn panes(&self) -> usize {
        self.levels.len().max(1) * if self.style.single { 1 } else { self.trees.len().max(1) }
    }

    fn columns(&self) -> Option<usize> {
        (!self.levels.is_empty()).then_some(self.levels.len())
    }

    fn color_bar(&self) -> Option<ColorBar> {
        (self.style.color == Coloring::Protrusion && !self.trees.is_empty()).then(protrusion::color_bar)
    }

    fn caption(&mut self, pane: usize) -> String {
        panel::caption(self, self.focus_in(pane))
    }

    fn choose_pane(&mut self, pane: usize) {
        if !self.trees.is_empty() {
            self.focus = self.focus_in(pane);
        }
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
        self.check_level(self.focus.tree, level).map(|()| self.go_to_level(level))
    }

    fn set_levels(&mut self, levels: &[usize]) -> Result<()> {
        for &level in levels {
            (0..self.trees.len().max(1)).try_for_each(|tree| self.check_level(tree, level))?;
            self.go_to_level(level);
        }
        self.levels = levels.to_vec();
        Ok(())
    }

    fn set_waiting(&mut self, waiting: bool) {
        self.waiting = waiting;
    }
}

#[cfg(test)]
mod tests;
