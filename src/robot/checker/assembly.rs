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
use crate::motion::product::Rate;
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
    pub joint: JointTwist,
}

/// What a body's own joint does at the rate 1, and its rate.
#[derive(Clone, Copy, Default)]
pub(super) struct JointTwist {
    /// The angular velocity about the body's origin, and its length.
    pub turn: Vector,
    pub angle: f64,
    /// The speed of that origin.
    pub slide: f64,
    pub rate: Rate,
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
    pub fn tests(&self, a: Item, b: Item) -> bool {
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
        let still = |pose, center| Frame {
            pose,
            center,
            velocity: Vector::zeros(),
            spin: Vector::zeros(),
            joint: JointTwist::default(),
        };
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
                let (turn, slide) =
                    (pose.rotation() * screw.angular_velocity(), pose.rotation() * screw.velocity);
                frame.velocity = carried + (slide + turn.cross(&(frame.center - origin))) * rate.now;
                frame.spin = parent.spin + turn * rate.now;
                frame.joint = JointTwist { turn, angle: screw.angle, slide: f64::from(body.slides()), rate };
            }
            frames.push(frame);
        }
    }

    /// For one of `count` segments: the length that the rounding of a gap is a fraction of, and the most that the joints
    /// between a body and the world turn in all.
    pub fn extent(&self, segment: &Segment, count: usize) -> (f64, f64) {
        // For each body: how far its origin gets from the world's, the roundings that its pose has gathered, and how
        // fast the joints above it turn and slide.
        let mut chains = PerBody::new();
        chains.push([0.0, 2.0, 0.0, 0.0]);
        let (mut magnitude, mut greatest_angle) = (0f64, 0f64);
        for (index, (body, group)) in self.skeleton.bodies.iter().zip(&self.groups).enumerate() {
            if index != WORLD {
                let ([mut length, mut roundings, mut angle, mut slide], (screw, middle, rate)) =
                    (chains[body.parent], body.joint_at(segment, 0.5));
                let (value, slides) = (middle.abs() + rate.speed, f64::from(body.slides()));
                (length, slide) = (length + body.length + slides * value, slide + slides * rate.speed);
                // A joint costs under half of the roundings of a gap, and an angle is rounded as a length is.
                (roundings, angle) =
                    (roundings + 0.5 + screw.angle * value, angle + screw.angle * rate.speed);
                chains.push([length, roundings, angle, slide]);
            }
            if let (Some(group), [length, roundings, angle, slide]) = (group, chains[index]) {
                // The time in the whole path is rounded too.
                let reach = length + group.reach;
                magnitude = magnitude.max(reach * roundings + (reach * angle + slide) * count as f64);
                greatest_angle = greatest_angle.max(angle);
            }
        }
        (2.0 * magnitude, greatest_angle)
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
            if shapes.meet(margin) {
                found = Some(([a.item, b.item], *shapes));
            }
            found.is_some()
        });
        found
    }

    /// The nearest tested pair, where none meets.
    pub fn nearest(&self, frames: &[Frame]) -> Option<([Item; 2], Gap)> {
        // Meshes are slow to measure without a good limit, and the pair with the nearest hulls mostly gives the best.
        let (limit, mut likeliest) = (Cell::new(f64::INFINITY), None);
        self.find_at_rest(frames, &limit, |[a, b], shapes| {
            let is_enough = |lower: f64, upper: f64| lower > limit.get() || upper < 1.02 * lower;
            if let Some(gap) = shapes.hull_gap(None, None, is_enough).filter(|gap| gap.upper < limit.get()) {
                limit.set(gap.upper.max(0.0));
                likeliest = Some(([a, b], *shapes));
            }
            false
        });
        let mut nearest =
            likeliest.and_then(|([a, b], shapes)| Some(([a.item, b.item], shapes.gap_below(f64::INFINITY)?)));
        limit.set(nearest.map_or(f64::INFINITY, |(_, gap)| gap.distance));
        let is_measured = |pieces: [&Piece; 2]| {
            likeliest.is_some_and(|([a, b], _)| std::ptr::eq(a, pieces[0]) && std::ptr::eq(b, pieces[1]))
        };
        self.find_at_rest(frames, &limit, |[a, b], shapes| {
            if !is_measured([a, b])
                && let Some(gap) = shapes.gap_below(limit.get())
            {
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
