//! Shortens a free translation by sliding along the contact space, after PolyDepth (Je et al. 2012).
//!
//! A round casts a ray towards the origin, and gets a contact plane. It projects the origin on the half-spaces
//! of all its planes so far, casts a ray towards that point, and so on until a ray arrives.

use arrayvec::ArrayVec;

use super::obstacle::CSpaceObstacle;
use crate::Vector;
use crate::narrow::minkowski::HalfSpace;

/// The most contact planes that one round collects.
const MAX_PLANES: usize = 8;

/// Each round shortens the translation, so this only bounds the time spent in a long curved valley.
const ROUNDS: usize = 64;

/// A slide goes on only if this many more rounds, each gaining as much as its last, would beat the best so far.
const LOOK_AHEAD: f64 = 8.0;

/// A free translation no longer than `start`, which no round shortens by `precision` of its length.
/// It gives up when it gains too slowly to get below the length `best`.
pub(super) fn slide(obstacle: &CSpaceObstacle, start: &Vector, precision: f64, best: f64) -> Vector {
    let mut at = *start;
    for _ in 0..ROUNDS {
        let before = at.norm();
        at = round(obstacle, at, precision);
        let (length, gain) = (at.norm(), before - at.norm());
        if gain <= precision * length || length - LOOK_AHEAD * gain > best {
            break;
        }
    }
    // Only a hole in an open solid lets a body slide inside.
    if obstacle.encloses(&at) { *start } else { at }
}

/// Heads for the shortest translation that the contact planes met so far allow, until it gets there.
fn round(obstacle: &CSpaceObstacle, mut at: Vector, precision: f64) -> Vector {
    let (mut planes, mut target) = (ArrayVec::<HalfSpace, MAX_PLANES>::new(), Vector::zeros());
    loop {
        let (reached, plane) = obstacle.advance(&at, &target);
        at = reached;
        let Some(plane) = plane.filter(|_| !planes.is_full()) else { return at };
        match shortest_on(&plane, &planes, obstacle.margin / 8.0) {
            Some(shortest) if shortest.norm() < at.norm() * (1.0 - precision / 4.0) => target = shortest,
            _ => return at,
        }
        planes.push(plane);
    }
}

/// The shortest vector on the plane of `plane` that lies in all `others`, to within `slack`. It is on at
/// most two of their planes.
fn shortest_on(plane: &HalfSpace, others: &[HalfSpace], slack: f64) -> Option<Vector> {
    let foot = plane.normal * plane.offset;
    let onto = |from: Vector, along: Vector, other: &HalfSpace| {
        from + along * ((other.offset - other.normal.dot(&from)) / other.normal.dot(&along))
    };
    let on_others = others.iter().enumerate().flat_map(|(index, second)| {
        let crease = plane.normal.cross(&second.normal);
        let on_crease = onto(foot, crease.cross(&plane.normal), second);
        others[..index].iter().map(move |third| onto(on_crease, crease, third)).chain([on_crease])
    });
    // Parallel planes give no number, and fail this test.
    let is_allowed =
        |v: &Vector| others.iter().chain([plane]).all(|other| other.normal.dot(v) >= other.offset - slack);
    on_others.chain([foot]).filter(is_allowed).min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
}
