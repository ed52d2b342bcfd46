//! A bounding volume hierarchy of AABBs that is made to be refitted, and to be tested against itself.
//!
//! It is complete: node `i` has the children `8i` to `8i + 7` on the level below, so only the order of
//! the faces is chosen. A lane holds a box for each of `TIMES` moments. Between two moments a face
//! stays in the linear interpolation of its two boxes, which is far tighter than one box around both.

mod boxes;
mod node;
mod order;
mod oriented;
mod rounding;
mod search;
mod slivers;

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use rayon::prelude::*;

pub(super) use self::boxes::{Boxes, Boxes8, Lanes, Triangles, WIDTH, Window};
use self::node::Node;
pub(super) use self::node::{UNLABELLED, splat_lane};
use self::oriented::Oriented;
pub(super) use self::rounding::Rounded;
use self::rounding::Rounding;
pub(super) use self::search::LeafPairs;
use super::objects::Objects;
use crate::Point;
use crate::geometry::lanes::Vector8;
use crate::geometry::tolerance::CLEARANCE_SLACK;

/// The label of every face of every obstacle.
const OBSTACLE: u32 = u32::MAX - 1;

/// Fewer nodes than this are not worth a second thread.
const GRAIN: usize = 256;

/// The faces are put in a new order once the leaves are this many times as loose as they were.
const LOOSENING: f32 = 2.0;

/// A box's side errs by at most this fraction of its coordinates: one rounding (2⁻²⁴) for the vertex, two for
/// the interpolation in time, and one each for adding this padding and a margin. This is six.
pub(super) const BOX_ERROR: f32 = 3.0 * f32::EPSILON;

/// Features whose distance is below this fraction of their largest coordinate come no closer in a safe step. It
/// is thousands of times the rounding of a step. A sweep's search finds them whatever its window.
pub(super) const LEAST_GAP: f64 = 1e-12;

#[derive(Clone, Debug, Default)]
pub(super) struct Tree<const TIMES: usize> {
    /// The cloth's faces, then the obstacles'. Each eight are a leaf.
    order: Vec<u32>,
    /// The corners of each leaf's faces. Unused lanes repeat the last.
    triangles: Vec<Triangles<TIMES>>,
    magnitudes: Vec<f32>,
    /// From the leaves up to the root.
    levels: Vec<Vec<Node<TIMES>>>,
    rounding: Rounding,
    /// Of the cloth's leaves and of the obstacles', when the order was chosen.
    first_looseness: [f32; 2],
    /// For a mesh of slivers or large fans, each face's hub. Otherwise it is empty, and so is `oriented`.
    hubs: Vec<u32>,
    oriented: Oriented<TIMES>,
}

impl<const TIMES: usize> Tree<TIMES> {
    /// A tree that also offers faces that share a vertex, wherever their other features may meet.
    pub fn for_features() -> Self {
        Self { oriented: Oriented::with_rims(), ..Self::default() }
    }

    /// Fits the boxes to `frames`, and says whether the faces have a new order. The obstacles are left alone if
    /// they are `still` where they were in the last call. `labels` has one for each face of the cloth, or is empty.
    /// `faces` are those of the `objects`, with their corners in the order that [`Self::triangles`] shall have.
    pub fn fit(
        &mut self,
        (objects, faces): (&Objects, &[[u32; 3]]),
        frames: [&[Point]; TIMES],
        still: bool,
        labels: &[u32],
    ) -> bool {
        let (cloth, all) = (objects.cloth_faces.div_ceil(WIDTH), objects.faces.len().div_ceil(WIDTH));
        let keeps_obstacles = self.rounding.update(objects, &frames, still && !self.order.is_empty());
        let mut stale = if keeps_obstacles { cloth } else { all };
        let parts = [0..cloth, cloth..all];
        let reorders = self.order.is_empty() || {
            self.refit((objects, faces), stale, labels);
            (0..2).any(|k| self.looseness(parts[k].clone()) > LOOSENING * self.first_looseness[k])
        };
        if reorders {
            let is_oriented = slivers::need_oriented_boxes(&objects.faces, frames[0]);
            self.hubs = if is_oriented { slivers::hubs(&objects.faces, frames[0].len()) } else { Vec::new() };
            self.order = order::by_medians(objects, &self.rounding.points, &self.hubs);
            stale = all;
            self.refit((objects, faces), stale, labels);
            self.first_looseness = parts.map(|leaves| self.looseness(leaves));
        }
        if !self.hubs.is_empty() {
            let with_hub = |place: usize| {
                let face = self.order[place.min(self.order.len() - 1)] as usize;
                (faces[face], self.hubs[face])
            };
            self.oriented.refit(&self.triangles, &with_hub, stale, self.levels.len());
        }
        reorders
    }

    /// Refits the first `stale` leaves, and the nodes above them.
    fn refit(&mut self, (objects, faces): (&Objects, &[[u32; 3]]), mut stale: usize, labels: &[u32]) {
        let depth = self.order.len().next_power_of_two().ilog2().div_ceil(WIDTH.ilog2()).max(1);
        let (leaves, level) = (self.order.len().div_ceil(WIDTH), crate::simd::level());
        self.levels.resize(depth as usize, Vec::new());
        self.levels[0].resize(leaves, Node::EMPTY);
        self.triangles.resize(leaves, [[[[0.0; WIDTH]; 3]; 3]; TIMES]);
        self.magnitudes.resize(leaves, 0.0);
        let points = &self.rounding.points;
        let leaves = (
            &mut self.levels[0][..stale],
            &mut self.triangles,
            &mut self.magnitudes,
            self.order.par_chunks(WIDTH),
        );
        leaves.into_par_iter().with_min_len(GRAIN).for_each(|(node, triangles, magnitude, members)| {
            let mut own_labels = [UNLABELLED; WIDTH];
            for lane in 0..WIDTH {
                let face = members[lane.min(members.len() - 1)] as usize;
                for (corners, points) in triangles.iter_mut().zip(points) {
                    for ([x, y, z], vertex) in corners.iter_mut().zip(faces[face]) {
                        [x[lane], y[lane], z[lane]] = points[vertex as usize];
                    }
                }
                let other = if face < objects.cloth_faces { UNLABELLED } else { OBSTACLE };
                own_labels[lane] = labels.get(face).copied().unwrap_or(other);
            }
            dispatch!(level, simd => {
                let boxes = face_boxes(simd, triangles);
                let Vector8([x, y, z]) = boxes.magnitudes(simd);
                *magnitude = x.max(y).max(z).to_array().into_iter().fold(0.0, rounding::greater);
                *node = Node::new(&boxes, own_labels);
            });
            (members.len()..WIDTH).for_each(|lane| node.set(lane, (Node::EMPTY.lane(0).0, own_labels[0])));
        });
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            let groups = below[level - 1].par_chunks(WIDTH);
            above[0].resize(groups.len(), Node::EMPTY);
            stale = stale.div_ceil(WIDTH);
            groups.zip(&mut above[0][..stale]).with_min_len(GRAIN).for_each(|(children, node)| {
                (0..WIDTH).zip(children).for_each(|(lane, child)| node.set(lane, child.whole()));
            });
        }
    }

    /// The sum, over a sample of some leaves, of a leaf's size over that of its largest face.
    fn looseness(&self, leaves: Range<usize>) -> f32 {
        let size =
            |(boxes, _): (Boxes<TIMES>, u32)| (0..3).map(|k| boxes[0][1][k] - boxes[0][0][k]).sum::<f32>();
        let stride = leaves.len().div_ceil(256).max(1);
        let ratios = self.levels[0][leaves].iter().step_by(stride).map(|leaf| {
            let largest = (0..WIDTH).map(|lane| size(leaf.lane(lane))).fold(f32::MIN_POSITIVE, f32::max);
            // One leaf that spans two garments must not hide the state of the rest.
            (size(leaf.whole()) / largest).clamp(1.0, 32.0)
        });
        ratios.sum()
    }

    /// The whole step, for what a linear test may take to be within `distance`, or is within the least gap.
    pub fn window(&self, distance: f64) -> Window {
        let Rounding { origin, scale, .. } = self.rounding;
        let distance = distance * (1.0 + 20.0 * CLEARANCE_SLACK) + 2.0 * LEAST_GAP * origin.coords.amax();
        let mut window = Window::TOUCHING;
        // No two vertices are 4 apart. The least margin is far above underflow.
        window.margin = (distance * scale).clamp(1e-20, 4.0) as f32;
        window
    }

    /// The vertices at each moment, as the boxes take them.
    pub fn points(&self) -> &[Vec<Rounded>] {
        &self.rounding.points
    }

    /// The faces, eight to a leaf.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The largest magnitude of a coordinate in a leaf.
    #[inline(always)]
    pub fn magnitude(&self, leaf: usize) -> f32 {
        self.magnitudes[leaf]
    }

    /// The corners of a leaf's faces.
    #[inline(always)]
    pub fn triangles(&self, leaf: usize) -> &Triangles<TIMES> {
        &self.triangles[leaf]
    }
}

/// Boxes that will be interpolated are padded for that, and for the least gap.
#[inline(always)]
fn face_boxes<S: Simd, const TIMES: usize>(simd: S, triangles: &Triangles<TIMES>) -> Boxes8<S, TIMES> {
    let [a, b, c] = Window::TOUCHING.corners(simd, triangles);
    let boxes = a.merged(&b).merged(&c);
    if TIMES == 1 {
        return boxes;
    }
    let Vector8([x, y, z]) = boxes.magnitudes(simd);
    let gap = (x + y + z) * (2.0 * LEAST_GAP as f32);
    boxes.widened(Vector8([x * BOX_ERROR + gap, y * BOX_ERROR + gap, z * BOX_ERROR + gap]))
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
            tree.fit((&objects, &faces), [&vertices], false, &[]);
            let of_leaf = |leaf| {
                tree.overlaps(crate::simd::level(), leaf, Window::TOUCHING, &mut found);
                found.len()
            };
            (0..faces.len() / WIDTH).map(of_leaf).sum::<usize>()
        };
        assert!(overlaps(1e12) < 2 * overlaps(0.0));
    }
}
