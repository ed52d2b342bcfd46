//! Line plots as SVG.

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::prelude::*;

use crate::{Error, Result};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];

const FONT: &str = "sans-serif";
const SIZE: (u32, u32) = (640, 460);
const LEGEND_ROW: i32 = 22;

/// Curves over two axes.
#[derive(Clone, Debug)]
pub struct Plot {
    /// The heading.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// Each curve's name and points. A point that the axes cannot show is left out.
    pub curves: Vec<(String, Vec<[f64; 2]>)>,
}

/// An axis of a [`Plot`].
#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
    logarithmic: bool,
}

impl Axis {
    /// A linear axis.
    pub fn linear(label: &str) -> Self {
        Self { label: label.into(), logarithmic: false }
    }

    /// A logarithmic axis.
    pub fn log(label: &str) -> Self {
        Self { label: label.into(), logarithmic: true }
    }

    fn position(&self, value: f64) -> f64 {
        if self.logarithmic { value.log10() } else { value }
    }

    fn tick_label(&self, position: f64) -> String {
        let value = if self.logarithmic { 10f64.powf(position) } else { position };
        let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
        if rounded == 0.0 || (1e-3..1e5).contains(&rounded.abs()) {
            rounded.to_string()
        } else {
            format!("{rounded:e}")
        }
    }

    fn scale(&self, positions: impl Iterator<Item = f64> + Clone) -> Scale {
        let low = positions.clone().reduce(f64::min).unwrap_or(0.0);
        let high = positions.reduce(f64::max).unwrap_or(1.0);
        let margin = if high > low { 0.05 * (high - low) } else { 0.5 * low.abs().max(1.0) };
        Scale { low: low - margin, high: high + margin, logarithmic: self.logarithmic }
    }
}

/// Positions along an axis. One type for both kinds, which plotters would make four charts of.
struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (from, to): (i32, i32)) -> i32 {
        from + ((position - self.low) / (self.high - self.low) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if self.logarithmic {
            let (low, high) = (10f64.powf(self.low), 10f64.powf(self.high));
            if high > 8.0 * low {
                let steps: &[f64] = if high > 2e3 * low { &[1.0] } else { &[1.0, 2.0, 5.0] };
                let decades = self.low.floor() as i32..=self.high as i32;
                let stride = 1 + decades.clone().count() / 10;
                let ticks = decades
                    .step_by(stride)
                    .flat_map(|decade| steps.iter().map(move |step| f64::from(decade) + step.log10()));
                return ticks.filter(|tick| self.range().contains(tick)).collect();
            }
            let ticks = plotters::coord::types::RangedCoordf64::from(low..high).key_points(hint);
            return ticks.into_iter().map(f64::log10).collect();
        }
        plotters::coord::types::RangedCoordf64::from(self.range()).key_points(hint)
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.low..self.high
    }
}

impl Plot {
    /// The plot as an SVG document.
    pub fn to_svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(|error| Error::Invalid(format!("cannot draw the plot: {error}")))?;
        // XML has no way to write most control characters.
        svg.retain(|letter| !letter.is_control() || letter == '\n');
        Ok(svg)
    }

    fn draw(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let place = |&[x, y]: &[f64; 2]| (self.x.position(x), self.y.position(y));
        let curves: Vec<Vec<(f64, f64)>> = (self.curves.iter())
            .map(|(_, points)| points.iter().map(place).filter(|(x, y)| (x + y).is_finite()).collect())
            .collect();
        let longest = self.curves.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0) as u32;
        let height = SIZE.1.max(80 + LEGEND_ROW as u32 * curves.len() as u32);
        let page = SVGBackend::with_string(svg, (SIZE.0 + 50 + 8 * longest, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let (area, legend) = page.split_horizontally(SIZE.0);
        let points = || curves.iter().flatten();
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, (FONT, 20))
            .margin(14)
            .x_label_area_size(48)
            .y_label_area_size(70)
            .build_cartesian_2d(self.x.scale(points().map(|p| p.0)), self.y.scale(points().map(|p| p.1)))?;
        chart
            .configure_mesh()
            .x_labels(8)
            .y_labels(8)
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .x_label_formatter(&|position| self.x.tick_label(*position))
            .y_label_formatter(&|position| self.y.tick_label(*position))
            .draw()?;
        for (index, (points, (name, _))) in curves.iter().zip(&self.curves).enumerate() {
            let color = COLORS[index % COLORS.len()];
            let mark = if index < COLORS.len() { color.filled() } else { color.stroke_width(1) };
            chart.draw_series([PathElement::new(points.clone(), color.stroke_width(2))])?;
            chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, mark)))?;
            let row = 60 + LEGEND_ROW * index as i32;
            legend.draw(&PathElement::new([(0, row), (24, row)], color.stroke_width(2)))?;
            legend.draw(&Circle::new((12, row), 4, mark))?;
            legend.draw(&Text::new(name.as_str(), (32, row - 6), (FONT, 16)))?;
        }
        page.present()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_points_off_the_axes_are_left_out() {
        let name = "<script>&\u{1}";
        let curves = vec![(name.into(), vec![[1.0, 0.0], [10.0, 1e-3], [f64::NAN, 1.0], [1e3, 0.5]])];
        let plot = Plot { title: name.into(), x: Axis::log("x"), y: Axis::log(name), curves };
        let svg = plot.to_svg().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let count = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).count();
        assert_eq!((count("script"), count("circle")), (0, 3));
        assert!(
            document.descendants().any(|node| node.text().is_some_and(|text| text.trim() == "<script>&"))
        );
        assert!(Plot { curves: Vec::new(), ..plot }.to_svg().is_ok());
    }
}
