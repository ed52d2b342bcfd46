//! The static AABB tree behind point, ray and box queries on meshes and on sets of spheres.
//!
//! A node holds eight boxes in `f32` lanes, in a frame where everything lies within ±1. The boxes are
//! padded for every rounding, so a query may offer an item too many but never one too few. A tree over
//! triangles may have axes of its own; queries are in world coordinates all the same.

mod axes;
mod build;
pub(crate) mod oriented;
mod query;
pub(crate) mod split;

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use nalgebra::Rotation3;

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
struct AabbNode {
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
    nodes: Vec<AabbNode>,
    /// In a tree over spheres the boxes hold only the centres, and this has, for each lane of each node, the
    /// largest radius below it. In any other tree it is empty.
    radii: Vec<[f32; WIDTH]>,
    order: Vec<u32>,
    /// The tree's frame: a point is moved by `-origin`, turned by `axes`, and multiplied by `scale`.
    origin: Point,
    axes: Option<Rotation3<f64>>,
    scale: f64,
    level: fearless_simd::Level,
}

impl Bvh {
    /// The items, in an order that keeps neighbours in space together.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The rotation from the world's axes to the tree's: the identity, unless others fit the items much
    /// better. A grid over the items is tightest in these axes too.
    pub fn axes(&self) -> Rotation3<f64> {
        self.axes.unwrap_or_else(Rotation3::identity)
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
        let arm = point - self.origin;
        let arm = self.axes.as_ref().map_or(arm, |axes| axes * arm);
        [0, 1, 2].map(|k| ((arm[k] * self.scale) as f32).clamp(-FAR, FAR))
    }

    /// Only for a tree on the world's axes.
    #[inline(always)]
    fn local_box(&self, bounds: &Aabb) -> [[f32; 3]; 2] {
        [self.local(&bounds.min), self.local(&bounds.max)]
    }
}

/// Pushes entries on the stack of a branch and bound, so that the one with the least key is taken first.
#[inline(always)]
pub(crate) fn push_least_last<K: PartialOrd + Copy, T, const N: usize>(
    stack: &mut ArrayVec<(K, T), N>,
    mut entries: impl Iterator<Item = (K, T)>,
) {
    let Some(first) = entries.next() else { return };
    let (mut least, mut place) = (first.0, stack.len());
    stack.push(first);
    for entry in entries {
        (least, place) = select_unpredictable(entry.0 < least, (entry.0, stack.len()), (least, place));
        stack.push(entry);
    }
    let top = stack.len() - 1;
    stack.swap(place, top);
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

    #[test]
    fn a_tree_over_spheres_equals_a_scan() {
        let mut rng = generator(13, 0);
        for (count, steps, offset) in [(1, 9, 0.0), (300, 1, 5.0), (700, 4, 0.0), (900, 20, 1e9)] {
            let mut number = |steps: u32| 0.125 * f64::from(rng.random_range(0..steps));
            let mut sphere =
                || crate::Sphere::new([(); 3].map(|()| offset + number(steps)).into(), number(5));
            let spheres: Vec<_> = (0..count).map(|_| sphere()).collect();
            let bvh = Bvh::over_spheres(&spheres);
            for case in 0..100 {
                let query = sphere().bounds();
                let mut found = Vec::new();
                bvh.for_each_overlapping(&query, |item| found.push(item));
                for (item, sphere) in spheres.iter().enumerate() {
                    let touches = sphere.contains(&sphere.center.sup(&query.min).inf(&query.max));
                    assert_eq!(found.contains(&item), touches);
                }

                let from = query.min + Vector::y() * f64::from(case % 3 * 1000);
                let cost = |item: usize| spheres[item].signed_distance(&from);
                let cost = |item: usize| cost(item) * cost(item).abs();
                let nearest = bvh.nearest(&from, f64::INFINITY, cost).map(|(_, cost)| cost);
                assert_eq!(nearest, (0..count).map(cost).reduce(f64::min));
            }
        }
    }

    #[test]
    fn a_tree_over_turned_slivers_misses_none_and_offers_few() {
        let mut rng = generator(12, 0);
        for offset in [0.0, 1e6] {
            let turn = Rotation3::new(Vector::from(rng.random::<[f64; 3]>()) + Vector::x() / 2.0);
            let on_pipe = |k: usize, z: f64| {
                let (sin, cos) = (k as f64 * std::f64::consts::TAU / 500.0).sin_cos();
                turn * Point::new(cos, sin, z) + Vector::repeat(offset)
            };
            let sliver = |k: usize| [on_pipe(k, -10.0), on_pipe(k + 1, -10.0), on_pipe(k, 10.0)];
            let (bvh, mut offered) = (Bvh::over_triangles(500, sliver), 0);
            for case in 0..500 {
                // A corner, or a point of an edge, and a point, a box or a ray that just reaches it.
                let [a, _, c] = sliver(case);
                let point = if case % 2 == 0 { c } else { a + (c - a) * rng.random::<f64>() };
                let (below, above) = [(0.0, 0.0), (0.05, 0.0), (3.0, f64::INFINITY)][case % 3];
                let across = if case % 3 == 1 { below } else { 0.0 };
                let min = point - Vector::new(across, across, below);
                let mut found = Vec::new();
                bvh.for_each_overlapping(&Aabb { min, max: point + Vector::ith(2, above) }, |k| {
                    found.push(k)
                });
                assert!(found.contains(&case), "{case}");
                offered += found.len();

                let distance =
                    |k| (crate::narrow::closest::closest_point(&sliver(k), &min) - min).norm_squared();
                let nearest = bvh.nearest(&min, f64::INFINITY, distance).map(|(_, distance)| distance);
                assert_eq!(nearest, (0..500).map(distance).reduce(f64::min));
            }
            assert!(offered < 500 * 10, "{offered}");
        }
    }
}
