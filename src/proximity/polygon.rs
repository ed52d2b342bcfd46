//! The exact test of a point against a polygon in the plane.

use nalgebra::Point2;

use crate::Result;
use crate::error::ensure;
use crate::geometry::predicates::orient2d;

/// Whether `point` is on the polygon's outline, or the outline winds around it. The polygon may be
/// concave, cross itself, and run either way. It is exact, and fails only for a number that is not finite.
#[doc(alias = "point in polygon")]
pub fn polygon_contains(corners: &[Point2<f64>], point: &Point2<f64>) -> Result<bool> {
    let is_finite = |p: &Point2<f64>| p.x.is_finite() && p.y.is_finite();
    ensure!(corners.iter().chain([point]).all(is_finite), "a coordinate is not a finite number");
    let mut winding = 0;
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let spans = |k: usize| from[k].min(to[k]) <= point[k] && point[k] <= from[k].max(to[k]);
        if !spans(1) {
            continue;
        }
        let rise = i8::from(to.y > point.y) - i8::from(from.y > point.y);
        match orient2d((*from).into(), (*to).into(), (*point).into()) {
            0 if spans(0) => return Ok(true),
            turn if turn == rise => winding += i64::from(rise),
            _ => {}
        }
    }
    Ok(winding != 0)
}
