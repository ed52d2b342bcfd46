//! Joints: their limits, and how each moves its child link.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use serde::Serialize;

use crate::Vector;

/// A joint that moves by itself: not a fixed one, nor one that mimics another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Joint {
    /// The name in the URDF.
    pub name: String,
    /// The least and the greatest value; ±π for a continuous joint.
    pub limits: [f64; 2],
    /// Whether it can move without end, so that the limits only mark one turn, or 2 m of a slide.
    pub continuous: bool,
}

impl Joint {
    /// Whether `value` is within the limits, or passes one only by rounding.
    #[doc(hidden)]
    pub fn admits(&self, value: f64) -> bool {
        self.continuous || (self.limits[0] - 1e-9..=self.limits[1] + 1e-9).contains(&value)
    }
}

/// A `group_state` of an SRDF.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NamedPose {
    /// Its name, after its group's and a `/` if an earlier one has the same.
    pub name: String,
    /// A value for each of the robot's [`joints`](super::Robot::joints).
    pub joint_values: Vec<f64>,
}

/// The joint between a link and its parent. A fixed one has no motion.
#[derive(Debug)]
pub(super) struct ParentJoint {
    pub name: String,
    pub parent: usize,
    pub origin: Isometry3<f64>,
    pub motion: Option<JointMotion>,
}

/// A rotation about `axis` or a translation along it, by `multiplier * value + offset`. The value is that of
/// the independent `joint`: this one, or the one that it mimics.
#[derive(Clone, Copy, Debug)]
pub(super) struct JointMotion {
    pub axis: Vector,
    pub is_prismatic: bool,
    /// Whether the joint is floating or planar, and so has motions that no pose gives it.
    pub is_floating: bool,
    /// `None` if it mimics a fixed joint.
    pub joint: Option<usize>,
    pub multiplier: f64,
    pub offset: f64,
}

/// The rotation about a unit `axis`. libm's sines make it the same on every machine.
pub(super) fn axis_angle(axis: Vector, angle: f64) -> UnitQuaternion<f64> {
    let (sine, cosine) = libm::sincos(angle / 2.0);
    UnitQuaternion::new_unchecked(Quaternion::from_parts(cosine, axis * sine))
}

/// Each joint at 0, or at the limit that is nearest to it.
pub(super) fn rest(joints: &[Joint]) -> Vec<f64> {
    joints.iter().map(|Joint { limits: [low, high], .. }| 0f64.clamp(*low, *high)).collect()
}
