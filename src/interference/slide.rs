//! Shortens a free translation by sliding along the contact space, after PolyDepth (Je et al. 2012).
//!
//! A round casts a ray towards the origin, and gets a contact plane. It projects the origin on the half-spaces
//! of all its planes so far, casts a ray towards that point, and so on until a ray arrives.

use arrayvec::ArrayVec;

use super::obstacle::{CSpaceObstacle, ContactPlane};
use crate::Vector;
use crate::narrow::least_move::{Slack, least_move_on};
use crate::proximity::collide;

/// A slide ends when a round gains less than this fraction of the length: for each start, and for the best.
pub(super) const ROUGH: f64 = 2e-3;
pub(super) const FINE: f64 = 1e-4;

/// The most contact planes that one round collects.
const MAX_PLANES: usize = 8;

/// Each round shortens the translation, so this only bounds the time spent in a long curved valley.
const ROUNDS: usize = 64;

/// A slide goes on only if this many more rounds, each gaining as much as its last, would beat the best so far.
const LOOK_AHEAD: f64 = 8.0;

type Planes = ArrayVec<ContactPlane, { MAX_PLANES + 1 }>;

/// A free translation no longer than `start`, which no round shortens by `precision` of its length.
/// It gives up when it gains too slowly to get below the length `best`.
pub(super) fn slide(obstacle: &CSpaceObstacle, start: &Vector, precision: f64, best: f64) -> Vector {
    slide_with_planes(obstacle, start, precision, best).0
}

/// Slides until rounding ends it. Gives the translation, checked by the exact query, and the planes that it rests on.
pub(super) fn slide_to_rest(obstacle: &CSpaceObstacle, start: &Vector) -> (Vector, Planes) {
    let precision = (obstacle.margin / 1024.0 / start.norm()).min(FINE);
    let ([a, b], (at, mut planes)) =
        (obstacle.bodies(), slide_with_planes(obstacle, start, precision, f64::INFINITY));
    let at = if collide(a.shifted(&at), *b) { *start } else { at };
    planes.retain(|ContactPlane { plane, .. }| {
        plane.normal.dot(&at) - plane.offset <= obstacle.touching_depth()
    });
    (at, planes)
}

fn slide_with_planes(
    obstacle: &CSpaceObstacle,
    start: &Vector,
    precision: f64,
    best: f64,
) -> (Vector, Planes) {
    let (mut at, mut planes) = (*start, Planes::new());
    for _ in 0..ROUNDS {
        let before = at.norm();
        at = round(obstacle, at, precision, &mut planes);
        let (length, gain) = (at.norm(), before - at.norm());
        if gain <= precision * length || length - LOOK_AHEAD * gain > best {
            break;
        }
    }
    // Only a hole in an open solid lets a body slide inside.
    if obstacle.encloses(&at) { (*start, Planes::new()) } else { (at, planes) }
}

/// Heads for the shortest translation that the contact planes met so far allow, until it gets there.
/// Those `planes` replace the last round's.
fn round(obstacle: &CSpaceObstacle, mut at: Vector, precision: f64, planes: &mut Planes) -> Vector {
    let (mut target, known) = (Vector::zeros(), planes.take());
    let slack = Slack { length: obstacle.margin / 8.0, fraction: 0.0 };
    loop {
        let (reached, contact) = obstacle.advance(&at, &target, &known);
        at = reached;
        let Some(contact) = contact else { return at };
        let others: ArrayVec<_, MAX_PLANES> = planes.iter().map(|other| other.plane).collect();
        let shortest = least_move_on(&contact.plane, &others, slack);
        planes.push(contact);
        match shortest.filter(|_| !planes.is_full()) {
            Some(shortest) if shortest.norm() < at.norm() * (1.0 - precision / 4.0) => target = shortest,
            _ => return at,
        }
    }
}
