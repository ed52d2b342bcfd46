use osculate::continuous::FeaturePair;
use osculate::motion::{Motion, Screw};
use osculate::nalgebra::Isometry3;
use osculate::{Point, Pose, Vector};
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

impl Random {
    /// With a translation within ±`reach`.
    pub fn pose(&mut self, reach: f64) -> Pose {
        Isometry3::new(self.vector() * reach, self.vector() * 3.0).try_into().unwrap()
    }

    /// By turns: at rest, a translation, two poses, several turns, and a path.
    pub fn motion(&mut self, kind: usize, reach: f64) -> Motion {
        let start = self.pose(reach);
        let across = -start.translation() * 1.7;
        match kind % 5 {
            0 => Motion::still(start),
            1 => Motion::between(start, start.translated(&across).unwrap()),
            2 => Motion::between(start, self.pose(reach)),
            3 => {
                let (axis, point) = (across + self.vector() * 0.5, self.vector() * 0.5);
                Motion::screw(
                    start,
                    Screw::about(&axis, &point.into(), self.between(-15.0, 15.0), across.norm()).unwrap(),
                )
            }
            _ => Motion::through(&[start, self.pose(reach), self.pose(reach), self.pose(reach)]).unwrap(),
        }
    }
}

/// A bound on the speed of a body's points within `radius` of its origin. Each leg of a path from
/// [`Random::motion`] holds one of the sampled times.
pub fn top_speed(motion: &Motion, radius: f64) -> f64 {
    let speed = |time| {
        let screw = motion.screw_at(time);
        screw.velocity_at(&motion.pose_at(time).place(&Point::origin())).norm()
            + screw.angular_velocity().norm() * radius
    };
    times(1.0, 4).map(speed).fold(0.0, f64::max)
}

/// Holds a sweep's answer against plain advancement over `gap`, which changes no faster than `speed`.
/// Says whether it is a hit after time 0.
#[track_caller]
pub fn judge(case: usize, answer: Option<f64>, tolerance: f64, speed: f64, gap: impl Fn(f64) -> f64) -> bool {
    let mut time = 0.0;
    while time < answer.unwrap_or(1.0) {
        let gap = gap(time);
        assert!(gap > 1e-11, "case {case}: {answer:?} is later than the contact at {time}");
        time += gap / speed;
    }
    assert!(answer.is_none_or(|time| gap(time) <= tolerance), "case {case}: {answer:?} is short of contact");
    answer.is_some_and(|time| time > 0.0)
}
