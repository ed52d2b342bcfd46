//! The cutting plane.

use std::str::FromStr;

use clap::ValueEnum;
use osculate::{Aabb, Point, Vector};

use crate::{Axis, Ray};

/// A plane across an axis or across the line of sight, written `z`, `z=0.3` or `view`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// The axis, or `None` to face the camera wherever that is.
    pub axis: Option<Axis>,
    /// The place, from 0 at the scene's least coordinate to 1 at its greatest, or from its far end to its near one.
    pub fraction: f64,
}

impl Cut {
    /// The plane in a scene of these bounds, which cuts away the side that `toward` points to.
    pub(crate) fn plane(&self, bounds: &Aabb, toward: &Vector) -> Plane {
        match self.axis {
            Some(axis) => Plane {
                point: bounds.min + bounds.extents() * self.fraction,
                normal: axis.unit() * toward[axis as usize].signum(),
            },
            None => {
                let depth = bounds.extents().dot(&toward.abs());
                Plane { point: bounds.center() + toward * (self.fraction - 0.5) * depth, normal: *toward }
            }
        }
    }
}

impl FromStr for Cut {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (axis, fraction) = text.split_once('=').unwrap_or((text, "0.5"));
        let axis =
            if axis.eq_ignore_ascii_case("view") { Ok(None) } else { Axis::from_str(axis, true).map(Some) };
        match (axis, fraction.parse()) {
            (Ok(axis), Ok(fraction @ 0.0..=1.0)) => Ok(Self { axis, fraction }),
            _ => Err("expected x, y, z or view, and perhaps a fraction from 0 to 1, such as z=0.3"),
        }
    }
}

/// Hides everything on the side that its normal points to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub point: Point,
    pub normal: Vector,
}

impl Plane {
    /// The part of `ray` that is not hidden, which may have no length.
    pub fn clip(&self, ray: Ray) -> Ray {
        let (height, climb) = (self.normal.dot(&(ray.origin - self.point)), self.normal.dot(&ray.direction));
        let crossing = -height / climb;
        match (height > 0.0, climb < 0.0) {
            (true, true) => Ray { origin: ray.origin + ray.direction * crossing, ..ray },
            (true, false) => Ray { length: 0.0, ..ray },
            (false, true) => ray,
            (false, false) => Ray { length: ray.length.min(crossing.abs()), ..ray },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_an_axis_and_a_share() {
        assert_eq!("Z".parse(), Ok(Cut { axis: Some(Axis::Z), fraction: 0.5 }));
        assert_eq!("x=0.25".parse(), Ok(Cut { axis: Some(Axis::X), fraction: 0.25 }));
        assert_eq!("view=1".parse(), Ok(Cut { axis: None, fraction: 1.0 }));
        for text in ["w", "x=", "x=2", "x=NaN"] {
            assert!(text.parse::<Cut>().is_err(), "{text}");
        }
    }

    #[test]
    fn rays_keep_their_visible_part() {
        let plane = Plane { point: Point::origin(), normal: Vector::z() };
        let clip = |z: f64, climb: f64| {
            let ray = Ray {
                origin: Point::new(0.0, 0.0, z),
                direction: Vector::z() * climb,
                length: f64::INFINITY,
            };
            let ray = plane.clip(ray);
            (ray.origin.z, ray.length)
        };
        assert_eq!(clip(2.0, -1.0), (0.0, f64::INFINITY));
        assert_eq!(clip(2.0, 1.0), (2.0, 0.0));
        assert_eq!(clip(-2.0, -1.0), (-2.0, f64::INFINITY));
        assert_eq!(clip(-2.0, 1.0), (-2.0, 2.0));
    }
}
