//! Two features that a search offers, and what is asked of them in `f64`.

use crate::cloth::objects::{Objects, corners};
use crate::continuous::{Feature, FeaturePair, LinearOptions};
use crate::geometry::tolerance::{CLEARANCE_SLACK, LINEAR_EARLINESS, UNDERFLOW};
use crate::narrow::closest::Closest;
use crate::narrow::witness::Witness;
use crate::{Point, Vector};

/// The offset between two closest points gives their normal if it is at least this fraction of the features' extent.
/// Rounding then turns it by about 1e-11. For nearer features the normal is built from their edges.
const CLEAR_OFFSET: f64 = 1e-5;

/// Two features that share no vertex, in the common numbering of all objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::cloth) struct Candidate {
    /// In the order of [`FeaturePair`].
    pub corners: [u32; 4],
    /// `None` for two edges.
    pub face: Option<u32>,
}

/// Where two features are closest.
#[derive(Clone, Copy)]
pub(in crate::cloth) struct Nearest {
    pub distance: f64,
    /// The barycentric weights of the two closest points.
    pub weights: [f64; 4],
    /// The unit vector from the second feature to the first.
    pub normal: Vector,
}

impl Candidate {
    /// The lower edge comes first, and each starts at its lower vertex.
    #[inline(always)]
    pub fn edges([a, b, c, d]: [u32; 4]) -> Self {
        let [first, second] = [(a, b), (c, d)].map(|(p, q)| u64::from(p.min(q)) << 32 | u64::from(p.max(q)));
        let (low, high) = (first.min(second), first.max(second));
        Self { corners: [(low >> 32) as u32, low as u32, (high >> 32) as u32, high as u32], face: None }
    }

    #[inline(always)]
    pub fn kind(&self) -> FeaturePair {
        if self.face.is_some() { FeaturePair::VertexFace } else { FeaturePair::EdgeEdge }
    }

    /// The vertices of the first feature, and those of the second.
    #[inline(always)]
    pub fn sides(&self) -> (&[u32], &[u32]) {
        self.corners.split_at(if self.face.is_some() { 1 } else { 2 })
    }

    /// The obstacle that has one of the features.
    #[inline]
    pub fn obstacle(&self, objects: &Objects) -> Option<usize> {
        objects.owner(self.corners[0].max(self.corners[3]))
    }

    /// The features in their own objects' indices.
    #[inline]
    pub fn features(&self, objects: &Objects) -> [Feature; 2] {
        let [a, b, c, d] = self.corners;
        let obstacle = self.obstacle(objects).map(|index| &objects.obstacles[index]);
        let (faces, vertices) = obstacle.map_or((0, 0), |own| (own.first_face, own.first_vertex));
        match self.face {
            None => [Feature::Edge([a, b]), Feature::Edge([c - vertices, d - vertices])],
            Some(face) if obstacle.is_some() && a >= vertices => {
                [Feature::Vertex(a - vertices), Feature::Face(face as usize)]
            }
            Some(face) => [Feature::Vertex(a), Feature::Face((face - faces) as usize)],
        }
    }

    #[inline]
    pub fn distance(&self, corners: &[Point; 4]) -> f64 {
        self.closest(corners).squared().sqrt()
    }

    /// The closest points, as seen from one corner, so that rounding follows the features' extent and not their place.
    #[inline(always)]
    fn closest(&self, &[p, q, r, s]: &[Point; 4]) -> Closest {
        match self.face {
            Some(_) => Closest::between(&[p - q.coords], &[Point::origin(), r - q.coords, s - q.coords]),
            None => Closest::between(&[p - r.coords, q - r.coords], &[Point::origin(), s - r.coords]),
        }
    }

    /// Where the features are closest, if they are `within` a distance.
    #[inline(always)]
    pub fn nearest(&self, corners @ [p, q, r, s]: &[Point; 4], within: f64) -> Option<Nearest> {
        let Closest { points, weights: [a, b] } = self.closest(corners);
        let offset = points[0] - points[1];
        let distance = offset.norm();
        if distance > within {
            return None;
        }
        let extent = (p - q).norm_squared() + (p - r).norm_squared() + (p - s).norm_squared();
        let is_clear = distance * distance > CLEAR_OFFSET * CLEAR_OFFSET * extent + UNDERFLOW;
        let normal = if is_clear { offset * (1.0 / distance) } else { self.normal_from_edges(corners) };
        let weights = if self.face.is_some() { [a[0], b[0], b[1], b[2]] } else { [a[0], a[1], b[0], b[1]] };
        // Adding zero turns -0 into 0.
        Some(Nearest { distance, weights, normal: normal + Vector::zeros() })
    }

    #[cold]
    fn normal_from_edges(&self, &[p, q, r, s]: &[Point; 4]) -> Vector {
        match self.face {
            Some(_) => Witness::new(&[p], &[q, r, s]).normal,
            None => Witness::new(&[p, q], &[r, s]).normal,
        }
    }

    /// The time of impact up to `until`, at a distance of `clearance`, of corners that move on lines.
    #[inline(always)]
    pub fn time(&self, [start, end]: &[[Point; 4]; 2], until: f64, clearance: f64) -> Option<f64> {
        self.kind().linear_time_unchecked(start, end, &LinearOptions { until, clearance, _rest_default: () })
    }

    /// False only if no clearance up to `thickness` gives a time up to `until`.
    #[inline(always)]
    pub fn may_meet(&self, corners: &[[Point; 4]; 2], until: f64, thickness: f64) -> bool {
        let until = (until + 2.0 * LINEAR_EARLINESS).min(1.0);
        self.time(corners, until, thickness * (1.0 + 10.0 * CLEARANCE_SLACK)).is_some()
    }
}

/// The vertices of all objects at both ends of a step.
#[derive(Clone, Copy)]
pub(in crate::cloth) struct Paths<'a> {
    pub start: &'a [Point],
    pub end: &'a [Point],
}

impl Paths<'_> {
    #[inline(always)]
    pub fn corners(&self, candidate: &Candidate) -> [[Point; 4]; 2] {
        [corners(self.start, candidate.corners), corners(self.end, candidate.corners)]
    }
}
