//! A mesh under the spheres of one level of a tree.

mod panel;
mod selection;

use std::sync::Arc;

use kiss3d::egui::Ui;
use osculate::measure::{LevelMeasures, MeasureOptions, measure_level};
use osculate::spheres::uncovered_surface;
use osculate::{Mesh, Sphere, SphereTree};

use crate::background::Lazy;
use crate::{Color, Error, Item, Key, Ray, Result, Scene, Shape, View};
use selection::{Node, nodes, pick};

/// A tree opens at its deepest level of at most this many spheres, where the eye can still tell them apart.
const OPENING_SPHERES: usize = 1000;

/// Siblings share a color. None is near the red of uncovered surface.
pub(crate) const PALETTE: [Color; 7] = [
    Color(70, 140, 235),
    Color(40, 185, 185),
    Color(135, 120, 235),
    Color(95, 190, 110),
    Color(70, 180, 240),
    Color(225, 185, 60),
    Color(85, 105, 215),
];

/// How a [`SphereTreeView`] looks at first.
#[derive(Clone, Copy, Debug, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SphereTreeStyle {
    /// The spheres' opacity, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().opacity, value_parser = share)]
    pub opacity: f32,
    /// Draw the mesh's edges
    #[arg(long)]
    pub wireframe: bool,
    /// Leave out the mesh's faces, to see the spheres inside it
    #[arg(long)]
    pub no_faces: bool,
}

impl Default for SphereTreeStyle {
    fn default() -> Self {
        Self { opacity: 0.35, wireframe: false, no_faces: false }
    }
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

/// A mesh under translucent spheres, with their measures, and in red the surface that they miss.
pub struct SphereTreeView {
    name: String,
    mesh: Arc<Mesh>,
    surface: Shape,
    trees: Vec<(String, Arc<SphereTree>)>,
    style: SphereTreeStyle,
    focus: Focus,
    /// The spheres last drawn: those of the level, and the selected one above them.
    drawn: Option<(Focus, Shape, Option<Shape>)>,
    waiting: bool,
    measure_options: MeasureOptions,
    /// Both by tree and level.
    measures: Lazy<(usize, usize), osculate::Result<LevelMeasures>>,
    uncovered: Lazy<(usize, usize), Option<Shape>>,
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
    /// A view of the first of the named `trees`; the user can switch to the others. There may be none.
    pub fn new(name: String, mesh: Mesh, trees: Vec<(String, SphereTree)>, style: SphereTreeStyle) -> Self {
        let levels = trees.first().map_or(&[][..], |(_, tree)| tree.levels());
        let level = levels.iter().rposition(|level| level.spheres.len() <= OPENING_SPHERES).unwrap_or(0);
        Self {
            name,
            surface: Shape::mesh(&mesh, Color::CLAY),
            mesh: Arc::new(mesh),
            trees: trees.into_iter().map(|(name, tree)| (name, Arc::new(tree))).collect(),
            style,
            focus: Focus { tree: 0, level, selected: None },
            drawn: None,
            waiting: true,
            measure_options: MeasureOptions::default(),
            measures: Lazy::new(),
            uncovered: Lazy::new(),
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
        self.focus = Focus { tree: tree % self.trees.len().max(1), selected: None, ..self.focus };
        self.go_to_level(self.focus.level);
    }

    fn sphere_shapes(&mut self, tree: &SphereTree) -> (Shape, Option<Shape>) {
        let Focus { level, selected, .. } = self.focus;
        let kept = self.drawn.take().filter(|(focus, ..)| *focus == self.focus);
        let (_, spheres, parent) = self.drawn.insert(kept.unwrap_or_else(|| {
            let color = |node: Node| {
                // The root's children would all be alike.
                let family = node.parent(tree).filter(|parent| tree.levels()[parent.level].spheres.len() > 1);
                PALETTE[family.unwrap_or(node).index % PALETTE.len()]
            };
            let spheres: Vec<(Sphere, Color)> =
                nodes(tree, level, selected).map(|node| (node.sphere(tree), color(node))).collect();
            let parent = selected
                .filter(|node| node.level < level)
                .map(|node| Shape::spheres(&[(node.sphere(tree), Color::GRAY)]));
            (self.focus, Shape::spheres(&spheres), parent)
        }));
        (spheres.clone(), parent.clone())
    }

    fn uncovered(&mut self, tree: Arc<SphereTree>) -> Option<Shape> {
        let (mesh, level) = (self.mesh.clone(), self.focus.level);
        let work = move || {
            let corners = uncovered_surface(&mesh, &tree.levels()[level].spheres).into_flattened();
            let faces = (0..corners.len() as u32).step_by(3).map(|v| [v, v + 1, v + 2]).collect();
            // With no faces there is no mesh.
            Mesh::new(corners, faces).ok().map(|gaps| Shape::mesh(&gaps, Color::RED))
        };
        self.uncovered.get((self.focus.tree, level), self.waiting, work)?.clone()
    }

    fn measures(&mut self, tree: Arc<SphereTree>) -> Option<&osculate::Result<LevelMeasures>> {
        let (mesh, level, options) = (self.mesh.clone(), self.focus.level, self.measure_options.clone());
        let work = move || measure_level(&mesh, &tree.levels()[level].spheres, &options);
        self.measures.get((self.focus.tree, level), self.waiting, work)
    }
}

impl View for SphereTreeView {
    fn title(&self) -> String {
        self.name.clone()
    }

    fn scene(&mut self) -> Scene {
        let SphereTreeStyle { opacity, wireframe, no_faces } = self.style;
        let stroke = if wireframe { 1.0 } else { 0.0 };
        let mut scene = vec![Item { stroke, filled: !no_faces, ..Item::new(&self.surface) }];
        if let Some(tree) = self.tree() {
            let (spheres, parent) = self.sphere_shapes(&tree);
            scene.extend(self.uncovered(tree).map(|gaps| Item { decal: true, ..Item::new(&gaps) }));
            scene.push(Item { opacity, ..Item::new(&spheres) });
            scene.extend(parent.map(|parent| Item { opacity: 0.1, ..Item::new(&parent) }));
        }
        scene
    }

    fn panel(&mut self, ui: &mut Ui) {
        panel::show(ui, self);
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Up  Down", "coarser or finer level"),
            ("Left  Right", "another sphere file"),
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
            Key::Char('-') => self.style.opacity = (self.style.opacity - 0.1).max(0.0),
            Key::Char('+' | '=') => self.style.opacity = (self.style.opacity + 0.1).min(1.0),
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
