use serde::{Deserialize, Serialize};

use super::{Point, Vector};

/// An axis-aligned box. In JSON it is `[min, max]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[Point; 2]", into = "[Point; 2]")]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Point,
    /// The corner with the greatest coordinates.
    pub max: Point,
}

impl Aabb {
    /// The box that holds nothing: merging it changes no other box.
    pub const EMPTY: Self = Self {
        min: Point::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    /// The smallest box around `points`.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, p| bounds.merged(&Self { min: p, max: p }))
    }

    /// The smallest box around both.
    #[inline]
    pub fn merged(&self, other: &Self) -> Self {
        // Plain comparisons compile to one instruction; `f64::min` also handles NaN.
        Self {
            min: self.min.coords.zip_map(&other.min.coords, |a, b| if a < b { a } else { b }).into(),
            max: self.max.coords.zip_map(&other.max.coords, |a, b| if a > b { a } else { b }).into(),
        }
    }

    /// The box with every side moved outward by `margin`.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - Vector::repeat(margin), max: self.max + Vector::repeat(margin) }
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Point {
        nalgebra::center(&self.min, &self.max)
    }

    /// The lengths of the sides.
    #[inline]
    pub fn extents(&self) -> Vector {
        self.max - self.min
    }

    /// The distance between opposite corners.
    #[inline]
    pub fn diagonal(&self) -> f64 {
        self.extents().norm()
    }

    /// The largest absolute coordinate, which sets the size of rounding errors.
    pub(crate) fn magnitude(&self) -> f64 {
        self.min.coords.amax().max(self.max.coords.amax())
    }

    /// The volume.
    pub fn volume(&self) -> f64 {
        self.extents().product()
    }

    /// Whether `point` is inside or on the boundary.
    #[inline]
    pub fn contains(&self, point: &Point) -> bool {
        (0..3).all(|k| self.min[k] <= point[k] && point[k] <= self.max[k])
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|k| self.min[k] <= other.max[k] && other.min[k] <= self.max[k])
    }
}

impl From<[Point; 2]> for Aabb {
    fn from([min, max]: [Point; 2]) -> Self {
        Self { min, max }
    }
}

impl From<Aabb> for [Point; 2] {
    fn from(bounds: Aabb) -> Self {
        [bounds.min, bounds.max]
    }
}
