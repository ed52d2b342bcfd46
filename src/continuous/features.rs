//! The two ways in which triangles first meet.

use serde::{Deserialize, Serialize};

use crate::narrow::witness::Witness;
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
    #[doc(alias = "time_of_impact")]
    pub time: f64,
    /// Each corner's barycentric weight in the nearest point of its feature. A feature's weights sum to 1.
    pub weights: [f64; 4],
    /// The nearest point of the second feature.
    pub point: Point,
    /// The unit vector from the second feature to the side that the first came from.
    pub normal: Vector,
    /// Under a screw, the tolerance that was used: the one given, or the default, which rounding raises far from
    /// the origin. A linear test has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
}

/// For each corner of the triangle of differences, the corners of the first and second feature.
pub(super) const VERTEX_FACE: [(usize, usize); 3] = [(0, 1), (0, 2), (0, 3)];
/// The same for two edges, in order around their parallelogram of differences.
pub(super) const EDGE_EDGE: [(usize, usize); 4] = [(0, 2), (1, 2), (1, 3), (0, 3)];

/// The Minkowski difference: the polygon of all vectors from the second feature to the first. They touch if it
/// holds the origin.
#[inline(always)]
pub(super) fn differences<const N: usize>(pairs: &[(usize, usize); N], corners: &[Point; 4]) -> [Vector; N] {
    std::array::from_fn(|i| corners[pairs[i].0] - corners[pairs[i].1])
}

impl FeaturePair {
    /// The distance between the two features, up to rounding. Either may be degenerate.
    pub fn distance(self, corners: &[Point; 4]) -> f64 {
        self.witness(corners).distance
    }

    /// How many of the four corners belong to the first feature.
    pub(super) fn first_count(self) -> usize {
        match self {
            Self::VertexFace => 1,
            Self::EdgeEdge => 2,
        }
    }

    pub(super) fn witness(self, &[p, q, r, s]: &[Point; 4]) -> Witness {
        match self {
            Self::VertexFace => Witness::new(&[p], &[q, r, s]),
            Self::EdgeEdge => Witness::new(&[p, q], &[r, s]),
        }
    }

    /// The points of the first and second feature that the weights of `witness` name.
    pub(super) fn points(self, corners: &[Point; 4], witness: &Witness) -> [Point; 2] {
        let features: [&[Point]; 2] = corners.split_at(self.first_count()).into();
        [0, 1].map(|side| {
            features[side].iter().zip(witness.weights[side]).map(|(p, w)| p.coords * w).sum::<Vector>().into()
        })
    }

    /// The hit of features with these `corners`, at the weights of `witness`.
    pub(super) fn hit(
        self,
        corners: &[Point; 4],
        time: f64,
        witness: &Witness,
        normal: Vector,
    ) -> FeatureHit {
        let ([first, second], count) = (witness.weights, self.first_count());
        let weights = std::array::from_fn(|k| if k < count { first[k] } else { second[k - count] });
        // Adding zero turns -0 into 0.
        FeatureHit {
            time,
            weights,
            point: self.points(corners, witness)[1],
            normal: normal + Vector::zeros(),
            tolerance: None,
        }
    }
}
