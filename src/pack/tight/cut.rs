//! Chooses the direction in which to cut a sphere's patch in two.
//!
//! Changing a sphere adds a linear function to its power. So what a sphere of its own can gain on half of a patch
//! is the part of the power's variance there that linear regression explains. On a cap the best cut is across the
//! principal axis. On a band around a tube it is across the tube, along which the band is narrowest.

use nalgebra::{Matrix3, Matrix4, Vector4};

use super::moments::Moments;
use crate::geometry::axes::eigenvectors;
use crate::geometry::triangle;
use crate::pack::pieces::PolygonList;
use crate::{Sphere, Vector};

/// Another direction is taken only if it leaves under this fraction of the usual one's residual.
const ADVANTAGE: f64 = 0.9;

/// This fraction of the patch's variance is added in each direction, so that a flat half has a finite fit.
const RIDGE: f64 = 0.003;

/// A patch is a narrow band if its variance, over the squared radius, is above the first figure along two axes and
/// below the second along the third. A great circle has 1/2 and 0, and a disk at most 1/4 and 0.
const BAND: [f64; 2] = [0.28, 0.06];

/// The axis of the tube, if the patch is a narrow band around one, as is the sphere's `exposed` area.
///
/// There the depth of facets, or of a pipe's inner wall, would drown what a regression looks for. A ring has the
/// same moments, but leaves most of its sphere exposed.
pub(super) fn band_axis(sphere: &Sphere, moments: &Moments, exposed: f64) -> Option<Vector> {
    let squared = sphere.radius * sphere.radius;
    if exposed > 4.0 * squared || moments.covariance.trace() < 2.0 * BAND[0] * squared {
        return None;
    }
    let axes = eigenvectors(&moments.covariance)?;
    let variances = (axes * moments.covariance * axes.transpose()).diagonal() / squared;
    let wide = variances.iter().filter(|&&variance| variance > BAND[0]).count();
    (wide == 2 && variances.min() < BAND[1]).then(|| axes.row(variances.imin()).transpose())
}

/// The `usual` direction, or one of the patch's principal axes if a cut across that is clearly better.
pub(super) fn best_direction(
    sphere: &Sphere,
    pieces: &PolygonList,
    whole: &Moments,
    usual: Vector,
) -> Vector {
    let axes = eigenvectors(&whole.covariance).unwrap_or_else(Matrix3::identity);
    // Three points in each triangle, at which a sum is exact for a quadratic: their offsets and powers.
    let mut samples: Vec<(Vector4<f64>, f64)> = Vec::new();
    for corners in pieces.sample() {
        let (weight, centroid) = (triangle::weight(&corners), triangle::centroid(&corners));
        let points = corners.map(|corner| nalgebra::center(&corner, &centroid));
        samples.extend(points.map(|point| ((point - whole.mean).push(sphere.power(&point)), weight)));
    }
    let ridge = Matrix3::identity() * (RIDGE * whole.covariance.trace());
    let residual = |direction: &Vector| {
        let mut halves = [(f64::MIN_POSITIVE, Vector4::zeros(), Matrix4::zeros()); 2];
        for (sample, weight) in &samples {
            let (total, sum, squares) = &mut halves[usize::from(sample.xyz().dot(direction) > 0.0)];
            (*total, *sum, *squares) = (
                *total + weight,
                *sum + sample * *weight,
                *squares + sample * (sample.transpose() * *weight),
            );
        }
        let of_half = |(total, sum, squares): (f64, Vector4<f64>, Matrix4<f64>)| {
            let covariance = squares - sum * (sum.transpose() / total);
            let slopes: Vector = covariance.column(3).xyz();
            let inverse =
                (covariance.fixed_view::<3, 3>(0, 0) + ridge * total).try_inverse().unwrap_or_default();
            covariance.m44 - slopes.dot(&(inverse * slopes))
        };
        halves.map(of_half).iter().sum::<f64>()
    };
    let others = axes.row_iter().map(|row| (residual(&row.transpose()), row.transpose()));
    let best =
        others.fold(
            (ADVANTAGE * residual(&usual), usual),
            |best, other| if other.0 < best.0 { other } else { best },
        );
    best.1
}
