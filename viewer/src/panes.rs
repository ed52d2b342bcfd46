//! The picture divided into panes, each of which looks through the same camera.

use kiss3d::egui::{self, Color32};
use osculate::nalgebra::Vector2;

use crate::View;
use crate::pointer::Gesture;

/// The height of the strip above a pane, in points.
pub(crate) const CAPTION_HEIGHT: f64 = 50.0;
/// The shape of pane that the grid aims for.
const ASPECT: f64 = 1.1;

/// A grid of equal cells, filled row by row. Sizes are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Panes {
    count: u32,
    columns: u32,
    /// Of the picture, the color bar's strip included.
    whole: [u32; 2],
    /// The height of that strip.
    pub foot: u32,
    /// Of a pane, without the caption's strip.
    pub size: [u32; 2],
    strip: u32,
}

impl Panes {
    /// A lone pane has no caption. Unless `columns` are given, the grid makes the panes as large as it can.
    pub fn new(count: usize, columns: Option<usize>, whole: [u32; 2], [strip, foot]: [u32; 2]) -> Self {
        let foot = if foot < whole[1] { foot } else { 0 };
        let count = count.clamp(1, whole[0].min(whole[1] - foot).max(1) as usize) as u32;
        let grid = |columns: u32| {
            let height = (whole[1] - foot) / count.div_ceil(columns);
            let strip = if count > 1 && height > 2 * strip { strip } else { 0 };
            Self { count, columns, whole, foot, size: [whole[0] / columns, height - strip], strip }
        };
        if let Some(columns) = columns {
            return grid(columns.clamp(1, count as usize) as u32);
        }
        let room = |panes: &Self| f64::from(panes.size[0]).min(ASPECT * f64::from(panes.size[1]));
        (2..=count).map(grid).fold(grid(1), |best, next| if room(&next) > room(&best) { next } else { best })
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.size[0]) / f64::from(self.size[1])
    }

    /// The top left corner of a pane, if there is such a pane.
    pub fn origin(&self, pane: usize) -> Option<[u32; 2]> {
        let pane = u32::try_from(pane).ok().filter(|&pane| pane < self.count)?;
        let (column, row) = (pane % self.columns, pane / self.columns);
        Some([column * self.size[0], row * (self.size[1] + self.strip) + self.strip])
    }

    /// A gesture over the whole picture as one over the pane that it concerns. A click chooses that pane.
    pub fn localise(&self, gesture: Gesture, view: &mut dyn View) -> Gesture {
        match gesture {
            Gesture::Orbit(_) => gesture,
            Gesture::Pan(drag) => Gesture::Pan(drag * f64::from(self.whole[1]) / f64::from(self.size[1])),
            Gesture::Zoom { factor, at } => Gesture::Zoom { factor, at: self.locate(at).1 },
            Gesture::Click(at) => {
                let (pane, at) = self.locate(at);
                view.choose_pane(pane);
                Gesture::Click(at)
            }
        }
    }

    /// Both places are right and up from the middle, in half heights.
    fn locate(&self, at: Vector2<f64>) -> (usize, Vector2<f64>) {
        let ([width, height], size) = (self.whole.map(f64::from), self.size.map(f64::from));
        let (x, y) = ((width + at.x * height) / 2.0, (1.0 - at.y) * height / 2.0);
        let column = ((x / size[0]) as u32).min(self.columns - 1);
        let row = (y / (size[1] + f64::from(self.strip))) as u32;
        let pane = row.saturating_mul(self.columns).saturating_add(column).min(self.count - 1) as usize;
        let [left, top] = self.origin(pane).unwrap_or_default().map(f64::from);
        (pane, Vector2::new(2.0 * (x - left) - size[0], size[1] - 2.0 * (y - top)) / size[1])
    }

    pub fn has_captions(&self) -> bool {
        self.strip > 0
    }

    /// `left` is the panel's width, and `scale` the pixels in a point.
    pub fn write_captions(
        &self,
        context: &egui::Context,
        view: &mut dyn View,
        color: Color32,
        left: u32,
        scale: f64,
    ) {
        let points = |pixels: u32| (f64::from(pixels) / scale) as f32;
        for (pane, [x, y]) in (0..).map_while(|pane| self.origin(pane)).enumerate() {
            let corner = egui::pos2(points(left + x), points(y - self.strip));
            let strip =
                egui::Rect::from_min_size(corner, egui::vec2(points(self.size[0]), points(self.strip)));
            let painter =
                context.layer_painter(egui::LayerId::background()).with_clip_rect(strip.shrink(2.0));
            let zoom = strip.height() / CAPTION_HEIGHT as f32;
            for (line, (height, size)) in view.caption(pane).lines().zip([(15.0, 19.0), (37.0, 16.0)]) {
                let layout =
                    |size| painter.layout_no_wrap(line.into(), egui::FontId::proportional(size), color);
                let fit = (0.96 * strip.width() / layout(size * zoom).size().x).clamp(0.6, 1.0);
                let text = layout(size * zoom * fit);
                let middle = egui::pos2(strip.center().x, strip.top() + height * zoom);
                painter.galley(middle - text.size() / 2.0, text, color);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pane_fits_and_its_middle_is_found() {
        for (count, whole) in
            (1..40).flat_map(|count| [[980, 800], [16, 16], [3000, 200]].map(|w| (count, w)))
        {
            let panes = Panes::new(count, None, whole, [44, 0]);
            assert!(panes.size[0] > 0 && panes.size[1] > 0);
            for (pane, origin) in (0..).map_while(|pane| panes.origin(pane)).enumerate() {
                assert!((0..2).all(|k| origin[k] + panes.size[k] <= whole[k]));
                let [x, y] = [0, 1].map(|k| f64::from(2 * origin[k] + panes.size[k]) - f64::from(whole[k]));
                let (found, at) = panes.locate(Vector2::new(x, -y) / f64::from(whole[1]));
                assert!(found == pane && at.norm() < 1e-9, "{panes:?}");
            }
        }
        assert_eq!(Panes::new(1, None, [980, 800], [44, 0]).size, [980, 800]);
        assert_eq!(Panes::new(4, None, [980, 800], [44, 0]).size, [490, 356]);
    }
}
