//! Means over meshes and seeds, with Efron's percentile bootstrap intervals.

use rand::RngExt;

use super::Row;
use crate::random::generator;

const RESAMPLES: usize = 2000;

/// A measure's values, by mesh and then by seed.
pub(super) struct Sample(Vec<Vec<f64>>);

impl Sample {
    pub fn of(runs: &[&Row], measure: fn(&Row) -> Option<f64>) -> Self {
        let meshes = runs.chunk_by(|a, b| a.mesh == b.mesh);
        let values = meshes.map(|seeds| seeds.iter().filter_map(|row| measure(row)).collect::<Vec<_>>());
        Self(values.filter(|seeds| !seeds.is_empty()).collect())
    }

    fn by_mesh(&self) -> impl ExactSizeIterator<Item = f64> {
        self.0.iter().map(|seeds| mean(seeds.iter().copied()))
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| mean(self.by_mesh()))
    }

    pub fn mean_ratio(&self, base: &Self) -> Option<f64> {
        let is_defined = self.0.len() == base.0.len() && base.0.iter().flatten().all(|&value| value > 0.0);
        (is_defined && !self.0.is_empty())
            .then(|| mean(self.by_mesh().zip(base.by_mesh()).map(|(a, b)| a / b)))
    }

    /// The interval of the mean, or of the mean ratio to `base`, by a two-stage bootstrap: it resamples the
    /// meshes, and then the seeds within each.
    pub fn interval(&self, base: Option<&Self>, seed: u64) -> Option<[f64; 2]> {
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
