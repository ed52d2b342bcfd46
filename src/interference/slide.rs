//! Shortens a free translation by sliding along the contact, after PolyDepth (Je et al. 2012).

use arrayvec::ArrayVec;

use super::obstacle::Obstacle;
use super::slabs::HalfSpace;
use crate::Vector;

/// The most walls that one round collects.
const WALLS: usize = 8;

/// Each round shortens the translation, so this only bounds the time spent in a long curved valley.
const ROUNDS: usize = 64;

/// A slide that trails its rival goes on if this many rounds like its last would catch up.
const PATIENCE: f64 = 8.0;

/// A free translation no longer than `start`, which no round shortens by `precision` of its length.
/// It gives up once, at the pace that it keeps, it would stay longer than `rival`.
pub(super) fn slide(obstacle: &Obstacle, start: &Vector, precision: f64, rival: f64) -> Vector {
    let mut at = *start;
    for _ in 0..ROUNDS {
        let before = at.norm();
        at = round(obstacle, at, precision);
        let (length, gain) = (at.norm(), before - at.norm());
        if gain <= precision * length || length - PATIENCE * gain > rival {
            break;
        }
    }
    // Only a hole in an open solid lets a body slide inside.
    if obstacle.encloses(&at) { *start } else { at }
}

/// Heads for the shortest translation that the walls met so far allow, until it gets there.
fn round(obstacle: &Obstacle, mut at: Vector, precision: f64) -> Vector {
    let (mut walls, mut target) = (ArrayVec::<HalfSpace, WALLS>::new(), Vector::zeros());
    loop {
        let (reached, wall) = obstacle.advance(&at, &target);
        at = reached;
        let Some(wall) = wall.filter(|_| !walls.is_full()) else { return at };
        match shortest_on(&wall, &walls, obstacle.margin / 8.0) {
            Some(shortest) if shortest.norm() < at.norm() * (1.0 - precision / 4.0) => target = shortest,
            _ => return at,
        }
        walls.push(wall);
    }
}

/// The shortest vector on the plane of `wall` that lies in all `others`, to within `slack`. It is on at
/// most two of their planes.
fn shortest_on(wall: &HalfSpace, others: &[HalfSpace], slack: f64) -> Option<Vector> {
    let foot = wall.normal * wall.offset;
    let onto = |from: Vector, along: Vector, other: &HalfSpace| {
        from + along * ((other.offset - other.normal.dot(&from)) / other.normal.dot(&along))
    };
    let on_others = others.iter().enumerate().flat_map(|(index, second)| {
        let crease = wall.normal.cross(&second.normal);
        let on_crease = onto(foot, crease.cross(&wall.normal), second);
        others[..index].iter().map(move |third| onto(on_crease, crease, third)).chain([on_crease])
    });
    // Parallel planes give no number, and fail this test.
    let is_allowed =
        |v: &Vector| others.iter().chain([wall]).all(|other| other.normal.dot(v) >= other.offset - slack);
    on_others.chain([foot]).filter(is_allowed).min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
}
