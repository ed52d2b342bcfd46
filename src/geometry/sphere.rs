use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Aabb, Point};

/// A solid ball. In JSON it is `[x, y, z, radius]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 4]", into = "[f64; 4]")]
pub struct Sphere {
    /// The centre.
    pub center: Point,
    /// The radius.
    pub radius: f64,
}

impl Sphere {
    /// The ball of `radius` about `center`.
    #[inline]
    pub const fn new(center: Point, radius: f64) -> Self {
        Self { center, radius }
    }

    /// The volume.
    pub fn volume(&self) -> f64 {
        4.0 / 3.0 * PI * self.radius * self.radius * self.radius
    }

    /// The smallest box around it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.center, max: self.center }.grown(self.radius)
    }

    /// The distance from the surface to `point`, negative inside.
    #[inline]
    pub fn signed_distance(&self, point: &Point) -> f64 {
        (point - self.center).norm() - self.radius
    }

    /// With `amount` added to the radius, down to 0.
    #[inline]
    pub(crate) fn grown(&self, amount: f64) -> Self {
        Self::new(self.center, (self.radius + amount).max(0.0))
    }

    /// The squared distance from the centre less the squared radius: negative inside.
    #[inline]
    pub(crate) fn power(&self, point: &Point) -> f64 {
        (point - self.center).norm_squared() - self.radius * self.radius
    }

    /// Whether `point` is inside or on the surface, up to rounding.
    #[inline]
    pub fn contains(&self, point: &Point) -> bool {
        self.power(point) <= 0.0
    }
}

impl From<[f64; 4]> for Sphere {
    fn from([x, y, z, radius]: [f64; 4]) -> Self {
        Self::new(Point::new(x, y, z), radius)
    }
}

impl From<Sphere> for [f64; 4] {
    fn from(Sphere { center, radius }: Sphere) -> Self {
        [center.x, center.y, center.z, radius]
    }
}
