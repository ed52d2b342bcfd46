//! An axis: its range, and its round ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::prelude::Ranged;

/// The most ticks on an axis that is one column wide.
const MOST_TICKS: usize = 7;

/// An axis of a [`Plot`](super::Plot).
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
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

    /// Where `value` lies along the axis. It is not finite if the axis cannot show it.
    pub(super) fn position(&self, value: f64) -> f64 {
        if self.logarithmic { value.log10() } else { value }
    }

    /// The stretch of the axis that holds `positions`, with a margin.
    pub(super) fn scale(&self, positions: impl Iterator<Item = f64> + Clone) -> Scale {
        let positions = positions.filter(|position| position.is_finite());
        let low = positions.clone().reduce(f64::min).unwrap_or(0.0);
        let high = positions.reduce(f64::max).unwrap_or(1.0);
        let size = if self.logarithmic { 1.0 } else { low.abs().max(high.abs()) };
        let margin = match high - low {
            span if span > 1e-9 * size => 0.06 * span,
            _ if size == 0.0 => 1.0,
            _ => 0.4 * size,
        };
        let range = low - margin..high + margin;
        let values = match self.logarithmic {
            true => log_ticks(10f64.powf(range.start), 10f64.powf(range.end)),
            false => linear_ticks(range.start, range.end),
        };
        let ticks = values.into_iter().map(|value| (self.position(value), tick_label(value))).collect();
        Scale { range, ticks }
    }
}

/// The decimal number `digits` times a power of ten, with no noise from rounding.
fn decimal(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(0.0)
}

/// The multiples of the least step of 1, 2 or 5 times a power of ten that gives few enough.
fn linear_ticks(low: f64, high: f64) -> Vec<f64> {
    let least = (high - low) / (MOST_TICKS - 1) as f64;
    let exponent = least.log10().floor() as i32;
    let digit = [1, 2, 5].into_iter().find(|&digit| decimal(digit, exponent) >= least).unwrap_or(10);
    let step = decimal(digit, exponent);
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(|k| decimal(k * digit, exponent))
        .collect()
}

fn log_ticks(low: f64, high: f64) -> Vec<f64> {
    if high < 8.0 * low {
        return linear_ticks(low, high).into_iter().filter(|&tick| tick > 0.0).collect();
    }
    let with = |digits: &[i64]| -> Vec<f64> {
        let decades = low.log10().floor().max(-308.0) as i32..=high.log10().min(308.0) as i32;
        let all = decades.flat_map(|decade| digits.iter().map(move |&digit| decimal(digit, decade)));
        all.filter(|tick| (low..=high).contains(tick)).collect()
    };
    let fitting = [with(&[1, 2, 5]), with(&[1, 3])].into_iter().find(|ticks| ticks.len() <= MOST_TICKS);
    fitting.unwrap_or_else(|| {
        let decades = with(&[1]);
        decades.iter().copied().step_by(decades.len().div_ceil(MOST_TICKS).max(1)).collect()
    })
}

fn tick_label(value: f64) -> String {
    let is_plain = value == 0.0 || (1e-4..1e6).contains(&value.abs());
    if is_plain { value.to_string() } else { format!("{value:e}") }.replace('-', "−")
}

/// Positions along an axis. One type for both kinds, which plotters would make four charts of.
#[derive(Clone)]
pub(super) struct Scale {
    pub range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    /// The label of the tick at `position`.
    pub fn label(&self, position: f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == position).map(|tick| tick.1.clone()).unwrap_or_default()
    }

    /// Drops every other tick until the labels stand apart on an axis that is this many `letters` long.
    pub fn thinned(mut self, letters: f64) -> Self {
        let letter = (self.range.end - self.range.start) / letters;
        let collide = |[a, b]: &[(f64, String); 2]| {
            b.0 - a.0 < letter * ((a.1.chars().count() + b.1.chars().count()) as f64 / 2.0 + 0.5)
        };
        while self.ticks.len() > 2 && self.ticks.array_windows().any(collide) {
            self.ticks = self.ticks.into_iter().step_by(2).collect();
        }
        self
    }

    /// The letters of the longest label.
    pub fn widest_label(&self) -> usize {
        self.ticks.iter().map(|tick| tick.1.chars().count()).max().unwrap_or(0)
    }
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (from, to): (i32, i32)) -> i32 {
        let fraction = (position - self.range.start) / (self.range.end - self.range.start);
        from + (fraction.clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|tick| tick.0).take(hint.max_num_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, values: [f64; 2]) -> Vec<String> {
        axis.scale(values.map(|value| axis.position(value)).into_iter())
            .ticks
            .into_iter()
            .map(|t| t.1)
            .collect()
    }

    #[test]
    fn ticks_are_round_and_few_at_any_scale() {
        assert_eq!(labels(&Axis::linear(""), [-0.3, 0.6]), ["−0.2", "0", "0.2", "0.4", "0.6"]);
        assert_eq!(labels(&Axis::log(""), [8.0, 512.0]), ["10", "20", "50", "100", "200", "500"]);
        let crowded = Axis::log("").scale([4e-4, 0.06].map(f64::log10).into_iter()).thinned(40.0);
        assert_eq!(
            Vec::from_iter(crowded.ticks.iter().map(|tick| &tick.1[..])),
            ["0.0005", "0.002", "0.01", "0.05"]
        );
        for power in -60..60 {
            for (low, factor) in [(0.7, 1.0), (0.7, 1.01), (0.3, 3.0), (1.1, 9.0), (0.3, 1e3), (0.3, 1e20)] {
                let low = low * 10f64.powi(power);
                for axis in [Axis::linear(""), Axis::log("")] {
                    let labels = labels(&axis, [low, low * factor]);
                    let is_round = |label: &String| label.trim_matches(['0', '.']).chars().count() <= 9;
                    assert!(
                        (2..=MOST_TICKS).contains(&labels.len()) && labels.iter().all(is_round),
                        "{labels:?}"
                    );
                }
            }
        }
    }
}
