use serde::{Deserialize, Serialize};

use crate::Progress;
use crate::robot::{Scene, Task};

/// How [`measure`](super::measure) samples.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RobotMeasureOptions {
    /// The number of random poses to test; 10,000 by default.
    pub poses: usize,
    /// The obstacles around the random poses and the named ones.
    #[serde(skip)]
    pub scene: Scene,
    /// More poses to test, each in its task's scene.
    #[serde(skip)]
    pub keep_free: Vec<Task>,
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
        let (scene, keep_free, progress) = Default::default();
        Self { poses: 10_000, scene, keep_free, seed: 1, progress, _rest_default: () }
    }
}
