//! What spheres are for: how often queries on them err, and what a query costs.
//!
//! Probes and a second body are placed uniformly over every place where they could touch the mesh or its spheres.
//! Errors are counted for each true hit, so they do not depend on the size of that region.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Instant;

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rand::RngExt;
use rayon::prelude::*;

use crate::measure::MeasureOptions;
use crate::proximity::{Collider, collide};
use crate::random::{generator, quasi_random};
use crate::{Aabb, Mesh, Point, Pose, Result, Sphere, SphereTree, Vector};

/// The radii of the probes, as fractions of the mesh's diagonal.
const PROBE_RADII: [f64; 3] = [0.0, 0.02, 0.1];
/// The number of queries that are timed, and how often. The least time counts.
const TIMED: usize = 2048;
const TIMINGS: usize = 3;

/// The outcome of many queries of one kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The queries that hit the solid.
    pub true_hits: usize,
    /// Those that hit the spheres and not the solid.
    pub false_hits: usize,
    /// Those that hit the solid and not the spheres.
    pub misses: usize,
    /// The mean time of one query on the spheres, on one thread.
    pub seconds: f64,
}

impl Tally {
    /// The false hits for each true one, if there is any.
    pub fn false_rate(&self) -> Option<f64> {
        (self.true_hits > 0).then(|| self.false_hits as f64 / self.true_hits as f64)
    }

    /// The fraction of the true hits that are missed, if there is any.
    pub fn miss_rate(&self) -> Option<f64> {
        (self.true_hits > 0).then(|| self.misses as f64 / self.true_hits as f64)
    }
}

/// How one set of spheres answers for its mesh.
#[derive(Clone, Copy, Debug)]
pub struct QueryMeasures {
    /// Against points, small balls and large balls.
    pub probes: [Tally; 3],
    /// Against the other body, in any rotation.
    pub body: Tally,
}

impl QueryMeasures {
    /// Tests `spheres` against probes, and against the mesh `other` or else a copy of themselves. The number of
    /// queries follows the options' precision.
    pub fn new(
        mesh: &Mesh,
        spheres: &[Sphere],
        other: Option<&Mesh>,
        options: &MeasureOptions,
    ) -> Result<Self> {
        let count = (64.0 / options.precision).clamp(4096.0, 4e6) as usize;
        let (tree, rest) = (SphereTree::flat(spheres.to_vec())?, Pose::identity());
        let [near, region] = [mesh.bounds(), region_around(mesh, spheres)];
        let mut probes = [Tally::default(); 3];
        for (tally, fraction) in probes.iter_mut().zip(PROBE_RADII) {
            options.progress.report("testing probes", 0, 1)?;
            let radius = fraction * near.diagonal();
            let ball = SphereTree::flat(vec![Sphere::new(Point::origin(), radius)])?;
            let poses = |bounds: &Aabb, count| placements(&bounds.grown(radius), count, None, options.seed);
            let truth = |pose: &Pose| ball.collide(pose, mesh, &rest);
            *tally = tally_of(&tree, (&ball).into(), [&poses(&region, count), &poses(&near, TIMED)], truth);
        }
        options.progress.report("testing another body", 0, 1)?;
        let (body, collider) = other.map_or((mesh, (&tree).into()), |other| (other, other.into()));
        let poses = |bounds: &Aabb, count| {
            let reach = other.map_or(*bounds, Mesh::bounds).diagonal() / 2.0;
            placements(&bounds.grown(reach), count, Some(body.bounds().center()), options.seed)
        };
        let truth = |pose: &Pose| collide(mesh.at(rest), body.at(*pose));
        Ok(Self {
            probes,
            body: tally_of(&tree, collider, [&poses(&region, count / 2), &poses(&near, TIMED)], truth),
        })
    }

    /// The probes of all sizes together.
    pub fn all_probes(&self) -> Tally {
        let sum = |of: fn(&Tally) -> usize| self.probes.iter().map(of).sum();
        Tally {
            true_hits: sum(|tally| tally.true_hits),
            false_hits: sum(|tally| tally.false_hits),
            misses: sum(|tally| tally.misses),
            seconds: self.probes.iter().map(|tally| tally.seconds).sum::<f64>() / self.probes.len() as f64,
        }
    }
}

/// The mesh's box, grown to hold the spheres. It grows in coarse steps, so that packings of like quality meet the
/// very same queries, and chance does not decide between them.
fn region_around(mesh: &Mesh, spheres: &[Sphere]) -> Aabb {
    let bounds = mesh.bounds();
    let all = spheres.iter().fold(bounds, |all, sphere| all.merged(&sphere.bounds()));
    let overhang = (all.max - bounds.max).max().max((bounds.min - all.min).max());
    let steps = (overhang / bounds.diagonal()).log2().ceil().max(-4.0);
    bounds.grown(bounds.diagonal() * 2f64.powi(steps as i32))
}

/// Poses that spread the origin evenly over `region`. With a `pivot` they spread that, and turn about it at random.
fn placements(region: &Aabb, count: usize, pivot: Option<Point>, seed: u64) -> Vec<Pose> {
    let mut rng = generator(seed, 0);
    let shift = rng.random();
    let pose = |index: usize| {
        let place =
            region.min + Vector::from(quasi_random(index as u64, shift)).component_mul(&region.extents());
        let turn = pivot.map_or(UnitQuaternion::identity(), |_| uniform_rotation(rng.random()));
        Pose::unchecked(Isometry3::from_parts((place - turn * pivot.unwrap_or_default()).into(), turn))
    };
    (0..count).map(pose).collect()
}

/// A uniform rotation from three uniform numbers (Shoemake 1992).
fn uniform_rotation([split, first, second]: [f64; 3]) -> UnitQuaternion<f64> {
    let [(a, b), (c, d)] = [first, second].map(|turns| libm::sincos(TAU * turns));
    let [u, v] = [split, 1.0 - split].map(f64::sqrt);
    UnitQuaternion::new_normalize(Quaternion::new(u * a, u * b, v * c, v * d))
}

/// The `timed` poses depend on the mesh alone, or spheres that stick out would earn more easy rejections.
fn tally_of(
    tree: &SphereTree,
    other: Collider<'_>,
    [counted, timed]: [&[Pose]; 2],
    truth: impl Fn(&Pose) -> bool + Sync,
) -> Tally {
    let rest = Pose::identity();
    let reported = |pose: &Pose| tree.collide(&rest, other, pose);
    let answers: Vec<_> = counted.par_iter().map(|pose| (truth(pose), reported(pose))).collect();
    let count = |test: fn(&&(bool, bool)) -> bool| answers.iter().filter(test).count();
    let time = |_| {
        let started = Instant::now();
        black_box(timed.iter().filter(|pose| reported(pose)).count());
        started.elapsed().as_secs_f64() / timed.len() as f64
    };
    Tally {
        true_hits: count(|(is_true, _)| *is_true),
        false_hits: count(|(is_true, is_reported)| *is_reported && !is_true),
        misses: count(|(is_true, is_reported)| *is_true && !is_reported),
        seconds: (0..TIMINGS).map(time).fold(f64::INFINITY, f64::min),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes;

    #[test]
    fn the_rates_of_a_ball_in_a_larger_or_smaller_one_are_those_of_their_volumes() {
        let center = Vector::new(1e4, 0.0, -3.0);
        let ball = shapes::sphere(1.0, 4).unwrap();
        let mesh = ball.with_vertices(ball.vertices().iter().map(|p| p + center).collect()).unwrap();
        let measured = |radius, other| {
            QueryMeasures::new(&mesh, &[Sphere::new(center.into(), radius)], other, &Default::default())
                .unwrap()
        };
        let assert_near =
            |found: Option<f64>, truth: f64| assert!((found.unwrap() / truth - 1.0).abs() < 0.07);
        let grown = |by: f64, probe: f64| ((1.0 + by + probe) / (1.0 + probe)).powi(3) - 1.0;
        let (loose, small) = (measured(1.3, None), measured(0.8, Some(&ball)));
        for (size, fraction) in PROBE_RADII.into_iter().enumerate() {
            let probe = fraction * mesh.bounds().diagonal();
            assert_near(loose.probes[size].false_rate(), grown(0.3, probe));
            assert_near(small.probes[size].miss_rate(), -grown(-0.2, probe));
        }
        assert_near(loose.body.false_rate(), grown(0.6, 1.0));
        assert_near(small.body.miss_rate(), -grown(-0.2, 1.0));
        assert_eq!([loose.all_probes().misses, loose.body.misses, small.all_probes().false_hits], [0; 3]);
    }
}
