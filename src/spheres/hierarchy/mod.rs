//! A bounding sphere hierarchy over the spheres of one level, eight to a node.
//!
//! A tree's own parents cover their children's part of the surface and no more, so a descent through them
//! could pass by a body that lies inside the other. Here a parent holds its children whole. A search therefore
//! finds what a scan of the level would, whether the levels are linked or not.

mod build;
mod pair;

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::bvh::push_least_last;
use crate::geometry::tolerance::PLACING_DRIFT;
use crate::{Aabb, Pose, Sphere};

/// The most groups on a path below the root. The hierarchy is balanced, and indices have 32 bits.
const MAX_DEPTH: usize = 11;

/// Marks a child that is a sphere of the level and not a group.
const LEAF: u32 = 1 << 31;

/// A sphere, and where its children are in the same list. The first of a list is its root.
#[derive(Clone, Debug)]
pub(crate) struct SphereNode {
    pub sphere: Sphere,
    pub children: Range<u32>,
}

/// Eight siblings in `f32` lanes, relative to the root's centre and in units of its radius.
#[derive(Clone, Debug)]
#[repr(align(32))]
struct Group {
    centers: [[f32; 8]; 3],
    /// An unused lane holds NaN, which fails every comparison.
    radii: [f32; 8],
    /// For each lane, the group of its children, or its index in the level with [`LEAF`] set.
    children: [u32; 8],
}

#[derive(Clone, Debug)]
pub(crate) struct Hierarchy {
    /// Node `8 g + k` is lane `k` of group `g`, in `f64`.
    pub nodes: Vec<SphereNode>,
    /// The first has one lane, with the root.
    groups: Vec<Group>,
    /// The box around the level's spheres.
    pub bounds: Aabb,
    /// The largest coordinate of the root's points.
    magnitude: f64,
    level: fearless_simd::Level,
}

impl Hierarchy {
    /// The index in the level of a node without children.
    #[inline]
    pub fn index(&self, node: u32) -> usize {
        (self.groups[node as usize / 8].children[node as usize % 8] ^ LEAF) as usize
    }

    /// A bound on how far rounding moves a sphere at `pose`, on its way into another body's frame.
    #[inline]
    pub fn drift(&self, pose: &Pose) -> f64 {
        PLACING_DRIFT * (self.magnitude + pose.translation().amax())
    }

    /// Visits the spheres whose `gap` is at most `reach`, by branch and bound. `visit` takes the index and the
    /// gap, and gives the reach from then on, or `None` to stop.
    ///
    /// `gap` is told the reach, and may give any greater value for what lies beyond. A sphere must be within
    /// reach if one that it holds is.
    #[inline]
    pub fn visit_near(
        &self,
        mut reach: f64,
        gap: impl Fn(&Sphere, f64) -> f64,
        mut visit: impl FnMut(usize, f64) -> Option<f64>,
    ) -> Option<()> {
        let mut stack = ArrayVec::<(f64, u32), { 8 * (MAX_DEPTH + 1) }>::new();
        stack.push((gap(&self.nodes[0].sphere, reach), 0));
        while let Some((key, node)) = stack.pop() {
            let children = self.nodes[node as usize].children.clone();
            if key > reach {
                continue;
            }
            if children.is_empty() {
                reach = visit(self.index(node), key)?;
            }
            let keyed = children.map(|child| (gap(&self.nodes[child as usize].sphere, reach), child));
            push_least_last(&mut stack, keyed.filter(|&(key, _)| key <= reach));
        }
        Some(())
    }
}
