//! The panel at the window's left: the view's own part, then the controls of every view.

use kiss3d::egui::{self, Color32, Ui};

use crate::controls::{Controls, KEYS, LIVE_KEYS, Request, TIME_KEYS};
use crate::{Axis, Background, Key, View};

/// The panel's width, in points.
pub(crate) const WIDTH: f32 = 300.0;
const MARGIN: i8 = 14;

/// Lays out the panel. What only serves a hand on the mouse is left out unless it is `interactive`.
pub(crate) fn show(context: &egui::Context, controls: &mut Controls, view: &mut dyn View, interactive: bool) {
    let (theme, fill) = match controls.background {
        Background::Dark => (egui::Theme::Dark, Color32::from_rgb(36, 39, 45)),
        _ => (egui::Theme::Light, Color32::from_rgb(244, 245, 247)),
    };
    context.set_theme(theme);
    context.global_style_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = controls.background.ink();
        style.visuals.slider_trailing_fill = true;
        style.spacing.item_spacing.y = 6.0;
        style.spacing.slider_width = 140.0;
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
    });
    let builder =
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.content_rect());
    let mut root = Ui::new(context.clone(), egui::Id::new("root"), builder);
    let frame = egui::Frame::NONE.fill(fill).inner_margin(MARGIN);
    egui::Panel::left("panel").exact_size(WIDTH).resizable(false).frame(frame).show(&mut root, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add(egui::Label::new(egui::RichText::new(view.title()).heading()).truncate());
            view.panel(ui);
            if view.moments() > 1 {
                ui.separator();
                time(ui, controls, view);
            }
            if interactive {
                if view.pace().is_some() {
                    ui.separator();
                    time_buttons(ui, controls, view, "Reset");
                }
                ui.separator();
                cut(ui, controls);
                buttons(ui, controls);
                keys(ui, view);
            }
        });
    });
}

fn time(ui: &mut Ui, controls: &mut Controls, view: &mut dyn View) {
    let mut moment = controls.moment;
    let slider = egui::Slider::new(&mut moment, 0..=view.moments() - 1).show_value(false);
    if ui.add(slider.text(format!("Step {}", controls.moment))).changed() {
        controls.playing = false;
        controls.seek(moment, view);
    }
    time_buttons(ui, controls, view, "Rewind");
}

fn time_buttons(ui: &mut Ui, controls: &mut Controls, view: &mut dyn View, back: &str) {
    ui.horizontal(|ui| {
        for (label, letter) in
            [(if controls.playing { "Pause" } else { "Play" }, ' '), ("Step", '.'), (back, 'r')]
        {
            if ui.button(label).clicked() {
                controls.press(Key::Char(letter), view);
            }
        }
    });
}

fn cut(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        ui.label("Cut");
        for (label, axis) in
            [("X", Some(Axis::X)), ("Y", Some(Axis::Y)), ("Z", Some(Axis::Z)), ("View", None)]
        {
            if ui.selectable_label(controls.cut.is_some_and(|cut| cut.axis == axis), label).clicked() {
                controls.toggle_cut(axis);
            }
        }
        if let Some(cut) = &mut controls.cut {
            ui.spacing_mut().slider_width = 60.0;
            let label = format!("{:.2}", cut.fraction);
            ui.add(egui::Slider::new(&mut cut.fraction, 0.0..=1.0).show_value(false).text(label));
        }
    });
}

fn buttons(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        for (label, request) in [
            ("Frame", Request::Frame),
            ("Save picture", Request::SavePicture),
            ("Save camera", Request::SaveCamera),
        ] {
            if ui.button(label).clicked() {
                controls.requests.push(request);
            }
        }
    });
    if !controls.status.is_empty() {
        ui.label(&controls.status);
    }
}

fn keys(ui: &mut Ui, view: &dyn View) {
    let time_keys = if view.moments() > 1 {
        TIME_KEYS
    } else if view.pace().is_some() {
        LIVE_KEYS
    } else {
        &[]
    };
    ui.collapsing("Keys", |ui| {
        egui::Grid::new("keys").spacing([12.0, 0.0]).show(ui, |ui| {
            for (key, effect) in view.keys().iter().chain(time_keys).chain(KEYS) {
                ui.label(*key);
                ui.label(*effect);
                ui.end_row();
            }
        });
    });
}
