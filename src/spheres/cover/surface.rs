//! Whether spheres cover triangles.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::exact_cell::piece_is_covered;
use super::piece::{Clipper, holds_all};
use crate::spheres::Union;
use crate::{Aabb, Point, Progress, Result, Sphere};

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
        let (mut clipper, mut hint) = (Clipper::default(), 0);
        for corners in (chunk * CHUNK..count.min((chunk + 1) * CHUNK)).map(triangle) {
            let settled = |own: &Sphere, _| piece_is_covered(&corners, own, union);
            if !clipper.covers(union, 0.0, &corners, &mut hint, settled) {
                return Some(Ok(false));
            }
        }
        progress.report("proving cover", done.fetch_add(1, Ordering::Relaxed), chunks).err().map(Err)
    });
    failure.unwrap_or(Ok(true))
}

impl Clipper {
    /// Whether the spheres, each grown by `growth`, cover the triangle. Where floating point cannot
    /// prove a sphere's piece, `settle` is given that sphere and the corner in doubt, and decides.
    pub fn covers(
        &mut self,
        union: &Union<'_>,
        growth: f64,
        triangle: &[Point; 3],
        hint: &mut usize,
        mut settle: impl FnMut(&Sphere, Point) -> bool,
    ) -> bool {
        let grown = |sphere: &Sphere| Sphere::new(sphere.center, sphere.radius + growth);
        if union.find(&triangle[0], growth, hint, |sphere| holds_all(&grown(sphere), triangle)) {
            return true;
        }
        let bounds = Aabb::around(*triangle);
        let bounds = bounds.grown(growth + 8.0 * f64::EPSILON * (bounds.magnitude() + growth));
        let rival_at = |point: &Point| {
            let (index, distance) = union.nearest(point)?;
            (distance <= growth).then(|| grown(&union.spheres[index]))
        };
        let mut any_near = false;
        let unproven = union.find_overlapping(&bounds, |index| {
            let own = grown(&union.spheres[index]);
            any_near = true;
            self.prove(triangle, &own, rival_at).is_err_and(|corner| !settle(&own, corner))
        });
        any_near && unproven.is_none()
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
            assert_eq!(answer, spheres.iter().all(|own| piece_is_covered(&corners, own, &union)));
            let samples =
                (0..41 * 41).map(|k| point_at(&corners, f64::from(k / 41) / 40.0, f64::from(k % 41) / 40.0));
            let gap = samples.map(|point| union.nearest(&point).unwrap().1).fold(f64::MIN, f64::max);
            assert!(if answer { gap < 1e-12 } else { gap > -0.15 }, "{case}: {gap}");
            covered += usize::from(answer);
        }
        assert!((100..500).contains(&covered), "{covered}");
    }
}
