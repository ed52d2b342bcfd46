//! Descends the two box trees over a window of time, earliest boxes first.
//!
//! Within a window, the gap along each of the boxes' axes is bounded by a line in time. That bound
//! loosens as the paths bend, so the window is cut short where the slack outgrows the boxes that it is
//! applied to, and the next one starts there with the true poses.

use std::cell::Cell;
use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::course::Margins;
use super::span::{Span, between_points};
use super::{features, profile};
use crate::geometry::tolerance::BOX_GAP_ERROR;
use crate::proximity::walk::{Boxes, Pair, Query, dot, spacing, splat};
use crate::{Mesh, Point};

/// A sweep takes fresh poses once the bend of the paths has grown two boxes by this share of the smaller.
const WINDOW_SLACK: f32 = 0.06;

type Lanes<S> = [f32x8<S>; 3];

/// A window costs at least as much as visiting this many pairs of faces.
const WINDOW_COST: usize = 8;

/// The first time in `span` that two faces are near, and those faces. None may cross at its start.
pub(super) fn first_faces(span: &Span, meshes: [&Mesh; 2], margins: &Margins) -> Option<(f64, [usize; 2])> {
    let trees = meshes.map(Mesh::box_tree);
    let reach = trees[0].radius + trees[1].radius + margins.stop;
    let (mut time, mut length, mut first) = (span.from, f64::INFINITY, None);
    // The profiles take a pass over all faces, so they wait until the windows have cost as much.
    let (mut work, mut patience) = (0, meshes[0].faces().len() + meshes[1].faces().len());
    loop {
        let until = first.map_or(span.to, |(time, _)| time);
        let poses = span.poses(time);
        let [a, b] = [0, 1].map(|side| meshes[side].at(poses[side]));
        // From afar, `f32` would blur the boxes. The bodies' spheres bring them within reach.
        if spacing(&a, &b).0.norm() > 3.0 * reach {
            let spheres = Margins { floor: reach, aim: 1.25 * reach, stop: 2.5 * reach };
            let middles = (&[trees[0].origin], &[trees[1].origin]);
            match span.approach(middles, (time, poses), until, &spheres, between_points).time() {
                None => return first,
                Some(near) if near > time => {
                    time = near;
                    continue;
                }
                Some(_) => {}
            }
        }
        if work > patience {
            (work, patience) = (0, 2 * patience);
            let clear = profile::clear_time(span, [&a, &b], margins.aim, until - time);
            if clear >= until - time {
                return first;
            }
            time += clear;
            continue;
        }
        let pair = Pair::with_offset(&a, &b, &spacing(&a, &b).0, 0.0, margins.floor);
        let mut window = Window::new(span, &pair, margins, time, length.min(until - time), first);
        pair.walk(&mut window);
        let share = f64::from(window.clear.get());
        (first, work) = (window.first, work + WINDOW_COST + window.visits);
        if window.end() >= first.map_or(span.to, |(time, _)| time) {
            return first;
        }
        (time, length) = (window.end(), window.length * (2.0 * share).max(0.25));
    }
}

/// The velocity of one body's boxes in the other's frame, in the pair's unit for each window.
struct Flow {
    at_origin: [f32; 3],
    spin: [f32; 3],
    /// The direction of the spin.
    axis: [f32; 3],
    /// Bounds the rounding of any speed.
    error: f32,
}

struct Window<'a> {
    span: &'a Span<'a>,
    pair: &'a Pair<'a>,
    margins: &'a Margins,
    from: f64,
    length: f64,
    flows: [Flow; 2],
    angle: f32,
    wobble: f32,
    /// Whether the clearance is wide enough to need an axis between the boxes' centres.
    is_wide: bool,
    /// The share of the window that is being searched.
    clear: Cell<f32>,
    first: Option<(f64, [usize; 2])>,
    first_share: f32,
    visits: usize,
}

impl<'a> Window<'a> {
    fn new(
        span: &'a Span,
        pair: &'a Pair,
        margins: &'a Margins,
        from: f64,
        length: f64,
        first: Option<(f64, [usize; 2])>,
    ) -> Self {
        let middles: [Point; 2] = pair.bodies.map(|body| body.pose.place(&body.mesh.box_tree().origin));
        let radii = pair.bodies.map(|body| body.mesh.box_tree().radius);
        let (relative, small) = (&span.relative, usize::from(radii[1] < radii[0]));
        // A contact is in the smaller body's sphere, which bounds where the points that meet can be.
        let (center, speed) = (&middles[small], relative.velocity_at(&middles[small]).norm());
        let length = length.min(1.0 / relative.angle).min(span.first_horizon()).min(4.0 * pair.unit / speed);
        let roaming = || {
            let radius = radii[small] + margins.stop + span.speed(small, center) * length;
            radius + (span.speed(0, center).max(span.speed(1, center)) + span.top_turn() * radius) * length
        };
        let wobble = span.wobble(center, roaming, length) * length * length / pair.unit;
        let angle = relative.angle * length;
        let flows = [0, 1].map(|side| {
            let velocity = relative.velocity_at(&middles[side]) * (length / pair.unit);
            let axis = pair.relative(&relative.axis)[side];
            Flow {
                at_origin: pair.relative(&velocity)[side],
                spin: axis.map(|part| part * angle as f32),
                axis,
                error: (BOX_GAP_ERROR * (velocity.norm() + 2.0 * angle + wobble) + 1e-20) as f32,
            }
        });
        let (angle, wobble, is_wide) = (angle as f32, wobble as f32, margins.floor > 1e-4 * radii[small]);
        let (clear, first_share, visits) = (Cell::new(1.0), 1.0, 0);
        Self {
            span,
            pair,
            margins,
            from,
            length,
            flows,
            angle,
            wobble,
            is_wide,
            clear,
            first,
            first_share,
            visits,
        }
    }

    /// The time up to which the search reaches. It is past the start, whatever the rounding.
    fn end(&self) -> f64 {
        (self.from + self.length * f64::from(self.clear.get())).max(self.from.next_up())
    }
}

#[inline(always)]
fn cross<S: Simd>(a: &Lanes<S>, b: &Lanes<S>) -> Lanes<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// A box that moves, seen from the body of the other box, in which an axis is fixed.
struct Mover<'a, S: Simd> {
    axes: &'a [Lanes<S>],
    halves: &'a [f32x8<S>],
    /// How fast the offset between the boxes changes.
    velocity: Lanes<S>,
    /// Half the greatest speed of the box's points around the screw's axis.
    around: f32x8<S>,
}

/// The shares of the window in which the boxes may touch.
struct Overlap<S: Simd> {
    enter: f32x8<S>,
    leave: f32x8<S>,
    spin: Lanes<S>,
    /// What the rate of any gap may be off by.
    slack: f32,
}

impl<S: Simd> Overlap<S> {
    #[inline(always)]
    fn narrow(&mut self, axis: &Lanes<S>, offset: f32x8<S>, reach: f32x8<S>, mover: &Mover<S>) {
        let tilt = cross(axis, &self.spin);
        let mut slack = dot(&tilt, &tilt).sqrt() * mover.around + self.slack;
        for k in 0..3 {
            slack += dot(&tilt, &mover.axes[k]).abs() * mover.halves[k];
        }
        let rate = dot(axis, &mover.velocity);
        for (gap, rate) in [(offset - reach, rate - slack), (-offset - reach, -rate - slack)] {
            let (closes, time) = (rate.simd_lt(0.0), gap / rate.abs().max(1e-30));
            self.enter = closes.select(self.enter.max(time), self.enter);
            self.leave = closes.select(self.leave, self.leave.min(-time));
        }
    }
}

impl Query for Window<'_> {
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &Boxes<S>) -> f32x8<S> {
        let Boxes { simd, axes, halves, between, offsets, reaches, .. } = boxes;
        let (simd, flow) = (*simd, &self.flows[boxes.side]);
        let (spin, at_origin, along) =
            (splat(simd, flow.spin), splat(simd, flow.at_origin), splat(simd, flow.axis));
        let (swirl, lead) = (cross(&spin, &boxes.centers), cross(&spin, between));
        let own = [at_origin[0] + swirl[0], at_origin[1] + swirl[1], at_origin[2] + swirl[2]];
        let other = [own[0] - lead[0], own[1] - lead[1], own[2] - lead[2]];
        let mut movers = [
            Mover { axes: &axes[..3], halves: &halves[..3], velocity: own, around: own[0] },
            Mover { axes: &axes[3..], halves: &halves[3..], velocity: other, around: own[0] },
        ];
        for mover in &mut movers {
            let (across, half) =
                (cross(&along, &mover.velocity), [mover.halves[0], mover.halves[1], mover.halves[2]]);
            mover.around = (dot(&across, &across).sqrt() + dot(&half, &half).sqrt() * self.angle) * 0.5;
        }
        let (zero, never) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY));
        let slack = 0.5 * self.wobble + flow.error;
        let mut overlap = Overlap { enter: zero, leave: f32x8::splat(simd, self.limit()), spin, slack };
        for k in 0..3 {
            overlap.narrow(&axes[k], offsets[k], reaches[k], &movers[1]);
            overlap.narrow(&axes[3 + k], offsets[3 + k], reaches[3 + k], &movers[0]);
        }
        overlap.narrow(&cross(&axes[0], &axes[3]), offsets[6], reaches[6], &movers[1]);
        if self.is_wide {
            let time = overlap.enter.min(1.0);
            let line =
                [between[0] + other[0] * time, between[1] + other[1] * time, between[2] + other[2] * time];
            let length = dot(&line, &line).sqrt() + 1e-15;
            let line = [line[0] / length, line[1] / length, line[2] / length];
            overlap.narrow(&line, dot(&line, between), boxes.reach_along(&line), &movers[1]);
        }
        let keys = overlap.enter.simd_le(overlap.leave).select(overlap.enter, never);

        let bent = (movers[0].around.min(movers[1].around) * self.angle + slack) * overlap.enter;
        let is_loose = bent.simd_gt(halves[0].min(halves[3]) * WINDOW_SLACK + BOX_GAP_ERROR as f32);
        // Lanes that are not in use have no axes.
        let is_loose = is_loose & keys.simd_lt(never) & dot(&axes[0], &axes[0]).simd_gt(0.5);
        if is_loose.to_bitmask() != 0 {
            let cut = is_loose.select(keys, never).to_array().into_iter().fold(self.clear.get(), f32::min);
            self.clear.set(cut);
        }
        is_loose.select(never, keys)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.clear.get().min(self.first_share)
    }

    fn visit(&mut self, faces: [usize; 2]) -> ControlFlow<()> {
        self.visit_with_key(faces, 0.0)
    }

    #[inline(never)]
    fn visit_with_key(&mut self, faces: [usize; 2], key: f32) -> ControlFlow<()> {
        self.visits += 1;
        let triangles = [0, 1].map(|side| self.pair.bodies[side].mesh.triangle(faces[side]));
        let from = self.from + self.length * f64::from(key.max(0.0));
        let until = self.first.map_or(self.span.to, |(time, _)| time).min(self.end());
        // The limit is rounded up, so it lets through pairs that start just too late.
        if from > until {
            return ControlFlow::Continue(());
        }
        if let Some(time) =
            features::triangles(self.span, &triangles, (from, self.span.poses(from)), until, self.margins)
        {
            self.first = Some((time, faces));
            self.first_share = (((time - self.from) / self.length) as f32).next_up();
            if time == self.from {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}
