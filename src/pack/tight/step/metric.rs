//! The norm in which a step is measured, which preconditions the descent.
//!
//! If a centre moves by s and the radius grows by g, the surface with normal n moves outward by g + n · s.
//! The squared norm is the integral of the square of that over the exposed surface. With m the mean normal
//! and C the normals' covariance, it is area × ((g + m · s)² + sᵀ C s). A large sphere with a small exposed
//! cap may then change its curvature about as freely as its height, where plain gradient descent would
//! crawl.

use nalgebra::Vector4;

use super::moved;
use crate::geometry::power::ExposedSurface;
use crate::{Point, Sphere, Vector};

/// This fraction of the typical area is added to the exposed area, so that a hidden sphere takes finite
/// steps.
const LEAST_AREA: f64 = 0.003;

/// Added to the eigenvalues of C. Any motion of the centre may expose the far side, which the norm cannot
/// see.
const REGULARIZATION: f64 = 0.07;

/// For one sphere, the change to four coordinates in which that norm is the Euclidean one.
pub(super) struct StepMetric {
    /// The mean normal of the exposed surface, and its direction.
    mean: Vector,
    axis: Vector,
    /// The displacement per unit of a coordinate: of the exposed surface (g + m · s), and of the centre along
    /// the axis and across it.
    pub scale: f64,
    along: f64,
    across: f64,
}

impl StepMetric {
    /// C is taken to be that of a spherical cap with the same mean normal. The norm is divided by `step`, so
    /// that an unconstrained step moves the exposed surface by that length.
    pub fn new(exposure: &ExposedSurface, typical_area: f64, step: f64) -> Self {
        let area = exposure.area + LEAST_AREA * typical_area + 1e-30;
        let mean = (exposure.vector_area / area).cap_magnitude(1.0);
        let (cosine, scale) = (mean.norm(), (step / area).sqrt());
        let variance = (1.0 - cosine).powi(2) / 3.0;
        Self {
            mean,
            axis: mean.try_normalize(1e-12).unwrap_or_else(Vector::x),
            scale,
            along: scale / (variance + REGULARIZATION).sqrt(),
            across: scale / ((1.0 - cosine * cosine - variance).max(0.0) / 2.0 + REGULARIZATION).sqrt(),
        }
    }

    /// Maps the first three coordinates to the centre's displacement. The map is symmetric.
    #[inline]
    fn stretch(&self, vector: &Vector) -> Vector {
        vector * self.across + self.axis * (self.axis.dot(vector) * (self.along - self.across))
    }

    /// How much the power at `point` falls for one unit of each coordinate.
    #[inline]
    pub fn row(&self, sphere: &Sphere, point: &Point) -> Vector4<f64> {
        self.stretch(&(point - sphere.center - self.mean * sphere.radius)).push(sphere.radius * self.scale)
            * 2.0
    }

    /// The sphere after `motion`. A trust region of about the patch's `depth` keeps the linear model valid,
    /// and the neighbours' cells from being emptied.
    pub fn apply(&self, sphere: &Sphere, motion: &Vector4<f64>, depth: f64) -> Sphere {
        let shift = self.stretch(&motion.xyz()).cap_magnitude((sphere.radius / 4.0).min(1.5 * depth));
        let growth = (motion.w * self.scale).min(2.0 * depth) - self.mean.dot(&shift);
        if growth.is_finite() { moved(sphere, &shift, 2.0 * sphere.radius * growth) } else { *sphere }
    }
}
