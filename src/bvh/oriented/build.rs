//! Builds the tree top-down, with the faces split evenly among the children, so that its nodes are nearly full.

use rayon::prelude::*;

use super::fit::{Corners, OrientedBox};
use super::{BoxNode, BoxTree};
use crate::bvh::{ITEM, WIDTH};
use crate::geometry::tolerance::MIN_SIZE;
use crate::{Aabb, Point, Vector};

/// Fewer faces than this are not worth a second thread.
const GRAIN: usize = 2048;

struct Face {
    corners: Corners,
    index: u32,
    /// Its place along the axis of the split at hand.
    key: f32,
}

impl BoxTree {
    /// A tree over at least one triangle, all within `bounds`.
    pub fn new(triangles: impl Iterator<Item = [Point; 3]>, bounds: &Aabb) -> Self {
        let origin = bounds.center();
        let radius = (bounds.max - origin).sup(&(origin - bounds.min)).norm().max(MIN_SIZE);
        let mut faces: Vec<Face> = (triangles.zip(0..))
            .map(|(corners, index)| Face { corners: corners.map(|p| (p - origin) / radius), index, key: 0.0 })
            .collect();
        let mut nodes = vec![BoxNode::default(); 1 + node_count(faces.len())];
        fill(vec![&mut faces], &mut nodes, 0);
        Self { nodes, origin, radius, level: crate::simd::level() }
    }
}

/// The sizes of the children of a node over `count` faces, in ascending order.
fn child_sizes(count: usize) -> impl Iterator<Item = usize> {
    let children = count.div_ceil(WIDTH.pow((count - 1).ilog(WIDTH)));
    (0..children).map(move |child| (count + child) / children)
}

fn node_count(faces: usize) -> usize {
    match faces {
        1 => 0,
        2..=WIDTH => 1,
        _ => 1 + child_sizes(faces).map(node_count).sum::<usize>(),
    }
}

/// Makes the first of `nodes`, whose index is `first`, hold `groups`, and the rest hold their subtrees.
fn fill(groups: Vec<&mut [Face]>, nodes: &mut [BoxNode], first: usize) {
    let Some((node, mut rest)) = nodes.split_first_mut() else { return };
    let (mut next, mut jobs) = (first + 1, Vec::with_capacity(WIDTH));
    for (lane, group) in groups.into_iter().enumerate() {
        let (own, others) = rest.split_at_mut(node_count(group.len()));
        node.children[lane] = if own.is_empty() { group[0].index | ITEM } else { next as u32 };
        let start = next;
        (next, rest) = (next + own.len(), others);
        jobs.push((group, own, start));
    }
    let run = |(group, own, start): (&mut [Face], &mut [BoxNode], usize)| {
        let fitted = OrientedBox::around(group.iter().map(|face| &face.corners));
        if group.len() > 1 {
            let (sizes, mut parts): (Vec<usize>, _) = (child_sizes(group.len()).collect(), Vec::new());
            split(group, &sizes, &mut parts);
            fill(parts, own, start);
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

/// Cuts `faces` into runs of the given sizes, each time across the principal axis of their centroids.
fn split<'a>(faces: &'a mut [Face], sizes: &[usize], parts: &mut Vec<&'a mut [Face]>) {
    if sizes.len() == 1 || sizes.len() == faces.len() {
        return parts.extend(faces.chunks_mut(sizes[0]));
    }
    let centroid = |face: &Face| face.corners[0] + face.corners[1] + face.corners[2];
    let mean = faces.iter().map(centroid).sum::<Vector>() / faces.len() as f64;
    let offsets = faces.iter().map(|face| centroid(face) - mean);
    let mut covariance: nalgebra::Matrix3<f64> = offsets.map(|offset| offset * offset.transpose()).sum();
    // Repeated squaring leaves the main axis in every column.
    for _ in 0..4 {
        covariance /= covariance.trace().max(f64::MIN_POSITIVE);
        covariance *= covariance;
    }
    let axis = covariance.column(covariance.diagonal().imax()).into_owned();
    faces.iter_mut().for_each(|face| face.key = (centroid(face) - mean).dot(&axis) as f32);
    let (before, after) = sizes.split_at(sizes.len() / 2);
    let cut = before.iter().sum();
    faces.select_nth_unstable_by(cut, |a, b| a.key.total_cmp(&b.key).then(a.index.cmp(&b.index)));
    let (first, second) = faces.split_at_mut(cut);
    split(first, before, parts);
    split(second, after, parts);
}
