//! Lays a plot out and draws it. Lengths are in tenths of a point, since plotters has whole numbers only.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::Style;
use super::{Curve, Plot};
use crate::presentation::visible;

/// One column of a two-column paper is 240 to 252 pt wide.
const WIDTH: u32 = 2400;
const CHART_HEIGHT: u32 = 1600;
/// plotters divides a font's size by 1.24.
const FONT: (&str, f64) = ("Helvetica, Arial, sans-serif", 80.0 * 1.24);
/// A generous mean width of a letter.
const LETTER: i32 = 43;
const LEGEND_ROW: i32 = 110;
/// The width of a legend's line and the space after it.
const LEGEND_KEY: i32 = 200;
const LINE: u32 = 10;
const MARKER: f64 = 22.0;
/// What a marker's radius or a line's width grows by for each one that is drawn over it.
const MARKER_RIM: f64 = 14.0;
const LINE_RIM: u32 = 12;
/// Points that are closer than this hide each other.
const HIDDEN: i32 = 14;
/// A longer curve has markers at only about this many points.
const MOST_MARKERS: usize = 16;

type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
type Spot = (i32, i32);

/// A curve on the page.
struct Placed<'a> {
    curve: &'a Curve,
    style: Style,
    spots: Vec<Spot>,
    bars: Vec<[Spot; 2]>,
}

pub(super) fn svg(plot: &Plot) -> Drawn<String> {
    let legend = legend(&plot.curves);
    let height = CHART_HEIGHT + legend.last().map_or(0, |(_, (_, y))| (y + LEGEND_ROW / 2) as u32);
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    page.fill(&WHITE)?;
    let (above, below) = page.split_vertically(CHART_HEIGHT);
    let curves = draw_axes(&above, plot)?;
    draw_curves(&page, &curves)?;
    for (placed, (name, (x, y))) in curves.iter().zip(legend) {
        draw_line(&below, placed, [(x, y), (x + LEGEND_KEY - 40, y)], LINE)?;
        draw_marker(&below, placed, (x + LEGEND_KEY / 2 - 20, y), MARKER)?;
        let font = TextStyle::from(FONT.into_font()).pos(Pos::new(HPos::Left, VPos::Center));
        below.draw(&Text::new(name, (x + LEGEND_KEY, y), font))?;
    }
    page.present()?;
    drop((above, below, page));
    let in_points = format!(r#"width="{}pt" height="{}pt""#, WIDTH / 10, f64::from(height) / 10.0);
    Ok(svg.replacen(&format!(r#"width="{WIDTH}" height="{height}""#), &in_points, 1))
}

/// Each curve's name and the start of its key, in as many columns as fit.
fn legend(curves: &[Curve]) -> Vec<(String, Spot)> {
    if matches!(curves, [Curve { color: None, .. }]) {
        return Vec::new();
    }
    let room = WIDTH as i32 - 100;
    let shortened = |curve: &Curve| {
        let (letters, most) =
            (Vec::from_iter(visible(&curve.name).chars()), ((room - LEGEND_KEY) / LETTER) as usize);
        match letters.len() > most {
            true => {
                letters[..most / 2].iter().chain(&['…']).chain(&letters[letters.len() - most / 2..]).collect()
            }
            false => String::from_iter(letters),
        }
    };
    let names = Vec::from_iter(curves.iter().map(shortened));
    let width =
        LEGEND_KEY + 40 + LETTER * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as i32;
    let count = names.len().max(1);
    let columns = count.div_ceil(count.div_ceil((room / width).max(1) as usize)) as i32;
    let left = ((WIDTH as i32 - columns * width) / 2).max(0) + 40;
    let spot = |k: i32| (left + k % columns * width, LEGEND_ROW / 2 + k / columns * LEGEND_ROW);
    names.into_iter().zip((0..).map(spot)).collect()
}

fn draw_axes<'a>(area: &Page<'_>, Plot { x, y, curves }: &'a Plot) -> Drawn<Vec<Placed<'a>>> {
    let shown = |curve: &Curve| {
        let intervals = curve.intervals.iter().copied().chain(std::iter::repeat(None));
        let points = curve.points.iter().zip(intervals).map(|(&[along, up], ends)| {
            ((x.position(along), y.position(up)), ends.map(|ends| ends.map(|end| y.position(end))))
        });
        Vec::from_iter(points.filter(|((along, up), _)| (along + up).is_finite()))
    };
    let positions = Vec::from_iter(curves.iter().map(shown));
    let points = positions.iter().flatten();
    let heights = points.clone().flat_map(|&((_, up), ends)| ends.into_iter().flatten().chain([up]));
    // The axis takes about three quarters of the width.
    let letters = 0.75 * f64::from(WIDTH) / f64::from(LETTER);
    let scales = [x.scale(points.map(|((along, _), _)| *along)).thinned(letters), y.scale(heights)];
    let mut chart = ChartBuilder::on(area)
        .margin(40)
        .margin_right(40.max(LETTER * scales[0].widest_label() as i32 / 2))
        .margin_bottom(10)
        .x_label_area_size(240)
        .y_label_area_size(170 + (LETTER + 2) * scales[1].widest_label() as i32)
        .build_cartesian_2d(scales[0].clone(), scales[1].clone())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(225, 225, 225).stroke_width(4))
        .axis_style(BLACK.stroke_width(6))
        .set_all_tick_mark_size(22)
        .label_style(FONT)
        .x_desc(visible(&x.label))
        .y_desc(visible(&y.label))
        .x_label_formatter(&|position| scales[0].label(*position))
        .y_label_formatter(&|position| scales[1].label(*position))
        .draw()?;
    let placed = curves.iter().zip(Style::of_each(curves)).zip(&positions).map(|((curve, style), points)| {
        // An end that a logarithmic axis cannot show is at its foot.
        let end = |along, up: f64| chart.backend_coord(&(along, up.max(scales[1].range.start)));
        let bars = points.iter().filter_map(|&((along, _), ends)| Some(ends?.map(|up| end(along, up))));
        let spots = points.iter().map(|(point, _)| chart.backend_coord(point)).collect();
        Placed { curve, style, spots, bars: bars.collect() }
    });
    Ok(placed.collect())
}

/// Where curves coincide, each is drawn wider than those over it, so that all stay in sight.
fn draw_curves(page: &Page<'_>, curves: &[Placed<'_>]) -> Drawn {
    let is_near = |a: &Spot, b: &Spot| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < HIDDEN;
    let covering = |index: usize, run: &[Spot]| {
        let holds_run = |own: &[Spot]| own.iter().zip(run).all(|(a, b)| is_near(a, b));
        curves[index + 1..].iter().filter(|later| later.spots.windows(run.len()).any(holds_run)).count()
    };
    for placed in curves {
        let stroke = placed.style.color.mix(0.6).stroke_width(6);
        for &[(x, low), (_, high)] in &placed.bars {
            let path = [(x - 18, low), (x + 18, low), (x, low), (x, high), (x - 18, high), (x + 18, high)];
            page.draw(&PathElement::new(path, stroke))?;
        }
    }
    for (index, placed) in curves.iter().enumerate() {
        let segments = Vec::from_iter(placed.spots.windows(2).map(|ends| (covering(index, ends), ends)));
        for run in segments.chunk_by(|a, b| a.0 == b.0) {
            let spots = std::iter::once(run[0].1[0]).chain(run.iter().map(|(_, ends)| ends[1]));
            draw_line(page, placed, Vec::from_iter(spots), LINE + LINE_RIM * run[0].0 as u32)?;
        }
    }
    for (index, placed) in curves.iter().enumerate() {
        for spot in placed.spots.iter().step_by(placed.spots.len().div_ceil(MOST_MARKERS).max(1)) {
            draw_marker(page, placed, *spot, MARKER + MARKER_RIM * covering(index, &[*spot]) as f64)?;
        }
    }
    Ok(())
}

fn draw_line(page: &Page<'_>, placed: &Placed<'_>, spots: impl Into<Vec<Spot>>, width: u32) -> Drawn {
    let stroke = placed.style.color.stroke_width(width);
    match placed.curve.is_dashed {
        true => page.draw(&plotters::element::DashedPathElement::new(spots.into(), 40, 25, stroke)),
        false => page.draw(&PathElement::new(spots, stroke)),
    }
}

fn draw_marker(page: &Page<'_>, Placed { curve, style, .. }: &Placed<'_>, spot: Spot, radius: f64) -> Drawn {
    let (outline, fill) = (style.outline(spot, radius), if curve.is_dashed { WHITE } else { style.color });
    page.draw(&Polygon::new(outline.clone(), fill.filled()))?;
    page.draw(&PathElement::new(outline, style.color.stroke_width(if curve.is_dashed { 8 } else { 2 })))
}
