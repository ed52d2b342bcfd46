use nalgebra::Matrix3;

use crate::geometry::triangle;
use crate::{Point, Vector};

/// The weight, mean and covariance of some points.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    pub weight: f64,
    pub mean: Point,
    pub spread: Matrix3<f64>,
}

impl Moments {
    pub fn of_point(mean: Point, weight: f64) -> Self {
        Self { weight, mean, spread: Matrix3::zeros() }
    }

    #[inline]
    pub fn of_triangle(corners: &[Point; 3]) -> Self {
        let mean = triangle::centroid(corners);
        let [a, b, c] = corners.map(|corner| corner - mean);
        let spread = (a * a.transpose() + b * b.transpose() + c * c.transpose()) * (1.0 / 12.0);
        // A wire has no area, and needs spheres all the same.
        Self { weight: triangle::area(corners) + 1e-2 * spread.trace(), mean, spread }
    }

    pub fn merged(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        let (share, arm) = (if weight > 0.0 { other.weight / weight } else { 1.0 }, other.mean - self.mean);
        let spread = (self.spread + arm * (arm.transpose() * share)) * (1.0 - share) + other.spread * share;
        Self { weight, mean: self.mean + arm * share, spread }
    }

    /// A unit vector near the direction of most spread, by power iteration from `start`. Where the
    /// spread is nearly even, the start decides.
    pub fn axis(&self, start: Vector) -> Vector {
        let first = start.try_normalize(0.0).unwrap_or_else(Vector::x);
        (0..8).fold(first, |axis, _| (self.spread * axis).try_normalize(0.0).unwrap_or(axis))
    }
}
