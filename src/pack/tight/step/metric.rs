use nalgebra::Vector4;

use super::moved;
use crate::geometry::power::Exposure;
use crate::{Point, Sphere, Vector};

/// A hidden sphere resists motion as if this share of the usual area were exposed.
const LEAST_MASS: f64 = 0.003;

/// Resistance to any motion of the centre, which may bring the far side out of the solid.
const STIFFNESS: f64 = 0.07;

/// A sphere's motion in coordinates where its length is how far the exposed surface moves. A flat
/// patch of a large sphere may then change its curvature about as freely as its height.
pub(super) struct Metric {
    /// The mean normal of the exposed surface, and its direction.
    mean: Vector,
    axis: Vector,
    /// The motion for one unit of a coordinate: of the surface, and of the centre along and across the axis.
    pub scale: f64,
    along: f64,
    across: f64,
}

impl Metric {
    /// The moments are those of a spherical cap with the same mean normal.
    pub fn new(exposure: &Exposure, usual_area: f64, step: f64) -> Self {
        let mass = exposure.area + LEAST_MASS * usual_area + 1e-30;
        let mean = (exposure.vector_area / mass).cap_magnitude(1.0);
        let (cosine, scale) = (mean.norm(), (step / mass).sqrt());
        let variance = (1.0 - cosine).powi(2) / 3.0;
        Self {
            mean,
            axis: mean.try_normalize(1e-12).unwrap_or_else(Vector::x),
            scale,
            along: scale / (variance + STIFFNESS).sqrt(),
            across: scale / ((1.0 - cosine * cosine - variance).max(0.0) / 2.0 + STIFFNESS).sqrt(),
        }
    }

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

    /// A sphere that moves much more than the surface's `depth` would swallow its neighbours.
    pub fn apply(&self, sphere: &Sphere, motion: &Vector4<f64>, depth: f64) -> Sphere {
        let shift = self.stretch(&motion.xyz()).cap_magnitude((sphere.radius / 4.0).min(1.5 * depth));
        let growth = (motion.w * self.scale).min(2.0 * depth) - self.mean.dot(&shift);
        if growth.is_finite() { moved(sphere, &shift, 2.0 * sphere.radius * growth) } else { *sphere }
    }
}
