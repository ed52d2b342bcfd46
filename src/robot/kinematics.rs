//! Forward kinematics: from joint values to the poses of the links.

use nalgebra::{Isometry3, Matrix6xX};
use rand::RngExt;

use super::joints::{Joint, JointMotion, axis_angle, rest};
use super::{Robot, names};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::random::generator;
use crate::{Error, Pose, Result};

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
                values[self.joint_index(name.trim())?] = number(value)?;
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

    /// The place among the [`joints`](Self::joints) of the one with this name.
    pub fn joint_index(&self, name: &str) -> Result<usize> {
        let known = self.joints.iter().map(|joint| joint.name.as_str());
        known.clone().position(|other| other == name).ok_or_else(|| {
            let joint =
                self.links.iter().flat_map(|link| &link.parent_joint).find(|joint| joint.name == name);
            let unknown = names::unknown("moving joint", name, known);
            Error::Invalid(match joint.map(|joint| joint.motion) {
                None => unknown,
                Some(Some(JointMotion { is_floating: true, .. })) => {
                    format!("the joint `{name}` takes a pose as the base, not a value")
                }
                Some(Some(JointMotion { joint: Some(leader), .. })) => {
                    format!("the joint `{name}` mimics `{}`: give that one's value", self.joints[leader].name)
                }
                Some(_) => format!("the joint `{name}` is fixed, and takes no value"),
            })
        })
    }

    /// Each link's frame in the root's, for one value for each of the [`joints`](Self::joints).
    #[doc(alias = "forward_kinematics")]
    pub fn link_poses(&self, values: &[f64]) -> Result<Vec<Pose>> {
        let (given, count) = (values.len(), self.joints.len());
        ensure!(given == count, "the pose has {given} values, but the robot has {count} moving joints");
        ensure!(
            values.iter().all(|value| value.abs() <= MAX_COORDINATE),
            "a joint's value is not a number within ±{MAX_COORDINATE:e}"
        );
        Ok(self.forward_kinematics(values))
    }

    /// The velocity of the origin of the link with this index, then its angular velocity, in the root's axes: a
    /// column for each of the [`joints`](Self::joints). A joint's column includes those that mimic it.
    pub fn jacobian(&self, values: &[f64], link: usize) -> Result<Matrix6xX<f64>> {
        let (frames, count) = (self.link_poses(values)?, self.links.len());
        ensure!(link < count, "there is no link {link}: the robot has {count}");
        let mut jacobian = Matrix6xX::zeros(self.joints.len());
        for above in std::iter::once(link).chain(self.ancestors(link)) {
            if let Some(JointMotion { axis, is_prismatic, joint: Some(joint), multiplier, .. }) =
                self.links[above].parent_joint.as_ref().and_then(|joint| joint.motion)
            {
                let axis = frames[above].rotation() * axis * multiplier;
                let lever = frames[link].translation() - frames[above].translation();
                let [linear, angular] =
                    if is_prismatic { [axis, axis * 0.0] } else { [axis.cross(&lever), axis] };
                let mut column = jacobian.column_mut(joint);
                column += nalgebra::Vector6::from_iterator(linear.iter().chain(&angular).copied());
            }
        }
        Ok(jacobian)
    }

    /// [`Self::link_poses`] for values that are known to be valid.
    pub(super) fn forward_kinematics(&self, values: &[f64]) -> Vec<Pose> {
        let mut frames: Vec<Pose> = Vec::with_capacity(self.links.len());
        for link in &self.links {
            frames.push(link.parent_joint.as_ref().map_or_else(Pose::identity, |parent_joint| {
                let mut frame = frames[parent_joint.parent].isometry() * parent_joint.origin;
                if let Some(JointMotion { axis, is_prismatic, joint, multiplier, offset, .. }) =
                    parent_joint.motion
                {
                    let value = joint.map_or(0.0, |joint| values[joint]) * multiplier + offset;
                    match is_prismatic {
                        true => frame.translation.vector += frame.rotation * axis * value,
                        false => frame.rotation *= axis_angle(axis, value),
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
        let parent = |link: &usize| Some(self.links[*link].parent_joint.as_ref()?.parent);
        std::iter::successors(parent(&link), parent)
    }

    /// The frame of `link` in that of `other`, to which it is fixed.
    pub(super) fn relative_frame(&self, link: usize, other: usize) -> Isometry3<f64> {
        let in_body = |link: usize| {
            let below = std::iter::once(link).chain(self.ancestors(link));
            let below = below.take_while(|&above| above != self.links[link].body);
            below
                .filter_map(|above| self.links[above].parent_joint.as_ref())
                .fold(Isometry3::identity(), |frame, parent_joint| parent_joint.origin * frame)
        };
        if link == other { Isometry3::identity() } else { in_body(other).inv_mul(&in_body(link)) }
    }
}
