//! The shapes and figures of each pane, kept for as long as they hold.

use osculate::measure::{LevelMeasures, measure_level};
use osculate::spheres::uncovered_surface;
use osculate::{Mesh, Sphere};

use super::selection::{Node, nodes};
use super::{Coloring, Focus, SphereTreeView, protrusion};
use crate::{Color, Item, Scene, Shape};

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

/// The spheres last drawn of one tree.
pub(super) struct Drawn {
    /// The coloring is `None` while the protrusions are being worked out.
    of: (Focus, Option<Coloring>),
    level: Shape,
    /// The selected sphere, if it is above the level.
    parent: Option<Shape>,
}

impl SphereTreeView {
    /// The mesh and what lies over it in the pane of `focus`.
    pub(super) fn pane(&mut self, focus: Focus, surface: Item) -> Scene {
        let opacity = self.style.shown_opacity();
        let (mesh, tree) = (self.mesh.clone(), self.trees[focus.tree].1.clone());
        let work = move || Fit::new(&mesh, &tree.levels()[focus.level].spheres);
        let fit = self.fits.get((focus.tree, focus.level), self.waiting, work).cloned();
        let Drawn { level, parent, .. } = self.spheres(focus);
        let mut scene = fit.unwrap_or(Fit::Around(None)).scene(surface, level, opacity);
        scene.extend(parent.iter().map(|parent| Item { opacity: 0.1, ..Item::new(parent) }));
        scene
    }

    fn spheres(&mut self, focus @ Focus { tree: index, level, selected }: Focus) -> &Drawn {
        let (coloring, tree) = (self.style.color, &self.trees[index].1);
        let protrusions = (coloring == Coloring::Protrusion).then(|| {
            let (mesh, tree) = (self.mesh.clone(), tree.clone());
            let work = move || protrusion::colors(&mesh, &tree.levels()[level].spheres);
            self.protrusions.get((index, level), self.waiting, work)
        });
        let color = |node: Node| match protrusions {
            Some(Some(colors)) => colors[node.index],
            Some(None) => Color::GRAY,
            None => {
                // The root's children would all be alike.
                let family = node.parent(tree).filter(|parent| tree.levels()[parent.level].spheres.len() > 1);
                PALETTE[family.unwrap_or(node).index % PALETTE.len()]
            }
        };
        let of = (focus, (!matches!(protrusions, Some(None))).then_some(coloring));
        self.drawn[index].take_if(|drawn| drawn.of != of);
        self.drawn[index].get_or_insert_with(|| {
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
