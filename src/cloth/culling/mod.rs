//! The front-facing test (Volino and Magnenat-Thalmann 1994), and the culling that rests on it.
//!
//! Seen along a direction that all faces face, the number of faces over a point is the winding number
//! of their outline. If that is one curve which never touches itself, no point is covered twice.

mod cones;
mod fans;
mod outline;
mod patches;

use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

pub(super) use self::fans::{Fans, Wedge};
pub(super) use self::patches::Patches;
use crate::error::ensure;
use crate::geometry::tolerance::FACING_MARGIN;
use crate::{Mesh, Point, Result, Sphere, Vector};

/// A face has no trusted normal if the sine of its first angle is below this. Any other unit normal is
/// right to within 1e-7.
const SLIVER_SINE: f64 = 1e-8;

/// How much of a check the front-facing test may skip. The answer is the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Culling {
    /// Fans, and cones too in a sequence for as long as they clear most of the cloth.
    #[default]
    Auto,
    /// Test every two faces whose boxes overlap.
    None,
    /// Clear the fan of faces around each vertex.
    Fans,
    /// Clear the largest patches that a hierarchy of normal cones allows, and the fans between them.
    Cones,
}

/// The answer of [`front_facing`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "answer", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Facing {
    /// The patch is free of self-intersection.
    Free {
        /// A unit vector along which no face hides another.
        direction: Vector,
    },
    /// The patch may cross itself, or may not.
    Unknown,
}

/// The front-facing test: whether the patch made of `faces` is proven free of self-intersection.
///
/// It is if all its faces face one direction, and its outline, seen along that direction, is one curve
/// that neither crosses nor touches itself. A case that rounding leaves in doubt is unknown, so a patch
/// that crosses itself is never cleared.
#[doc(alias = "normal_cone_test", alias = "contour_test")]
pub fn front_facing(mesh: &Mesh, faces: &[u32]) -> Result<Facing> {
    let Some(direction) = facing_direction(mesh, faces)? else { return Ok(Facing::Unknown) };
    let mut net_count = HashMap::<[u32; 2], i64>::with_capacity(2 * faces.len());
    for [a, b, c] in faces.iter().map(|&face| mesh.faces()[face as usize]) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *net_count.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
        }
    }
    let edges = net_count.into_iter().flat_map(|([low, high], count)| {
        std::iter::repeat_n(if count > 0 { [low, high] } else { [high, low] }, count.unsigned_abs() as usize)
    });
    let mut edges: Vec<[u32; 2]> = edges.collect();
    edges.sort_unstable();
    let mut ring = Vec::new();
    outline::chain(edges.iter().copied(), &mut vec![0; mesh.vertices().len()], &mut ring);
    let is_free = outline::is_simple(&ring, mesh.vertices(), &direction);
    Ok(if is_free { Facing::Free { direction } } else { Facing::Unknown })
}

/// The unit vector that all of `faces` face best, if they face any. This alone proves nothing: a spiral
/// ramp faces up all over, and may still run into itself. See [`front_facing`].
pub fn facing_direction(mesh: &Mesh, faces: &[u32]) -> Result<Option<Vector>> {
    let count = mesh.faces().len();
    let highest = faces.iter().max().copied().unwrap_or(0) as usize;
    ensure!(highest < count, "the patch has face {highest}, but the mesh has {count} faces");
    let normals: Vec<Point> =
        faces.iter().map(|&face| unit_normal(&mesh.triangle(face as usize)).into()).collect();
    // The smallest sphere around unit vectors is centred on the axis of their narrowest cone.
    let axis =
        Sphere::enclosing(&normals).and_then(|sphere| sphere.center.coords.try_normalize(FACING_MARGIN));
    Ok(axis.filter(|axis| normals.iter().all(|normal| normal.coords.dot(axis) > FACING_MARGIN)))
}

/// Right to well within [`FACING_MARGIN`]; or zero, which faces nothing, for a sliver.
#[inline]
fn unit_normal([a, b, c]: &[Point; 3]) -> Vector {
    let (u, v) = (b - a, c - a);
    let normal = u.cross(&v);
    let least = SLIVER_SINE * SLIVER_SINE * u.norm_squared() * v.norm_squared() + 1e-250;
    let squared = normal.norm_squared();
    if squared > least { normal * (1.0 / squared.sqrt()) } else { Vector::zeros() }
}
