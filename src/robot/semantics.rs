//! Pairs of links, and what an SRDF says of a robot.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::files::xml::Xml;
use super::joints::NamedPose;

/// Two links, the lower index first.
pub(super) type LinkPair = [usize; 2];

/// Why two links are not tested against each other, in MoveIt's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[doc(alias = "allowed_collision_matrix")]
pub enum IgnoreReason {
    /// The SRDF disables the pair.
    User,
    /// They are fixed to each other, or joined at one place with no shapes between.
    Adjacent,
    /// Their shapes meet in every pose of a random sample.
    Always,
    /// Sweeps of the joints between them prove that their shapes never meet within the limits.
    Never,
}

/// The pairs that are ignored because of their geometry, as in MoveIt's allowed collision matrix.
pub(super) type Ignored = BTreeMap<LinkPair, IgnoreReason>;

pub(super) fn pair(a: usize, b: usize) -> LinkPair {
    [a.min(b), a.max(b)]
}

/// Every pair of the `links`, which are in rising order.
pub(super) fn all_pairs(links: impl Iterator<Item = usize> + Clone) -> Vec<LinkPair> {
    links.clone().flat_map(|a| links.clone().filter(move |&b| a < b).map(move |b| [a, b])).collect()
}

/// The content of an SRDF, with links as indices. It is empty if there is none.
#[derive(Debug, Default)]
pub(super) struct Semantics {
    pub srdf: Option<Xml>,
    pub disabled: BTreeSet<LinkPair>,
    /// Pairs that are tested whatever the shapes suggest, unless they are disabled too.
    pub enabled: BTreeSet<LinkPair>,
    pub poses: Vec<NamedPose>,
    /// The links that carry an end effector, or failing those the tips of the chains.
    pub tools: BTreeSet<usize>,
}
