//! Builds the tree top-down, with the faces split evenly among the children, so that its nodes are nearly full.

use rayon::prelude::*;

use super::fit::OrientedBox;
use super::{BoxNode, BoxTree};
use crate::bvh::split::{Entry, child_sizes, entries, split};
use crate::bvh::{ITEM, WIDTH};
use crate::geometry::tolerance::MIN_SIZE;
use crate::{Aabb, Point, Vector};

/// Fewer faces than this are not worth a second thread.
const GRAIN: usize = 2048;

/// A triangle or a box, by its corners.
type Face<const N: usize> = Entry<[Vector; N]>;

impl BoxTree {
    /// A tree over at least one box, each given by its [`corners`](OrientedBox::corners).
    pub fn over_boxes(boxes: &[[Vector; 8]]) -> Self {
        let boxes = boxes.iter().map(|corners| corners.map(Point::from));
        Self::new(boxes.clone(), &Aabb::around(boxes.flatten()))
    }

    /// A tree over at least one triangle, all within `bounds`.
    pub fn new<const N: usize>(triangles: impl Iterator<Item = [Point; N]>, bounds: &Aabb) -> Self {
        let origin = bounds.center();
        let radius = (bounds.max - origin).sup(&(origin - bounds.min)).norm().max(MIN_SIZE);
        let mut faces = entries(triangles.map(|corners| corners.map(|p| (p - origin) / radius)));
        let mut nodes = vec![BoxNode::default(); 1 + node_count(faces.len())];
        fill(vec![&mut faces], &mut nodes, 0);
        Self { nodes, origin, radius, level: crate::simd::level() }
    }
}

fn node_count(faces: usize) -> usize {
    match faces {
        1 => 0,
        2..=WIDTH => 1,
        _ => 1 + child_sizes(faces).map(node_count).sum::<usize>(),
    }
}

/// Makes the first of `nodes`, whose index is `first`, hold `groups`, and the rest hold their subtrees.
fn fill<const N: usize>(groups: Vec<&mut [Face<N>]>, nodes: &mut [BoxNode], first: usize) {
    let Some((node, mut rest)) = nodes.split_first_mut() else { return };
    let (mut next, mut jobs) = (first + 1, Vec::with_capacity(WIDTH));
    for (lane, group) in groups.into_iter().enumerate() {
        let (own, others) = rest.split_at_mut(node_count(group.len()));
        node.children[lane] = if own.is_empty() { group[0].index | ITEM } else { next as u32 };
        let start = next;
        (next, rest) = (next + own.len(), others);
        jobs.push((group, own, start));
    }
    let run = |(group, own, start): (&mut [Face<N>], &mut [BoxNode], usize)| {
        let fitted = OrientedBox::around(group.iter().map(|face| &face.item));
        if group.len() > 1 {
            fill(
                split(group, |corners| corners[1..].iter().fold(corners[0], |sum, corner| sum + corner)),
                own,
                start,
            );
        }
        fitted
    };
    let boxes: Vec<OrientedBox> = match jobs[0].0.len() < GRAIN {
        true => jobs.into_iter().map(run).collect(),
        false => jobs.into_par_iter().map(run).collect(),
    };
    for (lane, fitted) in boxes.iter().enumerate() {
        for i in 0..3 {
            (node.center[i][lane], node.half[i][lane]) = (fitted.center[i] as f32, fitted.half[i] as f32);
            (0..3).for_each(|k| node.axes[i][k][lane] = fitted.axes[(i, k)] as f32);
        }
    }
}
