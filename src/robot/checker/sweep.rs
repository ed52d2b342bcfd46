//! The first contact along one segment of a path.
//!
//! The segment is cut into windows that are so short that no point bends far from a straight line within one.
//! In each, the robot is placed once, and spheres and boxes that are grown by that bend drop nearly all pairs of
//! shapes. A pair that is left is tried on halves of the window, and then handed to the exact sweep, which follows
//! the product of the screws between the two.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::ops::Range;

use super::Item;
use super::assembly::{Assembly, Frame, PerBody, encounter};
use super::encounter::{Encounter, Gap, time_of_impact};
use super::form::Form;
use super::group::Piece;
use super::path::Segment;
use super::skeleton::{RelativeMotion, WORLD};
use crate::bvh::oriented::Displacement;
use crate::continuous::advancement::{GAP_ERROR, Margins};
use crate::continuous::{Span, SweepOptions};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_TURNS;
use crate::motion::product::{Chain, MotionBounds};
use crate::{Pose, Result};

/// The default tolerance, in metres. It leaves room for the facets of two cylinders.
const DEFAULT_TOLERANCE: f64 = 1e-5;

/// Within a window, a point bends from a straight line by at most this fraction of the robot's reach.
const BEND: f64 = 0.012;

/// How often a window is halved for one pair of shapes before the exact sweep takes over.
const HALVINGS: usize = 3;

/// Two shapes that meet, and when in the segment's time.
#[derive(Clone, Copy)]
pub(super) struct Impact<'a> {
    pub time: f64,
    pub pieces: [&'a Piece; 2],
    pub bodies: [usize; 2],
}

/// The search along one segment.
pub(super) struct SegmentSweep<'a> {
    assembly: &'a Assembly,
    segment: &'a Segment<'a>,
    pub margins: Margins,
    /// For each body, a bound on the acceleration of its points in the world.
    accelerations: &'a [f64],
    windows: usize,
    /// Whether any contact will do, and not only the first.
    pub takes_any: bool,
}

impl<'a> SegmentSweep<'a> {
    /// The segment is one of `count`. The bounds are kept in `accelerations`.
    pub fn new(
        assembly: &'a Assembly,
        (segment, count): (&'a Segment<'a>, usize),
        options: &SweepOptions,
        accelerations: &'a mut PerBody<f64>,
    ) -> Result<Self> {
        let (mut bend, mut angle, mut magnitude) = (0f64, 0f64, 0f64);
        accelerations.clear();
        for (body, group) in assembly.groups.iter().enumerate() {
            let (mut bounds, mut roundings) = (MotionBounds::default(), 2.0);
            if let Some(group) = group {
                let reach = assembly.skeleton.levers(
                    [body, WORLD],
                    group.reach,
                    segment,
                    |body, screw, speed, rate| {
                        bounds.add(screw.angle, speed, &rate);
                        // A joint costs under half of the roundings of a gap, and an angle is rounded as a length is.
                        roundings += 0.5 + screw.angle * (body.joint_at(segment, 0.5).1.abs() + rate.speed);
                    },
                );
                // The time in the whole path is rounded too.
                magnitude = magnitude.max(reach * roundings + bounds.speed * count as f64);
                bend = bend.max(bounds.acceleration / assembly.size);
                angle = angle.max(bounds.angular_speed);
            }
            accelerations.push(bounds.acceleration);
        }
        let turns = angle / TAU;
        ensure!(
            turns <= MAX_TURNS,
            "the joints may make {MAX_TURNS} turns in all between two poses, not {turns:.6e}"
        );
        let magnitude = 2.0 * magnitude;
        let least = 17.0 * GAP_ERROR * (magnitude + options.clearance);
        let options =
            SweepOptions { tolerance: options.tolerance.or(Some(DEFAULT_TOLERANCE.max(least))), ..*options };
        let margins = Margins::new(&options, magnitude, [0.0; 2])?;
        // In half a window h, a point bends by a h² / 2.
        let windows = (bend / (8.0 * BEND)).sqrt().max(angle).min(8.0 + 8.0 * angle).ceil().max(1.0) as usize;
        Ok(Self { assembly, segment, margins, accelerations, windows, takes_any: false })
    }

    /// The contact at the segment's start, if the clearance is not kept there.
    pub fn at_start(&self) -> Option<([Item; 2], Encounter<'a>)> {
        let mut frames = PerBody::new();
        self.assembly.place::<false>(self.segment, 0.0, &mut frames);
        self.assembly.first_within(&frames, self.margins.safe())
    }

    /// The first contact, if the clearance is kept at the start.
    pub fn run(&self) -> Option<Impact<'a>> {
        let (mut frames, time) = (PerBody::new(), |window: usize| window as f64 / self.windows as f64);
        (0..self.windows).find_map(|window| self.in_window(time(window)..time(window + 1), &mut frames))
    }

    /// Where the two shapes of `impact` are nearest.
    pub fn gap(&self, impact: &Impact) -> Gap {
        let mut frames = PerBody::new();
        self.assembly.place::<false>(self.segment, impact.time, &mut frames);
        encounter(impact.pieces, impact.bodies, &frames).gap()
    }

    fn in_window(&self, times: Range<f64>, frames: &mut PerBody<Frame>) -> Option<Impact<'a>> {
        let (assembly, half) = (self.assembly, 0.5 * (times.end - times.start));
        assembly.place::<true>(self.segment, times.start + half, frames);
        let (frames, bending, mut first) = (&frames[..], 0.5 * half * half, None::<Impact>);
        for &bodies @ [a, b] in &assembly.pairs {
            let ([moving, other], safe) = ([&frames[a], &frames[b]], self.margins.safe());
            // The distance of two centres is convex along a straight line, and so stays above its tangent.
            let (between, closing) =
                (moving.center - other.center, (moving.velocity - other.velocity) * half);
            let radii = assembly.group(a).sphere.radius + assembly.group(b).sphere.radius;
            let reach = radii + safe + (self.accelerations[a] + self.accelerations[b]) * bending;
            let ahead = between.norm_squared() - between.dot(&closing).abs();
            if ahead > 0.0 && ahead * ahead > reach * reach * between.norm_squared() {
                continue;
            }
            let bounds = || assembly.skeleton.bounds(bodies, assembly.group(a).reach, self.segment);
            let acceleration = if b == WORLD { self.accelerations[a] } else { bounds().acceleration };
            let shift = closing - other.spin.cross(&between) * half;
            let displacement =
                Displacement { anchor: moving.center, shift, turn: (moving.spin - other.spin) * half };
            let margin = safe + acceleration * bending;
            let is_done = assembly.find_pieces(
                bodies,
                frames,
                Some(&displacement),
                &Cell::new(margin),
                &mut |pieces| {
                    if !encounter(pieces, bodies, frames).may_meet(&displacement, margin) {
                        return false;
                    }
                    let until = first.map_or(times.end, |first| first.time);
                    let time = self.of_pieces(pieces, bodies, &bounds(), times.start..until);
                    first = time.map(|time| Impact { time, pieces, bodies }).or(first);
                    self.takes_any && first.is_some()
                },
            );
            if is_done {
                break;
            }
        }
        first
    }

    /// The first contact within `times` of two shapes that keep the clearance at their start.
    #[inline(never)]
    fn of_pieces(
        &self,
        pieces: [&Piece; 2],
        bodies: [usize; 2],
        bounds: &MotionBounds,
        times: Range<f64>,
    ) -> Option<f64> {
        // Shapes that do not move against each other stay as they were at the start.
        if bounds.speed == 0.0 {
            return None;
        }
        let (skeleton, offsets) = (&self.assembly.skeleton, pieces.map(|piece| &piece.offset));
        let motion = RelativeMotion {
            skeleton,
            segment: self.segment,
            bodies,
            offsets,
            angular_speed: bounds.angular_speed,
        };
        let forms = pieces.map(|piece| &*piece.form);
        let pair = PairSweep { motion, forms, margins: &self.margins };
        // What touches in this window mostly overlaps by its end or soon after, which is far cheaper to find.
        let probes = [times.end, (2.0 * times.end - times.start).min(1.0)];
        let probed = probes
            .into_iter()
            .filter(|_| self.takes_any)
            .find(|&time| pair.at(time, 0.0).0.meet(self.margins.clearance));
        probed.or_else(|| pair.halve(times, HALVINGS))
    }
}

/// Two shapes on their way.
struct PairSweep<'a> {
    motion: RelativeMotion<'a>,
    forms: [&'a Form; 2],
    margins: &'a Margins,
}

impl PairSweep<'_> {
    /// The shapes at `time` in B's frame, with bounds for A that hold within `horizon` of it.
    fn at(&self, time: f64, horizon: f64) -> (Encounter<'_>, Chain) {
        let chain = Chain::of(&self.motion, time, horizon, self.forms[0].sphere);
        (Encounter { forms: self.forms, poses: [chain.pose(), Pose::identity()] }, chain)
    }

    fn halve(&self, times: Range<f64>, halvings: usize) -> Option<f64> {
        if halvings == 0 {
            return time_of_impact(self.forms, &Span::of_product(&self.motion, times), self.margins);
        }
        let middle = times.start.midpoint(times.end);
        [times.start..middle, middle..times.end].into_iter().find_map(|times| {
            let half = 0.5 * (times.end - times.start);
            let (shapes, chain) = self.at(times.start + half, half);
            let displacement = Displacement {
                anchor: chain.ball.center,
                shift: chain.velocity * half,
                turn: chain.spin * half,
            };
            let margin = self.margins.safe() + 0.5 * chain.bounds.acceleration * half * half;
            shapes.may_meet(&displacement, margin).then(|| self.halve(times, halvings - 1)).flatten()
        })
    }
}
