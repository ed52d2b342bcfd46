use std::fmt;
use std::str::FromStr;

use nalgebra::{Isometry3, Matrix3, Matrix4, Quaternion, Rotation3, UnitQuaternion};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::tolerance::MAX_COORDINATE;
use super::{Point, Vector};
use crate::error::ensure;
use crate::{Error, Result};

/// How far an entry of a pose's matrix may be from that of a rigid one. Four decimals pass; a scale of
/// a tenth of a percent does not.
const MATRIX_SLACK: f64 = 4e-4;

/// How far the length of a pose's quaternion may be from 1. One typed with two digits passes; angles
/// put in its place seldom do.
const QUATERNION_SLACK: f64 = 0.05;

const LAYOUT: &str = "3 numbers (x,y,z) or 7 (x,y,z,qx,qy,qz,qw)";

/// A rigid placement with finite numbers: it maps p to R p + t.
///
/// As text it is `x,y,z` or `x,y,z,qx,qy,qz,qw`, and in JSON an array of those.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "[f64; 7]")]
pub struct Pose {
    isometry: Isometry3<f64>,
    matrix: Matrix3<f64>,
}

impl Pose {
    /// The pose that moves nothing.
    pub fn identity() -> Self {
        Self::unchecked(Isometry3::identity())
    }

    /// From `x, y, z` or `x, y, z, qx, qy, qz, qw`. The quaternion's length must be within 5% of 1,
    /// and is then made 1.
    pub fn new(numbers: &[f64]) -> Result<Self> {
        ensure!(matches!(numbers.len(), 3 | 7), "a pose has {LAYOUT}, not {}", numbers.len());
        ensure!(
            numbers.iter().all(|number| number.abs() <= MAX_COORDINATE),
            "a pose has a value that is not a number within ±{MAX_COORDINATE:e}"
        );
        let mut turn = match numbers[3..] {
            [x, y, z, w] => Quaternion::new(w, x, y, z),
            _ => Quaternion::identity(),
        };
        let length = turn.norm();
        ensure!((length - 1.0).abs() <= QUATERNION_SLACK, "a pose's quaternion has length {length:?}, not 1");
        // Dividing again would change the last bits of a pose that is written and read back.
        if (length - 1.0).abs() > 2.0 * f64::EPSILON {
            turn /= length;
        }
        let translation = Vector::from_column_slice(&numbers[..3]);
        Ok(Self::unchecked(Isometry3::from_parts(translation.into(), UnitQuaternion::new_unchecked(turn))))
    }

    /// For an isometry that is known to be finite, with a quaternion of length 1 up to rounding.
    pub(crate) fn unchecked(isometry: Isometry3<f64>) -> Self {
        let [x, y, z, w]: [f64; 4] = isometry.rotation.coords.into();
        let s = 2.0 / (x * x + y * y + z * z + w * w);
        let matrix = Matrix3::from([
            [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
            [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
            [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
        ]);
        Self { isometry, matrix }
    }

    /// The same placement, for nalgebra.
    #[inline]
    pub fn isometry(&self) -> &Isometry3<f64> {
        &self.isometry
    }

    /// The matrix R.
    #[inline]
    pub fn rotation(&self) -> &Matrix3<f64> {
        &self.matrix
    }

    /// The vector t.
    #[inline]
    pub fn translation(&self) -> &Vector {
        &self.isometry.translation.vector
    }

    /// This pose with `vector` added to its translation, unless that leaves the range of a pose.
    pub fn translated(&self, vector: &Vector) -> Result<Self> {
        let moved = self.shifted(vector);
        Self::new(moved.translation().as_slice()).map(|_| moved)
    }

    /// The same, for a vector that is known to be in range.
    #[inline]
    pub(crate) fn shifted(mut self, vector: &Vector) -> Self {
        self.isometry.translation.vector += vector;
        self
    }

    /// The pose of what stands at `inner` in a frame that has this pose. The identity changes no bit.
    #[inline]
    pub(crate) fn compose(&self, inner: &Self) -> Self {
        Self::unchecked(self.isometry * inner.isometry)
    }

    /// Where `point` goes. Every exact answer about a posed mesh is exact for vertices placed by this
    /// formula: coordinate i is `((R[i][0] * x + R[i][1] * y) + R[i][2] * z) + t[i]`, with each
    /// operation rounded to `f64`.
    #[inline(always)]
    pub fn place(&self, point: &Point) -> Point {
        let (r, t) = (&self.matrix, self.translation());
        let row = |i: usize| r[(i, 0)] * point.x + r[(i, 1)] * point.y + r[(i, 2)] * point.z + t[i];
        Point::new(row(0), row(1), row(2))
    }

    /// The force, then the torque about this pose's origin, of a `force` at `point` and a `couple`. If those are
    /// the gradient of a function by a shift and by a turn about `point`, this is its gradient by the twist.
    pub(crate) fn wrench(&self, point: &Point, force: &Vector, couple: &Vector) -> [f64; 6] {
        let torque = (point.coords - self.translation()).cross(force) + couple;
        // Adding zero turns -0 into 0.
        [force.x, force.y, force.z, torque.x, torque.y, torque.z].map(|entry| entry + 0.0)
    }

    /// The point that goes to `point`, up to rounding.
    #[inline]
    pub(crate) fn unplace(&self, point: &Point) -> Point {
        self.matrix.tr_mul(&(point.coords - self.translation())).into()
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::identity()
    }
}

impl TryFrom<Isometry3<f64>> for Pose {
    type Error = Error;

    fn try_from(isometry: Isometry3<f64>) -> Result<Self> {
        Self::new(&numbers(&isometry))
    }
}

impl TryFrom<Matrix4<f64>> for Pose {
    type Error = Error;

    /// From `[R t; 0 1]`. R must be a rotation to about four decimals, and is then made one.
    fn try_from(matrix: Matrix4<f64>) -> Result<Self> {
        let (turn, shift) = (matrix.fixed_view::<3, 3>(0, 0).into_owned(), matrix.column(3).xyz());
        ensure!(
            matrix.iter().all(|entry| entry.is_finite()),
            "a pose's matrix has a value that is not finite"
        );
        ensure!(
            (matrix.row(3) - Matrix4::identity().row(3)).amax() <= MATRIX_SLACK,
            "a pose's matrix must end in the row 0, 0, 0, 1; it may be transposed"
        );
        let turn_alone = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(turn));
        let pose = Self::try_from(Isometry3::from_parts(shift.into(), turn_alone));
        let is_rigid =
            (turn.tr_mul(&turn) - Matrix3::identity()).amax() <= MATRIX_SLACK && turn.determinant() > 0.0;
        ensure!(is_rigid, "a pose's matrix scales, shears or mirrors: apply that to the mesh instead");
        pose
    }
}

impl From<Pose> for [f64; 7] {
    fn from(pose: Pose) -> Self {
        numbers(&pose.isometry)
    }
}

fn numbers(isometry: &Isometry3<f64>) -> [f64; 7] {
    let (t, q) = (&isometry.translation, &isometry.rotation);
    [t.x, t.y, t.z, q.i, q.j, q.k, q.w]
}

impl FromStr for Pose {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |field: &str| {
            let wrong = |_| Error::Invalid(format!("`{field}` is not a number; a pose has {LAYOUT}"));
            field.trim().parse().map_err(wrong)
        };
        Self::new(&text.trim_matches(['[', ']', ' ']).split(',').map(number).collect::<Result<Vec<f64>>>()?)
    }
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(PoseVisitor)
    }
}

struct PoseVisitor;

impl<'de> Visitor<'de> for PoseVisitor {
    type Value = Pose;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of {LAYOUT}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Pose, A::Error> {
        let (mut numbers, mut count) = ([0.0; 7], 0);
        while let Some(number) = sequence.next_element()? {
            numbers[count % 7] = number;
            count += 1;
        }
        let numbers = numbers.get(..count).ok_or_else(|| de::Error::invalid_length(count, &self))?;
        Pose::new(numbers).map_err(de::Error::custom)
    }
}
