//! The ways in which a planner decides whether it may take an edge.

use osculate::continuous::SweepOptions;
use osculate::robot::{Checker, JointPath};
use osculate_experiments::Result;

use crate::rrt::{between, distance};

pub struct Validator {
    pub checker: Checker,
    /// The samples for each radian of an edge. Without them the edge is swept.
    pub resolution: Option<f64>,
}

impl Validator {
    pub fn allows_pose(&self, pose: &[f64]) -> Result<bool> {
        Ok(self.checker.collide(pose)?.is_none())
    }

    /// `from` is known to be free.
    pub fn allows_edge(&self, from: &[f64], to: &[f64]) -> Result<bool> {
        match self.resolution {
            Some(resolution) => samples_are_free(&self.checker, [from, to], resolution),
            None => Ok(self.checker.is_free(&JointPath::edge(from, to), &SweepOptions::default())?),
        }
    }
}

/// Tests evenly spaced poses after the first. They are taken from coarse to fine, which finds a collision soonest.
pub fn samples_are_free(checker: &Checker, [from, to]: [&[f64]; 2], resolution: f64) -> Result<bool> {
    let count = (distance(from, to) * resolution).ceil().max(1.0) as usize;
    let mut pose = Vec::with_capacity(from.len());
    for stride in (0..=count.ilog2()).rev().map(|level| 1 << level) {
        for back in (stride..count).step_by(2 * stride).chain((2 * stride > count).then_some(0)).rev() {
            pose.clear();
            pose.extend(between(to, from, back as f64 / count as f64));
            if checker.collide(&pose)?.is_some() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
