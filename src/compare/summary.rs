//! Means over the meshes on which all methods succeeded, with Efron's percentile bootstrap intervals.

use std::collections::{HashMap, HashSet};

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{CompareOptions, Job, Row};
use crate::random::generator;

const RESAMPLES: usize = 2000;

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
    /// The mean ratio of its waste to the first method's on the same mesh, if that is always positive.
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
}

/// The meshes on which every job succeeded. A method that has no success at all at some budget is
/// disregarded there, or it would leave nothing to compare the others on.
pub(super) fn common_meshes(jobs: &[Job], rows: &[Option<Row>]) -> Vec<String> {
    let outcomes = || jobs.iter().zip(rows.iter().map(|row| row.as_ref().is_some_and(|r| r.error.is_none())));
    let cell = |job: &Job| (job.entry.name(), job.budget);
    let working: HashSet<_> = outcomes().filter(|(_, good)| *good).map(|(job, _)| cell(job)).collect();
    let spoilt =
        outcomes().filter(|(job, good)| !good && (working.is_empty() || working.contains(&cell(job))));
    let mut left_out: HashSet<&String> = spoilt.map(|(job, _)| &job.mesh).collect();
    jobs.iter().map(|job| &job.mesh).filter(|mesh| left_out.insert(mesh)).cloned().collect()
}

/// By budget, then by method. `rows` are in the order of their jobs.
pub(super) fn summarise(rows: &[Row], common: &[String], options: &CompareOptions) -> Vec<Summary> {
    let common: HashSet<&String> = common.iter().collect();
    let mut cells: HashMap<(&str, usize), (Vec<&Row>, usize)> = HashMap::new();
    for row in rows {
        let (runs, failures) = cells.entry((&row.method, row.budget)).or_default();
        *failures += usize::from(row.error.is_some());
        runs.extend((row.error.is_none() && common.contains(&row.mesh)).then_some(row));
    }
    let names: Vec<String> = options.entries.iter().map(|entry| entry.name()).collect();
    let mut summaries = Vec::new();
    for &budget in &options.spheres {
        let cell = |name: &str| cells.get(&(name, budget)).cloned().unwrap_or_default();
        let first = Sample::of(&cell(&names[0]).0, |row| row.waste);
        for (index, name) in names.iter().enumerate() {
            let (runs, failures) = cell(name);
            let mean = |of: fn(&Row) -> Option<f64>| Sample::of(&runs, of).mean();
            let waste = Sample::of(&runs, |row| row.waste);
            let interval = waste.interval(None, options.seed);
            let relative_waste = waste.mean_ratio(&first);
            let relative =
                relative_waste.filter(|_| index > 0).and_then(|_| waste.interval(Some(&first), options.seed));
            summaries.push(Summary {
                method: name.clone(),
                budget,
                runs: runs.len(),
                covering: runs.iter().filter(|row| row.covers()).count(),
                grown: runs.iter().filter(|row| row.grown).count(),
                failures,
                spheres: mean(|row| row.spheres.map(|count| count as f64)),
                most_spheres: runs.iter().filter_map(|row| row.spheres).max(),
                waste: waste.mean(),
                waste_low: interval.map(|ends| ends[0]),
                waste_high: interval.map(|ends| ends[1]),
                relative_waste,
                relative_waste_low: relative.map(|ends| ends[0]),
                relative_waste_high: relative.map(|ends| ends[1]),
                surface_uncovered: mean(|row| row.surface_uncovered),
                worst_gap_of_diagonal: mean(|row| row.worst_gap_of_diagonal),
                worst_protrusion_of_diagonal: mean(|row| row.worst_protrusion_of_diagonal),
                seconds: mean(|row| row.seconds),
                cpu_seconds: mean(|row| row.cpu_seconds),
            });
        }
    }
    summaries
}

/// A measure's values, by mesh and then by seed.
struct Sample(Vec<Vec<f64>>);

impl Sample {
    fn of(runs: &[&Row], measure: fn(&Row) -> Option<f64>) -> Self {
        let meshes = runs.chunk_by(|a, b| a.mesh == b.mesh);
        let values = meshes.map(|seeds| seeds.iter().filter_map(|row| measure(row)).collect::<Vec<_>>());
        Self(values.filter(|seeds| !seeds.is_empty()).collect())
    }

    fn by_mesh(&self) -> impl ExactSizeIterator<Item = f64> {
        self.0.iter().map(|seeds| mean(seeds.iter().copied()))
    }

    fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| mean(self.by_mesh()))
    }

    fn mean_ratio(&self, base: &Self) -> Option<f64> {
        let is_defined = self.0.len() == base.0.len() && base.0.iter().flatten().all(|&value| value > 0.0);
        (is_defined && !self.0.is_empty())
            .then(|| mean(self.by_mesh().zip(base.by_mesh()).map(|(a, b)| a / b)))
    }

    /// The interval of the mean, or of the mean ratio to `base`, by a two-stage bootstrap: it resamples the
    /// meshes, and then the seeds within each.
    fn interval(&self, base: Option<&Self>, seed: u64) -> Option<[f64; 2]> {
        let runs = |sample: &Self| sample.0.iter().map(Vec::len).sum::<usize>();
        if runs(self).max(base.map_or(0, runs)) < 2 {
            return None;
        }
        let (mut meshes, mut seeds) = (generator(seed, 0), generator(seed, 1));
        let mut redraw =
            |values: &[f64]| mean(values.iter().map(|_| values[seeds.random_range(0..values.len())]));
        let mut draw = || {
            let mesh = meshes.random_range(0..self.0.len());
            redraw(&self.0[mesh]) / base.map_or(1.0, |base| redraw(&base.0[mesh]))
        };
        let mut means: Vec<f64> = (0..RESAMPLES).map(|_| mean(self.0.iter().map(|_| draw()))).collect();
        means.sort_by(f64::total_cmp);
        Some([means[RESAMPLES / 40], means[RESAMPLES - 1 - RESAMPLES / 40]])
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_the_normal_one_for_many_meshes_and_pairs_them() {
        let values = |factor: f64| Sample((1..=400).map(|k| vec![factor * f64::from(k)]).collect());
        let [low, high] = values(1.0).interval(None, 1).unwrap();
        let half_width = 1.96 * (400.0f64 / 12.0).sqrt();
        assert!((200.5 - half_width - low).abs() < 1.0 && (200.5 + half_width - high).abs() < 1.0);
        assert_eq!(values(2.0).interval(Some(&values(1.0)), 1), Some([2.0; 2]));
        assert_eq!(values(2.0).mean_ratio(&values(-1.0)), None);
        assert_eq!(Sample(vec![vec![1.0]]).interval(None, 1), None);
        assert_eq!(Sample(vec![vec![1.0, 3.0]]).interval(None, 1), Some([1.0, 3.0]));
    }
}
