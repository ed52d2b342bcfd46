//! The OBB tree, for queries between two meshes: oriented bounding boxes, eight to a node, down to one flat
//! box for each triangle.
//!
//! Boxes are stored in `f32`, relative to [`BoxTree::origin`] and in units of [`BoxTree::radius`].
//! They are rounded to nearest, so a query must allow for [`BOX_GAP_ERROR`].

mod boxes;
mod build;
mod fit;
mod front;
mod near;
mod pair;
mod point;
mod segment;

pub(crate) use boxes::BoxPairs;
pub(crate) use fit::OrientedBox;
pub(crate) use front::Front;
pub(crate) use near::{Displacement, Travel, near_keys};
pub(crate) use pair::{BOX_GAP_ERROR, Pair, Pending, Query};

use super::{Child, ITEM, WIDTH};
use crate::{Point, Vector};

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

/// Node 0 has one lane, with the box around everything. The nodes are in preorder.
#[derive(Clone, Debug)]
pub(crate) struct BoxTree {
    pub nodes: Vec<BoxNode>,
    /// The middle of the mesh's bounds.
    pub origin: Point,
    /// No face reaches farther from the origin. It is above 0.
    pub radius: f64,
    pub level: fearless_simd::Level,
}

impl BoxTree {
    /// The box around everything. It is grown by what its rounding to `f32` may have cost, which is under 16
    /// units (2⁻²⁴) of the radius.
    pub fn root_box(&self) -> OrientedBox {
        let BoxNode { center, half, axes, .. } = &self.nodes[0];
        let first = |lanes: &[[f32; WIDTH]; 3]| Vector::from(lanes.map(|lanes| f64::from(lanes[0])));
        OrientedBox {
            center: self.origin.coords + first(center) * self.radius,
            half: first(half).add_scalar(16.0 * f64::from(f32::EPSILON)) * self.radius,
            axes: crate::geometry::axes::frame(&first(&axes[0]), &first(&axes[1])),
        }
    }

    /// A node and all below it. No child has more faces than the last, so the subtree ends with that one's.
    fn subtree(&self, root: usize) -> Subtree<'_> {
        let mut last = root;
        while let Child::Node(child) = self.nodes[last].child(self.nodes[last].used().ilog2() as usize) {
            last = child;
        }
        Subtree(&self.nodes[root..=last])
    }
}

/// The nodes below one box.
#[derive(Clone, Copy)]
pub(crate) struct Subtree<'a>(&'a [BoxNode]);

impl Subtree<'_> {
    /// The number of nodes.
    pub fn size(self) -> usize {
        self.0.len()
    }

    pub fn faces(self) -> impl Iterator<Item = usize> {
        let children = self.0.iter().flat_map(|node| node.children);
        children.filter(|child| child & ITEM != 0).map(|child| (child ^ ITEM) as usize)
    }
}
