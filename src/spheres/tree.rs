//! The sphere tree: levels of spheres, linked by their parents.

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Hierarchy;
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::mesh::cached;
use crate::{Error, Result, Sphere};

/// Queries recurse once for each level.
const MAX_LEVELS: usize = 256;

/// One level of a [`SphereTree`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The spheres.
    pub spheres: Vec<Sphere>,
    /// Each sphere's parent in the level above. Empty on the first level, and on levels from a
    /// file that does not link them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<u32>,
}

/// Levels of spheres from coarse to fine. A flat set is a tree of one level.
///
/// In a covering tree, every surface point has a chain of spheres around it from the first level
/// to the last. A parent covers its children's part of the object, not the children themselves.
///
/// [`collide`](Self::collide), [`distance`](Self::distance), [`sweep`](Self::sweep) and
/// [`signed_distance`](Self::signed_distance) answer for the leaves, and need no mesh.
#[derive(Clone, Serialize, Deserialize)]
#[doc(alias = "bounding sphere hierarchy")]
#[serde(try_from = "Vec<Level>", into = "Vec<Level>")]
pub struct SphereTree {
    levels: Vec<Level>,
    /// For each level but the last, the inverse of the next level's `parents`.
    children: Vec<ChildLists>,
    /// For each level, built when a query first needs it.
    hierarchies: Vec<OnceLock<Hierarchy>>,
}

/// The children of sphere `k` are `indices[starts[k]..starts[k + 1]]`.
#[derive(Clone)]
struct ChildLists {
    starts: Vec<u32>,
    indices: Vec<u32>,
}

impl ChildLists {
    /// Sorts the children by their `parents`, of which there are `count`, by counting.
    fn new(count: usize, parents: &[u32]) -> Self {
        let (mut starts, mut indices) = (vec![0; count + 1], vec![0; parents.len()]);
        parents.iter().for_each(|&parent| starts[parent as usize] += 1);
        (0..count).for_each(|k| starts[k + 1] += starts[k]);
        for (child, &parent) in parents.iter().enumerate().rev() {
            starts[parent as usize] -= 1;
            indices[starts[parent as usize] as usize] = child as u32;
        }
        Self { starts, indices }
    }
}

impl SphereTree {
    /// Checks that there are 1 to 256 levels, that none is empty,
    /// that the numbers are finite and that the parents exist.
    pub fn new(levels: Vec<Level>) -> Result<Self> {
        ensure!(!levels.is_empty(), "there are no spheres");
        ensure!(
            levels.len() <= MAX_LEVELS,
            "there are {} levels, over the limit of {MAX_LEVELS}",
            levels.len()
        );
        let mut above = 0;
        for (depth, Level { spheres, parents }) in levels.iter().enumerate() {
            check_level(spheres, depth)?;
            ensure!(
                parents.is_empty() || parents.len() == spheres.len(),
                "level {depth} has {} spheres but {} parents",
                spheres.len(),
                parents.len()
            );
            for (index, &parent) in parents.iter().enumerate() {
                ensure!(
                    (parent as usize) < above,
                    "sphere {index} of level {depth} has parent {parent}, but the level above has {above} spheres"
                );
            }
            above = spheres.len();
        }
        let children = levels.windows(2).map(|pair| ChildLists::new(pair[0].spheres.len(), &pair[1].parents));
        Ok(Self { children: children.collect(), hierarchies: vec![OnceLock::new(); levels.len()], levels })
    }

    /// A tree of one level.
    pub fn flat(spheres: Vec<Sphere>) -> Result<Self> {
        Self::new(vec![Level { spheres, parents: Vec::new() }])
    }

    /// The levels, from coarse to fine. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The spheres of the last level.
    pub fn leaves(&self) -> &[Sphere] {
        &self.levels[self.levels.len() - 1].spheres
    }

    /// The children of sphere `index` of `level`, as rising indices into the next level. There are none on
    /// the last level, above a level that names no parents, or if there is no such sphere.
    #[inline]
    pub fn children(&self, level: usize, index: usize) -> &[u32] {
        let Some(ChildLists { starts, indices }) = self.children.get(level) else { return &[] };
        match starts.get(index..) {
            Some(&[start, end, ..]) => &indices[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The parent of sphere `index` of `level`, as an index into the level above. There is none on the first
    /// level, on a level that names no parents, or if there is no such sphere.
    #[inline]
    pub fn parent(&self, level: usize, index: usize) -> Option<usize> {
        Some(*self.levels.get(level)?.parents.get(index)? as usize)
    }

    /// The index of a sphere, then of its parent, and so on for as long as there is a [`parent`](Self::parent).
    /// It is empty if there is no such sphere.
    pub fn path_to_root(&self, level: usize, index: usize) -> Vec<usize> {
        let exists = self.levels.get(level).is_some_and(|level| index < level.spheres.len());
        let above = |&(level, index): &(usize, usize)| self.parent(level, index).map(|up| (level - 1, up));
        std::iter::successors(exists.then_some((level, index)), above).map(|(_, index)| index).collect()
    }

    /// The level whose number of spheres is nearest to `count`, as a ratio. Of equals, the deepest.
    pub fn level_nearest(&self, count: usize) -> usize {
        let factor = |&level: &usize| {
            let own = self.levels[level].spheres.len();
            own.max(count) as f64 / own.min(count) as f64
        };
        (0..self.levels.len()).rev().min_by(|a, b| factor(a).total_cmp(&factor(b))).unwrap_or(0)
    }

    /// Whether every level after the first names its parents.
    pub fn is_linked(&self) -> bool {
        self.levels[1..].iter().all(|level| !level.parents.is_empty())
    }

    /// Works out now what queries on the leaves would on their first call.
    pub fn prepare(&self) {
        self.leaf_hierarchy();
    }

    #[inline]
    pub(crate) fn hierarchy(&self, level: usize) -> &Hierarchy {
        cached(&self.hierarchies[level], || Hierarchy::new(&self.levels[level].spheres))
    }

    #[inline]
    pub(crate) fn leaf_hierarchy(&self) -> &Hierarchy {
        self.hierarchy(self.levels.len() - 1)
    }

    /// Checks that there is such a level. `None` is the last.
    pub(crate) fn level_or_last(&self, level: Option<usize>) -> Result<usize> {
        let last = self.levels.len() - 1;
        let level = level.unwrap_or(last);
        ensure!(level <= last, "there is no level {level}: the tree's last is {last}");
        Ok(level)
    }
}

impl PartialEq for SphereTree {
    fn eq(&self, other: &Self) -> bool {
        self.levels == other.levels
    }
}

impl fmt::Debug for SphereTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SphereTree").field("levels", &self.levels).finish_non_exhaustive()
    }
}

/// Refuses what [`SphereTree::flat`] would.
pub(crate) fn check_spheres(spheres: &[Sphere]) -> Result<()> {
    check_level(spheres, 0)
}

fn check_level(spheres: &[Sphere], depth: usize) -> Result<()> {
    ensure!(!spheres.is_empty(), "level {depth} has no spheres");
    for (index, sphere) in spheres.iter().enumerate() {
        ensure!(
            <[f64; 4]>::from(*sphere).iter().all(|c| c.abs() <= MAX_COORDINATE),
            "sphere {index} of level {depth} has a value that is not a number within ±{MAX_COORDINATE:e}"
        );
        ensure!(sphere.radius >= 0.0, "sphere {index} of level {depth} has a negative radius");
    }
    Ok(())
}

impl TryFrom<Vec<Level>> for SphereTree {
    type Error = Error;

    fn try_from(levels: Vec<Level>) -> Result<Self> {
        Self::new(levels)
    }
}

impl From<SphereTree> for Vec<Level> {
    fn from(tree: SphereTree) -> Self {
        tree.levels
    }
}
