//! The colour and the marker of each curve.

use plotters::style::RGBColor;
use xxhash_rust::xxh3::xxh3_64;

use super::Curve;
use crate::pack::Method;

/// Okabe and Ito's colours, then some of Paul Tol's, which colour-blind readers can tell apart. The first are
/// those of the built-in methods.
const COLORS: [RGBColor; 12] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
    RGBColor(86, 180, 233),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(51, 34, 136),
    RGBColor(130, 130, 130),
    RGBColor(102, 51, 0),
];

/// The corners of each marker, with an inner radius for a star, and the angle of the first in turns.
const MARKERS: [(u32, Option<f64>, f64); 8] = [
    (24, None, 0.0),
    (4, None, 0.125),
    (3, None, 0.0),
    (4, None, 0.0),
    (3, None, 0.5),
    (5, Some(0.45), 0.0),
    (4, Some(0.35), 0.125),
    (3, None, 0.25),
];

/// The colour of a packing method, as an index. It depends on the name alone, so it is the same in every plot.
pub(super) fn method_color(name: &str) -> usize {
    let built_in = Method::ALL.iter().position(|method| method.name() == name);
    let others = (COLORS.len() - Method::ALL.len()) as u64;
    built_in.unwrap_or_else(|| Method::ALL.len() + (xxh3_64(name.as_bytes()) % others) as usize)
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub color: RGBColor,
    marker: usize,
}

impl Style {
    /// A curve takes the marker that goes with its colour or, if an earlier curve has that, the next free one.
    pub fn of_each(curves: &[Curve]) -> Vec<Self> {
        let mut styles: Vec<Self> = Vec::new();
        for (index, curve) in curves.iter().enumerate() {
            let color = curve.color.unwrap_or(index);
            let taken = &styles[index - index % MARKERS.len()..];
            let mut markers = (color..).map(|marker| marker % MARKERS.len());
            let marker =
                markers.find(|&marker| taken.iter().all(|style| style.marker != marker)).unwrap_or(0);
            styles.push(Self { color: COLORS[color % COLORS.len()], marker });
        }
        styles
    }

    /// The marker's closed outline around `(x, y)`. Shapes with few corners reach farther, to look as large.
    pub fn outline(&self, (x, y): (i32, i32), radius: f64) -> Vec<(i32, i32)> {
        let (corners, inner, start) = MARKERS[self.marker];
        let radius = radius
            * if corners > 5 {
                1.0
            } else if corners == 4 && inner.is_none() {
                1.25
            } else {
                1.45
            };
        let count = if inner.is_some() { 2 * corners } else { corners };
        let corner = |k: u32| {
            let reach = radius * inner.filter(|_| k % 2 == 1).unwrap_or(1.0);
            let (sine, cosine) =
                (std::f64::consts::TAU * (start + f64::from(k) / f64::from(count))).sin_cos();
            (x + (reach * sine).round() as i32, y - (reach * cosine).round() as i32)
        };
        (0..count + 2).map(corner).collect()
    }
}
