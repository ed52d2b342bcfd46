//! The sphere tree's part of the panel.

use kiss3d::egui::{self, RichText, Ui};
use osculate::Estimate;
use osculate::measure::LevelMeasures;

use super::selection::nodes;
use super::{Coloring, Focus, SphereTreeView, protrusion};
use crate::Color;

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
        let radius = digits(node.sphere(&tree).radius);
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
    match view.measures(view.focus) {
        None => drop(ui.weak("Measuring...")),
        Some(Err(error)) => drop(ui.label(error.to_string())),
        Some(Ok(measures)) => table(ui, measures),
    }
}

pub(super) fn caption(view: &mut SphereTreeView, focus: Focus) -> String {
    let (name, tree) = &view.trees[focus.tree];
    let count = tree.levels()[focus.level].spheres.len();
    let mut caption =
        format!("{}\n{count} sphere{}", name.replace('\n', " "), if count == 1 { "" } else { "s" });
    if let Some(Ok(measures)) = view.measures(focus) {
        caption.extend(
            measures.volume_ratio.map(|ratio| format!(", volume ratio {}", significant(ratio.value, 3))),
        );
        if !measures.covers_solid.unwrap_or(measures.covers_surface) {
            caption += ", gaps";
        }
    }
    caption
}

fn legend(ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (percent, Color(r, g, b)) in protrusion::STOPS {
            let (swatch, _) = ui.allocate_exact_size(egui::vec2(16.0, 12.0), egui::Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, egui::Color32::from_rgb(r, g, b));
            ui.label(format!("{percent}% "));
        }
    });
    ui.weak("Protrusion, as a share of the diagonal");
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
    if by_protrusion {
        legend(ui);
    }
}

fn table(ui: &mut Ui, measures: &LevelMeasures) {
    let red = ui.visuals().error_fg_color;
    let verdict = |covers| if covers { RichText::new("yes, proven") } else { RichText::new("no").color(red) };
    let percent = |Estimate { value, low, high }| Estimate {
        value: 100.0 * value,
        low: 100.0 * low,
        high: 100.0 * high,
    };
    let rows: [(&str, Option<RichText>); _] = [
        ("Covers surface", Some(verdict(measures.covers_surface))),
        ("Covers solid", measures.covers_solid.map(verdict)),
        ("Volume ratio", measures.volume_ratio.map(interval)),
        ("Excess", measures.excess.map(interval)),
        ("Missed", measures.missed.map(interval)),
        ("Sum of volumes", measures.sum_ratio.map(|ratio| digits(ratio).into())),
        ("Union's volume", measures.volume_ratio.is_none().then(|| interval(measures.union_volume))),
        ("Uncovered area, %", Some(interval(percent(measures.surface_uncovered)))),
        ("Worst gap", Some(digits(measures.worst_gap).into())),
        ("Worst protrusion", Some(digits(measures.worst_protrusion).into())),
    ];
    egui::Grid::new("measures").spacing([10.0, 1.0]).show(ui, |ui| {
        for (name, value) in rows.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            ui.label(name);
            ui.label(value);
            ui.end_row();
        }
    });
    ui.weak(match measures.volume_ratio {
        Some(_) => "Volumes are ratios to the mesh's; ± spans the 95% interval.",
        None => "A sheet has no volume, so there are no ratios; ± spans the 95% interval.",
    });
}

fn interval(Estimate { value, low, high }: Estimate) -> RichText {
    match (high - value).max(value - low) {
        0.0 => digits(value),
        margin => format!("{} ± {}", digits(value), significant(margin, 2)),
    }
    .into()
}

fn digits(value: f64) -> String {
    significant(value, 4)
}

fn significant(value: f64, count: usize) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e5 => {
            format!("{value:.*}", (count as f64 - 1.0 - size.log10().floor()).max(0.0) as usize)
        }
        _ => format!("{value:.*e}", count - 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_size_stay_short() {
        let texts = [0.0, 1.23456, 0.00123456, 12345.6, 1.23456e-9, 1.23456e30].map(digits);
        assert_eq!(texts, ["0", "1.235", "0.001235", "12346", "1.235e-9", "1.235e30"]);
        assert_eq!(interval(Estimate { value: 1.5, low: 1.499, high: 1.5025 }).text(), "1.500 ± 0.0025");
    }
}
