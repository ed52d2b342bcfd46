//! A seeded sequence of random poses that remembers which are free for the shapes.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::robot::sphere_checker::SphereChecker;
use crate::robot::{Checker, Robot};

/// Poses are taken this many at a time.
pub(super) const BATCH: usize = 500;

pub(super) struct PoseSample<'a> {
    robot: &'a Robot,
    pub scene: Option<&'a Checker>,
    seed: u64,
    /// For each pose.
    pub is_free: Vec<OnceLock<bool>>,
}

impl<'a> PoseSample<'a> {
    pub fn new(robot: &'a Robot, scene: Option<&'a Checker>, seed: u64, count: usize) -> Self {
        Self { robot, scene, seed, is_free: vec![OnceLock::new(); count] }
    }

    pub fn pose(&self, index: usize) -> Vec<f64> {
        self.robot.random_pose(self.seed, index)
    }

    /// The number of free poses among the first `count`.
    pub fn count_free(&self, checker: &SphereChecker<'_>, count: usize) -> usize {
        let is_free = |index| checker.at(&self.pose(index), self.scene).is_free();
        (0..count)
            .into_par_iter()
            .filter(|&index| *self.is_free[index].get_or_init(|| is_free(index)))
            .count()
    }

    /// Whether the spheres block at most this `fraction` of the free ones.
    pub fn blocks_at_most(&self, checker: &SphereChecker<'_>, fraction: f64) -> bool {
        let count = self.is_free.len();
        let (allowed, mut blocked) = (fraction * self.count_free(checker, count) as f64, 0);
        let is_blocked = |&index: &usize| {
            self.is_free[index].get() == Some(&true)
                && !checker.at(&self.pose(index), self.scene).blocking().is_empty()
        };
        (0..count).step_by(BATCH).all(|start| {
            blocked += (start..count.min(start + BATCH)).into_par_iter().filter(is_blocked).count();
            blocked as f64 <= allowed
        })
    }
}
