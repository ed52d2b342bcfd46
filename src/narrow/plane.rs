//! The floating-point filter of `orient3d`, for several points against one plane.

use crate::geometry::tolerance::{UNDERFLOW, UNIT_ROUNDING};
use crate::{Point, Vector};

/// The plane of a triangle.
pub(super) struct Plane {
    origin: Point,
    pub normal: Vector,
    /// The error of a height, for each unit of distance from the origin along each axis.
    errors: Vector,
}

impl Plane {
    #[inline(always)]
    pub fn new([a, b, c]: &[Point; 3]) -> Self {
        let (u, v) = (b - a, c - a);
        let left = Vector::new(u.y * v.z, u.z * v.x, u.x * v.y);
        let right = Vector::new(u.z * v.y, u.x * v.z, u.y * v.x);
        Self { origin: *a, normal: left - right, errors: (left.abs() + right.abs()) * (9.0 * UNIT_ROUNDING) }
    }

    /// The signed distance times the normal's length, and a bound on its error (Shewchuk 1997).
    #[inline(always)]
    pub fn height(&self, point: &Point) -> (f64, f64) {
        let offset = point - self.origin;
        (self.normal.dot(&offset), self.errors.dot(&offset.abs()) + UNDERFLOW)
    }

    /// A bit for each point that is in front, unless rounding leaves the side of one in doubt.
    #[inline(always)]
    pub fn sides<const N: usize>(&self, points: &[Point; N]) -> Option<u8> {
        let (mut sides, mut are_sure) = (0, true);
        for (k, point) in points.iter().enumerate() {
            let (height, error) = self.height(point);
            (sides, are_sure) = (sides | u8::from(height > 0.0) << k, are_sure & (height.abs() > error));
        }
        are_sure.then_some(sides)
    }
}
