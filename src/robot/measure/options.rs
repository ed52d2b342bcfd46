use serde::{Deserialize, Serialize};

use crate::Progress;

/// How [`measure`](super::measure) samples.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RobotMeasureOptions {
    /// The number of random poses to test; 10,000 by default.
    pub poses: usize,
    /// The seed of the poses and the points.
    pub seed: u64,
    /// Watches the work.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for RobotMeasureOptions {
    fn default() -> Self {
        Self { poses: 10_000, seed: 1, progress: Progress::default(), _rest_default: () }
    }
}
