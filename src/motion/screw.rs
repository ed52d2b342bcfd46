use std::f64::consts::TAU;
use std::str::FromStr;

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use parry3d_f64::query::NonlinearRigidMotion;
use serde::Deserialize;

use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, MAX_TURNS};
use crate::geometry::unit;
use crate::{Error, Point, Pose, Result, Vector};

/// A smaller angle, in radians, is taken as none: its square would underflow.
const LEAST_ANGLE: f64 = 1e-140;

/// A steady turn about a line and a slide along it, in world coordinates, over one unit of time.
///
/// It is kept as a twist, the velocity of one point and a turn about that point, so that a translation and
/// the motions near it are ordinary cases.
///
/// In JSON it is `{"axis": [x, y, z], "point": [x, y, z], "angle": a, "slide": s}`, where all but the
/// axis default to 0. As text it is those eight numbers, with commas between them.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "AboutAxis")]
#[doc(alias = "twist")]
pub struct Screw {
    /// A unit vector, or zero if nothing turns.
    pub(crate) axis: Vector,
    /// At least 0.
    pub(crate) angle: f64,
    pub(crate) anchor: Point,
    /// At the anchor.
    pub(crate) velocity: Vector,
}

impl Screw {
    /// No motion.
    pub const STILL: Self = Self {
        axis: Vector::new(0.0, 0.0, 0.0),
        angle: 0.0,
        anchor: Point::new(0.0, 0.0, 0.0),
        velocity: Vector::new(0.0, 0.0, 0.0),
    };

    /// The screw with the least turn that takes `from` to `to`. For a half turn, which has two, the
    /// signs of the quaternions choose.
    pub fn between(from: &Pose, to: &Pose) -> Self {
        let turn = (to.isometry().rotation * from.isometry().rotation.inverse()).into_inner();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let (anchor, shift) = (Point::from(*from.translation()), to.translation() - from.translation());
        let sine = turn.imag().norm();
        if sine < LEAST_ANGLE || to.rotation() == from.rotation() {
            return Self { anchor, velocity: shift, ..Self::STILL };
        }
        let (axis, half) = (turn.imag() / sine, libm::atan2(sine, turn.w));
        let along = axis * axis.dot(&shift);
        let velocity = along + (shift - along) * (half / sine * turn.w) - axis.cross(&shift) * half;
        Self { axis, angle: 2.0 * half, anchor, velocity }
    }

    /// Turns by `angle`, right-handed, about the line through `point` along `axis`, and slides by
    /// `slide` along it. The axis may have any length but 0; the angle is at most [`MAX_TURNS`] turns.
    pub fn about(axis: &Vector, point: &Point, angle: f64, slide: f64) -> Result<Self> {
        in_range("axis", axis.as_slice())?;
        in_range("point", point.coords.as_slice())?;
        in_range("angle", &[angle])?;
        in_range("slide", &[slide])?;
        let axis = unit(axis).ok_or_else(|| Error::Invalid("a screw's axis must not be zero".into()))?;
        Self::unchecked(axis * angle, *point, axis * slide).within_limit()
    }

    /// The screw that turns at `angular`, in radians, while the body's point at `point` has the velocity
    /// `linear`. Both are for the whole step: multiply rates by its duration.
    pub fn from_velocity(linear: &Vector, angular: &Vector, point: &Point) -> Result<Self> {
        in_range("linear velocity", linear.as_slice())?;
        in_range("angular velocity", angular.as_slice())?;
        in_range("point", point.coords.as_slice())?;
        Self::unchecked(*angular, *point, *linear).within_limit()
    }

    pub(crate) fn unchecked(angular: Vector, anchor: Point, velocity: Vector) -> Self {
        match angular.norm() {
            angle if angle < LEAST_ANGLE => Self { anchor, velocity, ..Self::STILL },
            angle => Self { axis: angular / angle, angle, anchor, velocity },
        }
    }

    fn within_limit(self) -> Result<Self> {
        let turns = self.angle / TAU;
        ensure!(
            turns <= MAX_TURNS * (1.0 + 1e-12),
            "a screw may make {MAX_TURNS} turns at most, not {turns:.6e}"
        );
        Ok(self)
    }

    /// Along the axis, and as long as the angle.
    #[inline]
    pub fn angular_velocity(&self) -> Vector {
        self.axis * self.angle
    }

    /// The velocity of whatever is at `point`. It is the same at all times.
    #[inline]
    pub fn velocity_at(&self, point: &Point) -> Vector {
        self.velocity + self.angular_velocity().cross(&(point - self.anchor))
    }

    /// The point of the axis that is nearest to `point`. A translation has none.
    pub fn axis_point(&self, point: &Point) -> Option<Point> {
        (self.angle > 0.0).then(|| point + self.axis.cross(&self.velocity_at(point)) / self.angle)
    }

    #[inline]
    pub(crate) fn is_still(&self) -> bool {
        self.angle == 0.0 && self.velocity == Vector::zeros()
    }

    /// Where a body that starts at `start` is at `time`, which may lie outside 0 to 1. Fails if that
    /// is beyond the range of a pose.
    pub fn pose_at(&self, start: &Pose, time: f64) -> Result<Pose> {
        Pose::try_from(*self.carry(start, time).isometry())
    }

    /// The same motion from `start`, for parry. It turns about a point of the axis, so it loses digits
    /// if that is far away.
    pub fn to_parry(&self, start: &Pose) -> NonlinearRigidMotion {
        let origin = Point::from(*start.translation());
        let center = self.axis_point(&origin).unwrap_or(origin);
        let (linear, angular) = (self.velocity_at(&center), self.angular_velocity());
        let local = start.unplace(&center);
        NonlinearRigidMotion::new((*start.isometry()).into(), local.into(), linear.into(), angular.into())
    }

    /// The exponential of the twist over `time`, applied to `start`.
    #[inline]
    pub(crate) fn carry(&self, start: &Pose, time: f64) -> Pose {
        if self.angle == 0.0 {
            return start.shifted(&(self.velocity * time));
        }
        let (sine, cosine) = libm::sincos(0.5 * self.angle * time);
        let velocity = self.velocity_at(&Point::from(*start.translation()));
        let along = self.axis * self.axis.dot(&velocity);
        let around = (velocity - along) * cosine + self.axis.cross(&velocity) * sine;
        let position = start.translation() + along * time + around * (2.0 * sine / self.angle);
        let turn = UnitQuaternion::new_unchecked(Quaternion::from_parts(cosine, self.axis * sine));
        Pose::unchecked(Isometry3::from_parts(position.into(), turn * start.isometry().rotation))
    }
}

fn in_range(name: &str, numbers: &[f64]) -> Result<()> {
    let holds = numbers.iter().all(|number| number.abs() <= MAX_COORDINATE);
    ensure!(holds, "a screw's {name} has a value that is not a number within ±{MAX_COORDINATE:e}");
    Ok(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with axis, point, angle and slide")]
struct AboutAxis {
    axis: [f64; 3],
    #[serde(default)]
    point: [f64; 3],
    #[serde(default)]
    angle: f64,
    #[serde(default)]
    slide: f64,
}

impl TryFrom<AboutAxis> for Screw {
    type Error = Error;

    fn try_from(AboutAxis { axis, point, angle, slide }: AboutAxis) -> Result<Self> {
        Self::about(&axis.into(), &point.into(), angle, slide)
    }
}

impl FromStr for Screw {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const LAYOUT: &str = "a screw has 8 numbers (axis x,y,z, point x,y,z, angle, slide)";
        let number = |field: &str| {
            field.trim().parse().map_err(|_| Error::Invalid(format!("`{field}` is not a number; {LAYOUT}")))
        };
        match text.split(',').map(number).collect::<Result<Vec<f64>>>()?[..] {
            [x, y, z, px, py, pz, angle, slide] => {
                Self::about(&Vector::new(x, y, z), &Point::new(px, py, pz), angle, slide)
            }
            ref numbers => Err(Error::Invalid(format!("{LAYOUT}, not {}", numbers.len()))),
        }
    }
}
