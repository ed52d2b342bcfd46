//! Decides a linear query with no rounding at all.
//!
//! Whether the Minkowski difference holds the origin depends only on the signs of its volume, of
//! its corners' coordinates and of the cross products of neighbouring corners. The times of contact are
//! a closed set, so the first is the start or a root of one of those that does not always vanish.

use std::array::from_fn;

use super::polynomial::Polynomial;
use super::roots::{Instant, first_root};
use crate::Point;
use crate::geometry::exact::{Exact, cross, difference, dot};
use crate::geometry::tolerance::EXACT_TIME_STEP;

/// The first contact up to `until`, given that there is none before `from`.
#[cold]
pub(super) fn first_time(
    pairs: &[(usize, usize)],
    start: &[Point; 4],
    end: &[Point; 4],
    from: f64,
    until: f64,
) -> Option<f64> {
    let corners: Vec<[Polynomial; 3]> = pairs
        .iter()
        .map(|&(i, j)| {
            let [first, last] = [start, end].map(|frame| difference::<Exact>(&frame[i], &frame[j]));
            from_fn(|k| Polynomial::line(first[k].clone(), last[k].clone() - first[k].clone()))
        })
        .collect();
    let count = corners.len();
    let crosses: Vec<[Polynomial; 3]> =
        (0..count).map(|i| cross(&corners[i], &corners[(i + 1) % count])).collect();
    let volume = dot(&crosses[0], &corners[2]);
    let touches = |instant: &Instant| holds_origin(&corners, &crosses, instant);

    // Floating point mostly gives up just short of a contact. Looking there first saves narrowing a
    // root down, and times on a grid keep the numbers short.
    let grid = EXACT_TIME_STEP / 4.0;
    let from = (from / grid).floor() * grid;
    let soon = until.min(from + EXACT_TIME_STEP);
    if volume.is_zero() && touches(&Instant::At(&from.into())) {
        return Some(from);
    }
    [(from, soon), (soon, until)].into_iter().find_map(|(from, to)| {
        let (from, to) = (Exact::from(from), Exact::from(to));
        if !volume.is_zero() {
            return first_root(&volume, &from, &to, &touches);
        }
        let events = crosses.iter().chain(&corners).flatten();
        events.filter_map(|event| first_root(event, &from, &to, &touches)).reduce(f64::min)
    })
}

/// Whether a convex polygon whose plane passes through the origin holds it.
fn holds_origin(corners: &[[Polynomial; 3]], crosses: &[[Polynomial; 3]], instant: &Instant) -> bool {
    for axis in 0..3 {
        let mut signs =
            crosses.iter().map(|product| instant.sign_of(&product[axis])).filter(|&sign| sign != 0);
        if let Some(first) = signs.next() {
            return signs.all(|sign| sign == first);
        }
    }
    // A corner is at the origin, or all are on one line through it.
    (0..3).all(|axis| {
        let first = instant.sign_of(&corners[0][axis]);
        first == 0 || corners[1..].iter().any(|corner| instant.sign_of(&corner[axis]) != first)
    })
}
