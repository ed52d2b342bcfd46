//! Moves of a free frame that keep it free, since each is a step of [`Cloth::advance`](crate::cloth::Cloth::advance).

use super::problem::{Checked, crossings};
use super::projection::{excess_strain, is_torn, limit_strain};
use super::task::Task;
use crate::cloth::{AdvanceOptions, Positions, SweepOptions};
use crate::error::ensure;
use crate::mesh::Sets;
use crate::{Point, Result};

/// With no thickness, steps keep this fraction of the median height of the triangles.
const STEP_GAP: f64 = 0.02;

/// The most steps that settle a frame, and the most in a row that open no gap to the thickness.
const STEPS: usize = 40;
const IDLE_STEPS: usize = 8;

/// Stretch is taken out for as long as a step lessens it by this fraction.
const LEAST_GAIN: f64 = 0.05;

impl Task<'_> {
    /// A frame near the given one that is reached from a `free` one.
    pub(super) fn follow(&mut self, free: &Positions) -> Result<Vec<Point>> {
        let (problem, surface) = (self.problem, &self.problem.surface);
        let found = crossings(self.cloth, free.clone())?;
        let advice = if found.seam_pairs > 0 {
            "if its faces touch along a seam, weld them"
        } else {
            "see `cloth check`"
        };
        ensure!(found.is_free(), "the frame to start from is not free: {advice}");
        let straight = problem.options.straight;
        if problem.before.is_free() && (!straight || self.is_step_free(free, &surface.given)?) {
            let at = self.settle(surface.given.clone())?;
            return if straight { self.straighten(free, at) } else { Ok(at) };
        }
        let reached = self.reach(free, &surface.given)?;
        let at = match reached {
            Some(at) if excess_strain(surface, &at) == 0.0 => at,
            _ => self.rescue(free, reached)?,
        };
        if straight { self.straighten(free, at) } else { Ok(at) }
    }

    /// For a path that stretched the cloth, or did not arrive. A body that is pressed deep into another is flattened
    /// on the way. Untangling bends it instead, and so gives a better goal.
    fn rescue(&mut self, free: &Positions, reached: Option<Vec<Point>>) -> Result<Vec<Point>> {
        let (problem, surface) = (self.problem, &self.problem.surface);
        let unaided = self.unaided()?.at;
        let is_unaided_free = self.is_free(&unaided)?;
        let second = if is_unaided_free { self.reach(free, &unaided)? } else { None };
        let is_torn = |at: &[Point]| is_torn(surface, at);
        Ok(match reached.into_iter().chain(second).min_by_key(|at| excess_strain(surface, at).to_bits()) {
            Some(at)
                if is_unaided_free && is_torn(&at) && !is_torn(&unaided) && !problem.options.straight =>
            {
                unaided
            }
            Some(at) => at,
            // Obstacles or pinned vertices leave no path. The free frame itself is the last resort.
            None if !is_unaided_free && self.is_free(free.cloth)? => {
                problem.with_obstacles(free.cloth.to_vec())
            }
            None => unaided,
        })
    }

    /// The settled end of a path from a free frame towards `wanted`, unless the cloth is crushed on the way.
    fn reach(&mut self, free: &Positions, wanted: &[Point]) -> Result<Option<Vec<Point>>> {
        let Some(options) = self.advance_options() else { return Ok(None) };
        let step = self.cloth.advance(free.clone(), self.problem.positions(wanted), &options)?;
        // A path may enter an open obstacle through one of its holes.
        if step.crushed.is_some() || !self.is_free(&step.end.cloth)? {
            return Ok(None);
        }
        let at = self.without_needless_gaps(self.problem.with_obstacles(step.end.cloth), &options)?;
        self.record(&at);
        self.settle(at).map(Some)
    }

    /// A step opens every narrow gap, even with no thickness. This puts back each connected part of the moved
    /// vertices that has no crossing, and has moved no further than that explains.
    fn without_needless_gaps(&mut self, at: Vec<Point>, step: &AdvanceOptions) -> Result<Vec<Point>> {
        let (problem, surface) = (self.problem, &self.problem.surface);
        let Some(gap) = step.thickness.filter(|_| problem.options.thickness == 0.0) else { return Ok(at) };
        let distance = |vertex: usize| (at[vertex] - surface.given[vertex]).norm();
        let (mut parts, mut is_needed) = (Sets::new(at.len()), vec![false; at.len()]);
        for [a, b] in surface.edges.iter().map(|edge| edge.ends.map(|end| end as usize)) {
            if distance(a) > 0.0 && distance(b) > 0.0 {
                parts.join(a, b, false);
            }
        }
        let crossed =
            problem.before.faces().flat_map(|face| surface.corners(face)).map(|vertex| vertex as usize);
        let far = (0..at.len()).filter(|&vertex| distance(vertex) > 2.0 * gap);
        crossed.chain(far).for_each(|vertex| is_needed[parts.find(vertex).0] = true);
        let place = |vertex| if is_needed[parts.find(vertex).0] { at[vertex] } else { surface.given[vertex] };
        let restored = Vec::from_iter((0..at.len()).map(place));
        Ok(if restored != at && self.is_free(&restored)? { restored } else { at })
    }

    /// A free frame near `at` that each vertex reaches on one straight line, or else `at` itself.
    fn straighten(&mut self, free: &Positions, at: Vec<Point>) -> Result<Vec<Point>> {
        if self.is_step_free(free, &at)? {
            return Ok(at);
        }
        let Some(options) = self.advance_options() else { return Ok(at) };
        Ok(match self.cloth.advance_straight([free, &self.problem.positions(&at)], &options)? {
            Some(end) if self.is_free(&end)? => self.problem.with_obstacles(end),
            _ => at,
        })
    }

    /// Untangles the given frame, and settles it if that frees it.
    pub(super) fn unaided(&mut self) -> Result<Checked> {
        let best = self.untangle(self.problem.start(self.cloth))?;
        if best.faults() > 0 { Ok(best) } else { Ok(Checked { at: self.settle(best.at)?, ..best }) }
    }

    /// Opens gaps to the thickness, and takes out stretch for as long as that gains.
    fn settle(&mut self, mut at: Vec<Point>) -> Result<Vec<Point>> {
        let (problem, surface) = (self.problem, &self.problem.surface);
        let (mut excess, mut too_near) = (excess_strain(surface, &at), self.count_too_near(&at)?);
        let (mut relaxes, mut fewest, mut last_gain) = (excess > 0.0, too_near, 0);
        for step in 0..STEPS {
            let widens = too_near > 0 && step <= last_gain + IDLE_STEPS;
            if !(relaxes || widens) || !self.begin_round("settling", step, STEPS)? {
                break;
            }
            let (mut wanted, Some(mut options)) = (at.clone(), self.advance_options()) else { break };
            limit_strain(surface, &mut wanted);
            if too_near == 0 {
                // No gap needs opening, so what is still where it was given stays there.
                let vertices = options.inverse_masses.iter_mut().zip(wanted.iter().zip(&surface.given));
                vertices
                    .filter(|(_, (now, given))| now == given)
                    .for_each(|(inverse_mass, _)| *inverse_mass = 0.0);
            }
            let end =
                self.cloth.advance(problem.positions(&at), problem.positions(&wanted), &options)?.end.cloth;
            let Some(next) = problem.check(self.cloth, problem.with_obstacles(end))? else { break };
            let (next_excess, next_too_near) =
                (excess_strain(surface, &next.at), self.count_too_near(&next.at)?);
            relaxes = next_excess > 0.0 && next_excess < (1.0 - LEAST_GAIN) * excess;
            if next.faults() > 0 || too_near == 0 && (next_too_near > 0 || next_excess > excess) {
                break;
            }
            (at, excess, too_near) = (next.at, next_excess, next_too_near);
            self.record(&at);
            if too_near < fewest {
                (fewest, last_gain) = (too_near, step);
            }
        }
        Ok(at)
    }

    /// It is `None` if most faces have no area, so that there is no gap that a step could keep.
    fn advance_options(&self) -> Option<AdvanceOptions> {
        let (surface, options) = (&self.problem.surface, self.problem.options);
        let gap = STEP_GAP * self.cloth.rest.median_height(&self.cloth.objects);
        (gap > 0.0).then(|| AdvanceOptions {
            thickness: Some(if options.thickness > 0.0 { options.thickness } else { gap }),
            inverse_masses: surface.inverse_masses[..surface.cloth_vertices].to_vec(),
            progress: options.progress.clone(),
            ..Default::default()
        })
    }

    fn is_free(&mut self, at: &[Point]) -> Result<bool> {
        Ok(crossings(self.cloth, self.problem.positions(at))?.is_free())
    }

    /// Whether an exact sweep from `free` to `at` finds no contact.
    pub(super) fn is_step_free(&mut self, free: &Positions, at: &[Point]) -> Result<bool> {
        let options = SweepOptions {
            first: true,
            progress: self.problem.options.progress.clone(),
            ..Default::default()
        };
        Ok(self.cloth.sweep(free.clone(), self.problem.positions(at), &options)?.first.is_none())
    }

    pub(super) fn count_too_near(&mut self, at: &[Point]) -> Result<usize> {
        let (at, options) = (self.problem.positions(at), self.problem.options);
        match options.thickness {
            0.0 => Ok(0),
            thickness => self.cloth.count_too_near(&at, thickness, &options.progress),
        }
    }
}
