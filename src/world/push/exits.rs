//! The relative moves that end the overlap of two bodies, to first order.

use crate::contact::{ContactPoint, CrossingSurfaces};
use crate::geometry::{triangle, unit};
use crate::interference::{CSpaceObstacle, SeparateOptions, separate};
use crate::mesh::Posed;
use crate::narrow::closest::closest_point;
use crate::narrow::least_move::least_move;
use crate::narrow::minkowski::HalfSpace;
use crate::random::quasi_random;
use crate::world::Shape;
use crate::{Aabb, Result, Sphere, Vector};

/// How far rounding may leave a pushed sphere from where it should be, as a fraction of the coordinates.
const PUSH_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// An overlap is shallow up to this fraction of the smaller radius.
const SHALLOW: f64 = 0.02;

/// Contacts are cheap at any depth if the surfaces cross in no more segments than this.
const FEW_SEGMENTS: usize = 32;

/// Contacts contradict each other if the move that ends them all is this many times as long as the deepest.
const DETOUR: f64 = 3.0;

/// After overlapping in this many passes, a pair is no longer pushed in a way that brings its centres together.
const HOOKED_PASSES: usize = 4;

/// The way out for two bodies that touch.
pub(super) struct Exit {
    pub pair: [usize; 2],
    /// The move of the first against the second must lie in all of these.
    pub planes: Vec<HalfSpace>,
    /// The shortest such move. It is zero if the bodies only touch.
    pub vector: Vector,
}

impl Exit {
    /// `overlaps` is the number of earlier passes in which the two overlapped.
    pub fn new(pair: [usize; 2], [a, b]: [&Shape<'_>; 2], overlaps: usize) -> Result<Self> {
        let (direction, depth) = match (a, b) {
            (Shape::Mesh(first), Shape::Mesh(second)) => {
                let outward = unit(&(a.center() - b.center())).unwrap_or_else(|| any_direction(pair));
                let (planes, vector) =
                    mesh_exit([first, second], &outward, a.radius().min(b.radius()), overlaps)?;
                return Ok(Self { pair, planes, vector });
            }
            (Shape::Sphere(first), Shape::Sphere(second)) => {
                (first.center - second.center, -a.surface_gap(b))
            }
            (Shape::Sphere(sphere), Shape::Mesh(posed)) => sphere_penetration(sphere, posed),
            (Shape::Mesh(posed), Shape::Sphere(sphere)) => {
                let (direction, depth) = sphere_penetration(sphere, posed);
                (-direction, depth)
            }
        };
        // Far from the origin, rounding the new position could leave an overlap deeper than allowed.
        let (allowed, rounding) =
            (a.touching_depth(b), PUSH_ROUNDING * a.bounds().magnitude().max(b.bounds().magnitude()));
        let offset = if depth > allowed { depth + (rounding - allowed).max(0.0) } else { 0.0 };
        let normal = direction.try_normalize(0.0).unwrap_or_else(|| any_direction(pair));
        Ok(Self { pair, planes: vec![HalfSpace { normal, offset }], vector: normal * offset })
    }

    pub fn is_overlap(&self) -> bool {
        self.vector != Vector::zeros()
    }
}

/// The planes and the vector for two meshes that collide. `outward` leads from the second's centre to the first's,
/// and `radius` is the smaller one's.
///
/// Contacts describe a shallow overlap. They mislead in a deep one, and in one that keeps coming back because the
/// bodies are hooked. Those get one plane instead, across a line along which the exact query finds a free place.
fn mesh_exit(
    [a, b]: [&Posed; 2],
    outward: &Vector,
    radius: f64,
    overlaps: usize,
) -> Result<(Vec<HalfSpace>, Vector)> {
    let (obstacle, crossing) = (CSpaceObstacle::new(a, b), CrossingSurfaces::new(*a, *b));
    let is_deep = crossing.segments.len() > FEW_SEGMENTS && crossing.is_deeper_than(SHALLOW * radius);
    let contacts = if is_deep { Vec::new() } else { crossing.contacts() };
    if contacts.is_empty() && !is_deep && !crossing.is_strict(obstacle.margin) {
        // One body is inside the other, or they only touch.
        return Ok(across(separate(*a, *b, &SeparateOptions::default())?.vector));
    }
    let plane = |contact: &ContactPoint| HalfSpace {
        normal: contact.normal,
        offset: obstacle.margin - contact.distance,
    };
    let mut planes = Vec::from_iter(contacts.iter().map(plane));
    planes.dedup_by(|later, first| later.normal == first.normal);
    let is_trusted = |normal: &Vector| overlaps < HOOKED_PASSES || normal.dot(outward) > 0.0;
    let mut best = least_move(&planes)
        .filter(|vector| planes.first().is_some_and(|deepest| vector.norm() <= DETOUR * deepest.offset))
        .filter(|_| planes.iter().all(|plane| is_trusted(&plane.normal)))
        .map(|vector| (planes, vector));
    for direction in unit(&crossing.loop_normal()).filter(is_trusted).iter().chain([outward]) {
        let limit = best.as_ref().map_or(f64::INFINITY, |best| best.1.norm());
        if limit > SHALLOW * radius
            && let Some(vector) =
                obstacle.exit(&Vector::zeros(), direction, limit).filter(|exit| exit.norm() < limit)
        {
            best = Some(across(vector));
        }
    }
    Ok(best.unwrap_or_else(|| across(outward * obstacle.size)))
}

/// The moves that get as far along `vector` as it does.
fn across(vector: Vector) -> (Vec<HalfSpace>, Vector) {
    (Vec::from_iter(unit(&vector).map(|normal| HalfSpace { normal, offset: vector.norm() })), vector)
}

/// A direction for two bodies at one place. It is as if each stood a little aside, in a way of its own, so that
/// the directions of many agree with each other.
fn any_direction(pair: [usize; 2]) -> Vector {
    let [first, second] = pair.map(|index| Vector::from(quasi_random(index as u64, [0; 3])));
    (first - second).normalize()
}

/// The contact normal and the penetration depth of a sphere, from the nearest point of the surface.
fn sphere_penetration(sphere: &Sphere, posed: &Posed<'_>) -> (Vector, f64) {
    let Posed { mesh, pose } = posed;
    let (center, solid) = (pose.unplace(&sphere.center), mesh.solid());
    let nearest = solid.closest_point(mesh, &center);
    let (towards, distance) = (nearest - center, (nearest - center).norm());
    let (mut direction, depth) = if mesh.contains(&center) {
        (towards, sphere.radius + distance)
    } else {
        (-towards, sphere.radius - distance)
    };
    // So near the surface that direction is lost in rounding, so the face normal is taken.
    if distance <= posed.drift() {
        solid.for_each_overlapping(mesh, &Aabb::around([nearest]).grown(posed.drift()), |index| {
            let corners = solid.triangle(mesh, index);
            let facing = solid.facings.get(index).copied().unwrap_or_else(|| solid.signs[index]);
            let normal = triangle::vector_area(&corners) * f64::from(facing);
            if normal.amax() > 0.0 && (closest_point(&corners, &nearest) - nearest).norm() <= posed.drift() {
                direction = normal;
            }
        });
    }
    (pose.rotation() * direction, depth)
}
