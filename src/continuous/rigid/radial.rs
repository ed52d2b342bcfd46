//! A bound that holds over any number of turns, for shafts that spin close to their bores.
//!
//! Under one screw a point keeps its distance from the axis, and its height changes steadily. So each
//! face stays in a rectangle of radius and height in cylindrical coordinates, and two faces cannot meet before their rectangles do.

use super::span::Span;
use crate::bvh::Bvh;
use crate::geometry::triangle::heights;
use crate::geometry::unit;
use crate::mesh::Posed;
use crate::narrow::closest::closest_point;
use crate::{Aabb, Point};

/// Each overlap of two rectangles shortens the step by at least this fraction, which ends the search.
const BACK_OFF: f64 = 1e-3;

/// How long, up to `horizon`, the bodies surely stay `least_gap` apart. It is 0 if their relative motion is
/// no screw, or turns too little to place its axis well.
pub(super) fn safe_step(span: &Span, bodies: [&Posed; 2], least_gap: f64, horizon: f64) -> f64 {
    let Some(screw) = span.screw() else { return 0.0 };
    let on_axis = screw.axis_point(&bodies[0].pose.place(&bodies[0].mesh.bounds().center()));
    let Some(origin) = on_axis.filter(|_| screw.angle * horizon >= 1.0) else {
        return 0.0;
    };
    let rectangle = |body: &Posed, face: usize| {
        let corners = body.triangle(face);
        let [low, high] = heights(&corners, &origin, &screw.axis);
        let flat = corners.map(|corner| Point::from(screw.axis.cross(&(corner - origin))));
        let outward = unit(&closest_point(&flat, &Point::origin()).coords).unwrap_or_default();
        let inner = heights(&flat, &Point::origin(), &outward)[0];
        let outer = flat.iter().map(|corner| corner.coords.norm()).fold(0.0, f64::max);
        Aabb { min: Point::new(inner, low, 0.0), max: Point::new(outer, high, 0.0) }
    };
    let fixed: Vec<Aabb> = (0..bodies[1].mesh.faces().len()).map(|face| rectangle(bodies[1], face)).collect();
    let (tree, slide) = (Bvh::new(fixed.len(), |face| fixed[face]), screw.axis.dot(&screw.velocity));
    let mut step = horizon;
    for face in 0..bodies[0].mesh.faces().len() {
        let start = rectangle(bodies[0], face).grown(least_gap);
        loop {
            let mut swept = start;
            swept.min.y += slide.min(0.0) * step;
            swept.max.y += slide.max(0.0) * step;
            let Some(other) = tree.find_overlapping(&swept, |other| fixed[other].overlaps(&swept)) else {
                break;
            };
            let gap = (fixed[other].min.y - start.max.y).max(start.min.y - fixed[other].max.y);
            if gap <= BACK_OFF * horizon * slide.abs() {
                return 0.0;
            }
            step = step.min(gap / slide.abs()) * (1.0 - BACK_OFF);
        }
    }
    step
}
