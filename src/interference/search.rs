//! The search for a short translation: slides from a few likely exits, and from probes all around.
//!
//! Its constants trade time for length. No guarantee rests on them.

use std::f64::consts::{SQRT_2, TAU};

use super::obstacle::Obstacle;
use super::slide::slide;
use crate::Vector;
use crate::geometry::tolerance::TOUCHING_MARGINS;

/// A slide ends when a round gains less than this share of the length: for each start, and for the best.
const ROUGH: f64 = 2e-3;
const FINE: f64 = 1e-4;

/// Directions with a greater cosine, about 14 degrees apart, lead to the same optimum as a rule.
const SAME_WAY: f64 = 0.97;

/// A start beyond this many times the best length is not worth a slide.
const REACH: f64 = 1.4;

/// This share of the probes looks for pockets short of the best length. The rest look beyond it, where
/// the mouth of a better way out is wider than its end.
const INNER_SHARE: f64 = 0.4;

/// Just short of the best length.
const JUST_SHORT: f64 = 0.995;

pub(super) struct Search<'a> {
    obstacle: &'a Obstacle<'a>,
    /// Where each slide began and ended.
    visited: Vec<Vector>,
    best: Vector,
    lower_bound: f64,
}

impl<'a> Search<'a> {
    /// Slides from a first free translation.
    pub fn new(obstacle: &'a Obstacle<'a>, start: Vector, lower_bound: f64) -> Self {
        let mut search = Self { obstacle, visited: Vec::new(), best: start, lower_bound };
        search.slide_from(start);
        search
    }

    /// The length beyond which a start is of no use.
    pub fn reach(&self) -> f64 {
        REACH * self.best.norm()
    }

    /// The share of the best length that the bound leaves open to gain.
    pub fn doubt(&self) -> f64 {
        (1.0 - (self.lower_bound + TOUCHING_MARGINS * self.obstacle.margin) / self.best.norm()).max(0.0)
    }

    pub fn slide_from(&mut self, start: Vector) {
        let end = slide(self.obstacle, &start, ROUGH, self.best.norm());
        self.visited.extend([start, end]);
        if end.norm() < self.best.norm() {
            self.best = end;
        }
    }

    fn is_known(&self, at: &Vector) -> bool {
        self.visited.iter().any(|known| known.dot(at) > SAME_WAY * known.norm() * at.norm())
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
        let effort = |search: &Self| most as f64 * (search.doubt() + 4.0 * search.doubt().powi(2)).min(1.0);
        let mut leads = Vec::new();
        for index in 0..most {
            // Free probes cost the most, and where they abound the way out is not narrow.
            if index as f64 >= effort(self) || leads.len() > most / 8 {
                break;
            }
            let (direction, length) = (direction(index), self.best.norm());
            let share = match (0.5 + index as f64 * SQRT_2).fract() / INNER_SHARE {
                depth if depth < 1.0 => JUST_SHORT - 0.7 * depth * self.doubt(),
                _ if self.is_known(&direction) => JUST_SHORT,
                _ => 1.15 + 0.25 * self.doubt(),
            };
            let at = direction * (share * length);
            if at.norm() > self.lower_bound && self.obstacle.is_free(&at) {
                let contact = self.obstacle.advance(&at, &Vector::zeros()).0;
                match if self.obstacle.encloses(&contact) { at } else { contact } {
                    lead if lead.norm() < length => self.slide_from(lead),
                    lead => leads.push(lead),
                }
            }
        }
        leads.sort_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
        let mut slides = 8 + effort(self) as usize / 128;
        for lead in leads {
            if slides > 0 && !self.is_known(&lead) && lead.norm() < self.reach() {
                self.slide_from(lead);
                slides -= 1;
            }
        }
    }

    /// The best translation, slid to the end.
    pub fn finish(self) -> Vector {
        slide(self.obstacle, &self.best, FINE, f64::INFINITY)
    }
}

/// Unit vectors of which any first few are spread evenly. The steps are the inverse powers of the root
/// of x³ = x + 1.
fn direction(index: usize) -> Vector {
    let [height, turn] =
        [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step| (0.5 + step * index as f64).fract());
    let (z, (sine, cosine)) = (2.0 * height - 1.0, libm::sincos(TAU * turn));
    let radius = (1.0 - z * z).sqrt();
    Vector::new(radius * cosine, radius * sine, z)
}
