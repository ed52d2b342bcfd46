//! The norm in which a step is measured, which preconditions the descent.
//!
//! If a centre moves by s and the radius grows by g, the surface with normal n moves outward by g + n · s.
//! The squared norm is the integral of the square of that over the exposed surface. With m the mean normal
//! and C the normals' covariance, it is area × ((g + m · s)² + sᵀ C s). A large sphere with a small exposed
//! cap may then change its curvature about as freely as its height, and one with a narrow band may slide along
//! its tube, where plain gradient descent would crawl.

use nalgebra::{Matrix3, Vector4};

use super::moved;
use crate::geometry::power::ExposedSurface;
use crate::pack::tight::Moments;
use crate::{Point, Sphere, Vector};

/// This fraction of the typical area is added to the exposed area, so that a hidden sphere takes finite
/// steps.
const LEAST_AREA: f64 = 0.003;

/// Added to C along the mean normal. Motion that way may expose the far side, which the norm cannot see.
const REGULARIZATION: f64 = 0.07;

/// What the steps of one sphere are scaled by.
#[derive(Clone, Copy, Default)]
pub(in crate::pack) struct PatchShape {
    /// The mean depth of the patch below the sphere's surface.
    pub depth: f64,
    /// About how deep a flat strip would be that is as narrow as the patch.
    pub flat_depth: f64,
    /// The covariance of the directions from the centre to the patch, which stands in for C.
    pub normals: Matrix3<f64>,
}

impl PatchShape {
    /// The shape of a patch with these `moments` and mean `depth` in `sphere`.
    ///
    /// Facets and noise add a depth that no sphere can remove, and steps of that size would empty narrow cells.
    /// So a shallow patch counts as at most a few times as deep as a flat one of its width.
    pub fn new(sphere: &Sphere, moments: &Moments, depth: f64) -> Self {
        let arm = moments.mean - sphere.center;
        let squared = arm.norm_squared() + moments.covariance.trace() + 1e-30;
        let normals = moments.covariance / squared;
        // The least eigenvalue, within a factor of 3, once the mean direction is filled in.
        let inverse = (normals + arm * (arm.transpose() / squared)).try_inverse();
        let flat_depth = inverse.map_or(0.0, |inverse| sphere.radius / inverse.trace().abs());
        Self {
            depth: depth.min(3.0 * flat_depth + 20.0 * depth * depth / sphere.radius),
            flat_depth,
            normals,
        }
    }

    /// The part of the depth that more spheres could remove. Where a patch is far shallower than a flat one
    /// would be, the surface has the sphere's own curvature, and the depth is mostly that of its facets.
    pub fn reducible_depth(&self) -> f64 {
        self.depth * (self.depth / (0.1 * self.flat_depth + 1e-30)).min(1.0).powi(2)
    }
}

/// For one sphere, the change to four coordinates in which that norm is the Euclidean one.
pub(super) struct StepMetric {
    /// The mean normal of the exposed surface.
    mean: Vector,
    /// The displacement of the exposed surface, g + m · s, per unit of the fourth coordinate.
    pub scale: f64,
    /// L⁻¹, where L Lᵀ is C. The centre moves by `scale` L⁻ᵀ times the first three coordinates.
    whitening: Matrix3<f64>,
}

impl StepMetric {
    /// The norm is divided by `step`, so that an unconstrained step moves the exposed surface by that length.
    pub fn new(
        exposure: &ExposedSurface,
        shape: &PatchShape,
        radius: f64,
        typical_area: f64,
        step: f64,
    ) -> Self {
        let area = exposure.area + LEAST_AREA * typical_area + 1e-30;
        let mean = (exposure.vector_area / area).cap_magnitude(1.0);
        // The trace of C is 1 - |m|². If the patch's falls short of that, the sphere is exposed elsewhere too.
        let unseen = (1.0 - mean.norm_squared() - shape.normals.trace()).max(0.0);
        // A flat patch of depth d has the variance d / r, and none is taken to be far narrower than that.
        let least = (0.3 * shape.depth / radius).clamp(0.001, REGULARIZATION);
        let covariance =
            shape.normals + Matrix3::identity() * (least + unseen) + mean * mean.transpose() * REGULARIZATION;
        Self { mean, scale: (step / area).sqrt(), whitening: inverse_cholesky(&covariance) }
    }

    /// How much the power at `point` falls for one unit of each coordinate.
    #[inline]
    pub fn row(&self, sphere: &Sphere, point: &Point) -> Vector4<f64> {
        (self.whitening * (point - sphere.center - self.mean * sphere.radius)).push(sphere.radius)
            * (2.0 * self.scale)
    }

    /// The sphere after `motion`. A trust region of about the patch's `depth` keeps the linear model valid,
    /// and the neighbours' cells from being emptied.
    pub fn apply(&self, sphere: &Sphere, motion: &Vector4<f64>, depth: f64) -> Sphere {
        let tilt = (motion.xyz() * self.scale).cap_magnitude(depth);
        let shift = self.whitening.tr_mul(&tilt).cap_magnitude(sphere.radius / 4.0);
        let growth = (motion.w * self.scale).min(2.0 * depth) - self.mean.dot(&shift);
        if growth.is_finite() { moved(sphere, &shift, 2.0 * sphere.radius * growth) } else { *sphere }
    }
}

/// L⁻¹ for the lower triangular L with L Lᵀ = `matrix`, which must be positive definite.
#[inline]
fn inverse_cholesky(matrix: &Matrix3<f64>) -> Matrix3<f64> {
    let a = 1.0 / matrix.m11.sqrt();
    let (l21, l31) = (matrix.m21 * a, matrix.m31 * a);
    let b = 1.0 / (matrix.m22 - l21 * l21).sqrt();
    let l32 = (matrix.m32 - l31 * l21) * b;
    let c = 1.0 / (matrix.m33 - l31 * l31 - l32 * l32).sqrt();
    Matrix3::new(a, 0.0, 0.0, -l21 * a * b, b, 0.0, (l21 * l32 * b - l31) * a * c, -l32 * b * c, c)
}
