//! Moments up to the second order, from which a patch gets its principal axis.

use nalgebra::Matrix3;

use crate::geometry::triangle;
use crate::{Point, Vector};

/// The weight, mean and covariance of some points.
#[derive(Clone, Copy, Default)]
pub(in crate::pack) struct Moments {
    pub weight: f64,
    pub mean: Point,
    pub covariance: Matrix3<f64>,
}

impl Moments {
    pub fn of_point(mean: Point, weight: f64) -> Self {
        Self { weight, mean, covariance: Matrix3::zeros() }
    }

    /// The moments of a uniform density on the triangle.
    #[inline]
    pub fn of_triangle(corners: &[Point; 3]) -> Self {
        let mean = triangle::centroid(corners);
        let [a, b, c] = corners.map(|corner| corner - mean);
        let covariance = (a * a.transpose() + b * b.transpose() + c * c.transpose()) * (1.0 / 12.0);
        Self { weight: triangle::weight(corners), mean, covariance }
    }

    /// The moments of both sets together, by the parallel axis theorem.
    pub fn merged(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        let (fraction, arm) =
            (if weight > 0.0 { other.weight / weight } else { 1.0 }, other.mean - self.mean);
        let covariance = (self.covariance + arm * (arm.transpose() * fraction)) * (1.0 - fraction)
            + other.covariance * fraction;
        Self { weight, mean: self.mean + arm * fraction, covariance }
    }

    /// The principal axis, by a few power iterations from `start`. If the covariance is nearly isotropic, the
    /// result stays near `start`.
    pub fn axis(&self, start: Vector) -> Vector {
        let first = start.try_normalize(0.0).unwrap_or_else(Vector::x);
        (0..8).fold(first, |axis, _| (self.covariance * axis).try_normalize(0.0).unwrap_or(axis))
    }
}
