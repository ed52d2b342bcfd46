//! The positions at the end of a leg, while they are being sought.

use crate::cloth::pairs::{Candidate, Paths};
use crate::{Point, Vector};

pub(super) struct Trial<'a> {
    /// Of all objects. The cloth ends at `cloth` instead.
    pub paths: Paths<'a>,
    pub cloth: &'a mut [Point],
    /// Empty if all are 1.
    pub inverse_masses: &'a [f64],
}

impl Trial<'_> {
    #[inline(always)]
    pub fn end(&self, vertex: u32) -> Point {
        *self.cloth.get(vertex as usize).unwrap_or_else(|| &self.paths.end[vertex as usize])
    }

    #[inline(always)]
    pub fn travel(&self, vertex: u32) -> Vector {
        self.end(vertex) - self.paths.start[vertex as usize]
    }

    /// 0 for a vertex that is pinned or belongs to an obstacle.
    #[inline(always)]
    pub fn inverse_mass(&self, vertex: u32) -> f64 {
        let otherwise = if (vertex as usize) < self.cloth.len() { 1.0 } else { 0.0 };
        self.inverse_masses.get(vertex as usize).copied().unwrap_or(otherwise)
    }

    #[inline(always)]
    pub fn corners(&self, pair: &Candidate) -> [[Point; 4]; 2] {
        [self.paths.corners(pair)[0], pair.corners.map(|vertex| self.end(vertex))]
    }
}
