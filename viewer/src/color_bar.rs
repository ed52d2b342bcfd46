//! The strip below the picture that says what its colours mean.

use kiss3d::egui::{self, Align2, Color32, FontId, Rect, pos2, vec2};

use crate::Color;

/// The strip's height, in points.
pub(crate) const HEIGHT: f64 = 64.0;
const MOST_WIDTH: f32 = 380.0;

/// A scale of colours.
#[derive(Clone, Debug, PartialEq)]
pub struct ColorBar {
    /// What it measures, with the unit.
    pub title: String,
    /// Two or more labelled colours, which are spaced evenly and blended.
    pub stops: Vec<(String, Color)>,
}

impl ColorBar {
    /// Draws it in the middle of `strip`, at a size that follows the strip's height.
    pub(crate) fn draw(&self, context: &egui::Context, strip: Rect, ink: Color32) {
        let (painter, zoom) =
            (context.layer_painter(egui::LayerId::background()), strip.height() / HEIGHT as f32);
        let size = vec2((MOST_WIDTH * zoom).min(0.85 * strip.width()), 12.0 * zoom);
        let bar = Rect::from_center_size(strip.center(), size);
        let (font, mut blend) = (FontId::proportional(14.0 * zoom), egui::Mesh::default());
        painter.text(
            bar.center_top() - vec2(0.0, 4.0 * zoom),
            Align2::CENTER_BOTTOM,
            &self.title,
            font.clone(),
            ink,
        );
        for (index, (label, Color(r, g, b))) in (0..).zip(&self.stops) {
            let x = bar.left() + bar.width() * index as f32 / (self.stops.len() - 1) as f32;
            painter.text(pos2(x, bar.bottom() + 3.0 * zoom), Align2::CENTER_TOP, label, font.clone(), ink);
            for y in [bar.top(), bar.bottom()] {
                blend.colored_vertex(pos2(x, y), Color32::from_rgb(*r, *g, *b));
            }
            if index > 0 {
                blend.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
                blend.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
            }
        }
        painter.add(blend);
    }
}
