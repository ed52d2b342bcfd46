//! A sun, planets, moons, a station and a comet, each circling in the frame of another.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use osculate::continuous::SweepOptions;
use osculate::motion::{Frame, FrameTree, Screw};
use osculate::nalgebra::UnitQuaternion;
use osculate::world::{Forecast, Shape, forecast};
use osculate::{Mesh, Point, Pose, Sphere, Vector, shapes};
use osculate_experiments::Result;
use rand::{Rng, RngExt};

/// A name, the index of the body that it circles, its radius, its orbit's radius and its period. The
/// period is in the parent's frame, which itself turns.
const ORBITS: [(&str, Option<usize>, f64, f64, f64); 10] = [
    ("sun", None, 1.2, 0.0, f64::INFINITY),
    ("inner planet", Some(0), 0.45, 3.6, 5.0),
    ("inner moon", Some(1), 0.22, 1.5, 1.3),
    ("middle planet", Some(0), 0.6, 6.5, 12.0),
    ("middle moon", Some(3), 0.28, 1.6, -1.9),
    ("moonlet", Some(4), 0.12, 0.6, 0.7),
    ("outer planet", Some(0), 0.7, 10.0, 23.0),
    ("outer moon", Some(6), 0.3, 1.9, 2.9),
    ("station", Some(6), 0.0, 1.15, -2.1),
    ("comet", None, 0.25, 7.0, -8.5),
];
const STATION: usize = 8;
const COMET: usize = 9;

pub struct Orb {
    pub name: &'static str,
    pub frame: Frame,
    pub radius: f64,
    /// Its orbit, in the frame `parent`.
    #[cfg(feature = "viewer")]
    pub path: (Frame, Vec<Point>),
}

pub struct Orrery {
    pub frames: FrameTree,
    pub orbs: Vec<Orb>,
    pub station: Mesh,
}

impl Orrery {
    /// The phases and the tilts are random.
    pub fn new(rng: &mut impl Rng) -> Result<Self> {
        let (mut frames, mut orbs) = (FrameTree::default(), Vec::<Orb>::new());
        for (index, (name, parent, radius, orbit, period)) in ORBITS.into_iter().enumerate() {
            let parent = parent.map_or(Frame::WORLD, |parent| orbs[parent].frame);
            let tilt = rng.random_range(-0.25..0.25) / orbit.max(1.0);
            let plane = UnitQuaternion::from_euler_angles(tilt, rng.random_range(0.0..TAU), 0.0);
            let hub = Point::new(if index == COMET { 4.5 } else { 0.0 }, 0.0, 0.0);
            let start = Pose::new((hub + plane * Vector::x() * orbit).coords.as_slice())?;
            let screw = Screw::about(&(plane * Vector::y()), &hub, TAU / period, 0.0)?;
            #[cfg(feature = "viewer")]
            let around = |k: u8| {
                hub + plane
                    * UnitQuaternion::from_euler_angles(0.0, TAU * f64::from(k) / 96.0, 0.0)
                    * Vector::x()
                    * orbit
            };
            orbs.push(Orb {
                name,
                frame: frames.add(parent, start, screw)?,
                radius,
                #[cfg(feature = "viewer")]
                path: (parent, (0..=96).map(around).collect()),
            });
        }
        Ok(Self { frames, orbs, station: shapes::torus(0.3, 0.08, 16, 6)? })
    }

    /// A body whose frame stands at `pose`.
    pub fn shape(&self, index: usize, pose: Pose) -> Shape<'_> {
        match index {
            STATION => self.station.at(pose).into(),
            _ => Sphere::new(pose.place(&Point::origin()), self.orbs[index].radius).into(),
        }
    }

    /// The bodies in the world.
    pub fn shapes_at(&self, time: f64) -> Result<Vec<Shape<'_>>> {
        let place = |(index, orb): (usize, &Orb)| {
            Ok(self.shape(index, self.frames.pose_in(Frame::WORLD, orb.frame, time)?))
        };
        self.orbs.iter().enumerate().map(place).collect()
    }

    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.orbs.len()).flat_map(|b| (0..b).map(move |a| [a, b]))
    }

    pub fn next_contact(&self, pair: [usize; 2], times: RangeInclusive<f64>) -> Result<Option<f64>> {
        let bodies = pair.map(|index| (self.orbs[index].frame, self.shape(index, Pose::identity())));
        match forecast(&self.frames, bodies, times, &SweepOptions::default())? {
            Forecast::Apart => Ok(None),
            Forecast::Contact { time, .. } => Ok(Some(time)),
            other => Err(format!("the forecast gave up: {other:?}").into()),
        }
    }
}
