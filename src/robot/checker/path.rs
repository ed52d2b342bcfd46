//! Paths through joint space.

use std::borrow::Cow;

use nalgebra::UnitQuaternion;

use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::motion::Screw;
use crate::motion::product::Rate;
use crate::{Pose, Result};

/// A path through poses at evenly spaced times from 0 to 1. Many poses are given one after another in one
/// slice, with `width` values each.
///
/// A continuous joint goes as far as its values say, so from 3 to -3 it takes the long way. A moving base turns
/// by the least angle from each pose to the next, at a steady rate, and its velocities count only for x, y and z.
#[derive(Clone, Debug)]
pub struct JointPath<'a> {
    poses: Poses<'a>,
    velocities: Option<Cow<'a, [f64]>>,
}

#[derive(Clone, Copy, Debug)]
enum Poses<'a> {
    Two([&'a [f64]; 2]),
    Rows { values: &'a [f64], width: usize },
}

impl<'a> JointPath<'a> {
    /// Straight from one pose to another.
    pub fn edge(from: &'a [f64], to: &'a [f64]) -> Self {
        Self { poses: Poses::Two([from, to]), velocities: None }
    }

    /// Straight from each pose to the next.
    pub fn straight(poses: &'a [f64], width: usize) -> Result<Self> {
        ensure!(width == 0 || !poses.is_empty(), "a path needs at least one pose");
        ensure!(
            poses.len().is_multiple_of(width),
            "a path has {} values, which are no whole number of poses of {width}",
            poses.len()
        );
        Ok(Self { poses: Poses::Rows { values: poses, width }, velocities: None })
    }

    /// The cubic Hermite spline that has these `velocities` at the poses, per unit of the whole path's time.
    pub fn cubic(poses: &'a [f64], velocities: &'a [f64], width: usize) -> Result<Self> {
        let (given, count) = (velocities.len(), poses.len());
        ensure!(given == count, "a path has {count} values, but {given} velocities");
        Ok(Self { velocities: Some(velocities.into()), ..Self::straight(poses, width)? })
    }

    /// The natural cubic spline: its acceleration is continuous, and 0 at both ends.
    pub fn spline(poses: &'a [f64], width: usize) -> Result<Self> {
        let path = Self::straight(poses, width)?;
        let last = path.count() - 1;
        // With unit spacing, v[i-1] + 4 v[i] + v[i+1] = 3 (q[i+1] - q[i-1]); each end has 2 for 4, and one
        // neighbour. This is the Thomas algorithm, for all joints at once.
        let (mut velocities, mut factors) = (vec![0.0; poses.len()], vec![0.0; last + 1]);
        for row in 0..=last {
            let (before, after) = (row.saturating_sub(1), last.min(row + 1));
            let diagonal = if row == 0 || row == last { 2.0 } else { 4.0 };
            factors[row] = 1.0 / (diagonal - factors[before]);
            for k in 0..width {
                let rise = 3.0 * last as f64 * (poses[after * width + k] - poses[before * width + k]);
                velocities[row * width + k] = (rise - velocities[before * width + k]) * factors[row];
            }
        }
        for index in (0..last * width).rev() {
            velocities[index] -= factors[index / width] * velocities[index + width];
        }
        Ok(Self { velocities: Some(velocities.into()), ..path })
    }

    /// The number of poses.
    fn count(&self) -> usize {
        match self.poses {
            Poses::Two(_) => 2,
            Poses::Rows { values, width } => values.len().checked_div(width).unwrap_or(1),
        }
    }

    fn pose(&self, index: usize) -> &'a [f64] {
        match self.poses {
            Poses::Two(poses) => poses[index],
            Poses::Rows { values, width } => &values[index * width..][..width],
        }
    }

    /// A path of one pose has one segment, which goes nowhere.
    pub(super) fn segments(&self) -> usize {
        (self.count() - 1).max(1)
    }

    /// Checks each pose with `check`, and the velocities.
    pub(super) fn check(&self, check: impl Fn(&[f64]) -> Result<()>) -> Result<()> {
        for index in 0..self.count() {
            check(self.pose(index))
                .map_err(|error| crate::Error::Invalid(format!("pose {index}: {error}")))?;
        }
        ensure!(
            self.velocities
                .iter()
                .flat_map(|all| all.iter())
                .all(|velocity| velocity.abs() <= MAX_COORDINATE),
            "a velocity is not a number within ±{MAX_COORDINATE:e}"
        );
        Ok(())
    }

    /// For a path that is checked. With `has_base`, the last seven values of a pose are the base's.
    pub(super) fn segment(&self, index: usize, has_base: bool) -> Segment<'_> {
        let ends = [index, (index + 1).min(self.count() - 1)];
        let mut segment = Segment::new(ends.map(|end| self.pose(end)), has_base);
        let (width, all) = (segment.poses[0].len(), self.velocities.as_ref().filter(|_| self.count() > 1));
        segment.velocities = all.map(|all| ends.map(|end| &all[end * width..][..width]));
        segment.duration = 1.0 / self.segments() as f64;
        segment
    }
}

/// The part of a path between two poses, with a time of its own from 0 to 1.
pub(super) struct Segment<'a> {
    poses: [&'a [f64]; 2],
    velocities: Option<[&'a [f64]; 2]>,
    /// In the path's time.
    duration: f64,
    /// A moving base's orientation at the start, and its turn in its own frame.
    pub orientation: UnitQuaternion<f64>,
    pub turn: Screw,
}

impl<'a> Segment<'a> {
    /// Straight between two poses that are checked.
    #[inline]
    pub fn new(poses: [&'a [f64]; 2], has_base: bool) -> Self {
        let (mut orientation, mut turn) = (UnitQuaternion::identity(), Screw::STILL);
        if has_base {
            let [from, to] = poses.map(|pose| Pose::new(&pose[pose.len() - 7..]).unwrap_or_default());
            orientation = from.isometry().rotation;
            let Screw { axis, angle, .. } = Screw::between(&from, &to);
            turn = Screw { axis: from.rotation().tr_mul(&axis), angle, ..Screw::STILL };
        }
        Self { poses, velocities: None, duration: 1.0, orientation, turn }
    }

    /// One coordinate at `time`, and its rate.
    #[inline(always)]
    pub fn coordinate(&self, index: usize, time: f64) -> (f64, Rate) {
        let (start, rise) = (self.poses[0][index], self.poses[1][index] - self.poses[0][index]);
        let Some([first, second]) = self.velocities else { return (start + rise * time, Rate::steady(rise)) };
        let (first, second) = (first[index] * self.duration, second[index] * self.duration);
        let (square, cube) = (3.0 * rise - 2.0 * first - second, first + second - 2.0 * rise);
        // The rate is a quadratic that lies within its three Bézier points, and the acceleration is linear.
        let rate = Rate {
            now: first + (2.0 * square + 3.0 * cube * time) * time,
            speed: first.abs().max((first + square).abs()).max(second.abs()),
            acceleration: 2.0 * square.abs().max((square + 3.0 * cube).abs()),
        };
        (start + (first + (square + cube * time) * time) * time, rate)
    }
}
