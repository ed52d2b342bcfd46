//! Intersection contour minimisation (Volino and Magnenat-Thalmann 2006): a step down the gradient of the curves' length.

use crate::{Point, Vector};

use super::piercing::Segment;
use super::projection::Zone;
use super::surface::Surface;

/// The fraction of a vertex's push that each neighbour gets too, so that the cloth bends smoothly.
const SPREAD: f64 = 0.3;

/// The longest step, as a fraction of the spacing of the vertices.
const STEP: f64 = 0.1;

/// The passes of strain limiting after a step.
const STRAIN_PASSES: usize = 4;

/// One step for the curves of these pairs. It is false if there is no curve to shorten.
pub(super) fn shorten(surface: &Surface, at: &mut [Point], pairs: &[[u32; 2]]) -> bool {
    let (mut descent, mut zone) = (vec![Vector::zeros(); at.len()], Zone::new(surface, []));
    for segment in pairs.iter().filter_map(|&pair| Segment::new(surface, at, pair)) {
        let Some(along) = segment.span.try_normalize(0.0) else { continue };
        for (piercing, inward) in segment.piercings.iter().zip([along, -along]) {
            let [a, b] = piercing.edge;
            let (edge, normal) = (at[b as usize] - at[a as usize], surface.normal(at, piercing.face));
            // The gradient grows without bound as the edge nears the face's plane, so it is scaled by that sine.
            let sine = normal.dot(&edge) / edge.norm();
            let push = inward * sine.abs() - normal * (inward.dot(&edge) / edge.norm() * sine.signum());
            let on_face = surface.corners(piercing.face).into_iter().zip((-piercing.weights).data.0[0]);
            for (vertex, weight) in on_face.chain([(a, 1.0 - piercing.parameter), (b, piercing.parameter)]) {
                descent[vertex as usize] += push * weight;
                zone.add(surface, vertex);
            }
        }
    }
    let sources: Vec<_> = zone.vertices.iter().map(|&vertex| (vertex, descent[vertex as usize])).collect();
    for (vertex, push) in sources {
        for neighbour in surface.neighbours(vertex) {
            descent[neighbour as usize] += push * SPREAD;
            zone.add(surface, neighbour);
        }
    }
    for vertex in zone.vertices.iter().map(|&vertex| vertex as usize) {
        let step = STEP * surface.spacing[vertex];
        at[vertex] += descent[vertex] * (step / descent[vertex].norm().hypot(1.0));
    }
    (0..STRAIN_PASSES).for_each(|_| zone.limit_strain(surface, at));
    !zone.vertices.is_empty()
}
