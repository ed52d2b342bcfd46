//! The first contact along one segment of a path.
//!
//! The segment is halved again and again. For each window of time the robot is placed once, at the middle, and every
//! point stays within a known bend of the tangent to its path there. Spheres, boxes, convex hulls and at last the
//! meshes' own boxes are moved along those tangents. A pair that they keep apart by the bend is done with for the
//! window, and the others go on to both halves, where the bend is a quarter. What is left in the end is handed to the
//! exact sweep, which follows the product of the screws between the two.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::assembly::{Assembly, Frame, PerBody, encounter};
use super::encounter::{Encounter, Gap, time_of_impact};
use super::form::Kind;
use super::group::Piece;
use super::path::Segment;
use super::skeleton::RelativeMotion;
use super::stride::Stride;
use crate::continuous::advancement::{GAP_ERROR, Margins};
use crate::continuous::{Span, SweepOptions};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_TURNS;
use crate::{Result, Vector};

/// The default tolerance, in metres. It leaves room for the facets of two cylinders.
const DEFAULT_TOLERANCE: f64 = 1e-5;

/// The joints between a body and the world turn by at most this in all, in a window that is not yet halved.
const WINDOW_ANGLE: f64 = 4.0;

/// The coarsest tolerance that rounding may force without the user's word, in metres.
const COARSEST_TOLERANCE: f64 = 1e-3;

/// Two bodies are taken apart into their shapes once the bend is below this fraction of the robot's reach and they
/// turn by less than this angle in half a window, or else after this many halvings.
const COARSE_BEND: f64 = 0.04;
const COARSE_ANGLE: f64 = 0.5;
const COARSE_HALVINGS: usize = 4;

/// The exact sweep takes over once the bend is below this fraction of the reach, or after this many halvings.
const FINE_BEND: f64 = 1e-5;
const FINE_HALVINGS: usize = 7;

/// A cylinder's prism has thousands of faces, which slow the exact sweep. Against a convex shape its hull decides
/// until the bend is below the tolerance, or for this many halvings.
const PRISM_HALVINGS: usize = 20;

/// A window is halved once this many faces have been tested in it, times two for each halving so far. In a long
/// window the boxes of a fine mesh let thousands through.
const FACES: usize = 4;

/// A test of two meshes counts as this many of two hulls, and one more for each of its faces.
const MESH_WORK: usize = 16;

/// What a search is for.
#[derive(Clone, Copy)]
enum Goal<'a> {
    FirstContact,
    AnyContact,
    /// Only a proof that there is no contact, within a budget of work. What the filters leave counts as a contact.
    Proof(&'a Cell<usize>),
}

/// Two shapes that meet, and when in the segment's time.
#[derive(Clone, Copy)]
pub(super) struct Impact<'a> {
    pub time: f64,
    pub pieces: [&'a Piece; 2],
    bodies: [usize; 2],
}

/// Two bodies that may meet in a window, or two of their shapes.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    bodies: [usize; 2],
    pieces: Option<[&'a Piece; 2]>,
    /// The axis that came nearest to separating the shapes' hulls.
    axis: Option<Vector>,
    /// Whether the shapes are known to keep the clearance at the start of the path.
    starts_apart: bool,
}

/// Those that go on to the halves of a window. When it is full, they do so at once.
type Candidates<'a> = ArrayVec<Candidate<'a>, 32>;

#[derive(Clone, Copy)]
struct Window {
    from: f64,
    to: f64,
    halvings: usize,
}

/// The search along one segment.
pub(super) struct SegmentSweep<'a> {
    assembly: &'a Assembly,
    segment: &'a Segment<'a>,
    pub margins: Margins,
    windows: usize,
    goal: Goal<'a>,
    /// Whether the segment before has shown that the clearance is kept at the start.
    starts_apart: bool,
    first: Cell<Option<Impact<'a>>>,
}

impl<'a> SegmentSweep<'a> {
    /// The segment has this `index` among `count`, and those before it are free.
    pub fn new(
        assembly: &'a Assembly,
        segment: &'a Segment<'a>,
        [index, count]: [usize; 2],
        options: &SweepOptions,
    ) -> Result<Self> {
        let (magnitude, angle) = assembly.extent(segment, count);
        let turns = angle / TAU;
        ensure!(
            turns <= MAX_TURNS,
            "the joints may make {MAX_TURNS} turns in all between two poses, not {turns:.6e}"
        );
        let least = 17.0 * GAP_ERROR * (magnitude + options.clearance);
        ensure!(
            options.tolerance.is_some() || least <= COARSEST_TOLERANCE,
            "the robot or an obstacle is so far from the origin that rounding needs a tolerance of {least:.1e}: \
             move them nearer, or ask for that tolerance"
        );
        let tolerance = options.tolerance.or(Some(DEFAULT_TOLERANCE.max(least)));
        let margins = Margins::new(&SweepOptions { tolerance, ..*options }, magnitude, [0.0; 2])?;
        let (windows, first) = (1 + (angle / WINDOW_ANGLE) as usize, Cell::new(None));
        Ok(Self {
            assembly,
            segment,
            margins,
            windows,
            goal: Goal::FirstContact,
            starts_apart: index > 0,
            first,
        })
    }

    /// The first contact.
    pub fn first_contact(&self) -> Option<Impact<'a>> {
        let starts_apart = self.starts_apart;
        let candidate = |&bodies| Candidate { bodies, pieces: None, axis: None, starts_apart };
        let time = |window: usize| window as f64 / self.windows as f64;
        (0..self.windows).find_map(|index| {
            let window = Window { from: time(index), to: time(index + 1), halvings: 0 };
            self.search(window, &mut self.assembly.pairs.iter().map(candidate));
            self.first.get()
        })
    }

    /// Whether it is proven that there is none.
    pub fn proves_free(self) -> bool {
        Self { goal: Goal::AnyContact, ..self }.first_contact().is_none()
    }

    /// The same by the filters alone, and within the `budget`, which is lowered. False tells nothing.
    pub fn proves_free_within(self, budget: &'a Cell<usize>) -> bool {
        Self { goal: Goal::Proof(budget), ..self }.first_contact().is_none()
    }

    /// Whether any contact will do, and not only the first.
    #[inline]
    fn takes_any(&self) -> bool {
        !matches!(self.goal, Goal::FirstContact)
    }

    /// Counts `work` against the budget, if there is one, and says whether that is used up.
    #[inline]
    fn spend(&self, work: usize) -> bool {
        let Goal::Proof(budget) = self.goal else { return false };
        budget.set(budget.get().saturating_sub(work));
        budget.get() == 0
    }

    /// Where the two shapes of `impact` are nearest.
    pub fn gap(&self, impact: &Impact) -> Gap {
        self.shapes_at(impact.pieces, impact.bodies, impact.time).gap()
    }

    #[inline(never)]
    fn shapes_at<'p>(&self, pieces: [&'p Piece; 2], bodies: [usize; 2], time: f64) -> Encounter<'p> {
        let mut frames = PerBody::new();
        self.assembly.place::<false>(self.segment, time, &mut frames);
        encounter(pieces, bodies, &frames)
    }

    /// Whether nothing from `time` on is of interest any more.
    #[inline]
    fn is_over(&self, time: f64) -> bool {
        self.first.get().is_some_and(|first| self.takes_any() || first.time <= time)
    }

    /// The candidates are apart at the window's start, unless that is the path's.
    fn search(&self, window: Window, candidates: &mut dyn Iterator<Item = Candidate<'a>>) {
        if !self.is_over(window.from) {
            let mut left = Candidates::new();
            self.filter(window, candidates, &mut left);
            self.search_halves(window, &left);
        }
    }

    fn search_halves(&self, Window { from, to, halvings }: Window, candidates: &[Candidate<'a>]) {
        let (middle, halvings) = (0.5 * (from + to), halvings + 1);
        if !candidates.is_empty() {
            self.search(Window { from, to: middle, halvings }, &mut candidates.iter().copied());
            self.search(Window { from: middle, to, halvings }, &mut candidates.iter().copied());
        }
    }

    /// Puts in `left` what the window does not settle. It is a call of its own, so that the frames are off the stack
    /// while the halves are searched.
    #[inline(never)]
    fn filter(
        &self,
        window: Window,
        candidates: &mut dyn Iterator<Item = Candidate<'a>>,
        left: &mut Candidates<'a>,
    ) {
        let (assembly, half, mut frames) = (self.assembly, 0.5 * (window.to - window.from), PerBody::new());
        assembly.place::<true>(self.segment, window.from + half, &mut frames);
        let (frames, mut last) = (&frames[..], None::<Stride>);
        let mut keep = |candidate| {
            if left.is_full() {
                self.search_halves(window, left);
                left.clear();
            }
            left.push(candidate);
        };
        for candidate @ Candidate { bodies, .. } in candidates {
            if last.as_ref().is_none_or(|stride| stride.bodies != bodies) {
                last = Some(Stride::new(assembly, bodies, frames, half));
            }
            let Some(stride) = &last else { return };
            let mut test = |pieces| {
                self.test(pieces, candidate, (window, stride), frames).into_iter().for_each(&mut keep);
                self.is_over(window.from)
            };
            let margin = self.margins.safe() + stride.bend;
            let is_over = match candidate.pieces {
                Some(pieces) => test(pieces),
                None if stride.parts_spheres(assembly, frames, margin) => false,
                None if self.is_coarse(window, stride) => {
                    keep(candidate);
                    false
                }
                None => assembly.find_pieces(
                    bodies,
                    frames,
                    Some(&stride.displacement),
                    &Cell::new(margin),
                    &mut test,
                ),
            };
            if is_over {
                return;
            }
        }
    }

    /// Whether the window is too long for boxes to drop most pairs of shapes.
    #[inline]
    fn is_coarse(&self, window: Window, stride: &Stride) -> bool {
        let turns_far = stride.displacement.turn.norm_squared() > COARSE_ANGLE * COARSE_ANGLE;
        window.halvings < COARSE_HALVINGS && (turns_far || stride.bend > COARSE_BEND * self.assembly.size)
    }

    /// Whether the exact sweep takes what the filters leave of `shapes` in this window.
    #[inline]
    fn is_last(&self, window: Window, bend: f64, shapes: &Encounter<'_>) -> bool {
        let has_prism = || shapes.are_convex() && shapes.forms.iter().any(|form| form.kind == Kind::Mesh);
        (window.halvings >= FINE_HALVINGS || bend <= FINE_BEND * self.assembly.size)
            && (window.halvings >= PRISM_HALVINGS || bend <= 0.125 * self.margins.tolerance || !has_prism())
    }

    /// Settles two shapes for the window, or else returns them for its halves.
    fn test(
        &self,
        pieces: [&'a Piece; 2],
        candidate: Candidate<'a>,
        (window, stride): (Window, &Stride),
        frames: &[Frame],
    ) -> Option<Candidate<'a>> {
        let (shapes, Stride { bodies, displacement, bounds, bend }) =
            (encounter(pieces, stride.bodies, frames), stride);
        let (safe, mut candidate) = (self.margins.safe(), Candidate { pieces: Some(pieces), ..candidate });
        // A gap of `soon` will do in the halves.
        let (margin, soon) = (safe + bend, safe + 0.125 * bend);
        let is_last = self.is_last(window, *bend, &shapes);
        let is_enough =
            |lower: f64, upper: f64| lower > margin || upper < soon || lower > soon && upper < margin;
        let meet_at = |time| self.first.set(Some(Impact { time, pieces, bodies: *bodies }));
        if self.spend(1) {
            meet_at(window.from);
            return None;
        }
        if let Some(gap) = shapes.hull_gap(Some(displacement), candidate.axis, is_enough) {
            candidate.axis = Some(gap.axis);
            if gap.lower > margin {
                return None;
            } else if gap.lower > soon && !is_last {
                return Some(candidate);
            }
        }
        // What follows looks only at surfaces, and would miss a shape that is inside the other from the start.
        let is_unchecked = window.from == 0.0 && !std::mem::replace(&mut candidate.starts_apart, true);
        if is_unchecked && self.shapes_at(pieces, *bodies, 0.0).meet(safe) {
            meet_at(0.0);
            return None;
        }
        let last_faces = if let Goal::Proof(budget) = self.goal { budget.get() } else { usize::MAX };
        let faces = if is_last { last_faces } else { FACES << window.halvings };
        // Convex shapes have had their test.
        let (has_meshes, mut left) = (!shapes.are_convex(), faces);
        let is_apart = bounds.speed == 0.0 || has_meshes && !shapes.may_meet(displacement, margin, &mut left);
        self.spend(if has_meshes { MESH_WORK + (faces - left) } else { 0 });
        if is_apart {
            return None;
        }
        let gives_up = is_last && matches!(self.goal, Goal::Proof(_));
        if gives_up || self.takes_any() && shapes.meet(self.margins.clearance) {
            meet_at(0.5 * (window.from + window.to));
        } else if !is_last {
            return Some(candidate);
        } else {
            let until = self.first.get().map_or(window.to, |first| first.time.min(window.to));
            self.sweep_exactly(pieces, stride, window.from..until).into_iter().for_each(meet_at);
        }
        None
    }

    #[inline(never)]
    fn sweep_exactly(&self, pieces: [&Piece; 2], stride: &Stride, times: Range<f64>) -> Option<f64> {
        let motion = RelativeMotion {
            skeleton: &self.assembly.skeleton,
            segment: self.segment,
            bodies: stride.bodies,
            offsets: pieces.map(|piece| &piece.offset),
            angular_speed: stride.bounds.angular_speed,
        };
        time_of_impact(pieces.map(|piece| &*piece.form), &Span::of_product(&motion, times), &self.margins)
    }
}
