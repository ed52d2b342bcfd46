//! The distance between two meshes.

use serde::Serialize;

use super::closest_faces::{ClosestFaces, search};
use super::collide;
use crate::bvh::oriented::Front;
use crate::geometry::tolerance::check_distance;
use crate::geometry::unit;
use crate::mesh::{Feature, Posed};
use crate::narrow::intersection::common_point;
use crate::narrow::witness::Witness;
use crate::{Point, Pose, Result, Vector};

/// Faces that are measured farther apart than this many times their poses' rounding surely share no point.
const ROUNDINGS: f64 = 4.0;

/// How far apart two bodies are, and where.
///
/// A gradient is by a body's twist: the velocity of its pose's origin, then its angular velocity about that
/// origin, both along the world's axes. Where several pairs of points tie, as on parallel faces, the distance has
/// no gradient, and this is that of the pair given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distance {
    /// Whether they touch or overlap. This is exact.
    pub colliding: bool,
    /// The least distance, up to rounding. If they collide it is 0, or for a
    /// [signed distance](crate::interference::signed_distance()) minus the depth.
    pub distance: f64,
    /// The point of A that is nearest to B. If they collide and there is no depth, a point of both.
    #[doc(alias = "witness")]
    pub point_a: Point,
    /// The point of B that is nearest to A: `point_a` less `distance` times `normal`.
    pub point_b: Point,
    /// The unit vector from B to A, along which A gains distance fastest. It is zero where a collision is not
    /// measured, and so are the gradients.
    pub normal: Vector,
    /// For two meshes with a normal: A's feature and B's, within which the two points lie.
    pub features: Option<[Feature; 2]>,
    /// A face of each that holds its feature.
    pub faces: Option<[usize; 2]>,
    /// Each point's barycentric weights in that face.
    pub weights: Option<[[f64; 3]; 2]>,
    /// The gradient of `distance` by A's twist.
    pub gradient_a: [f64; 6],
    /// The same by B's.
    pub gradient_b: [f64; 6],
    /// For a signed distance: no shorter translation parts the bodies. Otherwise it is 0.
    pub depth_bound: f64,
}

impl Distance {
    pub(crate) fn colliding_at(point: Point) -> Self {
        Self {
            colliding: true,
            distance: 0.0,
            point_a: point,
            point_b: point,
            normal: Vector::zeros(),
            features: None,
            faces: None,
            weights: None,
            gradient_a: [0.0; 6],
            gradient_b: [0.0; 6],
            depth_bound: 0.0,
        }
    }

    /// For bodies at `poses` that have no faces to name.
    pub(super) fn apart(points @ [p, q]: [Point; 2], poses: [&Pose; 2]) -> Self {
        Self::along(points, unit(&(p - q)).unwrap_or_default(), poses)
    }

    fn along([point_a, point_b]: [Point; 2], normal: Vector, poses: [&Pose; 2]) -> Self {
        Self {
            colliding: false,
            distance: (point_a - point_b).norm().max(f64::MIN_POSITIVE),
            point_b,
            // Adding zero turns -0 into 0.
            normal: normal + Vector::zeros(),
            gradient_a: poses[0].wrench(&point_a, &normal, &Vector::zeros()),
            gradient_b: poses[1].wrench(&point_b, &-normal, &Vector::zeros()),
            ..Self::colliding_at(point_a)
        }
    }

    /// Between two faces that do not cross.
    pub(crate) fn of_faces([a, b]: [&Posed; 2], faces @ [i, j]: [usize; 2]) -> Self {
        let Witness { points, weights, normal, .. } = Witness::new(&a.triangle(i), &b.triangle(j));
        Self {
            features: Some([a.mesh.feature(i, weights[0]), b.mesh.feature(j, weights[1])]),
            faces: Some(faces),
            weights: Some(weights),
            ..Self::along(points, normal, [&a.pose, &b.pose])
        }
    }

    /// The answer with A and B exchanged.
    #[doc(hidden)]
    pub fn swapped(self) -> Self {
        Self {
            point_a: self.point_b,
            point_b: self.point_a,
            normal: Vector::zeros() - self.normal,
            features: self.features.map(|[a, b]| [b, a]),
            faces: self.faces.map(|[a, b]| [b, a]),
            weights: self.weights.map(|[a, b]| [b, a]),
            gradient_a: self.gradient_b,
            gradient_b: self.gradient_a,
            ..self
        }
    }
}

/// The distance between the faces of two meshes, or 0 if they [`collide`](super::collide()).
pub fn distance(a: Posed<'_>, b: Posed<'_>) -> Distance {
    distance_from([&a, &b], None)
}

/// The same, from the closest faces and the front of an earlier search.
pub(crate) fn distance_from(
    bodies @ [a, b]: [&Posed; 2],
    start: Option<([usize; 2], &mut Front)>,
) -> Distance {
    let (faces, [p, q]): ClosestFaces = search(bodies, 0.0..=f64::INFINITY, start).unwrap_or_default();
    if !a.is_remote_from(b) {
        let is_in_doubt = (p - q).norm() <= rounding(bodies);
        let crossing = is_in_doubt.then(|| {
            Some(faces).filter(|&faces| a.faces_intersect(b, faces)).or_else(|| a.intersecting_faces(b))
        });
        let on_faces = crossing.flatten().map(|[i, j]| common_point(&a.triangle(i), &b.triangle(j)));
        if let Some(point) = on_faces.or_else(|| a.enclosed_vertex(b)) {
            return Distance::colliding_at(point);
        }
    }
    Distance::of_faces(bodies, faces)
}

/// Whether the [`distance`] is at most `limit`, up to rounding. It ends at the first two faces that show it, and
/// never looks beyond the limit. Bodies that [`collide`](super::collide()) are within any limit, and only they
/// are within 0.
///
/// ```
/// use osculate::{Pose, proximity::within, shapes};
///
/// let ring = shapes::builtin("torus")?;
/// let (above, below) = (ring.at("0,1,0".parse()?), ring.at(Pose::identity()));
/// assert!(within(above, below, 0.5)? && !within(above, below, 0.1)?);
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias("tolerance_verification", "clearance"))]
pub fn within(a: Posed<'_>, b: Posed<'_>, limit: f64) -> Result<bool> {
    check_distance("`within`", limit)?;
    let has_near_faces = || search([&a, &b], limit..=limit.next_up(), None).is_some();
    Ok(match limit > rounding([&a, &b]) {
        true => has_near_faces() || (!a.is_remote_from(&b) && a.enclosed_vertex(&b).is_some()),
        false => collide(a, b) || (limit > 0.0 && has_near_faces()),
    })
}

fn rounding([a, b]: [&Posed; 2]) -> f64 {
    ROUNDINGS * (a.drift() + b.drift())
}
