//! A stretch of time over which the relative motion of two bodies is smooth: two screws, or any product of
//! screws. Every sweep of rigid bodies advances along one.

use std::f64::consts::TAU;
use std::ops::Range;

use super::instant::{Instant, SeparatingAxis, TwistChange};
use crate::continuous::advancement::{Margins, SweepOptions, advance};
use crate::motion::product::{Chain, ScrewProduct};
use crate::motion::{Leg, Motion, Screw};
use crate::narrow::witness::Witness;
use crate::{Aabb, Point, Pose, Result, Sphere};

/// After this many steps, two pieces are sliding along each other, and a rotating axis is tried too.
const STEPS_BEFORE_SLIDING: usize = 4;

/// The margins for two bodies on these motions. `bounds` hold each body, in its own frame.
pub(super) fn margins(motions: [&Motion; 2], bounds: [Aabb; 2], options: &SweepOptions) -> Result<Margins> {
    let [(first, first_angle), (second, second_angle)] = motions.map(Motion::reach_and_angle);
    let lengths = first + second + bounds[0].magnitude() + bounds[1].magnitude();
    // A product is taken into B's frame, which rounds as much again.
    let passes = if motions.iter().all(|motion| motion.has_only_screws()) { 1.0 } else { 2.0 };
    Margins::new(
        options,
        passes * lengths * (1.0 + first_angle + second_angle),
        bounds.map(|bounds| bounds.diagonal()),
    )
}

/// The spans of two motions, in order. A first contact is in one of them.
pub(super) fn spans<'a>(motions: [&'a Motion; 2], margins: &Margins) -> impl Iterator<Item = Span<'a>> {
    let starting = move |from: f64| Span::of_legs(motions.map(|motion| motion.leg_at(from)), from);
    let spans =
        std::iter::successors(Some(starting(0.0)), move |span| (span.to < 1.0).then(|| starting(span.to)));
    spans.map(|span| span.without_repeats(margins.rounding / 8.0))
}

#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    course: Course<'a>,
    pub from: f64,
    pub to: f64,
    /// A body whose frame is moved to a point of its own.
    origin: Option<(usize, Point)>,
}

#[derive(Clone, Copy)]
enum Course<'a> {
    /// Each body follows one screw. The relative twist and the Lie bracket are then the same at all times.
    Screws {
        legs: [&'a Leg; 2],
        relative: Screw,
        bracket: Screw,
    },
    Legs([&'a Leg; 2]),
    Product(&'a dyn ScrewProduct),
}

impl<'a> Span<'a> {
    /// Its poses are given in B's frame.
    pub fn of_product(product: &'a dyn ScrewProduct, times: Range<f64>) -> Self {
        Self { course: Course::Product(product), from: times.start, to: times.end, origin: None }
    }

    fn of_legs(legs: [&'a Leg; 2], from: f64) -> Self {
        let span = |course| Self { course, from, to: legs[0].to.min(legs[1].to), origin: None };
        if !legs.iter().all(|leg| leg.is_screw()) {
            return span(Course::Legs(legs));
        }
        let [a, b] = legs.map(|leg| &leg.screw);
        let anchor = Point::from(*legs[usize::from(a.is_still())].start.translation());
        let (spin_a, spin_b) = (a.angular_velocity(), b.angular_velocity());
        let (at_a, at_b) = (a.velocity_at(&anchor), b.velocity_at(&anchor));
        let (spin, velocity) = (spin_a - spin_b, at_a - at_b);
        let bracket =
            Screw::unchecked(spin.cross(&spin_b), anchor, spin.cross(&at_b) - spin_b.cross(&velocity));
        let bracket = if a.is_still() { Screw::STILL } else { bracket };
        span(Course::Screws { legs, relative: Screw::unchecked(spin, anchor, velocity), bracket })
    }

    /// Ends after one turn if the others only repeat it, to within `slack`.
    fn without_repeats(self, slack: f64) -> Self {
        match self.screw() {
            Some(Screw { axis, angle, velocity, .. }) if axis.dot(velocity).abs() <= slack => {
                Self { to: self.to.min(self.from + 1.001 * TAU / angle), ..self }
            }
            _ => self,
        }
    }

    /// The same motion, with the frame of the body `side` moved to `origin`.
    pub fn centered_on(&self, side: usize, origin: Point) -> Self {
        Self { origin: Some((side, origin)), ..*self }
    }

    /// The relative motion, if it is itself a screw.
    #[inline]
    pub fn screw(&self) -> Option<&Screw> {
        match &self.course {
            Course::Screws { relative, bracket, .. } if bracket.is_still() => Some(relative),
            _ => None,
        }
    }

    pub fn times(&self) -> Range<f64> {
        self.from..self.to
    }

    pub fn poses(&self, time: f64) -> [Pose; 2] {
        self.at(time, 0.0, &Point::origin()).0
    }

    /// The bodies at `time`, with bounds that hold within `horizon` of it, and are tightest near the point
    /// `focus` of A's frame.
    pub(super) fn at(&self, time: f64, horizon: f64, focus: &Point) -> ([Pose; 2], Instant<'_>) {
        let of_product = |product: &dyn ScrewProduct| {
            let focus = if let Some((0, origin)) = self.origin { origin + focus.coords } else { *focus };
            let chain = Chain::of(product, time, horizon, Sphere::new(focus, 0.0));
            let (linear, angular) = (chain.bounds.twist_change, chain.bounds.angular_acceleration);
            let change = TwistChange::Bounded { linear, angular };
            ([chain.pose(), Pose::identity()], Instant { relative: chain.twist(), change })
        };
        let (mut poses, instant) = match &self.course {
            Course::Screws { legs: legs @ [a, b], relative, bracket } => {
                ([a.turned_at(time), b.turned_at(time)], on_screws(legs, relative, bracket))
            }
            Course::Legs(legs) => of_product(legs),
            Course::Product(product) => of_product(*product),
        };
        if let Some((side, origin)) = &self.origin {
            let pose = &mut poses[*side];
            *pose = pose.shifted(&(pose.rotation() * origin.coords));
        }
        (poses, instant)
    }

    /// How far ahead to look at first. E grows with the horizon, so all but a screw get half a radian.
    pub fn first_horizon(&self) -> f64 {
        match &self.course {
            _ if self.screw().is_some() => 1.0,
            Course::Screws { legs: [a, b], .. } => (0.5 / a.screw.angle.max(b.screw.angle)).min(1.0),
            Course::Legs(legs) => (0.5 / legs.angular_speed()).min(1.0),
            Course::Product(product) => (0.5 / product.angular_speed()).min(self.to - self.from),
        }
    }

    /// [`advance`], where `safe_step` is given the bodies as they are and how far ahead to look.
    #[inline]
    pub(super) fn advance(
        &self,
        times: Range<f64>,
        focus: &Point,
        mut safe_step: impl FnMut(&[Pose; 2], &Instant, f64) -> Option<f64>,
    ) -> Option<f64> {
        let mut horizon = self.first_horizon();
        // A product's bounds grow faster with the horizon than a bracket's.
        let longest =
            if matches!(self.course, Course::Screws { .. }) { f64::INFINITY } else { 4.0 * horizon };
        advance(times.start, times.end, |time| {
            let ahead = horizon.min(times.end - time);
            // Two screws are placed here, since a copy of their poses in each step would cost a sweep 3%.
            let (placed, steady, other);
            let (poses, now) = match &self.course {
                Course::Screws { legs: legs @ [a, b], relative, bracket } if self.origin.is_none() => {
                    placed = [a.turned_at(time), b.turned_at(time)];
                    steady = on_screws(legs, relative, bracket);
                    (&placed, &steady)
                }
                _ => {
                    other = self.at(time, ahead, focus);
                    (&other.0, &other.1)
                }
            };
            let step = safe_step(poses, now, ahead)?;
            horizon = if self.screw().is_some() { 1.0 } else { longest.min(8.0 * step) };
            Some(step)
        })
    }

    /// The time of impact of a vertex, edge or triangle of A and one of B, each given in its body's frame.
    #[inline]
    pub fn features_meet<const M: usize, const N: usize>(
        &self,
        (first, second): (&[Point; M], &[Point; N]),
        times: Range<f64>,
        margins: &Margins,
    ) -> Option<f64> {
        let mut steps = 0;
        self.advance(times, &first[0], |poses, now, horizon| {
            let (mut first, mut second) = (*first, *second);
            first.iter_mut().for_each(|corner| *corner = poses[0].place(corner));
            second.iter_mut().for_each(|corner| *corner = poses[1].place(corner));
            let Witness { distance, normal, .. } = Witness::new(&first, &second);
            steps += 1;
            (distance > margins.contact()).then(|| {
                let separating =
                    SeparatingAxis { corners: [&first, &second], axis: normal, least_gap: margins.target() };
                let step = now.step(&separating, horizon);
                let is_sliding = steps > STEPS_BEFORE_SLIDING && step < horizon;
                if is_sliding { step.max(now.edge_step(&separating, horizon)) } else { step }
            })
        })
    }
}

/// The relative motion of two screws, which is the same at all times.
#[inline(always)]
fn on_screws<'a>([a, b]: &[&'a Leg; 2], relative: &Screw, bracket: &'a Screw) -> Instant<'a> {
    Instant { relative: *relative, change: TwistChange::Bracket { screws: [&a.screw, &b.screw], bracket } }
}
