//! A bounding volume hierarchy of AABBs that is made to be refitted, and to be tested against itself.
//!
//! It is complete: node `i` has the children `8i` to `8i + 7` on the level below, so only the order of
//! the faces is chosen. A lane holds a box for each of `TIMES` moments. Between two moments a face
//! stays in the linear interpolation of its two boxes, which is far tighter than one box around both.

mod node;
mod order;
mod oriented;
mod rounding;
mod search;
mod slivers;

use rayon::prelude::*;

use self::node::{Boxes, Node};
pub(super) use self::node::{Lanes, UNLABELLED, WIDTH, splat_lane};
use self::oriented::Oriented;
use self::rounding::Rounded;
pub(super) use self::search::LeafPairs;
use super::objects::Objects;
use crate::Point;

/// The label of every face of every obstacle.
const OBSTACLE: u32 = u32::MAX - 1;

/// Fewer nodes than this are not worth a second thread.
const GRAIN: usize = 256;

/// The faces are put in a new order once the leaves are this many times as loose as they were.
const LOOSENING: f32 = 2.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Tree<const TIMES: usize> {
    /// The cloth's faces, then the obstacles'. Each eight are a leaf.
    order: Vec<u32>,
    /// From the leaves up to the root.
    levels: Vec<Vec<Node<TIMES>>>,
    /// The vertices at each moment.
    points: Vec<Vec<Rounded>>,
    first_looseness: f32,
    /// For a mesh of slivers or large fans, each face's hub. Otherwise it is empty, and so is `oriented`.
    hubs: Vec<u32>,
    oriented: Oriented<TIMES>,
}

impl<const TIMES: usize> Tree<TIMES> {
    /// Fits the boxes to `frames`, so that those of faces within `margin` of each other overlap.
    /// `labels` has one for each face of the cloth, or is empty.
    pub fn fit(&mut self, objects: &Objects, frames: [&[Point]; TIMES], margin: f64, labels: &[u32]) {
        self.points.resize(TIMES, Vec::new());
        let margin = rounding::round(objects, &frames, margin, &mut self.points);
        if !self.order.is_empty() {
            self.refit(objects, margin, labels);
        }
        if self.order.is_empty() || self.looseness() > LOOSENING * self.first_looseness {
            let is_oriented = slivers::need_oriented_boxes(&objects.faces, frames[0]);
            self.hubs = if is_oriented { slivers::hubs(&objects.faces, frames[0].len()) } else { Vec::new() };
            self.order = order::by_medians(objects, &self.points, &self.hubs);
            self.refit(objects, margin, labels);
            self.first_looseness = self.looseness();
        }
        self.oriented = Oriented::default();
        if !self.hubs.is_empty() {
            let with_hub = |&face: &u32| (objects.faces[face as usize], self.hubs[face as usize]);
            let faces: Vec<_> = self.order.iter().map(with_hub).collect();
            self.oriented = Oriented::new(&faces, &self.points, self.levels.len(), margin);
        }
    }

    fn refit(&mut self, objects: &Objects, margin: f32, labels: &[u32]) {
        let leaf = |faces: &[u32]| {
            let mut node = Node::EMPTY;
            for (lane, &face) in (0..WIDTH).zip(faces) {
                let mut boxes = [[[0.0; 3]; 2]; TIMES];
                for (bounds, points) in boxes.iter_mut().zip(&self.points) {
                    *bounds = rounding::bounds(points, objects.faces[face as usize], margin);
                }
                let other = if (face as usize) < objects.cloth_faces { UNLABELLED } else { OBSTACLE };
                node.set(lane, (boxes, labels.get(face as usize).copied().unwrap_or(other)));
            }
            node
        };
        let parent = |children: &[Node<TIMES>]| {
            let mut node = Node::EMPTY;
            (0..WIDTH).zip(children).for_each(|(lane, child)| node.set(lane, child.whole()));
            node
        };
        let depth = self.order.len().next_power_of_two().ilog2().div_ceil(WIDTH.ilog2()).max(1);
        self.levels.resize(depth as usize, Vec::new());
        let leaves = self.order.par_chunks(WIDTH).with_min_len(GRAIN);
        leaves.map(leaf).collect_into_vec(&mut self.levels[0]);
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            let groups = below[level - 1].par_chunks(WIDTH).with_min_len(GRAIN);
            groups.map(parent).collect_into_vec(&mut above[0]);
        }
    }

    /// The sum, over a sample of the leaves, of a leaf's size over that of its largest face.
    fn looseness(&self) -> f32 {
        let size =
            |(boxes, _): (Boxes<TIMES>, u32)| (0..3).map(|k| boxes[0][1][k] - boxes[0][0][k]).sum::<f32>();
        let sample = self.levels[0].iter().step_by(self.levels[0].len().div_ceil(256));
        let ratios = sample.map(|leaf| {
            let largest = (0..WIDTH).map(|lane| size(leaf.lane(lane))).fold(f32::MIN_POSITIVE, f32::max);
            // One leaf that spans two garments must not hide the state of the rest.
            (size(leaf.whole()) / largest).clamp(1.0, 32.0)
        });
        ratios.sum()
    }

    /// The vertices at the first moment, as the boxes take them.
    pub fn points(&self) -> &[Rounded] {
        &self.points[0]
    }

    /// The faces, eight to a leaf.
    pub fn order(&self) -> &[u32] {
        &self.order
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::{Mesh, shapes};

    #[test]
    fn a_far_vertex_leaves_the_rest_in_order() {
        let sheet = shapes::sheet(1.0, 1.0, 40, 40).unwrap();
        let mut faces = sheet.faces().to_vec();
        faces.shuffle(&mut crate::random::generator(1, 0));
        let overlaps = |far: f64| {
            let mut vertices = sheet.vertices().to_vec();
            vertices[faces[0][0] as usize].y = far;
            let objects = Objects::new(&Mesh::new(vertices.clone(), faces.clone()).unwrap(), &[]).unwrap();
            let (mut tree, mut found) = (Tree::<1>::default(), Vec::new());
            tree.fit(&objects, [&vertices], 0.0, &[]);
            let of_leaf = |leaf| {
                tree.overlaps(crate::simd::level(), leaf, &mut found);
                found.len()
            };
            (0..faces.len() / WIDTH).map(of_leaf).sum::<usize>()
        };
        assert!(overlaps(1e12) < 2 * overlaps(0.0));
    }
}
