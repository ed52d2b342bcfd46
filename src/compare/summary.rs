use serde::{Deserialize, Serialize};

use super::Row;
use super::group::{Covered, Group, Measure};
use super::statistics::Sample;

/// One method at one budget, over the [common meshes](super::Report::common_meshes).
///
/// A mean is over seeds and then over meshes, and leaves out the meshes that lack the measure. An interval
/// is at 95%, and is `None` if there is only one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The method's name.
    pub method: String,
    /// The number of spheres asked for.
    pub budget: usize,
    /// The number of rows that are summed up here.
    pub runs: usize,
    /// How many of them [cover](Row::covers).
    pub covering: usize,
    /// How many of them were grown to cover.
    pub grown: usize,
    /// The number of rows with an error, on all meshes.
    pub failures: usize,
    /// The mean number of spheres given.
    pub spheres: Option<f64>,
    /// The greatest number of spheres given.
    pub most_spheres: Option<usize>,
    /// The mean waste.
    pub waste: Option<f64>,
    /// The lower end of its interval.
    pub waste_low: Option<f64>,
    /// The upper end.
    pub waste_high: Option<f64>,
    /// The mean ratio of its waste to the reference's on the same mesh, if that is always positive.
    pub relative_waste: Option<f64>,
    /// The lower end of its interval.
    pub relative_waste_low: Option<f64>,
    /// The upper end.
    pub relative_waste_high: Option<f64>,
    /// The mean fraction of the surface left out.
    pub surface_uncovered: Option<f64>,
    /// The mean worst gap.
    pub worst_gap_of_diagonal: Option<f64>,
    /// The mean worst protrusion.
    pub worst_protrusion_of_diagonal: Option<f64>,
    /// The mean wall-clock time.
    pub seconds: Option<f64>,
    /// The mean CPU time.
    pub cpu_seconds: Option<f64>,
    /// The effort, for a method that takes one.
    pub effort: Option<u8>,
    /// The level, if trees are compared and the method makes them.
    pub level: Option<usize>,
    /// How many of the runs cover the surface but not the solid.
    #[serde(default)]
    pub hollow: usize,
    /// The mean excess.
    pub excess: Option<f64>,
    /// The lower end of its interval.
    pub excess_low: Option<f64>,
    /// The upper end.
    pub excess_high: Option<f64>,
    /// The mean ratio of its excess to the reference's on the same mesh, if that is always positive.
    pub relative_excess: Option<f64>,
    /// The lower end of its interval.
    pub relative_excess_low: Option<f64>,
    /// The upper end.
    pub relative_excess_high: Option<f64>,
    /// The mean missed volume.
    pub missed: Option<f64>,
    /// The mean of [`Row::false_points`].
    pub false_points: Option<f64>,
    /// The mean of [`Row::false_small`].
    pub false_small: Option<f64>,
    /// The mean of [`Row::false_large`].
    pub false_large: Option<f64>,
    /// The mean of [`Row::false_body`].
    pub false_body: Option<f64>,
    /// The mean of [`Row::probe_misses`].
    pub probe_misses: Option<f64>,
    /// The mean of [`Row::body_misses`].
    pub body_misses: Option<f64>,
    /// The mean of [`Row::probe_seconds`].
    pub probe_seconds: Option<f64>,
    /// The mean of [`Row::body_seconds`].
    pub body_seconds: Option<f64>,
}

impl Summary {
    pub(super) fn of(group: &Group<'_>) -> Self {
        let with_interval = |measure| {
            let ends = group.interval(measure);
            [group.mean(measure), ends.map(|ends| ends[0]), ends.map(|ends| ends[1])]
        };
        let [waste, waste_low, waste_high] = with_interval(Measure::WASTE);
        let [relative_waste, relative_waste_low, relative_waste_high] =
            with_interval(Measure::WASTE.relative());
        let [excess, excess_low, excess_high] = with_interval(Measure::EXCESS);
        let [relative_excess, relative_excess_low, relative_excess_high] =
            with_interval(Measure::RELATIVE_EXCESS);
        Self {
            method: group.setting.method.clone(),
            budget: group.setting.budget,
            runs: group.runs.len(),
            covering: group.count(Row::covers),
            grown: group.count(|row| row.grown),
            failures: group.failures,
            spheres: group.mean(Measure::SPHERES),
            most_spheres: group.most_spheres(),
            waste,
            waste_low,
            waste_high,
            relative_waste,
            relative_waste_low,
            relative_waste_high,
            surface_uncovered: group.mean(Measure::UNCOVERED),
            worst_gap_of_diagonal: group.mean(Measure::WORST_GAP),
            worst_protrusion_of_diagonal: group.mean(Measure::WORST_PROTRUSION),
            seconds: Sample::of(&group.runs, |row| row.seconds).mean(),
            cpu_seconds: group.mean(Measure::CPU_TIME),
            effort: group.setting.effort,
            level: group.setting.level,
            hollow: group.count(|row| Covered::of(row) == Covered::Hollow),
            excess,
            excess_low,
            excess_high,
            relative_excess,
            relative_excess_low,
            relative_excess_high,
            missed: group.mean(Measure::MISSED),
            false_points: group.mean(Measure::FALSE_POINTS),
            false_small: group.mean(Measure::FALSE_SMALL),
            false_large: group.mean(Measure::FALSE_LARGE),
            false_body: group.mean(Measure::FALSE_BODY),
            probe_misses: group.mean(Measure::PROBE_MISSES),
            body_misses: group.mean(Measure::BODY_MISSES),
            probe_seconds: group.mean(Measure::PROBE_TIME),
            body_seconds: group.mean(Measure::BODY_TIME),
        }
    }
}
