//! The shapes and figures of each pane, kept for as long as they hold.

use osculate::measure::{LevelMeasures, measure_level};
use osculate::presentation::family_colors;
use osculate::spheres::uncovered_surface;
use osculate::{Mesh, Sphere};

use super::selection::{Node, nodes};
use super::{Coloring, Focus, SphereTreeView, protrusion};
use crate::{Color, Item, Scene, Shape};

/// The spheres last drawn in one pane.
pub(super) struct Drawn {
    /// The coloring is `None` while the protrusions are being worked out.
    of: (Focus, Option<Coloring>),
    level: Shape,
    /// The selected sphere, if it is above the level.
    parent: Option<Shape>,
}

impl SphereTreeView {
    /// The mesh and what lies over it in one pane.
    pub(super) fn pane(&mut self, pane: usize, surface: Item) -> Scene {
        let focus = self.focus_in(pane);
        let opacity = self.style.shown_opacity();
        let (mesh, tree) = (self.mesh.clone(), self.trees[focus.tree].1.clone());
        let work = move || Fit::new(&mesh, &tree.levels()[focus.level].spheres);
        let fit = self.fits.get((focus.tree, focus.level), self.waiting, work).cloned();
        let Drawn { level, parent, .. } = self.spheres(pane, focus);
        let mut scene = fit.unwrap_or(Fit::Around(None)).scene(surface, level, opacity);
        scene.extend(parent.iter().map(|parent| Item { opacity: 0.1, ..Item::new(parent) }));
        scene
    }

    fn spheres(&mut self, pane: usize, focus @ Focus { tree: index, level, selected }: Focus) -> &Drawn {
        let (coloring, tree) = (self.style.color, &self.trees[index].1);
        let protrusions = (coloring == Coloring::Protrusion).then(|| {
            let (mesh, tree) = (self.mesh.clone(), tree.clone());
            let work = move || protrusion::colors(&mesh, &tree.levels()[level].spheres);
            self.protrusions.get((index, level), self.waiting, work)
        });
        let of = (focus, (!matches!(protrusions, Some(None))).then_some(coloring));
        self.drawn.retain(|&known, drawn| known != pane || drawn.of == of);
        self.drawn.entry(pane).or_insert_with(|| {
            let families = family_colors(tree, level);
            let color = |node: Node| match protrusions {
                Some(colors) => colors.map_or(Color::GRAY, |colors| colors[node.index]),
                None => families[node.index].into(),
            };
            let spheres: Vec<(Sphere, Color)> =
                nodes(tree, level, selected).map(|node| (node.sphere(tree), color(node))).collect();
            let parent = selected
                .filter(|node| node.level < level)
                .map(|node| Shape::spheres(&[(node.sphere(tree), Color::GRAY)]));
            Drawn { of, level: Shape::spheres(&spheres), parent }
        })
    }

    pub(super) fn measures(&mut self, focus: Focus) -> Option<&osculate::Result<LevelMeasures>> {
        let (mesh, options) = (self.mesh.clone(), self.measure_options.clone());
        let tree = self.trees[focus.tree].1.clone();
        let work = move || measure_level(&mesh, &tree.levels()[focus.level].spheres, &options);
        self.measures.get((focus.tree, focus.level), self.waiting, work)
    }
}

/// How spheres sit on a mesh.
#[derive(Clone)]
pub(crate) enum Fit {
    /// None sticks out, so an opaque mesh would hide them.
    Inside,
    /// With the surface that they leave uncovered, if there is any.
    Around(Option<Shape>),
}

impl Fit {
    pub fn new(mesh: &Mesh, spheres: &[Sphere]) -> Self {
        let is_inside = |Sphere { center, radius }: &Sphere| {
            mesh.closest_point(center).distance >= 0.999 * radius && mesh.contains(center)
        };
        if spheres.iter().all(is_inside) { Self::Inside } else { Self::Around(gaps(mesh, spheres)) }
    }

    /// `opacity` is that of spheres that lie around the mesh.
    pub fn scene(&self, surface: Item, spheres: &Shape, opacity: f32) -> Scene {
        let Self::Around(gaps) = self else {
            return vec![Item::new(spheres), Item { opacity: 0.3, ..surface }];
        };
        let gaps = gaps.iter().map(|gaps| Item { decal: true, ..Item::new(gaps) });
        [surface].into_iter().chain(gaps).chain([Item { opacity, ..Item::new(spheres) }]).collect()
    }
}

fn gaps(mesh: &Mesh, spheres: &[Sphere]) -> Option<Shape> {
    let corners = uncovered_surface(mesh, spheres).into_flattened();
    let faces = (0..corners.len() as u32).step_by(3).map(|v| [v, v + 1, v + 2]).collect();
    // With no faces there is no mesh.
    Mesh::new(corners, faces).ok().map(|gaps| Shape::mesh(&gaps, Color::RED))
}
