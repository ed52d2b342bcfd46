//! Builds the hierarchy by splitting items in Morton order (Lauterbach et al. 2009).

use rayon::prelude::*;

use super::axes::better_axes;
use super::{AabbNode, Bvh, Child, FAR, ITEM, PADDING, WIDTH};
use crate::geometry::morton;
use crate::{Aabb, Point, Sphere};

/// Fewer items than this are not worth a second thread.
const GRAIN: usize = 4096;

const UNUSED: AabbNode =
    AabbNode { min: [[4.0 * FAR; WIDTH]; 3], max: [[-4.0 * FAR; WIDTH]; 3], children: [u32::MAX; WIDTH] };

impl Bvh {
    /// A hierarchy over `count` items, fewer than 2³¹ - 1, with finite boxes.
    pub fn new(count: usize, bounds_of: impl Fn(usize) -> Aabb + Sync) -> Self {
        Self::build(count, &bounds_of, |bounds| (bounds.center(), bounds.extents().max()))
    }

    /// A hierarchy over `count` triangles, on the axes that fit them best.
    pub fn over_triangles(count: usize, triangle: impl Fn(usize) -> [Point; 3] + Sync) -> Self {
        let Some(axes) = better_axes(count, &triangle) else {
            return Self::new(count, |index| Aabb::around(triangle(index)));
        };
        // About the middle, the rounding of the rotation is relative to the mesh's size, and so far below
        // the padding.
        let world = Aabb::around((0..count).flat_map(&triangle));
        let turned = |index| triangle(index).map(|corner| Point::from(axes * (corner - world.center())));
        let bvh =
            Self::build(count, &|index| Aabb::around(turned(index)), |_| (Point::origin(), world.diagonal()));
        Self { origin: world.center(), axes: Some(axes), ..bvh }
    }

    /// A hierarchy of sphere-swept boxes: each holds centres, and is swept by their largest radius. Where
    /// many spheres overlap, that is far tighter than a box around the spheres.
    pub fn over_spheres(spheres: &[Sphere]) -> Self {
        let largest = spheres.iter().fold(0.0, |largest, sphere| sphere.radius.max(largest));
        let frame = |centers: &Aabb| (centers.center(), centers.extents().max() + 2.0 * largest);
        let mut bvh = Self::build(spheres.len(), &|index| Aabb::around([spheres[index].center]), frame);
        let mut radii = vec![[0.0f32; WIDTH]; bvh.nodes.len()];
        for node in (0..radii.len()).rev() {
            for (lane, child) in bvh.children(node).enumerate() {
                radii[node][lane] = match child {
                    Child::Node(below) => radii[below].into_iter().fold(0.0, f32::max),
                    // The padding covers the rounding of the radius, and of distances up to 2 in `f32`.
                    Child::Item(index) => (spheres[index].radius * bvh.scale) as f32 + 2.0 * PADDING,
                };
            }
        }
        bvh.radii = radii;
        bvh
    }

    /// Given the box around all items, `frame` returns the tree's origin and its unit of length.
    fn build(
        count: usize,
        bounds_of: &(dyn Fn(usize) -> Aabb + Sync),
        frame: impl FnOnce(&Aabb) -> (Point, f64),
    ) -> Self {
        let items = || (0..count).into_par_iter().with_min_len(GRAIN);
        let bounds = items().map(bounds_of).reduce(|| Aabb::EMPTY, |a, b| a.merged(&b));
        let bounds = if count == 0 { Aabb::around([Point::origin()]) } else { bounds };
        let encode = morton::encoder(&bounds);
        let mut keys: Vec<(u64, u32)> = items().map(|i| (encode(&bounds_of(i).center()), i as u32)).collect();
        keys.par_sort_unstable();
        let (origin, unit) = frame(&bounds);
        let mut bvh = Self {
            nodes: Vec::with_capacity(count / 4 + 1),
            order: keys.iter().map(|key| key.1).collect(),
            radii: Vec::new(),
            origin,
            axes: None,
            scale: 1.0 / unit.max(1e-150),
            level: crate::simd::level(),
        };
        bvh.add_node(&keys, &|item, bvh: &Self| bvh.local_box(&bounds_of(item)));
        bvh
    }

    /// Adds the subtree over `keys` and returns its box.
    fn add_node(
        &mut self,
        keys: &[(u64, u32)],
        item_box: &impl Fn(usize, &Self) -> [[f32; 3]; 2],
    ) -> [[f32; 3]; 2] {
        let slot = self.nodes.len();
        self.nodes.push(UNUSED);
        let mut whole = [[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]];
        for (lane, part) in partition(keys).into_iter().take_while(|part| !part.is_empty()).enumerate() {
            let (child, [min, max]) = match part {
                [(_, item)] => (item | ITEM, item_box(*item as usize, self)),
                _ => (self.nodes.len() as u32, self.add_node(part, item_box)),
            };
            let node = &mut self.nodes[slot];
            node.children[lane] = child;
            for k in 0..3 {
                (node.min[k][lane], node.max[k][lane]) = (min[k] - PADDING, max[k] + PADDING);
                (whole[0][k], whole[1][k]) = (whole[0][k].min(min[k]), whole[1][k].max(max[k]));
            }
        }
        whole
    }
}

/// Splits the longest run until there are eight, or until each fits one node. Empty runs come last.
fn partition(keys: &[(u64, u32)]) -> [&[(u64, u32)]; WIDTH] {
    if keys.len() <= WIDTH {
        return std::array::from_fn(|lane| keys.get(lane..=lane).unwrap_or_default());
    }
    let mut parts = [&keys[..0]; WIDTH];
    parts[0] = keys;
    for used in 1..WIDTH {
        let longest = (0..used).max_by_key(|&k| parts[k].len()).unwrap_or(0);
        let run = parts[longest];
        if run.len() <= WIDTH {
            break;
        }
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        let middle = match (first ^ last).checked_ilog2() {
            Some(bit) if run.len() > 2 * WIDTH => run.partition_point(|key| key.0 >> bit & 1 == 0),
            _ => run.len() / 2,
        };
        (parts[longest], parts[used]) = run.split_at(middle);
    }
    parts
}
