//! Mean waste against the number of spheres, and against time.

use super::Report;
use crate::Result;
use crate::compare::Summary;
use crate::compare::plot::{Axis, Plot};

/// The two SVG documents. A method has the same colour in both.
pub(super) fn draw(report: &Report) -> Result<Vec<String>> {
    let methods = report.summaries.chunk_by(|a, b| a.budget == b.budget).next().unwrap_or_default();
    // A logarithmic axis would hide spheres that fill less than the solid does.
    let is_positive = report.summaries.iter().filter_map(|summary| summary.waste).all(|waste| waste > 0.0);
    let y = if is_positive { Axis::log } else { Axis::linear }("mean waste (volume ratio less 1)");
    let plot = |title: &str, label: &str, x: fn(&Summary) -> Option<f64>| {
        let curve = |Summary { method, .. }: &Summary| {
            let mut own: Vec<_> = report.summaries.iter().filter(|other| other.method == *method).collect();
            own.sort_by_key(|summary| summary.budget);
            let points: Vec<_> = own.iter().filter_map(|own| Some([x(own)?, own.waste?])).collect();
            let remark = match () {
                () if points.is_empty() => " (no data)",
                () if own.iter().any(|summary| summary.covering < summary.runs) => " (leaves gaps)",
                () if own.iter().any(|summary| summary.grown > 0) => " (grown)",
                () => "",
            };
            (format!("{method}{remark}"), points)
        };
        let curves = methods.iter().map(curve).collect();
        Plot { title: title.into(), x: Axis::log(label), y: y.clone(), curves }.to_svg()
    };
    Ok(vec![
        plot("Waste against sphere count", "mean number of spheres", |summary| summary.spheres)?,
        plot("Waste against time", "mean CPU seconds", |summary| summary.cpu_seconds)?,
    ])
}
