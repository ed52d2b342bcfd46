//! Confidence intervals from independent replicates.

use serde::{Deserialize, Serialize};

/// How many independent replicates stand behind each interval.
pub(crate) const REPLICATES: usize = 32;

/// Student's t at 97.5% with `REPLICATES - 1` degrees of freedom.
const STUDENT_T: f64 = 2.0395;

/// A value with its 95% confidence interval. An exact value has an interval of no width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self::around(value, 0.0)
    }

    /// For quantities that cannot be negative.
    pub(crate) fn around(value: f64, half_width: f64) -> Self {
        let [low, value, high] = [value - half_width, value, value + half_width].map(|x| x.max(0.0));
        Self { value, low, high }
    }

    /// The greater distance from the value to an end of the interval.
    pub fn half_width(&self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }
}

/// The mean of the replicates and the half width of its 95% interval.
pub(crate) fn mean_and_half_width(replicates: &[f64; REPLICATES]) -> (f64, f64) {
    let count = REPLICATES as f64;
    let mean = replicates.iter().sum::<f64>() / count;
    let variance = replicates.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / (count - 1.0);
    (mean, STUDENT_T * (variance / count).sqrt())
}
