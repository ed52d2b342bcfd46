//! The hierarchy for queries between two meshes: oriented boxes, eight to a node, down to one flat box
//! for each triangle.
//!
//! Boxes are stored in `f32`, relative to [`BoxTree::origin`] and in units of [`BoxTree::radius`].
//! They are rounded to nearest, so a query must allow for `tolerance::BOX_GAP_ERROR`.

mod build;
mod fit;

use super::{Child, ITEM, WIDTH};
use crate::Point;

/// The most nodes on a path below the root's box. The tree is balanced, and holds at most 8¹⁰ faces.
pub(crate) const MAX_DEPTH: usize = 10;

/// Up to eight boxes, one in each lane.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct BoxNode {
    pub center: [[f32; WIDTH]; 3],
    /// Half the length of each side, the longest first.
    pub half: [[f32; WIDTH]; 3],
    /// For each side, its unit direction. The three are right-handed.
    pub axes: [[[f32; WIDTH]; 3]; 3],
    /// Unused lanes come last, and hold 0.
    children: [u32; WIDTH],
}

impl BoxNode {
    /// A bit for each lane in use.
    #[inline(always)]
    pub fn used(&self) -> u64 {
        self.children.iter().enumerate().fold(0, |bits, (lane, &child)| bits | u64::from(child != 0) << lane)
    }

    /// What the box in `lane` holds: a node or a face.
    #[inline(always)]
    pub fn child(&self, lane: usize) -> Child {
        let child = self.children[lane];
        if child & ITEM == 0 { Child::Node(child as usize) } else { Child::Item((child ^ ITEM) as usize) }
    }
}

/// Node 0 has one lane, with the box around everything.
#[derive(Clone, Debug)]
pub(crate) struct BoxTree {
    pub nodes: Vec<BoxNode>,
    /// The middle of the mesh's bounds.
    pub origin: Point,
    /// No face reaches farther from the origin. It is above 0.
    pub radius: f64,
    pub level: fearless_simd::Level,
}
