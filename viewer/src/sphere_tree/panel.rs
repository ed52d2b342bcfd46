//! The sphere tree's part of the panel.

use kiss3d::egui::{self, RichText, Ui};
use osculate::measure::LevelMeasures;
use osculate::presentation::quantity::*;
use osculate::presentation::{interval, number};

use super::selection::nodes;
use super::{Coloring, Focus, SphereTreeView};

pub(super) fn show(ui: &mut Ui, view: &mut SphereTreeView) {
    ui.label(format!("{} triangles", view.mesh.faces().len()));
    ui.horizontal(|ui| {
        ui.checkbox(&mut view.style.wireframe, "Wireframe");
        ui.checkbox(&mut view.style.no_faces, "No faces");
    });
    if view.trees.is_empty() {
        return;
    }
    ui.separator();
    choices(ui, view);
    let Some(tree) = view.tree() else { return };
    if let Some(node) = view.focus.selected {
        let shown = nodes(&tree, view.focus.level, Some(node)).count();
        let radius = number(node.sphere(&tree).radius, 4);
        ui.label(format!("Sphere {} of level {}, radius {radius}", node.index, node.level));
        if node.level < view.focus.level {
            ui.label(format!("Its subtree has {shown} on this level"));
        }
    }
    ui.separator();
    ui.label(format!(
        "Spheres on level {}: {}",
        view.focus.level,
        tree.levels()[view.focus.level].spheres.len()
    ));
    let diagonal = view.mesh.bounds().diagonal();
    match view.measures(view.focus) {
        None => drop(ui.weak("Measuring...")),
        Some(Err(error)) => drop(ui.label(error.to_string())),
        Some(Ok(measures)) => table(ui, measures, diagonal),
    }
}

pub(super) fn caption(view: &mut SphereTreeView, focus: Focus) -> String {
    let (name, tree) = &view.trees[focus.tree];
    let count = tree.levels()[focus.level].spheres.len();
    let heading = match (view.levels.is_empty(), view.trees.len()) {
        (true, _) => name.clone(),
        (false, 1) => format!("Level {}", focus.level),
        (false, _) => format!("{name}, level {}", focus.level),
    };
    let mut caption =
        format!("{}\n{count} sphere{}", heading.replace('\n', " "), if count == 1 { "" } else { "s" });
    if let Some(Ok(measures)) = view.measures(focus) {
        caption.extend(
            measures.excess.map(|excess| format!(", {} {}", EXCESS.label, EXCESS.number(excess.value))),
        );
        caption += match (measures.covers_surface, measures.covers_solid) {
            (false, _) => ", gaps",
            (true, Some(false)) => ", hollow",
            _ => "",
        };
    }
    caption
}

fn choices(ui: &mut Ui, view: &mut SphereTreeView) {
    let mut chosen = view.focus.tree;
    ui.scope(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        for (index, (name, _)) in view.trees.iter().enumerate() {
            ui.radio_value(&mut chosen, index, name);
        }
    });
    if chosen != view.focus.tree {
        view.go_to_tree(chosen);
    }
    let (mut level, last) = (view.focus.level, view.last_level());
    let label = format!("Level {level} of {last}");
    if last > 0 && ui.add(egui::Slider::new(&mut level, 0..=last).show_value(false).text(label)).changed() {
        view.go_to_level(level);
    }
    let mut opacity = view.style.shown_opacity();
    let label = format!("Opacity {opacity:.2}");
    if ui.add(egui::Slider::new(&mut opacity, 0.0..=1.0).show_value(false).text(label)).changed() {
        view.style.opacity = Some(opacity);
    }
    let mut by_protrusion = view.style.color == Coloring::Protrusion;
    ui.horizontal(|ui| {
        if ui.checkbox(&mut by_protrusion, "Color by protrusion").changed() {
            view.style.toggle_color();
        }
        if view.trees.len() > 1 {
            ui.checkbox(&mut view.style.single, "One at a time");
        }
    });
}

fn table(ui: &mut Ui, measures: &LevelMeasures, diagonal: f64) {
    let red = ui.visuals().error_fg_color;
    let verdict =
        |covers, no: &str| if covers { RichText::new("yes, proven") } else { RichText::new(no).color(red) };
    let solid = measures
        .covers_solid
        .map(|covers| verdict(covers, if measures.covers_surface { "no, hollow" } else { "no" }));
    let verdicts =
        [("covers surface", Some(verdict(measures.covers_surface, "no"))), ("covers solid", solid)];
    let estimate =
        |quantity: Quantity, value: Option<_>| (quantity, value.map(|value| quantity.interval(&value)));
    let plain =
        |quantity: Quantity, value: Option<f64>| (quantity, value.map(|value| quantity.number(value)));
    let figures = [
        estimate(EXCESS, measures.excess),
        estimate(MISSED, measures.missed),
        estimate(VOLUME_RATIO, measures.volume_ratio),
        plain(SUM_RATIO, measures.sum_ratio),
        (UNION_VOLUME, measures.volume_ratio.is_none().then(|| interval(&measures.union_volume))),
        estimate(UNCOVERED, Some(measures.surface_uncovered)),
        plain(WORST_GAP, Some(measures.worst_gap / diagonal)),
        plain(WORST_PROTRUSION, Some(measures.worst_protrusion / diagonal)),
    ];
    let figures = figures.map(|(own, text)| {
        (own.label, text.map(|text| format!("{text} {}", own.unit.replace(' ', "\u{a0}")).into()))
    });
    egui::Grid::new("measures").spacing([8.0, 1.0]).max_col_width(0.55 * ui.available_width()).show(
        ui,
        |ui| {
            for (name, value) in
                verdicts.into_iter().chain(figures).filter_map(|(name, value)| Some((name, value?)))
            {
                ui.label(name);
                ui.label(value);
                ui.end_row();
            }
        },
    );
    ui.weak(format!("± spans the 95% interval. The mesh's diagonal is {}.", number(diagonal, 4)));
}
