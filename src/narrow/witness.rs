//! The witness of a distance: the closest points of two features, and the axis that separates them.
//!
//! In exact arithmetic that axis is the direction between the points. Close to contact, that direction is
//! mostly rounding, so the axis is built from the features' edges instead. Any axis is safe for a search in
//! time, since the gap along it is computed anew. A good one lets the search take long steps.

use arrayvec::ArrayVec;

use super::closest::Closest;
use crate::geometry::triangle::heights;
use crate::{Point, Vector};

/// An axis is accepted if its gap is short of the distance by at most this fraction of the features' extent.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Witness {
    pub distance: f64,
    /// The closest point of each feature.
    pub points: [Point; 2],
    /// For each feature, the barycentric weights of its corners. Those above 0 span the vertex, edge or face
    /// that the point lies within.
    pub weights: [[f64; 3]; 2],
    /// The unit vector from the second feature to the first.
    pub normal: Vector,
    /// The gap along the normal: the distance, less what rounding cost.
    pub gap: f64,
}

impl Witness {
    /// For the features that [`Closest::between`] takes.
    #[inline]
    pub fn new<const M: usize, const N: usize>(first: &[Point; M], second: &[Point; N]) -> Self {
        // Seen from one corner, rounding follows the features' extent and not their place.
        let origin = second[0].coords;
        let (mut first, mut second) = (*first, *second);
        first.iter_mut().for_each(|corner| *corner -= origin);
        second.iter_mut().for_each(|corner| *corner -= origin);
        let Closest { points: [p, q], weights } = Closest::between(&first, &second);
        let (offset, features) = (p - q, [&first[..], &second[..]]);
        let (distance, points) = (offset.norm(), [p + origin, q + origin]);
        let mut witness = Self { distance, points, weights, normal: Vector::z(), gap: f64::NEG_INFINITY };
        // The normal is perpendicular to the edges that the closest points lie within.
        let (mut active, mut count, mut extent) = ([offset; 2], 0, 0.0);
        for (corners, weights) in features.into_iter().zip(weights) {
            for (i, j) in edges(corners.len()) {
                if count < 2 && weights[i] > 0.0 && weights[j] > 0.0 {
                    (active[count], count) = (corners[j] - corners[i], count + 1);
                }
                extent += (corners[j] - corners[i]).norm_squared();
            }
        }
        let axis = match count {
            0 => offset,
            1 => perpendicular_part(&offset, &active[0]),
            _ => common_normal(&active[0], &active[1]),
        };
        witness.try_axis(features, &axis);
        let extent = distance + f64::sqrt(extent);
        if witness.gap < distance - ROUNDING * extent {
            witness.search_axes(features, &offset, distance - ROUNDING * extent);
        }
        witness
    }

    /// Where features tie, rounding may have picked the wrong ones. This tries the axes of all, until the gap
    /// is `enough`.
    #[cold]
    fn search_axes(&mut self, features: [&[Point]; 2], offset: &Vector, enough: f64) {
        let sides: ArrayVec<Vector, 6> = features
            .iter()
            .flat_map(|corners| edges(corners.len()).map(|(i, j)| corners[j] - corners[i]))
            .collect();
        let pairs = || {
            sides.iter().enumerate().flat_map(|(k, side)| sides[..k].iter().map(move |other| (side, other)))
        };
        let normals = pairs().map(|(s, t)| common_normal(s, t));
        let from_edges = sides.iter().map(|side| perpendicular_part(offset, side));
        let in_plane = pairs().flat_map(|(s, t)| [s, t].map(|side| common_normal(s, t).cross(side)));
        // These serve for points and collinear segments that touch.
        let arbitrary =
            sides.iter().map(|side| side.cross(&Vector::ith(side.iamin(), 1.0))).chain([Vector::z()]);
        for axis in normals.chain(from_edges).chain([*offset]).chain(in_plane).chain(arbitrary) {
            self.try_axis(features, &axis);
            if self.gap >= enough {
                return;
            }
        }
    }

    /// Takes `axis` or its opposite as the normal, if that widens the gap.
    #[inline(always)]
    fn try_axis(&mut self, [first, second]: [&[Point]; 2], axis: &Vector) {
        let length_squared = axis.norm_squared();
        if !(1e-290..1e290).contains(&length_squared) {
            return;
        }
        let axis = axis * (1.0 / length_squared.sqrt());
        let (a, b) = (heights(first, &Point::origin(), &axis), heights(second, &Point::origin(), &axis));
        for (normal, gap) in [(axis, a[0] - b[1]), (-axis, b[0] - a[1])] {
            if gap > self.gap {
                (self.normal, self.gap) = (normal, gap);
            }
        }
    }
}

/// The edges of a feature with `count` corners.
#[inline(always)]
fn edges(count: usize) -> impl Iterator<Item = (usize, usize)> {
    [(0, 1), (0, 2), (1, 2)].into_iter().take(count * (count - 1) / 2)
}

/// `vector` less its part along `edge`.
#[inline(always)]
fn perpendicular_part(vector: &Vector, edge: &Vector) -> Vector {
    vector - edge * (vector.dot(edge) / edge.norm_squared().max(f64::MIN_POSITIVE))
}

/// The cross product of two edges. It is noisy if they are nearly parallel, which does no harm once it is
/// perpendicular to the longer.
#[inline(always)]
fn common_normal(first: &Vector, second: &Vector) -> Vector {
    let longer = if first.norm_squared() > second.norm_squared() { first } else { second };
    perpendicular_part(&first.cross(second), longer)
}

#[cfg(test)]
mod tests {
    use nalgebra::Rotation3;
    use rand::RngExt;

    use super::*;
    use crate::narrow::triangles::intersect;
    use crate::random::generator;

    /// The points lie on the features and the gap is a lower bound, so if the two agree, both are right.
    #[test]
    fn the_gap_along_the_normal_proves_the_distance() {
        fn check<const M: usize, const N: usize>(first: &[Point; M], second: &[Point; N]) {
            let Witness { distance, points, weights, normal, .. } = Witness::new(first, second);
            for (side, corners) in [&first[..], &second[..]].into_iter().enumerate() {
                let blend: Vector =
                    corners.iter().zip(weights[side]).map(|(p, weight)| p.coords * weight).sum();
                assert!(weights[side].iter().all(|&weight| weight >= 0.0));
                assert!((weights[side].iter().sum::<f64>() - 1.0).abs() < 1e-15);
                assert!((blend - points[side].coords).norm() < 1e-14);
            }
            let gaps = first.iter().flat_map(|p| second.iter().map(move |q| (p - q).dot(&normal)));
            let gap = gaps.fold(f64::INFINITY, f64::min).max(0.0);
            assert!(
                (normal.norm() - 1.0).abs() < 1e-15
                    && ((points[0] - points[1]).norm() - distance).abs() < 1e-14
            );
            assert!((distance - gap).abs() < 1e-13, "{distance} and {gap} for {first:?} {second:?}");
        }
        let mut rng = generator(3, 0);
        for case in 0..40_000 {
            // Grid points tie often. Squashing, parting and turning them gives slivers and near ties.
            let mut small = || [1.0, 0.0, 1e-3, 1e-6, 1e-9, 1e-12, 1e-15][rng.random_range(0..7)];
            let (squash, gap, noise) = (Vector::new(1.0, small(), small()), small(), small().powi(2));
            let mut vector = || Vector::from_fn(|_, _| rng.random_range(-1.0..1.0));
            let (turn, shift) = (Rotation3::new(vector() * f64::from(case % 4)), vector() * gap);
            let [a, b] = [shift, Vector::zeros()].map(|shift| {
                [(); 3].map(|()| {
                    let corner = (vector() * 2.0).map(f64::round) + vector() * noise;
                    turn * Point::from(corner.component_mul(&squash) + shift)
                })
            });
            check(&[a[0]], &b);
            check(&[a[0], a[1]], &[b[0], b[1]]);
            if !intersect(&a, &b) {
                check(&a, &b);
            }
        }
    }
}
