//! Groups of vertices that are not tested against each other, for seams and layers.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Cloth;
use crate::Result;
use crate::error::ensure;

/// Which parts of a cloth and its obstacles may pass through each other.
///
/// Two faces, or two features, are not tested if a vertex of one and a vertex of the other are in groups that
/// ignore each other. That is how they are treated if they share a vertex, so a seam needs only its own vertices in
/// a group that ignores itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[doc(alias = "can_collide", alias = "collision_filter")]
pub struct VertexGroups {
    /// The group of each vertex of the cloth.
    pub cloth: Vec<u32>,
    /// The group of each vertex of each obstacle, or none at all if the obstacles are in no group.
    pub obstacles: Vec<Vec<u32>>,
    /// Each two groups that ignore each other, in either order. They may be the same group.
    pub ignored: Vec<[u32; 2]>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// [`VertexGroups`] in the common numbering of all objects.
#[derive(Clone, Debug, Default)]
pub(super) struct GroupTable {
    /// It ends at the last vertex that has a group.
    groups: Vec<u32>,
    /// Each in both orders.
    ignored: HashSet<[u32; 2]>,
    /// For each obstacle, the groups that ignore any of its vertices.
    by_obstacle: Vec<HashSet<u32>>,
}

impl GroupTable {
    pub fn is_empty(&self) -> bool {
        self.ignored.is_empty()
    }

    /// Whether a vertex of `first` ignores one of `second`.
    #[inline]
    pub fn ignores(&self, first: &[u32], second: &[u32]) -> bool {
        let group = |&vertex: &u32| self.groups.get(vertex as usize).copied();
        let ignores = |a| second.iter().filter_map(group).any(|b| self.ignored.contains(&[a, b]));
        !self.is_empty() && first.iter().filter_map(group).any(ignores)
    }

    /// Whether a vertex of the cloth ignores any vertex of an obstacle.
    pub fn ignores_obstacle(&self, vertex: usize, obstacle: usize) -> bool {
        self.by_obstacle.get(obstacle).is_some_and(|groups| groups.contains(&self.groups[vertex]))
    }
}

impl Cloth {
    /// Sets the groups for every later query. The default tests everything again.
    pub fn set_groups(&mut self, groups: &VertexGroups) -> Result<()> {
        let (VertexGroups { cloth, obstacles, ignored, .. }, objects) = (groups, &mut self.objects);
        let (given, known) = (cloth.len(), objects.cloth_vertices);
        ensure!(
            given == known || *groups == VertexGroups::default(),
            "the cloth has {known} vertices, but {given} have a group"
        );
        let (given, known) = (obstacles.len(), objects.obstacles.len());
        ensure!(given == 0 || given == known, "there are groups for {given} obstacles, not for {known}");
        for (index, (groups, obstacle)) in obstacles.iter().zip(&objects.obstacles).enumerate() {
            let (given, known) = (groups.len(), obstacle.mesh.vertices().len());
            ensure!(given == known, "obstacle {index} has {known} vertices, but {given} have a group");
        }
        let ignored: HashSet<_> = ignored.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        let partners = |groups: &Vec<u32>| {
            let own: HashSet<_> = groups.iter().collect();
            ignored.iter().filter(|[a, _]| own.contains(a)).map(|&[_, b]| b).collect()
        };
        let (groups, by_obstacle) =
            ([cloth.clone(), obstacles.concat()].concat(), obstacles.iter().map(partners).collect());
        objects.groups = GroupTable { groups, ignored, by_obstacle };
        self.kept = Default::default();
        Ok(())
    }
}
