//! A lower bound on the penetration depth.
//!
//! If a point is at depth r in one solid and s in the other, each holds a ball about it, and the balls
//! need r + s to part. That also holds for a point outside one body, at a negative depth. Any point
//! gives a bound; a few steps of gradient ascent find a good one.

use super::curves::Intersection;
use super::segments::Segment;
use super::volume::OverlapVolume;
use crate::mesh::{Posed, SolidKind};
use crate::narrow::minkowski::penetration_depth;
use crate::{Point, Vector};

/// How many loops, vertices of each body, and pairs of faces are tried.
const SAMPLES: usize = 8;
const ASCENT_STEPS: usize = 16;

/// The bound, up to rounding. `stride` is the first step of the ascent.
pub(super) fn lower_bound(
    bodies: [&Posed; 2],
    segments: &[Segment],
    curves: &Intersection,
    overlap: Option<&OverlapVolume>,
    mut stride: f64,
) -> f64 {
    let of_faces =
        |segment: &Segment| penetration_depth(&[0, 1].map(|body| bodies[body].triangle(segment.faces[body])));
    let by_faces = sample(segments).map(of_faces).fold(0.0, f64::max);
    if bodies.iter().all(|body| body.mesh.solid_kind() != SolidKind::Closed) {
        return by_faces;
    }
    let mut seeds: Vec<Point> =
        sample(&curves.loops).chain(sample(&curves.open_curves)).map(|points| mean(points)).collect();
    seeds.extend((seeds.len() > 1).then(|| mean(&seeds)));
    for (index, body) in bodies.iter().enumerate() {
        let windings = overlap.map_or(&[][..], |overlap| &overlap.windings[index]);
        let inside: Vec<usize> = (0..windings.len()).filter(|&vertex| windings[vertex] > 0).collect();
        seeds.extend(sample(&inside).map(|&vertex| body.vertex(vertex)));
        seeds.push(body.pose.place(&body.mesh.bounds().center()));
    }
    let evaluate = |point: Point| {
        let [(r, first), (s, second)] = bodies.map(|body| depth(body, &point));
        (r + s, point, first + second)
    };
    let Some(mut best) = seeds.into_iter().map(evaluate).max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return by_faces;
    };
    for _ in 0..ASCENT_STEPS {
        let Some(gradient) = best.2.try_normalize(1e-9) else { break };
        let next = evaluate(best.1 + gradient * stride);
        if next.0 > best.0 {
            best = next;
        } else {
            // Across a ridge the two slopes point at each other, and their mean points along it.
            (best.2, stride) = ((best.2 + next.2) / 2.0, stride * 0.6);
        }
    }
    by_faces.max(best.0)
}

/// The distance from the faces, negative unless within a closed mesh, and its gradient.
fn depth(body: &Posed, point: &Point) -> (f64, Vector) {
    let (mesh, local) = (body.mesh, body.pose.unplace(point));
    let nearest = mesh.closest_point(&local);
    let sign = if mesh.solid_kind() == SolidKind::Closed && mesh.contains(&local) { 1.0 } else { -1.0 };
    let away = (local - nearest.point).try_normalize(body.drift()).unwrap_or_default();
    (sign * nearest.distance, body.pose.rotation() * away * sign)
}

/// At most [`SAMPLES`] of the items, evenly spaced.
fn sample<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(SAMPLES).max(1))
}

fn mean(points: &[Point]) -> Point {
    points[0] + points.iter().map(|point| point - points[0]).sum::<Vector>() / points.len() as f64
}
