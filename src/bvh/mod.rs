//! The bounding hierarchy behind mesh and sphere queries.
//!
//! A node holds eight boxes in `f32` lanes, in a frame where everything lies within ±1. The boxes are
//! padded for every rounding, so a query may offer an item too many but never one too few.

mod build;
pub(crate) mod oriented;
mod query;

use crate::{Aabb, Point};

const WIDTH: usize = 8;

/// Marks a child that is an item and not a node.
const ITEM: u32 = 1 << 31;

/// Covers the rounding of a box and of a query to `f32`, each at most 2⁻²⁴ within ±1.
const PADDING: f32 = 4.0 * f32::EPSILON;

/// Queries are clamped to this, which keeps their squares finite and unused lanes out of reach.
const FAR: f32 = 1e15;

#[derive(Clone, Debug)]
#[repr(align(32))]
struct Node {
    min: [[f32; WIDTH]; 3],
    max: [[f32; WIDTH]; 3],
    children: [u32; WIDTH],
}

/// What a lane of a node holds.
#[derive(Clone, Copy)]
pub(crate) enum Child {
    Node(usize),
    Item(usize),
}

/// A hierarchy over items that are known by their index. Node 0 is the root, and a node's children
/// come after it.
#[derive(Clone, Debug)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    order: Vec<u32>,
    origin: Point,
    scale: f64,
    level: fearless_simd::Level,
}

impl Bvh {
    /// The items, in an order that keeps neighbours in space together.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = Child> + '_ {
        self.nodes[node].children.iter().take_while(|&&child| child != u32::MAX).map(|&child| {
            if child & ITEM == 0 { Child::Node(child as usize) } else { Child::Item((child ^ ITEM) as usize) }
        })
    }

    #[inline(always)]
    fn local(&self, point: &Point) -> [f32; 3] {
        [0, 1, 2].map(|k| (((point[k] - self.origin[k]) * self.scale) as f32).clamp(-FAR, FAR))
    }

    #[inline(always)]
    fn local_box(&self, bounds: &Aabb) -> [[f32; 3]; 2] {
        [self.local(&bounds.min), self.local(&bounds.max)]
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Vector;
    use crate::random::generator;

    #[test]
    fn queries_equal_a_scan_with_and_without_vector_instructions() {
        let mut rng = generator(6, 0);
        for (count, steps, offset) in [(0, 9, 0.0), (1, 9, 0.0), (9, 1, 5.0), (700, 4, 0.0), (900, 1000, 1e9)]
        {
            let mut point =
                || Point::from([(); 3].map(|()| offset + 0.1 * f64::from(rng.random_range(0..steps))));
            let boxes: Vec<Aabb> =
                (0..count).map(|_| point()).map(|p| Aabb::around([p, p + Vector::x()])).collect();
            let mut bvh = Bvh::new(count, |item| boxes[item]);
            for case in 0..100 {
                if case == 50 {
                    bvh.level = fearless_simd::Level::baseline();
                }
                let query = Aabb::around([point(), point()]);
                let mut found = Vec::new();
                bvh.for_each_overlapping(&query, |item| found.push(item));
                assert!((0..count).all(|item| found.contains(&item) || !boxes[item].overlaps(&query)));

                let from = point() + Vector::y() * f64::from(case % 3 * 1000);
                let distance = |item: usize| (boxes[item].min - from).norm_squared();
                let nearest = bvh.nearest(&from, f64::INFINITY, distance).map(|(_, distance)| distance);
                assert_eq!(nearest, (0..count).map(distance).reduce(f64::min));
            }
        }
    }
}
