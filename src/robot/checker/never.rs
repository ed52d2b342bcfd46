//! The proof that two links never meet, whatever the joints between them do within their limits.
//!
//! Joints that mimic one another follow one coordinate. With one coordinate between the links, a single sweep
//! covers its range. With more, their ranges form a box, which is cut into cells. In a cell, one coordinate is swept
//! with the others at their middles. Those move no point farther than their half-widths times their levers, so a
//! sweep that keeps that clearance proves the whole cell. A cell that fails is halved, until the work runs out.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

use rayon::prelude::*;

use super::assembly::{Assembly, PerBody};
use super::group::{Group, Piece};
use super::path::Segment;
use super::setup::link_pieces;
use super::skeleton::{Drive, Skeleton};
use super::sweep::SegmentSweep;
use crate::continuous::SweepOptions;
use crate::geometry::tolerance::MIN_SIZE;
use crate::robot::Robot;
use crate::robot::joints::rest;
use crate::robot::semantics::LinkPair;

/// The most cells that are swept for one pair of links.
const MAX_CELLS: usize = 512;

/// The most tests of shapes and of faces in all those sweeps.
const MAX_WORK: usize = 40_000;

/// Poses that are tried first, to give up early on a pair that meets or would need too many cells.
const TRIALS: usize = 48;

/// The sweeps' tolerance, as a fraction of the smaller link's size.
const TOLERANCE: f64 = 1e-6;

/// Those of `pairs` that are proven never to meet. No joint between them may be floating or planar.
pub(in crate::robot) fn never_meeting(robot: &Robot, pairs: Vec<LinkPair>) -> Vec<LinkPair> {
    let skeleton = Skeleton::new(robot, false);
    // A clearance from the faces alone would not keep a part from slipping in by a hole, and a soup's have no caps.
    let seal = |pieces: &Vec<Piece>| {
        pieces.iter().all(|piece| !piece.form.is_soup()).then_some(())?;
        let sealed =
            pieces.iter().map(|piece| Some(Piece::new(piece.item, piece.form.sealed().ok()?, piece.offset)));
        Group::new(sealed.collect::<Option<_>>()?)
    };
    let Some(Ok(pieces)) = (!pairs.is_empty()).then(|| link_pieces(robot, &skeleton)) else {
        return Vec::new();
    };
    let links: Vec<_> = pieces.par_iter().map(seal).collect();
    let is_proven = |pair: &LinkPair| {
        let (between, bodies) = skeleton.between(pair.map(|link| skeleton.links[link].0));
        let mut groups = vec![None; between.bodies.len()];
        (0..2).for_each(|side| groups[bodies[side]] = links[pair[side]].clone());
        prove(robot, &Assembly::new(between, groups, Default::default())).is_some()
    };
    pairs.into_par_iter().filter(is_proven).collect()
}

/// A coordinate that moves one link against the other.
#[derive(Clone, Copy)]
struct Range {
    coordinate: usize,
    ends: [f64; 2],
    /// No point moves faster than this, per unit of the coordinate.
    lever: f64,
}

impl Range {
    /// How far it can move a point from where that is at the middle.
    fn slack(&self) -> f64 {
        0.5 * (self.ends[1] - self.ends[0]) * self.lever * (1.0 + 1e-12)
    }
}

/// `Some` if the one pair of bodies in `assembly` is proven apart.
fn prove(robot: &Robot, assembly: &Assembly) -> Option<()> {
    let bodies = *assembly.pairs.first()?;
    let mut ranges = ranges(robot, assembly, bodies)?;
    ranges.sort_by(|a, b| b.slack().total_cmp(&a.slack()));
    ranges.iter().all(|range| range.slack().is_finite()).then_some(())?;
    if ranges.len() > 1 {
        let needed = needed_gap(&ranges[1..]);
        for trial in 0..TRIALS {
            let (pose, mut frames) = (robot.random_pose(u64::MAX, trial), PerBody::new());
            assembly.place::<false>(&Segment::new([&pose; 2], false), 0.0, &mut frames);
            assembly.first_within(&frames, needed).is_none().then_some(())?;
        }
    }
    let size = bodies.map(|body| 2.0 * assembly.group(body).sphere.radius);
    let (mut cells, budget) = (vec![ranges], Cell::new(MAX_WORK));
    for _ in 0..MAX_CELLS {
        let Some(cell) = cells.pop() else { return Some(()) };
        let mut ends = [rest(&robot.joints), rest(&robot.joints)];
        for (k, Range { coordinate, ends: [low, high], .. }) in cell.iter().copied().enumerate() {
            [ends[0][coordinate], ends[1][coordinate]] =
                if k == 0 { [low, high] } else { [low.midpoint(high); 2] };
        }
        let clearance: f64 = cell.iter().skip(1).map(Range::slack).sum();
        let tolerance = Some((TOLERANCE * size[0].min(size[1])).max(0.1 * clearance));
        let options = SweepOptions { tolerance, clearance, ..Default::default() };
        let segment = Segment::new([&ends[0], &ends[1]], false);
        let sweep = SegmentSweep::new(assembly, &segment, [0, 1], &options).ok()?;
        if !(if cell.len() > 1 { sweep.proves_free_within(&budget) } else { sweep.proves_free() }) {
            (budget.get() > 0).then_some(())?;
            let widest = (1..cell.len()).max_by(|&i, &j| cell[i].slack().total_cmp(&cell[j].slack()))?;
            let [low, high] = cell[widest].ends;
            for half in [[low, low.midpoint(high)], [low.midpoint(high), high]] {
                cells.push(cell.clone());
                cells.last_mut()?[widest].ends = half;
            }
        }
    }
    cells.is_empty().then_some(())
}

/// Links that were this near everywhere would need the `cut` ranges in a few times more cells than are allowed.
fn needed_gap(cut: &[Range]) -> f64 {
    let widths = || cut.iter().map(|range| cut.len() as f64 * range.slack());
    let cells = |gap: f64| widths().map(|width| (width / gap).max(1.0)).product::<f64>();
    let mut gaps = std::iter::successors(widths().reduce(f64::max), |gap| Some(0.9 * gap));
    gaps.find(|&gap| gap < MIN_SIZE || cells(gap) > 4.0 * MAX_CELLS as f64).unwrap_or(0.0)
}

/// The coordinates between two bodies, each with a range that gives every pose that it can. `None` if one is endless
/// and its poses do not repeat, as when a slide follows a continuous joint.
fn ranges(robot: &Robot, assembly: &Assembly, bodies: [usize; 2]) -> Option<Vec<Range>> {
    let mut followers = BTreeMap::<usize, Vec<(bool, f64)>>::new();
    assembly.skeleton.walk(bodies, |body, _| {
        if let Drive::Joint { screw, coordinate, multiplier, .. } = assembly.skeleton.bodies[body].drive
            && multiplier != 0.0
        {
            followers.entry(coordinate).or_default().push((screw.angle > 0.0, multiplier.abs()));
        }
    });
    let mut ends = [rest(&robot.joints), rest(&robot.joints)];
    for (&coordinate, followers) in &followers {
        let slowest = followers.iter().map(|follower| follower.1).fold(f64::INFINITY, f64::min);
        let repeats = followers.iter().all(|&(turns, multiplier)| turns && multiplier % slowest == 0.0);
        let (joint, period) = (&robot.joints[coordinate], TAU / slowest * (1.0 + 1e-12));
        [ends[0][coordinate], ends[1][coordinate]] = match joint.limits {
            [low, high] if repeats && (joint.continuous || high - low >= period) => [0.0, period],
            _ if joint.continuous => return None,
            limits => limits,
        };
    }
    // The distance changes no faster than the points of either link move against the other.
    let of = |[a, b]: [usize; 2]| {
        let range =
            |&coordinate: &usize| Range { coordinate, ends: [0, 1].map(|k| ends[k][coordinate]), lever: 0.0 };
        let (mut ranges, whole) =
            (Vec::from_iter(followers.keys().map(range)), Segment::new([&ends[0], &ends[1]], false));
        assembly.skeleton.levers([a, b], assembly.group(a).reach, &whole, |body, speed| {
            if let Drive::Joint { coordinate, multiplier, .. } = body.drive
                && let Some(range) = ranges.iter_mut().find(|range| range.coordinate == coordinate)
            {
                range.lever += speed * multiplier.abs();
            }
        });
        ranges
    };
    let work = |ranges: &Vec<Range>| ranges.iter().map(Range::slack).sum::<f64>();
    [of(bodies), of([bodies[1], bodies[0]])].into_iter().min_by(|a, b| work(a).total_cmp(&work(b)))
}
