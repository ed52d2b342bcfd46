//! Whether spheres cover triangles.

use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use rayon::prelude::*;

use super::exact_cell::piece_is_covered;
use super::piece::{CellClipper, holds_all};
use crate::spheres::Union;
use crate::{Point, Progress, Result, Sphere};

/// Triangles in one parallel job.
pub(in crate::spheres) const CHUNK: usize = 1024;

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
    /// The spheres that the proof has used so far, and those of them whose pieces are not yet proven.
    used: HashSet<usize>,
    pending: Vec<usize>,
}

impl TriangleProver {
    /// Whether the spheres, each grown by `growth`, cover the triangle. Where floating point leaves doubt,
    /// exact arithmetic decides if `exactly` is set, and otherwise the answer is `false`.
    ///
    /// The proof starts from one sphere, and takes in another only when it clips a piece by their radical
    /// plane. Each point of the triangle lies in the piece of whichever used sphere has the least power
    /// there, so it is enough that each used sphere holds its own piece. The work follows the number of
    /// spheres needed, however many overlap the triangle.
    pub fn covers(
        &mut self,
        union: &Union<'_>,
        growth: f64,
        triangle: &[Point; 3],
        hint: &mut usize,
        exactly: bool,
    ) -> bool {
        let grown = |sphere: &Sphere| Sphere::new(sphere.center, sphere.radius + growth);
        if union.find(&triangle[0], growth, hint, |sphere| holds_all(&grown(sphere), triangle)) {
            return true;
        }
        let Self { clipper, used, pending } = self;
        used.clear();
        pending.clear();
        let mut next = union.nearest(&triangle[0]).map(|(index, _)| index);
        used.extend(next);
        while let Some(index) = next {
            let own = grown(&union.spheres[index]);
            let mut take_in = |other: usize| pending.extend(used.insert(other).then_some(other));
            let sphere_around = |point: &Point| {
                let (other, _) = union.nearest(point).filter(|&(_, distance)| distance <= growth)?;
                take_in(other);
                Some(grown(&union.spheres[other]))
            };
            if !(clipper.prove(triangle, &own, sphere_around)
                || exactly && piece_is_covered(triangle, &own, union, take_in))
            {
                return false;
            }
            next = pending.pop();
        }
        !used.is_empty()
    }
}

#[cfg(test)]
mod tests {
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
