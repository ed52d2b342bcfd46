use osculate::continuous::FeaturePair;
use osculate::{Point, Vector};
use parry3d_f64::math::Pose as PeerPose;
use parry3d_f64::query::PointQuery;
use parry3d_f64::query::details::closest_points_segment_segment_with_locations_nD as nearest_on_segments;
use parry3d_f64::shape::{Segment, Triangle};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub const PAIRS: [FeaturePair; 2] = [FeaturePair::VertexFace, FeaturePair::EdgeEdge];

pub struct Random(pub Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    /// Within ±1 on each axis.
    pub fn vector(&mut self) -> Vector {
        Vector::from_fn(|_, _| self.between(-1.0, 1.0))
    }

    pub fn corners(&mut self) -> [Point; 4] {
        [(); 4].map(|()| self.vector().into())
    }

    /// Whole numbers within ±2, and in one plane if `flat`.
    pub fn grid_vector(&mut self, flat: bool) -> Vector {
        Vector::from_fn(|k, _| if flat && k == 2 { 0.0 } else { self.0.random_range(-2..3).into() })
    }
}

/// The distance between two features in general position, by parry.
pub fn peer_distance(pair: FeaturePair, corners: &[Point; 4]) -> f64 {
    let [a, b, c, d] = corners.map(parry3d_f64::math::Vector::from);
    match pair {
        FeaturePair::VertexFace => Triangle::new(b, c, d).distance_to_point(&PeerPose::IDENTITY, a, true),
        FeaturePair::EdgeEdge => {
            let (first, second) = nearest_on_segments((&a, &b), (&c, &d));
            (Segment::new(a, b).point_at(&first) - Segment::new(c, d).point_at(&second)).length()
        }
    }
}

/// Evenly spaced times from 0 to `until`, both included.
pub fn times(until: f64, steps: u32) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| until * f64::from(step) / f64::from(steps))
}
