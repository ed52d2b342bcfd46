//! Line plots as SVG, one column of a paper wide, with 8 pt text and no title.

mod axis;
mod draw;
mod style;

pub use axis::Axis;

use crate::{Error, Result};

/// Curves over two axes.
#[derive(Clone, Debug)]
pub struct Plot {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The curves. A lone one gets no legend unless it is a method's.
    pub curves: Vec<Curve>,
}

/// A line through marked points.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    /// Its name in the legend.
    pub name: String,
    /// A point that the axes cannot show is left out.
    pub points: Vec<[f64; 2]>,
    /// The vertical interval of each point, if any has one.
    pub intervals: Vec<Option<[f64; 2]>>,
    /// Which colour it has. By default that follows its place among the curves.
    pub color: Option<usize>,
    /// Whether its line is dashed and its markers open, to set it apart from the others.
    pub is_dashed: bool,
}

impl Curve {
    /// A solid curve with no intervals.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), ..Self::default() }
    }

    /// The curve of a packing method, which has the same colour in every plot.
    pub fn of_method(method: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { color: Some(style::method_color(method)), ..Self::new(method, points) }
    }
}

impl Plot {
    /// The plot as an SVG document.
    pub fn to_svg(&self) -> Result<String> {
        draw::svg(self).map_err(|error| Error::Invalid(format!("cannot draw the plot: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The colour and the width of each marker's outline, the legend's last.
    fn markers(curves: &[Curve]) -> Vec<(String, i32)> {
        let svg = Plot { x: Axis::log("x"), y: Axis::log("<y>"), curves: curves.into() }.to_svg().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(!document.descendants().any(|node| node.has_tag_name("script")));
        let outlines = document.descendants().filter(|node| node.has_tag_name("polygon"));
        let marker = |node: roxmltree::Node<'_, '_>| {
            let corners = node.attribute("points").unwrap().split_whitespace();
            let xs = corners.map(|corner| corner.split(',').next().unwrap().parse::<i32>().unwrap());
            (node.attribute("fill").unwrap().to_owned(), xs.clone().max().unwrap() - xs.min().unwrap())
        };
        outlines.map(marker).collect()
    }

    #[test]
    fn names_stay_text_and_points_off_the_axes_are_left_out() {
        let points = [[1.0, 0.0], [10.0, 1e-3], [f64::NAN, 1.0], [1e3, 0.5]];
        assert_eq!(markers(&[Curve::of_method("<script>&\u{1}\u{ffff}", points)]).len(), 3);
        assert_eq!(markers(&[]), []);
    }

    #[test]
    fn a_method_keeps_its_colour_and_one_that_lies_under_another_shows_around_it() {
        let curve = |name| Curve::of_method(name, [[1.0, 1.0]]);
        let (alone, both) = (markers(&[curve("mine")]), markers(&[curve("tight"), curve("mine")]));
        assert!(both[1] == alone[0] && both[0].0 != both[1].0);
        assert!(both[0].1 > both[2].1 + 20, "the hidden marker is no larger than in the legend: {both:?}");
    }
}
