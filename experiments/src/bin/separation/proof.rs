//! How close to the shortest can the vector be proven, and at what cost?

use std::time::Instant;

use osculate::interference::{SeparateOptions, separate};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::{Mesh, Pose, Vector};
use osculate_experiments::placing::pushed_in;
use osculate_experiments::{Result, Run, mean, median};
use serde::Serialize;

const DEPTHS: [f64; 3] = [0.01, 0.1, 0.3];

/// The first is the search with no proof.
const GAPS: [Option<f64>; 6] = [None, Some(0.3), Some(0.1), Some(0.03), Some(0.01), Some(0.003)];

#[derive(Serialize)]
struct Row {
    depth: f64,
    gap: Option<f64>,
    cases: usize,
    share_proven: Option<f64>,
    /// The vector's length over the lower bound, less 1.
    median_gap: Option<f64>,
    worst_gap: Option<f64>,
    mean_ms: f64,
}

/// Writes `proof.csv` and `proof.svg`, for all the pairs together.
pub fn report(run: &Run, pairs: &[[&Mesh; 2]]) -> Result {
    let (mut rng, mut rows) = (run.generator(), Vec::new());
    for depth in DEPTHS {
        let mut cases = Vec::new();
        for &[a, b] in pairs {
            for _ in 0..run.effort(10, 1) {
                cases.push([a.at(pushed_in(a, b, depth, &mut rng)?), b.at(Pose::identity())]);
            }
        }
        for gap in GAPS.into_iter().take(run.effort(6, 4)) {
            let (options, mut trials) = (SeparateOptions { gap, ..Default::default() }, Vec::new());
            for &[a, b] in &cases {
                let start = Instant::now();
                let (found, seconds) = (separate(a, b, &options)?, start.elapsed().as_secs_f64());
                trials.extend((found.vector != Vector::zeros()).then_some((found, seconds)));
            }
            let gaps = || trials.iter().map(|(found, _)| found.vector.norm() / found.lower_bound - 1.0);
            rows.push(Row {
                depth,
                gap,
                cases: trials.len(),
                share_proven: gap
                    .map(|_| mean(trials.iter().map(|(found, _)| f64::from(found.proven == Some(true))))),
                median_gap: median(gaps()),
                worst_gap: gaps().reduce(f64::max),
                mean_ms: mean(trials.iter().map(|(_, seconds)| 1e3 * seconds)),
            });
        }
    }
    run.table("proof.csv", &rows)?;
    let curve = |depth: f64| {
        let points = rows.iter().filter(|row| row.depth == depth);
        let points = points.filter_map(|row| Some([row.mean_ms, 100.0 * row.worst_gap?]));
        Curve::new(format!("{}% deep", 100.0 * depth), points.filter(|[_, gap]| gap.is_finite()))
    };
    let (x, y) = (Axis::log("mean time (ms)"), Axis::log("worst proven gap (%)"));
    run.plot("proof.svg", &Plot { x, y, curves: DEPTHS.map(curve).into() })
}
