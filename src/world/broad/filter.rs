//! Collision filtering by groups.

use serde::{Deserialize, Serialize};

/// Which bodies may hit which. Each bit is a group, and two bodies are a pair only if each hits a
/// group that the other is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(alias = "collision_filter", alias = "layers")]
pub struct Groups {
    /// The groups that the body is in.
    pub member: u32,
    /// The groups that it hits.
    pub hits: u32,
}

impl Groups {
    /// In every group, and hitting every group. This is the default.
    pub const ALL: Self = Self { member: u32::MAX, hits: u32::MAX };

    /// Whether the two may be a pair.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.hits & other.member != 0) & (other.hits & self.member != 0)
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::ALL
    }
}

/// What a box, or any box of a set, may pair with. Two passive boxes are never a pair.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::world) struct Filter {
    pub groups: Groups,
    pub is_passive: bool,
}

impl Filter {
    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        self.groups.meets(other.groups) & !(self.is_passive & other.is_passive)
    }

    /// It meets whatever either does.
    pub(super) fn union(self, Self { groups, is_passive }: Self) -> Self {
        let groups =
            Groups { member: self.groups.member | groups.member, hits: self.groups.hits | groups.hits };
        Self { groups, is_passive: self.is_passive & is_passive }
    }
}
