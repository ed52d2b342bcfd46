//! The bodies of a robot and its scene, and the search for the pairs of shapes that are near each other.
//!
//! Bounding spheres drop most pairs of bodies. For the rest, one body's box descends the other's tree of shapes,
//! and each shape that it reaches descends the first body's.

use std::cell::Cell;
use std::sync::Arc;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::Item;
use super::encounter::{Encounter, Gap};
use super::group::{Group, Piece};
use super::path::Segment;
use super::skeleton::{Skeleton, WORLD};
use crate::bvh::oriented::Displacement;
use crate::geometry::tolerance::PLACING_DRIFT;
use crate::{Point, Pose, Vector};

/// A value for each body. A robot with more bodies than fit the stack takes them from the heap.
pub(super) type PerBody<T> = SmallVec<[T; 128]>;

#[derive(Clone, Debug)]
pub(super) struct Assembly {
    pub skeleton: Skeleton,
    /// For each body, its shapes.
    pub groups: Vec<Option<Arc<Group>>>,
    /// The pairs of bodies that have shapes to test, the later body first.
    pub pairs: Vec<[usize; 2]>,
    /// The pairs that are not tested, each in rising order.
    pub ignored: HashSet<[Item; 2]>,
    /// The robot's reach from its root's origin, with every slide at 0.
    pub size: f64,
}

/// A body at one time, in the world.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub pose: Pose,
    /// The centre of its bounding sphere, that point's velocity, and the angular velocity.
    pub center: Point,
    pub velocity: Vector,
    pub spin: Vector,
}

impl Assembly {
    pub fn new(skeleton: Skeleton, groups: Vec<Option<Arc<Group>>>, ignored: HashSet<[Item; 2]>) -> Self {
        let (mut offsets, mut size) = (vec![0.0; groups.len()], f64::MIN_POSITIVE);
        for (index, body) in skeleton.bodies.iter().enumerate().skip(1) {
            offsets[index] = if body.parent == WORLD { 0.0 } else { offsets[body.parent] + body.length };
            size = groups[index].as_ref().map_or(size, |group| size.max(offsets[index] + group.reach));
        }
        let mut assembly = Self { skeleton, groups, pairs: Vec::new(), ignored, size };
        assembly.pairs = assembly.tested_pairs();
        assembly
    }

    fn tested_pairs(&self) -> Vec<[usize; 2]> {
        let groups =
            Vec::from_iter(self.groups.iter().enumerate().filter_map(|(k, g)| Some((k, g.as_ref()?))));
        let has_test = |a: &Group, b: &Group| {
            a.pieces.iter().any(|first| b.pieces.iter().any(|second| self.tests(first.item, second.item)))
        };
        let mut pairs = Vec::new();
        for (index, &(a, first)) in groups.iter().enumerate() {
            pairs.extend(
                groups[..index].iter().filter(|(_, second)| has_test(first, second)).map(|&(b, _)| [a, b]),
            );
        }
        // A hit is likeliest between the scene and the far end of the robot.
        pairs.sort_by_key(|&[a, b]| (b != WORLD, std::cmp::Reverse(a)));
        pairs
    }

    #[inline]
    fn tests(&self, a: Item, b: Item) -> bool {
        !self.ignored.contains(&[a.min(b), a.max(b)])
    }

    /// The shapes of a body that is in one of the pairs.
    #[inline(always)]
    pub fn group(&self, body: usize) -> &Group {
        self.groups[body].as_ref().expect("only bodies with shapes are paired")
    }

    /// Forward kinematics, with the velocities if `MOVING`.
    pub fn place<const MOVING: bool>(&self, segment: &Segment, time: f64, frames: &mut PerBody<Frame>) {
        let center =
            |body: usize| self.groups[body].as_ref().map_or(Point::origin(), |group| group.sphere.center);
        let still = |pose, center| Frame { pose, center, velocity: Vector::zeros(), spin: Vector::zeros() };
        frames.clear();
        frames.push(still(Pose::identity(), center(WORLD)));
        for (index, body) in self.skeleton.bodies.iter().enumerate().skip(1) {
            let ((local, screw, rate), parent) = (body.at(segment, time), &frames[body.parent]);
            let (origin, own_center) = (parent.pose.place(&local.translation.vector.into()), center(index));
            let rotation = parent.pose.isometry().rotation * local.rotation;
            let pose = Pose::unchecked(nalgebra::Isometry3::from_parts(origin.into(), rotation));
            let mut frame = still(pose, pose.place(&own_center));
            if MOVING {
                let carried = parent.velocity + parent.spin.cross(&(frame.center - parent.center));
                frame.velocity = carried + pose.rotation() * (screw.velocity_at(&own_center) * rate.now);
                frame.spin = parent.spin + pose.rotation() * (screw.angular_velocity() * rate.now);
            }
            frames.push(frame);
        }
    }

    /// A bound on how far rounding moves the boxes of two bodies against their shapes.
    #[inline(always)]
    pub fn drift(&self, [a, b]: [usize; 2], frames: &[Frame]) -> f64 {
        let places = frames[a].center.coords.abs() + frames[b].center.coords.abs();
        4.0 * PLACING_DRIFT * (places.sum() + self.group(a).reach + self.group(b).reach)
    }

    /// Offers `accept` the tested pairs of shapes of two bodies that may come within `margin`, until it accepts one.
    #[inline]
    pub fn find_pieces<'a>(
        &'a self,
        [a, b]: [usize; 2],
        frames: &[Frame],
        displacement: Option<&Displacement>,
        margin: &Cell<f64>,
        accept: &mut impl FnMut([&'a Piece; 2]) -> bool,
    ) -> bool {
        let ([first, second], [pose_a, pose_b]) =
            ([a, b].map(|k| self.group(k)), [&frames[a].pose, &frames[b].pose]);
        let (mut bounds, mut in_b) = (first.bounds.placed(pose_a), displacement.copied());
        if b != WORLD {
            (bounds, in_b) = (bounds.seen_from(pose_b), in_b.map(|moved| moved.seen_from(pose_b)));
        }
        second.tree.find_near(1, &bounds, in_b.as_ref(), margin, &mut |index| {
            let other = &second.pieces[index];
            let mut offer = |piece: &'a Piece| self.tests(piece.item, other.item) && accept([piece, other]);
            if let [only] = &first.pieces[..] {
                return offer(only);
            }
            let bounds =
                if b == WORLD { other.bounds } else { other.bounds.placed(pose_b) }.seen_from(pose_a);
            let in_a = displacement.map(|moved| moved.seen_from(pose_a));
            first.tree.find_near(0, &bounds, in_a.as_ref(), margin, &mut |index| offer(&first.pieces[index]))
        })
    }

    /// Offers `accept` the tested pairs of shapes that may be within `margin` at rest, until it
    /// accepts one. It may lower the margin meanwhile.
    pub fn find_at_rest<'a>(
        &'a self,
        frames: &[Frame],
        margin: &Cell<f64>,
        mut accept: impl FnMut([&'a Piece; 2], &Encounter<'a>) -> bool,
    ) -> bool {
        self.pairs.iter().any(|&bodies @ [a, b]| {
            let drift = self.drift(bodies, frames);
            let widened = Cell::new(margin.get() + drift);
            let reach = self.group(a).sphere.radius + self.group(b).sphere.radius + widened.get();
            (frames[a].center - frames[b].center).norm_squared() <= reach * reach
                && self.find_pieces(bodies, frames, None, &widened, &mut |pieces| {
                    let is_accepted = accept(pieces, &encounter(pieces, bodies, frames));
                    widened.set(margin.get() + drift);
                    is_accepted
                })
        })
    }

    /// A tested pair that is within `margin` at rest.
    pub fn first_within(&self, frames: &[Frame], margin: f64) -> Option<([Item; 2], Encounter<'_>)> {
        let mut found = None;
        self.find_at_rest(frames, &Cell::new(margin), |[a, b], shapes| {
            found = shapes.meet(margin).then_some(([a.item, b.item], *shapes));
            found.is_some()
        });
        found
    }

    /// The nearest tested pair, where none meets.
    pub fn nearest(&self, frames: &[Frame]) -> Option<([Item; 2], Gap)> {
        let (limit, mut nearest) = (Cell::new(f64::INFINITY), None);
        self.find_at_rest(frames, &limit, |[a, b], shapes| {
            if let Some(gap) = shapes.gap_below(limit.get()) {
                limit.set(gap.distance);
                nearest = Some(([a.item, b.item], gap));
            }
            false
        });
        nearest
    }
}

/// Two shapes, where their `bodies` are.
#[inline]
pub(super) fn encounter<'a>(
    [first, second]: [&'a Piece; 2],
    [a, b]: [usize; 2],
    frames: &[Frame],
) -> Encounter<'a> {
    let other = if b == WORLD { second.offset } else { second.pose(&frames[b].pose) };
    Encounter { forms: [&first.form, &second.form], poses: [first.pose(&frames[a].pose), other] }
}
