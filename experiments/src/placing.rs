//! Random poses: anywhere, or of one mesh at a chosen depth in another.

use osculate::nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use osculate::proximity::distance;
use osculate::{Mesh, Pose, Vector, shapes};
use rand::{Rng, RngExt};

use crate::Result;

/// How many lines are tried before two meshes are taken to miss each other always.
const MOST_LINES: usize = 1000;

/// A built-in shape as a [`unit_sized`] one.
pub fn unit_shape(name: &str) -> Result<Mesh> {
    unit_sized(shapes::builtin(name)?)
}

/// The mesh, centred on its bounds and scaled to a diagonal of 1.
pub fn unit_sized(mesh: Mesh) -> Result<Mesh> {
    let bounds = mesh.bounds();
    let vertices =
        mesh.vertices().iter().map(|vertex| ((vertex - bounds.center()) / bounds.diagonal()).into());
    Ok(mesh.with_vertices(vertices.collect())?)
}

/// Turns `a` at random and brings it towards `b` along a random line through their centres, until it is
/// `depth` past their first touch. Both are unit shapes.
pub fn pushed_in(a: &Mesh, b: &Mesh, depth: f64, rng: &mut impl Rng) -> Result<Pose> {
    for _ in 0..MOST_LINES {
        let (turn, line) = (any_turn(rng), any_direction(rng));
        let at = |reach: f64| Pose::try_from(Isometry3::from_parts((line * reach).into(), turn));
        let mut reach = 1.0;
        // A line may miss, as through the hole of a ring.
        while reach > 0.0 {
            match distance(a.at(at(reach)?), b.at(Pose::identity())).distance {
                gap if gap < 1e-5 => return Ok(at(reach - depth)?),
                gap => reach -= gap,
            }
        }
    }
    Err(format!("they do not touch on any of {MOST_LINES} lines through their centres").into())
}

/// A rotation, with none more likely than another.
pub fn any_turn(rng: &mut impl Rng) -> UnitQuaternion<f64> {
    UnitQuaternion::from_quaternion(Quaternion::from(in_ball::<4>(rng)))
}

/// A unit vector, likewise.
pub fn any_direction(rng: &mut impl Rng) -> Vector {
    Vector::from(in_ball::<3>(rng)).normalize()
}

/// Any rotation, at a place whose coordinates are within ±`reach`.
pub fn any_pose(reach: f64, rng: &mut impl Rng) -> Result<Pose> {
    let place = Vector::from_fn(|_, _| reach * rng.random_range(-1.0..1.0));
    Ok(Pose::try_from(Isometry3::from_parts(place.into(), any_turn(rng)))?)
}

fn in_ball<const N: usize>(rng: &mut impl Rng) -> [f64; N] {
    loop {
        let point = [(); N].map(|()| rng.random_range(-1.0..1.0));
        if (0.01..1.0).contains(&point.iter().map(|c| c * c).sum::<f64>()) {
            return point;
        }
    }
}
