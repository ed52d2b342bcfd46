//! Chooses the axes of a tree over triangles.
//!
//! A long thin triangle that runs across the axes fills little of its AABB. The slivers of a machined part
//! run along the part's own axes, however it is turned, so one rotation for the whole tree restores tight
//! boxes.

use nalgebra::{Matrix3, Rotation3};

use crate::geometry::axes::{frame, principal_axes};
use crate::geometry::triangle;
use crate::random::mix;
use crate::{Aabb, Point};

/// A turned tree has dearer box queries, so it must cut the cost by this factor.
const LEAST_GAIN: f64 = 2.0;

/// How many of the sampled triangles propose axes.
const PROPOSERS: usize = 6;

/// The rotation from the world's axes to better ones, if a sample of the triangles shows any.
pub(super) fn better_axes(count: usize, triangle: &dyn Fn(usize) -> [Point; 3]) -> Option<Rotation3<f64>> {
    let size = count.min(32 + count.isqrt() / 2);
    // One from each of `size` equal runs, at a random place, since meshes repeat in regular patterns.
    let pick = |k: usize| ((k * count) as u64 + mix(k as u64) % count as u64) / size as u64;
    let mut sample: Vec<[Point; 3]> = (0..size).map(|k| triangle(pick(k) as usize)).collect();
    let origin = sample.first()?[0].coords;
    sample.as_flattened_mut().iter_mut().for_each(|corner| *corner -= origin);
    sample.sort_by_cached_key(|corners| std::cmp::Reverse(Aabb::around(*corners).diagonal().to_bits()));
    let edges = |[a, b, c]: &[Point; 3]| [b - a, c - b, a - c];
    let proposers = || sample.iter().step_by(size.div_ceil(2 * PROPOSERS)).take(PROPOSERS);
    let cheapest = |candidates: &mut dyn Iterator<Item = Matrix3<f64>>| {
        candidates.map(|axes| (cost(&sample, &axes), axes)).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let flush = proposers()
        .flat_map(|corners| edges(corners).map(|edge| frame(&edge, &triangle::vector_area(corners))));
    // The principal axes suit a long or flat scan.
    let principal = principal_axes(sample.as_flattened().iter().map(|corner| corner.coords));
    let (least, best) = cheapest(&mut flush.chain(principal))?;
    let plain = cost(&sample, &Matrix3::identity());
    if least * LEAST_GAIN.sqrt() >= plain {
        return None;
    }
    // One face of a round pipe fixes only one axis. A second pipe, across the first, fixes the others.
    let first = best.row(0).transpose();
    let across = proposers().flat_map(edges).map(|edge| frame(&first, &edge));
    let (least, best) = cheapest(&mut across.chain([best]))?;
    (least * LEAST_GAIN < plain).then_some(Rotation3::from_matrix_unchecked(best))
}

/// The summed surface area of the triangles' boxes, which is proportional to the number that a random line
/// meets, times that of the box around them all, which grids over the mesh must fill.
fn cost(triangles: &[[Point; 3]], axes: &Matrix3<f64>) -> f64 {
    let area = |bounds: &Aabb| bounds.extents().dot(&bounds.extents().yzx());
    let boxes = triangles.iter().map(|corners| Aabb::around(corners.iter().map(|corner| axes * corner)));
    let (sum, whole) =
        boxes.fold((0.0, Aabb::EMPTY), |(sum, whole), own| (sum + area(&own), whole.merged(&own)));
    sum * area(&whole)
}
