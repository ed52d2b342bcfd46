//! The two ways in which triangles first meet.

use serde::{Deserialize, Serialize};

use super::nearest::Nearest;
use crate::{Point, Vector};

/// What four corners stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FeaturePair {
    /// A vertex, then the three corners of a face.
    #[serde(alias = "vertex_face")]
    VertexFace,
    /// The two ends of one edge, then those of the other.
    #[serde(alias = "edge_edge")]
    EdgeEdge,
}

/// When and where two features meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FeatureHit {
    /// The time, which is never late.
    pub time: f64,
    /// Each corner's share in the nearest point of its feature. A feature's shares sum to 1.
    pub weights: [f64; 4],
    /// The nearest point of the second feature.
    pub point: Point,
    /// The unit vector from the second feature to the side that the first came from.
    pub normal: Vector,
}

/// For each corner of the triangle of differences, the corners of the first and second feature.
pub(super) const VERTEX_FACE: [(usize, usize); 3] = [(0, 1), (0, 2), (0, 3)];
/// The same for two edges, in order around their parallelogram of differences.
pub(super) const EDGE_EDGE: [(usize, usize); 4] = [(0, 2), (1, 2), (1, 3), (0, 3)];

/// The polygon of all vectors from the second feature to the first. They touch if it holds the origin.
#[inline(always)]
pub(super) fn differences<const N: usize>(pairs: &[(usize, usize); N], corners: &[Point; 4]) -> [Vector; N] {
    std::array::from_fn(|i| corners[pairs[i].0] - corners[pairs[i].1])
}

impl FeaturePair {
    /// The distance between the two features, up to rounding. Either may be degenerate.
    pub fn distance(self, corners: &[Point; 4]) -> f64 {
        self.nearest(corners).distance
    }

    /// How many of the four corners belong to the first feature.
    pub(super) fn first_count(self) -> usize {
        match self {
            Self::VertexFace => 1,
            Self::EdgeEdge => 2,
        }
    }

    pub(super) fn nearest(self, corners: &[Point; 4]) -> Nearest {
        match self {
            Self::VertexFace => Nearest::of(&differences(&VERTEX_FACE, corners)),
            Self::EdgeEdge => Nearest::of(&differences(&EDGE_EDGE, corners)),
        }
    }

    pub(super) fn weights(self, nearest: &Nearest) -> [f64; 4] {
        let [u, v] = nearest.along;
        match self {
            Self::VertexFace => [1.0, (1.0 - u - v).max(0.0), u, v],
            Self::EdgeEdge => [1.0 - u, u, 1.0 - v, v],
        }
    }

    /// The points of the first and second feature that `weights` name.
    pub(super) fn points(self, corners: &[Point; 4], weights: &[f64; 4]) -> [Point; 2] {
        [0..self.first_count(), self.first_count()..4]
            .map(|feature| feature.map(|i| corners[i].coords * weights[i]).sum::<Vector>().into())
    }
}
