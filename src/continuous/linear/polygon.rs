//! The Minkowski difference of two moving features, and what floating point can prove about it.

use std::array::from_fn;

use crate::continuous::features::differences;
use crate::geometry::tolerance::{UNDERFLOW, UNIT_ROUNDING};
use crate::narrow::witness::Witness;
use crate::{Point, Vector};

/// Linear interpolation. It errs by at most three roundings of the larger end, for `t` from 0 to 1.
#[inline(always)]
pub(super) fn lerp(a: f64, b: f64, t: f64) -> f64 {
    a * (1.0 - t) + b * t
}

/// Plain comparisons compile to one instruction; `f64::max` also handles NaN.
#[inline(always)]
pub(super) fn larger(a: &Vector, b: &Vector) -> Vector {
    Vector::from(from_fn(|k| if a[k] > b[k] { a[k] } else { b[k] }))
}

#[inline(always)]
fn smaller(a: &Vector, b: &Vector) -> Vector {
    Vector::from(from_fn(|k| if a[k] < b[k] { a[k] } else { b[k] }))
}

pub(super) struct MovingPolygon<const N: usize> {
    start: [Vector; N],
    end: [Vector; N],
    /// The largest magnitude along each axis, at any time.
    extent: Vector,
    /// The clearance, enlarged for rounding and for axes a little longer than 1.
    clearance: f64,
}

impl<const N: usize> MovingPolygon<N> {
    /// `None` if a coordinate axis shows that the features keep their clearance.
    #[inline(always)]
    pub fn new(
        pairs: &[(usize, usize); N],
        start: &[Point; 4],
        end: &[Point; 4],
        clearance: f64,
    ) -> Option<Self> {
        let (start, end) = (differences(pairs, start), differences(pairs, end));
        let (mut low, mut high) = (smaller(&start[0], &end[0]), larger(&start[0], &end[0]));
        for i in 1..N {
            low = smaller(&low, &smaller(&start[i], &end[i]));
            high = larger(&high, &larger(&start[i], &end[i]));
        }
        // Rounding is monotonic, so these comparisons need no margin.
        let gap = larger(&low, &-high);
        let apart = (gap.x > clearance) | (gap.y > clearance) | (gap.z > clearance);
        let clearance = clearance * (1.0 + 16.0 * UNIT_ROUNDING);
        (!apart).then(|| Self { start, end, extent: larger(&-low, &high), clearance })
    }

    #[inline(always)]
    pub fn size(&self) -> f64 {
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        larger(larger(self.extent.x, self.extent.y), self.extent.z)
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> [Vector; N] {
        from_fn(|i| self.start[i] * (1.0 - time) + self.end[i] * time)
    }

    /// The distance from the origin at `time`, with the normal from the origin to the polygon.
    #[inline]
    pub fn witness(&self, time: f64) -> Witness {
        let (corners, origin) = (self.at(time).map(Point::from), Point::origin());
        match corners[..] {
            [a, b, c] => Witness::new(&[a, b, c], &[origin]),
            // A parallelogram is the difference of two segments.
            _ => Witness::new(&[corners[0], corners[1]], &[origin, (corners[0] - corners[N - 1]).into()]),
        }
    }

    /// Bounds the error of a corner's height along `axis`, at any time.
    #[inline(always)]
    fn height_error(&self, axis: &Vector) -> f64 {
        10.0 * UNIT_ROUNDING * axis.abs().dot(&self.extent) + UNDERFLOW
    }

    /// The latest time, up to `until`, to which the unit `axis` keeps the clearance from `from` on.
    #[inline]
    pub fn clear_along(&self, axis: &Vector, from: f64, until: f64) -> Option<f64> {
        let error = self.height_error(axis);
        let floor = self.clearance + error;
        let heights: [(f64, f64); N] = from_fn(|i| (self.start[i].dot(axis), self.end[i].dot(axis)));
        let clear_at = |time| heights.iter().fold(true, |all, &(a, b)| all & (lerp(a, b, time) > floor));
        if !clear_at(from) {
            return None;
        }
        if clear_at(until) {
            return Some(until);
        }
        let falling = heights.iter().filter(|(a, b)| b < a);
        let time = falling.map(|(a, b)| (a - floor - error) / (a - b)).fold(until, f64::min);
        (time > from && clear_at(time)).then_some(time)
    }

    /// Whether an axis that is interpolated from one unit vector to another keeps the clearance between two
    /// times. It follows a turning face to second order, where a fixed axis allows only tiny steps.
    pub fn clear_between(&self, (from, first): (f64, &Vector), (to, last): (f64, &Vector)) -> bool {
        let floor = self.clearance + self.height_error(&larger(&first.abs(), &last.abs()));
        self.at(from).iter().zip(&self.at(to)).all(|(a, b)| {
            a.dot(first) > floor && b.dot(last) > floor && 0.5 * (a.dot(last) + b.dot(first)) > floor
        })
    }

    /// Whether, seen along the axis nearest to its normal, the polygon holds the origin throughout a
    /// short span or at no time in it. `None` if neither is proven.
    #[inline]
    pub fn surrounds_origin(&self, from: f64, to: f64) -> Option<bool> {
        let corners = self.at(from);
        let crosses: [Vector; N] = from_fn(|i| corners[i].cross(&corners[(i + 1) % N]));
        let normal = crosses.iter().fold(Vector::zeros(), |sum, product| sum + product).abs();
        let axis = if normal.x > normal.y { 0 } else { 1 };
        let axis = if normal.z > normal[axis] { 2 } else { axis };
        let area = self.extent[(axis + 1) % 3] * self.extent[(axis + 2) % 3];
        let error = (24.0 * UNIT_ROUNDING + 9.0 * (to - from)) * area + UNDERFLOW;
        let left = crosses.iter().filter(|product| product[axis] > error).count();
        let right = crosses.iter().filter(|product| product[axis] < -error).count();
        if left > 0 && right > 0 { Some(false) } else { (left == N || right == N).then_some(true) }
    }
}
