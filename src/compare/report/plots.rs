//! Each measure against the number of spheres, and against the packing time.

use rayon::prelude::*;

use super::Figure;
use super::tables::Tables;
use crate::Result;
use crate::compare::CoverGoal;
use crate::compare::group::{Covered, Group, Measure};
use crate::presentation::plot::{Axis, Curve, Plot};

/// The page opens with the first of these.
const MEASURES: [Measure; 17] = [
    Measure::EXCESS,
    Measure::RELATIVE_EXCESS,
    Measure::MISSED,
    Measure::FALSE_BODY,
    Measure::BODY_TIME,
    Measure::WORST_PROTRUSION,
    Measure::CPU_TIME,
    Measure::FALSE_POINTS,
    Measure::FALSE_SMALL,
    Measure::FALSE_LARGE,
    Measure::PROBE_TIME,
    Measure::PROBE_MISSES,
    Measure::BODY_MISSES,
    Measure::UNCOVERED,
    Measure::WORST_GAP,
    Measure::WASTE,
    Measure::SUM_RATIO,
];

/// A figure for each pair of axes, those against the number of spheres first.
pub(super) fn draw(summary: &Tables<'_>) -> Result<Vec<Figure>> {
    let pairs = [Measure::SPHERES, Measure::CPU_TIME].into_iter().flat_map(|x| MEASURES.map(|y| [x, y]));
    let figure = |[x, y]: [Measure; 2]| {
        let plot = plot(summary, x, y);
        let is_blank = plot.curves.iter().flat_map(|curve| &curve.points).all(|point| point[1] == 0.0);
        let caption = format!("{} against {}", y.quantity.label, x.quantity.label);
        Ok(Figure { name: format!("{}-{}.svg", y.name, x.name), caption, svg: plot.to_svg()?, is_blank })
    };
    Vec::from_iter(pairs.filter(|[x, y]| x.name != y.name)).into_par_iter().map(figure).collect()
}

fn plot(Tables { report, groups, .. }: &Tables<'_>, x: Measure, y: Measure) -> Plot {
    let methods = groups.iter().filter(|group| group.setting.budget == groups[0].setting.budget);
    let curve = |first: &Group<'_>| {
        let mut own = Vec::from_iter(groups.iter().filter(|group| group.name == first.name));
        own.sort_by_key(|group| group.setting.budget);
        curve(&own, [x, y], report.options.cover)
    };
    let mut curves = Vec::from_iter(methods.map(curve));
    // A logarithmic axis cannot show a zero, but a legend can say that a curve has nothing else.
    let all = |curve: &Curve, test: fn(f64) -> bool| curve.points.iter().all(|point| test(point[1]));
    let is_logarithmic = curves.iter().all(|curve| all(curve, |y| y > 0.0) || all(curve, |y| y == 0.0));
    for curve in curves.iter_mut().filter(|curve| !curve.points.is_empty()) {
        if is_logarithmic && all(curve, |y| y == 0.0) {
            curve.name += ": 0";
        }
    }
    let y = if is_logarithmic { Axis::log } else { Axis::linear }(&y.quantity.title());
    Plot { x: Axis::log(&x.quantity.title()), y, curves }
}

/// `groups` are those of one method, by budget.
fn curve(groups: &[&Group<'_>], [x, y]: [Measure; 2], goal: CoverGoal) -> Curve {
    // Waste is excess less missed, so it says nothing of spheres that leave some of the solid out.
    let is_shown =
        |group: &Group<'_>| y.name != Measure::WASTE.name || group.runs.iter().all(|row| row.covers());
    let point = |group: &&Group<'_>| {
        let (point, factor) = ([group.mean(x)?, group.mean(y)?], y.quantity.factor);
        let interval = group.interval(y).map(|ends| ends.map(|end| factor * end));
        is_shown(group).then_some(([x.quantity.factor * point[0], factor * point[1]], interval))
    };
    let (points, intervals): (Vec<_>, Vec<_>) = groups.iter().filter_map(point).unzip();
    let least = groups.iter().filter_map(|group| Some(group.least_cover()?.0)).min();
    let remarks = [
        least.filter(|least| *least < Covered::Surface).map(Covered::word),
        groups.iter().any(|group| group.count(|row| row.grown) > 0).then_some("grown"),
        points.is_empty().then_some("not shown"),
    ];
    let remarks = Vec::from_iter(remarks.into_iter().flatten()).join(", ");
    let name = &groups[0].name;
    Curve {
        name: if remarks.is_empty() { name.clone() } else { format!("{name} ({remarks})") },
        intervals,
        is_dashed: groups.iter().any(|group| group.count(|row| !row.meets(goal)) > 0),
        ..Curve::of_method(&groups[0].setting.method, points)
    }
}
