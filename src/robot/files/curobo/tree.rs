//! The part of a robot that cuRobo loads: its base link, and the chains from there to the links that it needs.

use crate::robot::Robot;

/// Links in the order in which cuRobo adds them, the base first.
#[derive(Clone)]
pub(super) struct Tree<'a> {
    robot: &'a Robot,
    pub links: Vec<usize>,
}

impl<'a> Tree<'a> {
    /// Those of the `needed` links that are not below `base` are left out.
    pub fn new(robot: &'a Robot, base: usize, needed: impl IntoIterator<Item = usize>) -> Self {
        let mut tree = Self { robot, links: vec![base] };
        for link in needed {
            tree.links.extend(tree.way_to(link).unwrap_or_default());
        }
        tree
    }

    /// The links that `link` would bring into the tree, from the top; `None` if it is not below the base.
    pub fn way_to(&self, link: usize) -> Option<Vec<usize>> {
        let upward = Vec::from_iter(std::iter::once(link).chain(self.robot.ancestors(link)));
        let new = upward.iter().position(|link| self.links.contains(link))?;
        Some(upward[..new].iter().rev().copied().collect())
    }

    /// The independent joint that moves each link below the base, if one does, and whether that is the link's own
    /// joint rather than one that it mimics.
    pub fn drives(&self) -> impl Iterator<Item = Drive> {
        self.links[1..].iter().filter_map(|&link| {
            let parent_joint = self.robot.links[link].parent_joint.as_ref()?;
            let joint = parent_joint.motion?.joint?;
            Some(Drive { link, joint, is_own: self.robot.joints[joint].name == parent_joint.name })
        })
    }

    /// The independent joints in the tree, in its order.
    pub fn joints(&self) -> Vec<usize> {
        self.drives().filter(|drive| drive.is_own).map(|drive| drive.joint).collect()
    }

    /// The links whose joints mimic one that is not in the tree.
    pub fn leaderless(&self) -> Vec<usize> {
        let joints = self.joints();
        self.drives().filter(|drive| !joints.contains(&drive.joint)).map(|drive| drive.link).collect()
    }
}

pub(super) struct Drive {
    pub link: usize,
    pub joint: usize,
    pub is_own: bool,
}
