//! The signed distance of two meshes, and its gradient.
//!
//! The shortest way out v is the shortest vector that some contact planes n · v ≥ c allow, so it is a sum Σ λ n with
//! no negative λ. A small motion shifts each plane by the speed of its contact point along its normal, and changes
//! |v| by λ / |v| times that (the envelope theorem). So the gradient is the wrench of forces λ n / |v| at the contacts.

use nalgebra::Matrix3;

use super::obstacle::{CSpaceObstacle, ContactPlane};
use super::proof::DepthBounds;
use super::separate::{SeparateOptions, separate};
use super::slide::slide_to_rest;
use crate::error::ensure;
use crate::geometry::lanes::set_bits;
use crate::geometry::triangle::vector_area;
use crate::geometry::unit;
use crate::mesh::Posed;
use crate::proximity::{Distance, closest_faces, distance};
use crate::{Result, Vector};

/// The [`distance`] of two meshes that are apart, and minus the penetration depth of two that collide.
///
/// The depth is that of [`separate`] with these options, which must have no direction. Moving A by `-distance` times
/// `normal` parts the bodies, and brings `point_a` to `point_b`. If they then touch in several places, the points
/// are those of the place that bears the most, and the gradients are of all.
///
/// ```
/// use osculate::{Pose, interference::signed_distance, shapes};
///
/// let ring = shapes::builtin("torus")?;
/// let found = signed_distance(ring.at("0,0.7,0".parse()?), ring.at(Pose::identity()), &Default::default())?;
/// assert!(found.distance < 0.0 && found.normal.y > 0.9);
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias = "penetration_depth")]
pub fn signed_distance(a: Posed<'_>, b: Posed<'_>, options: &SeparateOptions) -> Result<Distance> {
    check(options)?;
    let found = distance(a, b);
    if found.colliding { search_depth([&a, &b], found, options) } else { Ok(found) }
}

pub(super) fn check(options: &SeparateOptions) -> Result<()> {
    ensure!(options.direction.is_none(), "a signed distance is over all directions, so it takes none");
    options.check()
}

/// For bodies that collide, as `unsigned` says.
pub(super) fn search_depth(
    [a, b]: [&Posed; 2],
    unsigned: Distance,
    options: &SeparateOptions,
) -> Result<Distance> {
    let (found, obstacle) = (separate(*a, *b, options)?, CSpaceObstacle::new(a, b));
    if found.vector != Vector::zeros() {
        return Ok(depth_from(&obstacle, DepthBounds { vector: found.vector, lower: found.lower_bound }));
    }
    // Bodies that only touch have a normal too, unless they are wedged.
    let touching =
        a.intersecting_faces(b).map(|[i, j]| [a.triangle(i), b.triangle(j)].map(|face| vector_area(&face)));
    let ways = touching.into_iter().flatten().chain([found.intersection.loop_normal, a.spacing(b).0]);
    let mut ways = ways.filter_map(|way| unit(&way)).flat_map(|way| [way, -way]);
    let exit = ways.find_map(|way| obstacle.exit(&Vector::zeros(), &way, 4.0 * obstacle.touching_depth()));
    Ok(exit.map_or(unsigned, |vector| {
        let found = depth_from(&obstacle, DepthBounds { vector, lower: 0.0 });
        Distance { distance: 0.0, point_b: found.point_a, ..found }
    }))
}

/// The depth at the local optimum that a free translation slides to.
pub(super) fn depth_from(obstacle: &CSpaceObstacle, start: DepthBounds) -> Distance {
    let ([a, b], (vector, planes)) = (obstacle.bodies(), slide_to_rest(obstacle, &start.vector));
    let (moved, normal) = (a.shifted(&vector), unit(&vector).unwrap_or_else(Vector::x));
    let mut contacts = Vec::from_iter(bearing_planes(&planes, &normal).map(|(contact, weight)| {
        (Distance::of_faces([&moved, b], contact.faces), contact.plane.normal * weight)
    }));
    // A body that leaves an open solid by a hole touches nothing as it does.
    if contacts.is_empty() {
        contacts.push((Distance::of_faces([&moved, b], closest_faces(&moved, b).0), normal));
    }
    contacts.sort_by(|(_, first), (_, second)| second.norm_squared().total_cmp(&first.norm_squared()));
    let main = contacts[0].0;
    let couple: Vector = contacts.iter().map(|(at, force)| (at.point_b - main.point_b).cross(force)).sum();
    let point_a = main.point_a - vector;
    Distance {
        colliding: true,
        distance: -vector.norm(),
        point_a,
        normal: normal + Vector::zeros(),
        gradient_a: a.pose.wrench(&point_a, &normal, &couple),
        gradient_b: b.pose.wrench(&main.point_b, &-normal, &-couple),
        depth_bound: start.lower,
        ..main
    }
}

/// At most three of the planes, with the positive weights at which their normals sum most nearly to `normal`.
fn bearing_planes<'a>(
    planes: &'a [ContactPlane],
    normal: &Vector,
) -> impl Iterator<Item = (&'a ContactPlane, f64)> + use<'a> {
    let members = |set: u32| set_bits(set.into()).map(|index| &planes[index]);
    let fit = |set: u32| {
        let mut normals = Matrix3::zeros();
        members(set).enumerate().for_each(|(k, contact)| normals.set_column(k, &contact.plane.normal));
        // The normal equations, with a 1 on the diagonal for each column that is not used.
        let mut gram = normals.tr_mul(&normals);
        gram.fill_diagonal(1.0);
        let weights = gram.cholesky()?.solve(&normals.tr_mul(normal));
        // Of two fits that are both exact up to rounding, the one with fewer planes wins.
        let misfit = (normals * weights - normal).norm() + 1e-9 * f64::from(set.count_ones());
        weights.iter().all(|&weight| weight >= 0.0).then_some((misfit, set, weights))
    };
    let fits = (1..1u32 << planes.len()).filter(|set| set.count_ones() <= 3).filter_map(fit);
    let (_, set, weights) = fits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    members(set).zip(<[f64; 3]>::from(weights))
}
