//! Joint values, and where they put the links.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rand::RngExt;
use serde::Serialize;

use super::{Robot, names};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::random::generator;
use crate::{Error, Pose, Result, Vector};

/// A joint that moves by itself: not a fixed one, nor one that mimics another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Joint {
    /// The name in the URDF.
    pub name: String,
    /// The least and the greatest value; ±π for a continuous joint.
    pub limits: [f64; 2],
}

/// A `group_state` of an SRDF.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NamedPose {
    /// Its name, after its group's and a `/` if an earlier one has the same.
    pub name: String,
    /// A value for each of the robot's [`joints`](Robot::joints).
    pub joint_values: Vec<f64>,
}

/// How a link hangs from its parent.
#[derive(Debug)]
pub(super) struct Attachment {
    pub name: String,
    pub parent: usize,
    pub origin: Isometry3<f64>,
    pub drive: Option<Drive>,
}

/// A motion by `multiplier * value + offset`, where the value is that of `joint`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drive {
    pub axis: Vector,
    pub slides: bool,
    /// Whether the joint is floating or planar, and so has motions that no pose gives it.
    pub is_loose: bool,
    /// `None` if it mimics a fixed joint.
    pub joint: Option<usize>,
    pub multiplier: f64,
    pub offset: f64,
}

/// A turn about a unit `axis` that is the same on every machine.
pub(super) fn turn(axis: Vector, angle: f64) -> UnitQuaternion<f64> {
    let (sine, cosine) = libm::sincos(angle / 2.0);
    UnitQuaternion::new_unchecked(Quaternion::from_parts(cosine, axis * sine))
}

/// Each joint at 0, or at the limit that is nearest to it.
pub(super) fn rest(joints: &[Joint]) -> Vec<f64> {
    joints.iter().map(|Joint { limits: [low, high], .. }| 0f64.clamp(*low, *high)).collect()
}

impl Robot {
    /// The joint values that `text` gives: a named pose, a value for each joint, or `JOINT=VALUE`s, with
    /// commas between. A joint that is left out stands at 0, or at the limit that is nearest to it.
    pub fn joint_values(&self, text: &str) -> Result<Vec<f64>> {
        if let Some(pose) = self.named_poses().iter().find(|pose| pose.name == text) {
            return Ok(pose.joint_values.clone());
        }
        let number = |field: &str| {
            field.trim().parse().map_err(|_| Error::Invalid(format!("`{field}` is not a number")))
        };
        let mut values = rest(&self.joints);
        if text.contains('=') {
            for field in text.split(',') {
                let wrong = || Error::Invalid(format!("`{field}` is not JOINT=VALUE"));
                let (name, value) = field.rsplit_once('=').ok_or_else(wrong)?;
                let known = self.joints.iter().map(|joint| joint.name.as_str());
                values[names::find("moving joint", name.trim(), known)?] = number(value)?;
            }
        } else if text.contains(',') || number(text).is_ok() {
            values = text.split(',').map(number).collect::<Result<_>>()?;
        } else if !text.is_empty() {
            let known = self.named_poses().iter().map(|pose| pose.name.as_str());
            let hint = if self.semantics.srdf.is_none() { "; names come from an SRDF" } else { "" };
            return Err(Error::Invalid(names::unknown("pose", text, known) + hint));
        }
        self.link_poses(&values).map(|_| values)
    }

    /// Each link's frame in the root's, for one value for each of the [`joints`](Self::joints).
    pub fn link_poses(&self, values: &[f64]) -> Result<Vec<Pose>> {
        let (given, count) = (values.len(), self.joints.len());
        ensure!(given == count, "the pose has {given} values, but the robot has {count} moving joints");
        ensure!(
            values.iter().all(|value| value.abs() <= MAX_COORDINATE),
            "a joint's value is not a number within ±{MAX_COORDINATE:e}"
        );
        Ok(self.place(values))
    }

    pub(super) fn place(&self, values: &[f64]) -> Vec<Pose> {
        let mut frames: Vec<Pose> = Vec::with_capacity(self.links.len());
        for link in &self.links {
            frames.push(link.attachment.as_ref().map_or_else(Pose::identity, |attachment| {
                let mut frame = frames[attachment.parent].isometry() * attachment.origin;
                if let Some(Drive { axis, slides, joint, multiplier, offset, .. }) = attachment.drive {
                    let value = joint.map_or(0.0, |joint| values[joint]) * multiplier + offset;
                    match slides {
                        true => frame.translation.vector += frame.rotation * axis * value,
                        false => frame.rotation *= turn(axis, value),
                    }
                }
                Pose::unchecked(frame)
            }));
        }
        frames
    }

    /// Pose `index` of a uniform sample within the limits.
    pub(super) fn random_pose(&self, seed: u64, index: usize) -> Vec<f64> {
        let mut rng = generator(seed, index as u64);
        let value = |Joint { limits: [low, high], .. }: &Joint| low + (high - low) * rng.random::<f64>();
        self.joints.iter().map(value).collect()
    }

    /// The parent of `link`, its parent, and so on up to the root.
    pub(super) fn ancestors(&self, link: usize) -> impl Iterator<Item = usize> {
        let parent = |link: &usize| Some(self.links[*link].attachment.as_ref()?.parent);
        std::iter::successors(parent(&link), parent)
    }

    /// The frame of `link` in that of `other`, to which it is fixed.
    pub(super) fn offset(&self, link: usize, other: usize) -> Isometry3<f64> {
        let in_body = |link: usize| {
            let below = std::iter::once(link).chain(self.ancestors(link));
            let below = below.take_while(|&above| above != self.links[link].body);
            below
                .filter_map(|above| self.links[above].attachment.as_ref())
                .fold(Isometry3::identity(), |frame, attachment| attachment.origin * frame)
        };
        if link == other { Isometry3::identity() } else { in_body(other).inv_mul(&in_body(link)) }
    }
}
