//! Manifold reduction: of many contacts with nearly one normal, the few that carry the load.
//!
//! The outermost are chosen by their places alone, and ties by id. So noise in the depths does not change them, as it
//! would if the choice began with the deepest.

use nalgebra::Matrix3;

use super::candidates::ContactPoint;
use crate::mesh::Posed;
use crate::narrow::closest::Closest;
use crate::{Point, Vector};

/// Normals are alike if their cosine is above this, which is about 18°.
const ALIKE: f64 = 0.95;

/// Contacts are one if they are nearer than this fraction of their distance, across the normal.
const SAME_PLACE: f64 = 0.25;

/// A patch is curved if its normal turns by more than this, within this fraction of the smaller body's diagonal.
/// Its deepest contact then stands for those along the curve, and the next patch takes over from there.
const CURVED: f64 = 0.01;
const CURVE_LENGTH: f64 = 0.1;

/// A vector is along another if their cosine is above this.
const ALONG: f64 = 0.8;

/// Places tie within this fraction of the width of their patch.
const TIE: f64 = 1e-3;

/// A contact stands out of a patch if it is deeper than the outermost ones imply, by this fraction of the range of
/// the distances.
const STANDS_OUT: f64 = 0.1;

/// A direction that no edge of a designed part is likely to be perpendicular to.
const SKEW: Vector = Vector::new(0.8219, 0.4862, 0.2969);

pub(super) fn are_alike(first: &Vector, second: &Vector) -> bool {
    first.dot(second) > ALIKE
}

pub(super) fn sort_deepest_first(contacts: &mut [ContactPoint]) {
    contacts.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.id.cmp(&b.id)));
}

/// At most nine contacts for each direction, deepest first: the four outermost, the four outermost of those that
/// stand out, as feet do under a table, and the deepest.
pub(super) fn reduce(
    mut candidates: Vec<ContactPoint>,
    [a, b]: [&Posed; 2],
    rounding: f64,
) -> Vec<ContactPoint> {
    sort_deepest_first(&mut candidates);
    let (mut kept, skew) = (Vec::new(), a.pose.rotation() * SKEW);
    let size = a.mesh.bounds().diagonal().min(b.mesh.bounds().diagonal());
    while let Some(&deepest) = candidates.first() {
        let mut alike: Vec<_> =
            candidates.extract_if(.., |other| are_alike(&other.normal, &deepest.normal)).collect();
        let width = alike.iter().map(|other| (other.point - deepest.point).norm()).fold(0.0, f64::max);
        let patch = Patch { deepest, skew, tie: TIE * width + rounding, rounding };
        patch.thin_curve(&mut alike, CURVE_LENGTH * size);
        let mut chosen = patch.outermost(&alike);
        let range = alike[alike.len() - 1].distance - deepest.distance;
        let least = (STANDS_OUT * range).max(TIE * patch.tie + rounding);
        let fitted = patch.fitted_distance(&chosen);
        alike.retain(|contact| {
            contact.distance < fitted(&patch.place(contact)) - least
                && !chosen.iter().any(|other| patch.are_one(contact, other))
        });
        chosen.extend(patch.outermost(&alike));
        if chosen.iter().all(|contact| contact.distance > deepest.distance + rounding) {
            chosen.push(deepest);
        }
        kept.extend(chosen);
    }
    sort_deepest_first(&mut kept);
    // Two features are tested twice if each face at a branching edge has it, or from both sides of a sheet.
    let mut ids = foldhash::HashSet::default();
    kept.retain(|contact| ids.insert(contact.id));
    kept
}

/// Contacts whose normals are like that of the deepest.
struct Patch {
    deepest: ContactPoint,
    /// A direction that is fixed in A.
    skew: Vector,
    tie: f64,
    rounding: f64,
}

impl Patch {
    /// A contact's place in the patch's plane.
    fn place(&self, contact: &ContactPoint) -> Point {
        let (offset, normal) = (contact.point - self.deepest.point, self.deepest.normal);
        Point::from(offset - normal * offset.dot(&normal))
    }

    fn are_one(&self, first: &ContactPoint, second: &ContactPoint) -> bool {
        let reach = SAME_PLACE * first.distance.abs().min(second.distance.abs());
        (self.place(first) - self.place(second)).norm() <= self.tie + reach
    }

    /// Drops the contacts that lie along a curve from the deepest.
    fn thin_curve(&self, contacts: &mut Vec<ContactPoint>, length: f64) {
        let lies_along = |contact: &ContactPoint, turn: &Vector| {
            let offset = self.place(contact).coords;
            offset.norm() <= length && turn.dot(&offset).abs() > ALONG * turn.norm() * offset.norm()
        };
        let turn_of = |contact: &ContactPoint| {
            Some(contact.normal - self.deepest.normal)
                .filter(|turn| turn.norm() > CURVED && lies_along(contact, turn))
        };
        if let Some(turn) = contacts.iter().rev().find_map(turn_of) {
            contacts.retain(|contact| !lies_along(contact, &turn));
        }
    }

    /// Up to four: the farthest along the skew direction, and then each time the farthest from the hull so far.
    /// The `contacts` are sorted.
    fn outermost(&self, contacts: &[ContactPoint]) -> Vec<ContactPoint> {
        let mut chosen: Vec<ContactPoint> = Vec::new();
        while chosen.len() < 4 {
            let hull = chosen.last().map(|last| [0, 1, 2].map(|k| self.place(chosen.get(k).unwrap_or(last))));
            let score = |contact: &ContactPoint| match &hull {
                None => self.place(contact).coords.dot(&self.skew),
                Some(_) if chosen.iter().any(|other| self.are_one(contact, other)) => 0.0,
                Some(hull) => Closest::between(&[self.place(contact)], hull).squared().sqrt(),
            };
            let scores: Vec<f64> = contacts.iter().map(score).collect();
            let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let tied = contacts.iter().zip(scores).filter(|(_, score)| *score >= best - self.tie);
            let farthest = tied.map(|(contact, _)| contact).min_by_key(|contact| contact.id);
            let Some(farthest) = farthest.filter(|_| hull.is_none() || best > self.tie) else { break };
            // Of the contacts at that place, take the deepest.
            let mut there = contacts.iter().filter(|contact| self.are_one(contact, farthest)).peekable();
            let limit = there.peek().map_or(0.0, |first| first.distance) + self.rounding;
            let deepest =
                there.take_while(|contact| contact.distance <= limit).min_by_key(|contact| contact.id);
            chosen.push(*deepest.unwrap_or(farthest));
        }
        chosen
    }

    /// The distance at each place by the plane that fits the `chosen` ones best. It is level across a line of them.
    fn fitted_distance(&self, chosen: &[ContactPoint]) -> impl Fn(&Point) -> f64 + use<> {
        let count = chosen.len() as f64;
        let center = chosen.iter().map(|contact| self.place(contact).coords).sum::<Vector>() / count;
        let mean = chosen.iter().map(|contact| contact.distance).sum::<f64>() / count;
        let (mut spread, mut moment) = (Matrix3::from_diagonal_element(self.tie * self.tie), Vector::zeros());
        for contact in chosen {
            let arm = self.place(contact).coords - center;
            (spread, moment) = (spread + arm * arm.transpose(), moment + arm * (contact.distance - mean));
        }
        let slope = spread.lu().solve(&moment).unwrap_or_default();
        move |place| mean + slope.dot(&(place.coords - center))
    }
}
