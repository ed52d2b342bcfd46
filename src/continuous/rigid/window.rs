//! Descends two OBB trees over one window of time after another, earliest boxes first.
//!
//! Within a window the boxes are bounded from their poses at its start, and that bound loosens as the paths
//! curve. So the window is cut short where the bound outgrows the boxes that it is applied to, and the next
//! one starts there with the true poses. Each pair of faces that is reached is advanced in `f64`, from the time
//! at which its boxes may first touch.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::instant::{Instant, SeparatingAxis};
use super::radial;
use super::span::Span;
use super::window_bound::BoxMotion;
use crate::bvh::oriented::{BOX_GAP_ERROR, BoxPairs, Pair, Query, Subtree};
use crate::continuous::advancement::Margins;
use crate::mesh::{PlaneCulling, Posed};
use crate::narrow::witness::Witness;
use crate::{Mesh, Point};

/// A window ends once its bound has grown two boxes by this fraction of the length of either, or by its width.
/// Without the second limit, a sliver would grow over many of its neighbours.
const LOOSENESS: f32 = 0.06;

/// A window costs at least as much as visiting this many pairs of faces.
const WINDOW_COST: usize = 8;

/// Two faces, and the time at which they are in contact.
#[derive(Clone, Copy)]
pub(super) struct FaceImpact {
    pub time: f64,
    pub faces: [usize; 2],
}

impl Span<'_> {
    /// The first of `times` at which faces of two meshes are in contact. None may cross at the start.
    pub fn time_of_impact(&self, meshes: [&Mesh; 2], times: Range<f64>, margins: &Margins) -> Option<f64> {
        first_impact(self, meshes, times, margins).map(|impact| impact.time)
    }
}

/// The first contact of two faces within `times`. None may cross at their start.
pub(super) fn first_impact(
    span: &Span,
    meshes: [&Mesh; 2],
    times: Range<f64>,
    margins: &Margins,
) -> Option<FaceImpact> {
    let trees = meshes.map(Mesh::box_tree);
    let reach = trees[0].radius + trees[1].radius + margins.contact();
    let (Range { start: mut time, end: mut until }, mut length, mut first) = (times, f64::INFINITY, None);
    // The radial bound takes a pass over all faces, so it waits until the windows have cost as much.
    let (mut work, mut work_budget) = (0, meshes[0].faces().len() + meshes[1].faces().len());
    loop {
        length = length.min(until - time).min(span.first_horizon());
        let (poses, now) = span.at(time, length, &trees[0].origin);
        let [a, b] = [0, 1].map(|side| meshes[side].at(poses[side]));
        let offset = a.spacing(&b).0;
        // From afar, `f32` would blur the boxes. Advancing the bounding spheres brings them within reach.
        if offset.norm() > 3.0 * reach {
            let spheres = Margins { clearance: reach, tolerance: 1.5 * reach, ..*margins };
            match span.features_meet((&[trees[0].origin], &[trees[1].origin]), time..until, &spheres) {
                None => return first,
                Some(near) if near > time => {
                    time = near;
                    continue;
                }
                Some(_) => {}
            }
        }
        if work > work_budget && span.screw().is_some() {
            (work, work_budget) = (0, 2 * work_budget);
            let step = radial::safe_step(span, [&a, &b], margins.target(), until - time);
            if step >= until - time {
                return first;
            }
            time += step;
            continue;
        }
        let pair = a.pair(&b, &offset, margins.safe(), 0.0);
        let mut window = Window::new((span, &now), &pair, [&a, &b], margins, time..until, length);
        pair.walk(&mut window);
        (first, until, work) = (window.first.or(first), window.until, work + WINDOW_COST + window.visits);
        if window.end() >= until {
            return first;
        }
        (time, length) = (window.end(), window.length * f64::from(2.0 * window.cut.get()).max(0.25));
    }
}

/// The descent over one window. Its keys are times, as fractions of the window.
struct Window<'a> {
    span: &'a Span<'a>,
    meshes: [&'a Mesh; 2],
    margins: &'a Margins,
    from: f64,
    length: f64,
    motions: [BoxMotion; 2],
    /// Whether the clearance is wide enough to need an axis through the boxes' centres.
    has_wide_clearance: bool,
    /// The key at which the window has been cut short.
    cut: Cell<f32>,
    /// The earliest contact in this window so far.
    first: Option<FaceImpact>,
    /// The time after which no contact is of interest, and a key that is no earlier.
    until: f64,
    until_key: f32,
    visits: usize,
    culling: PlaneCulling,
}

impl<'a> Window<'a> {
    /// It starts with `times`, where the `bodies` are, and lasts at most `length`.
    fn new(
        (span, now): (&'a Span, &Instant),
        pair: &Pair,
        bodies: [&Posed<'a>; 2],
        margins: &'a Margins,
        times: Range<f64>,
        length: f64,
    ) -> Self {
        let middles: [Point; 2] = bodies.map(|body| body.pose.place(&body.mesh.box_tree().origin));
        let radii = bodies.map(|body| body.mesh.box_tree().radius);
        let (relative, small) = (&now.relative, usize::from(radii[1] < radii[0]));
        let (center, speed) = (&middles[small], relative.velocity_at(&middles[small]).norm());
        let length = length.min(1.0 / relative.angle).min(4.0 * pair.unit / speed);
        // E need hold only for points that come into contact. At that moment they are in the smaller body's sphere.
        let extra = now.contact_acceleration(small, center, radii[small] + margins.contact(), length);
        let extra = extra * length * length;
        let motion = |side: usize| {
            let velocity = relative.velocity_at(&middles[side]) * length;
            BoxMotion::new(pair, side, &velocity, (&relative.axis, relative.angle * length), extra)
        };
        Self {
            span,
            meshes: bodies.map(|body| body.mesh),
            margins,
            from: times.start,
            length,
            motions: [motion(0), motion(1)],
            has_wide_clearance: margins.safe() > 1e-4 * radii[small],
            cut: Cell::new(1.0),
            first: None,
            until: times.end,
            until_key: 1.0,
            visits: 0,
            culling: PlaneCulling::default(),
        }
    }

    /// The time up to which the window reaches. It is past the start, whatever the rounding.
    fn end(&self) -> f64 {
        (self.from + self.length * f64::from(self.cut.get())).max(self.from.next_up())
    }

    /// The times that are left to search for boxes with this key.
    fn times_from(&self, key: f32) -> Range<f64> {
        self.from + self.length * f64::from(key.max(0.0))..self.until.min(self.end())
    }
}

impl Query for Window<'_> {
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &BoxPairs<S>) -> f32x8<S> {
        let times = self.motions[boxes.side].intervals(boxes, self.limit(), self.has_wide_clearance);
        let never = f32x8::splat(boxes.simd, f32::INFINITY);
        let keys = times.entry.simd_le(times.exit).select(times.entry, never);
        let allowed = (boxes.halves[0].min(boxes.halves[3]) * LOOSENESS)
            .min(boxes.halves[1].min(boxes.halves[4]))
            + BOX_GAP_ERROR as f32;
        // Lanes that are not in use have no axes.
        let is_used = boxes.axes[0].dot(boxes.axes[0]).simd_gt(0.5);
        let is_loose = times.looseness.simd_gt(allowed) & keys.simd_lt(never) & is_used;
        if is_loose.to_bitmask() != 0 {
            self.cut.set(is_loose.select(keys, never).to_array().into_iter().fold(self.cut.get(), f32::min));
        }
        is_loose.select(never, keys)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.cut.get().min(self.until_key)
    }

    #[inline(never)]
    fn visit(&mut self, faces: [usize; 2], key: f32) -> ControlFlow<()> {
        self.visits += 1;
        let (times, [a, b]) =
            (self.times_from(key), [0, 1].map(|side| self.meshes[side].triangle(faces[side])));
        // The limit is rounded up, so it lets through pairs that start just too late.
        if times.start <= times.end
            && let Some(time) = self.span.features_meet((&a, &b), times, self.margins)
        {
            (self.first, self.until) = (Some(FaceImpact { time, faces }), time);
            (self.until_key, self.culling.axis) =
                ((((time - self.from) / self.length) as f32).next_up(), None);
            if time == self.from {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// Looks for a separating plane at the last time of interest, and steps back from there to the first.
    #[cold]
    fn culls(&mut self, subtrees: [Subtree; 2], key: f32) -> bool {
        let (times, least_gap) = (self.times_from(key), self.margins.safe());
        let horizon = (times.end - times.start).max(0.0);
        let (poses, then) = self.span.at(times.end, horizon, &self.meshes[0].box_tree().origin);
        let then = then.reversed();
        let bodies @ [a, b] = [0, 1].map(|side| self.meshes[side].at(poses[side]));
        let contact_normal =
            |FaceImpact { faces, .. }| Witness::new(&a.triangle(faces[0]), &b.triangle(faces[1])).normal;
        self.culling.axis = self.culling.axis.or_else(|| self.first.map(contact_normal));
        self.culling.separates([&a, &b], subtrees, |_| least_gap)
            && self.culling.axis.is_some_and(|axis| {
                // Of the body in which the axis is fixed, only the corner that is nearest along it matters.
                (0..2).any(|side| {
                    let (fixed, towards) = (1 - side, if side == 0 { axis } else { -axis });
                    let mut corners = bodies[fixed].corners(subtrees[fixed]);
                    let first = corners.next().unwrap_or_default();
                    let top =
                        [corners.fold(first, |top, p| if (p - top).dot(&towards) > 0.0 { p } else { top })];
                    subtrees[side].faces().all(|face| {
                        let mut corners = [&top[..]; 2];
                        let triangle = bodies[side].triangle(face);
                        corners[side] = &triangle;
                        then.step_of(side, &SeparatingAxis { corners, axis, least_gap }, None, horizon)
                            >= horizon
                    })
                })
            })
    }
}
