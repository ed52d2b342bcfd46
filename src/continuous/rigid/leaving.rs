//! A sweep of two meshes that may start in contact.
//!
//! Bodies that start near each other are swept with a clearance just below their gap. Bodies that touch have no gap,
//! so one is first lifted off the other by less than the tolerance, and the lifted copy is swept. While that copy is
//! free, the lift itself is a translation that parts the bodies, and so bounds their penetration depth.

use super::meshes::{Contact, Moving, first_contact, start_of};
use super::span::margins;
use crate::contact::{ContactOptions, contacts};
use crate::continuous::advancement::{Margins, SweepOptions};
use crate::error::ensure;
use crate::mesh::Posed;
use crate::narrow::least_move::least_move;
use crate::narrow::minkowski::HalfSpace;
use crate::proximity::{Distance, closest_faces_within, collide, distance};
use crate::{Aabb, Point, Result, Vector};

/// The tolerance of the narrower sweep is this fraction of the gap, and its clearance is two such below the gap.
const NARROWING: f64 = 1.0 / 16.0;

/// The gap that a lift leaves, and the longest lift, as fractions of the tolerance.
const LIFTED_GAP: f64 = 1.0 / 16.0;
const LONGEST_LIFT: f64 = 7.0 / 8.0;

/// The least tolerance, in roundings: the lifted gap must have room for four of the least that a sweep takes.
const LEAST_TOLERANCE: f64 = 4.0 * 16.0 / LIFTED_GAP;

/// A lift that meets other features is found again with those, this many times at most.
const LIFT_TRIES: usize = 4;

/// The fractions of the time of contact at which a body is looked for away from its start, to which it may have
/// returned. They are uneven, so that no periodic motion is at home at them all.
const LOOKS: [f64; 4] = [1.0, 0.618, 0.382, 0.146];

/// As [`sweep`](super::sweep), but bodies that start within the tolerance of the clearance may lift off or slide.
/// They are a hit only if they come closer.
///
/// Before the returned time, or throughout if there is none:
///
/// - Bodies that start apart stay apart. If they start within the tolerance of the clearance, they come closer by at
///   most an eighth of the tolerance. If they start with more than the clearance, beyond rounding, they keep it.
/// - Bodies that start touching or overlapping can always be parted by a translation shorter than the tolerance.
///   So can those whose gap is lost in rounding.
///
/// At the returned time they are within the tolerance of the clearance. Bodies that touch give time 0 if no such
/// translation is found at the start, as for a deep overlap or a fit with no play.
///
/// ```
/// use osculate::continuous::{SweepOptions, sweep_leaving};
/// use osculate::motion::Motion;
/// use osculate::{Pose, shapes};
///
/// let (block, still) = (shapes::builtin("box")?, Motion::still(Pose::identity()));
/// for (end, is_hit) in [("0,3,0", false), ("5,1,0", false), ("0,0,0", true)] {
///     let motion = Motion::between("0,1,0".parse()?, end.parse()?);
///     let contact = sweep_leaving(block.along(&motion), block.along(&still), &SweepOptions::default())?;
///     assert_eq!(contact.is_some(), is_hit);
/// }
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias = "stop_at_penetration")]
pub fn sweep_leaving(a: Moving<'_>, b: Moving<'_>, options: &SweepOptions) -> Result<Option<Contact>> {
    let mut margins = margins([a.motion, b.motion], [a.mesh.bounds(), b.mesh.bounds()], options)?;
    let least = LEAST_TOLERANCE * margins.rounding;
    ensure!(
        options.tolerance.is_none_or(|tolerance| tolerance >= least),
        "the tolerance {:e} leaves no room to tell leaving from coming closer: give at least {:.1e}",
        margins.tolerance,
        1.1 * least
    );
    margins.tolerance = margins.tolerance.max(least);
    let at = |time: f64| [a, b].map(|body| body.mesh.at(body.motion.pose_at(time)));
    let (start, near) = (at(0.0), margins.clearance + margins.tolerance);
    let Some(gap) = gap_within(start, near) else { return Ok(first_contact([a, b], &margins)) };
    let found = if let Some(narrower) = below(gap, &margins) {
        first_contact([a, b], &narrower)
    } else if let Some((lift, narrower)) = lift(start, &margins)? {
        // The lift turns with the larger body, which is as a rule the floor. A smaller one can then tip over on it.
        let side = usize::from(b.mesh.bounds().diagonal() > a.mesh.bounds().diagonal());
        let (mut lifted, local) = ([a, b], start[side].pose.rotation().tr_mul(&lift) * [1.0, -1.0][side]);
        let motion = lifted[side].motion.centered_on(&Point::from(local));
        lifted[side].motion = &motion;
        first_contact(lifted, &narrower)
    } else {
        return Ok(first_contact([a, b], &margins));
    };
    Ok(found.map(|contact| {
        // A body that is pressed on in every step would otherwise sink a little in each.
        let has_moved =
            |fraction: &f64| farthest_corner_move(start, at(fraction * contact.time)) >= margins.tolerance;
        let time = if LOOKS.iter().any(has_moved) { contact.time } else { 0.0 };
        let ([first, second], tolerance) = (at(time), margins.tolerance);
        let Distance { distance, point_a, point_b, .. } = distance(first, second);
        let (start, point) = (start_of([a, b], &margins), nalgebra::center(&point_a, &point_b));
        Contact { time, start, point, distance, tolerance, ..contact }
    }))
}

/// The distance of two bodies, if it is below `limit`.
fn gap_within([a, b]: [Posed; 2], limit: f64) -> Option<f64> {
    if collide(a, b) {
        Some(0.0)
    } else {
        closest_faces_within(&a, &b, limit).map(|(_, [p, q])| (p - q).norm())
    }
}

/// Margins that bodies which are `gap` apart are just clear of, unless that is lost in rounding.
fn below(gap: f64, margins: &Margins) -> Option<Margins> {
    let least = 16.0 * margins.rounding;
    let spare = if gap - margins.clearance > 3.0 * least { gap - margins.clearance } else { gap };
    let tolerance = (NARROWING * spare.min(margins.tolerance)).max(least);
    (spare > 3.0 * least).then_some(Margins { clearance: gap - 2.0 * tolerance, tolerance, ..*margins })
}

/// A translation of A that is shorter than the tolerance and leaves a gap, by the exact query, and the margins
/// below that gap.
fn lift([a, b]: [Posed; 2], margins: &Margins) -> Result<Option<(Vector, Margins)>> {
    let (tolerance, mut planes, mut lift) = (margins.tolerance, Vec::new(), Vector::zeros());
    let options = ContactOptions { within: tolerance, ..Default::default() };
    for _ in 0..LIFT_TRIES {
        planes.extend(contacts(a.shifted(&lift), b, &options)?.iter().map(|contact| HalfSpace {
            normal: contact.normal,
            offset: LIFTED_GAP * tolerance - contact.distance + contact.normal.dot(&lift),
        }));
        match least_move(&planes) {
            Some(next) if next.norm() <= LONGEST_LIFT * tolerance => lift = next,
            _ => break,
        }
        let gap =
            gap_within([a.shifted(&lift), b], tolerance).unwrap_or(tolerance).min(LIFTED_GAP * tolerance);
        if let Some(narrower) = below(gap, &Margins { clearance: 0.0, ..*margins }) {
            return Ok(Some((lift, narrower)));
        }
    }
    Ok(None)
}

/// The farthest that a corner of the smaller body's AABB has moved against the other body, between two pairs of poses.
/// A bound by its radius would take a rod that hardly rolls for one that has moved far.
fn farthest_corner_move(from: [Posed; 2], to: [Posed; 2]) -> f64 {
    let side = usize::from(from[1].mesh.bounds().diagonal() < from[0].mesh.bounds().diagonal());
    let Aabb { min, max } = from[side].mesh.bounds();
    let of_corner = |bits: usize| {
        let corner = Point::from(Vector::from_fn(|k, _| if bits >> k & 1 == 0 { min[k] } else { max[k] }));
        let seen = |bodies: [Posed; 2]| bodies[1 - side].pose.unplace(&bodies[side].pose.place(&corner));
        (seen(to) - seen(from)).norm()
    };
    (0..8).map(of_corner).fold(0.0, f64::max)
}
