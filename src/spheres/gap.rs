//! The worst gap: the least growth of all radii that makes spheres cover the surface. It is the directed
//! Hausdorff distance from the surface to the union, found for each triangle by bisection on the growth.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Union;
use super::cover::{CHUNK, CLIP_DRIFT, TriangleProver};
use crate::geometry::triangle;
use crate::{Aabb, Mesh, Point, Progress, Result};

/// The worst gap is at most this fraction too large.
const GAP_PRECISION: f64 = 1e-4;

/// An upper bound on the greatest distance from the surface to a union that does not cover it.
pub(crate) fn worst_gap(mesh: &Mesh, union: &Union<'_>, progress: &Progress) -> Result<f64> {
    let order = mesh.bvh().order();
    let gap_at = |point: &Point| union.nearest(point).map_or(0.0, |(_, distance)| distance);
    // A good first bound lets most triangles pass at the first try.
    let probes = order.iter().step_by(order.len().div_ceil(4096)).map(|&face| mesh.triangle(face as usize));
    let rounding =
        CLIP_DRIFT * (mesh.bounds().diagonal() + mesh.bounds().magnitude() / 256.0) + f64::MIN_POSITIVE;
    let first = probes.map(|corners| gap_at(&triangle::centroid(&corners))).fold(rounding, f64::max);
    let done = AtomicUsize::new(0);
    let of_chunk = |faces: &[u32]| {
        let (mut prover, mut hint, mut worst) = (TriangleProver::default(), 0, first * (1.0 + GAP_PRECISION));
        for corners in faces.iter().map(|&face| mesh.triangle(face as usize)) {
            let mut covers = |growth| prover.covers(union, growth, &corners, &mut hint, false);
            if covers(worst) {
                continue;
            }
            let mut low = corners.iter().map(gap_at).fold(worst, f64::max);
            let mut high = low + 2.0 * Aabb::around(corners).diagonal() + rounding;
            // The worst point is often a corner, which the first try settles.
            let mut trial = low * (1.0 + GAP_PRECISION / 2.0);
            while high > low * (1.0 + GAP_PRECISION) {
                *if covers(trial) { &mut high } else { &mut low } = trial;
                trial = low.sqrt() * high.sqrt();
            }
            worst = high;
        }
        progress.report(
            "finding the worst gap",
            done.fetch_add(faces.len(), Ordering::Relaxed),
            order.len(),
        )?;
        Ok(worst)
    };
    order.par_chunks(CHUNK).map(of_chunk).try_reduce(|| 0.0, |a, b| Ok(a.max(b)))
}
