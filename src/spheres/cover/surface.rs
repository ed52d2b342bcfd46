//! Whether spheres cover triangles.

use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use rayon::prelude::*;

use super::exact_cell::piece_is_covered;
use super::piece::{CellClipper, holds_all};
use crate::geometry::polygon;
use crate::spheres::Union;
use crate::{Point, Progress, Result};

/// Triangles in one parallel job.
pub(in crate::spheres) const CHUNK: usize = 1024;

/// A polygon whose proof takes in more spheres than this is bisected. Each sphere's piece is clipped from the
/// whole polygon, which costs less if the polygon is small.
const MAX_SPHERES: usize = 64;

/// Bisection stops here, since it cannot part spheres that meet in one point.
const MAX_BISECTIONS: usize = 20;

/// Whether the union covers `count` triangles. Neighbours in space should be neighbours in order.
pub(super) fn covers_triangles(
    union: &Union<'_>,
    count: usize,
    triangle: &(dyn Fn(usize) -> [Point; 3] + Sync),
    progress: &Progress,
) -> Result<bool> {
    let (chunks, done) = (count.div_ceil(CHUNK), AtomicUsize::new(0));
    let failure = (0..chunks).into_par_iter().find_map_any(|chunk| {
        let (mut prover, mut hint) = (TriangleProver::default(), 0);
        for corners in (chunk * CHUNK..count.min((chunk + 1) * CHUNK)).map(triangle) {
            if !prover.covers(union, 0.0, &corners, &mut hint, true) {
                return Some(Ok(false));
            }
        }
        progress.report("proving cover", done.fetch_add(1, Ordering::Relaxed), chunks).err().map(Err)
    });
    failure.unwrap_or(Ok(true))
}

/// Buffers for proving one triangle after another.
#[derive(Default)]
pub(in crate::spheres) struct TriangleProver {
    clipper: CellClipper,
    /// The spheres that the proof has used so far, as a set and in the order of their first use.
    seen: HashSet<usize>,
    used: Vec<usize>,
}

impl TriangleProver {
    /// Whether the spheres, each grown by `growth`, cover the triangle. Where floating point leaves doubt,
    /// exact arithmetic decides if `exactly` is set, and otherwise the answer is `false`.
    pub fn covers(
        &mut self,
        union: &Union<'_>,
        growth: f64,
        triangle: &[Point; 3],
        hint: &mut usize,
        exactly: bool,
    ) -> bool {
        self.covers_polygon(union, growth, triangle, hint, 0)
            || exactly && self.prove(union, growth, triangle, usize::MAX, Some(triangle)) == Some(true)
    }

    /// The proof in floating point alone, for a polygon that has been bisected `depth` times.
    fn covers_polygon(
        &mut self,
        union: &Union<'_>,
        growth: f64,
        corners: &[Point],
        hint: &mut usize,
        depth: usize,
    ) -> bool {
        let Some(first) = corners.first() else { return true };
        if union.find(first, growth.max(0.0), hint, |sphere| holds_all(&sphere.grown(growth), corners)) {
            return true;
        }
        let limit = if depth < MAX_BISECTIONS { MAX_SPHERES } else { usize::MAX };
        self.prove(union, growth, corners, limit, None).unwrap_or_else(|| {
            let (halves, rounding) = polygon::bisect(corners);
            halves.iter().all(|half| self.covers_polygon(union, growth - rounding, half, hint, depth + 1))
        })
    }

    /// Whether the spheres cover a convex polygon, or `None` if the proof needs over `limit` of them. If the
    /// polygon is given as a `triangle` too, exact arithmetic settles the pieces that are in doubt.
    ///
    /// The proof starts from one sphere, and takes in another only when it clips a piece by their radical
    /// plane. Each point of the polygon lies in the piece of whichever used sphere has the least power
    /// there, so it is enough that each used sphere holds its own piece. The work follows the number of
    /// spheres needed, however many overlap the polygon.
    fn prove(
        &mut self,
        union: &Union<'_>,
        growth: f64,
        corners: &[Point],
        limit: usize,
        triangle: Option<&[Point; 3]>,
    ) -> Option<bool> {
        let Self { clipper, seen, used } = self;
        used.clear();
        used.extend(union.nearest(&corners[0]).map(|(index, _)| index));
        seen.clear();
        seen.extend(used.first());
        let mut done = 0;
        while let Some(&index) = used.get(done) {
            if used.len() > limit {
                return None;
            }
            done += 1;
            let own = union.spheres[index].grown(growth);
            let sphere_around = |point: &Point| {
                let (mut other, distance) =
                    union.nearest(point).filter(|&(_, distance)| distance <= growth)?;
                if !seen.contains(&other) {
                    // A used sphere in which the point lies half as deep serves too. Always taking the best
                    // would draw in every sphere of a dense row.
                    let serves =
                        |&&k: &&usize| union.spheres[k].grown(growth.midpoint(distance)).contains(point);
                    other = *used.iter().rev().take(MAX_SPHERES).find(serves).unwrap_or(&other);
                    used.extend(seen.insert(other).then_some(other));
                }
                Some(union.spheres[other].grown(growth))
            };
            let is_proven = clipper.prove(corners, &own, sphere_around);
            let take_in = |other: usize| used.extend(seen.insert(other).then_some(other));
            if !(is_proven
                || triangle.is_some_and(|triangle| piece_is_covered(triangle, &own, union, take_in)))
            {
                return Some(false);
            }
        }
        Some(!used.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use crate::Sphere;
    use rand::RngExt;

    use super::*;
    use crate::geometry::triangle::point_at;
    use crate::random::generator;

    #[test]
    fn the_filtered_proof_equals_the_exact_one_and_agrees_with_samples() {
        let mut rng = generator(7, 0);
        let mut covered = 0;
        for case in 0..600 {
            let steps = [4, 1000][case % 2];
            let mut coordinate = || f64::from(rng.random_range(0..=steps)) * 4.0 / f64::from(steps);
            let corners = [(); 3].map(|()| Point::new(coordinate(), coordinate(), 0.0));
            let spheres: Vec<Sphere> = (0..12)
                .map(|_| [coordinate(), coordinate(), coordinate() / 4.0, coordinate() / 2.0].into())
                .collect();
            let union = Union::new(&spheres);
            let answer = covers_triangles(&union, 1, &|_| corners, &Progress::default()).unwrap();
            assert_eq!(answer, spheres.iter().all(|own| piece_is_covered(&corners, own, &union, |_| ())));
            let samples =
                (0..41 * 41).map(|k| point_at(&corners, f64::from(k / 41) / 40.0, f64::from(k % 41) / 40.0));
            let gap = samples.map(|point| union.nearest(&point).unwrap().1).fold(f64::MIN, f64::max);
            assert!(if answer { gap < 1e-12 } else { gap > -0.15 }, "{case}: {gap}");
            covered += usize::from(answer);
        }
        assert!((100..500).contains(&covered), "{covered}");
    }
}
