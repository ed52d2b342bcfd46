//! The multi-start search for the penetration depth: it slides from a few likely exits, and from free probes
//! all around.
//!
//! Its constants trade time for length. No guarantee rests on them.

use std::f64::consts::{SQRT_2, TAU};

use super::obstacle::CSpaceObstacle;
use super::slide::{FINE, ROUGH, slide};
use crate::Vector;

/// Directions with a greater cosine, about 14 degrees apart, lead to the same optimum as a rule.
const SAME_DIRECTION: f64 = 0.97;

/// A start beyond this many times the best length is not worth a slide.
const REACH: f64 = 1.4;

/// This fraction of the probes is shorter than the best translation. The others are longer, since a free region
/// that narrows towards the origin is easier to hit where it is wide.
const SHORT_PROBES: f64 = 0.4;

/// Just short of the best length.
const JUST_SHORT: f64 = 0.995;

pub(super) struct DepthSearch<'a> {
    obstacle: &'a CSpaceObstacle<'a>,
    /// Where each slide began and ended.
    visited: Vec<Vector>,
    best: Vector,
    lower_bound: f64,
}

impl<'a> DepthSearch<'a> {
    /// Slides from a first free translation.
    pub fn new(obstacle: &'a CSpaceObstacle<'a>, start: Vector, lower_bound: f64) -> Self {
        let mut search = Self { obstacle, visited: Vec::new(), best: start, lower_bound };
        search.slide_from(start);
        search
    }

    /// The length beyond which a start is of no use.
    pub fn reach(&self) -> f64 {
        REACH * self.best.norm()
    }

    /// The optimality gap: the fraction of the best length that lies above the lower bound.
    pub fn relative_gap(&self) -> f64 {
        (1.0 - (self.lower_bound + self.obstacle.touching_depth()) / self.best.norm()).max(0.0)
    }

    pub fn slide_from(&mut self, start: Vector) {
        let end = slide(self.obstacle, &start, ROUGH, self.best.norm());
        self.visited.extend([start, end]);
        if end.norm() < self.best.norm() {
            self.best = end;
        }
    }

    fn is_known(&self, at: &Vector) -> bool {
        self.visited.iter().any(|known| known.dot(at) > SAME_DIRECTION * known.norm() * at.norm())
    }

    /// Slides from the exit along a unit `direction`, if that is short enough to have a chance.
    pub fn try_direction(&mut self, direction: &Vector) {
        if !self.is_known(direction)
            && let Some(exit) = self.obstacle.exit(
                &(direction * self.lower_bound),
                direction,
                self.reach() - self.lower_bound,
            )
        {
            self.slide_from(exit);
        }
    }

    /// Tests translations in at most `most` directions, at about the best length so far. A free one that
    /// is longer than the best may still lead to a shorter, so the most promising get a slide too.
    pub fn probe(&mut self, most: usize) {
        let probe_budget = |search: &Self| {
            most as f64 * (search.relative_gap() + 4.0 * search.relative_gap().powi(2)).min(1.0)
        };
        let mut candidates = Vec::new();
        for index in 0..most {
            // Free probes cost the most, and where they abound the way out is not narrow.
            if index as f64 >= probe_budget(self) || candidates.len() > most / 8 {
                break;
            }
            let (direction, length) = (direction(index), self.best.norm());
            let factor = match (0.5 + index as f64 * SQRT_2).fract() / SHORT_PROBES {
                depth if depth < 1.0 => JUST_SHORT - 0.7 * depth * self.relative_gap(),
                _ if self.is_known(&direction) => JUST_SHORT,
                _ => 1.15 + 0.25 * self.relative_gap(),
            };
            let at = direction * (factor * length);
            if at.norm() > self.lower_bound && self.obstacle.is_free(&at) {
                let contact = self.obstacle.advance(&at, &Vector::zeros(), &[]).0;
                match if self.obstacle.encloses(&contact) { at } else { contact } {
                    candidate if candidate.norm() < length => self.slide_from(candidate),
                    candidate => candidates.push(candidate),
                }
            }
        }
        candidates.sort_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
        let mut slides = 8 + probe_budget(self) as usize / 128;
        for candidate in candidates {
            if slides > 0 && !self.is_known(&candidate) && candidate.norm() < self.reach() {
                self.slide_from(candidate);
                slides -= 1;
            }
        }
    }

    /// The best translation, slid to the end.
    pub fn finish(self) -> Vector {
        slide(self.obstacle, &self.best, FINE, f64::INFINITY)
    }
}

/// A low-discrepancy sequence of unit vectors. Its steps are the inverse powers of the root of x³ = x + 1.
fn direction(index: usize) -> Vector {
    let [height, turn] =
        [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step| (0.5 + step * index as f64).fract());
    let (z, (sine, cosine)) = (2.0 * height - 1.0, libm::sincos(TAU * turn));
    let radius = (1.0 - z * z).sqrt();
    Vector::new(radius * cosine, radius * sine, z)
}
