//! Swept spheres. Each shrinks to its centre, and its radius becomes a clearance.

use serde::Serialize;

use super::features::check_corners;
use super::instant::SeparatingAxis;
use super::meshes::{Start, first_contact};
use super::span::{margins, spans};
use crate::continuous::advancement::{Margins, SweepOptions};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::geometry::unit;
use crate::motion::Motion;
use crate::narrow::witness::Witness;
use crate::{Aabb, Mesh, Point, Result, Sphere, Vector};

/// What a sphere is swept against, in its own body's frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Obstacle<'a> {
    /// A solid ball.
    Sphere(Sphere),
    /// A plane, from either side.
    Plane {
        /// A point of the plane.
        point: Point,
        /// Of any length but 0.
        normal: Vector,
    },
    /// A triangle, from either side.
    Triangle([Point; 3]),
    /// A mesh and its solid.
    Mesh(&'a Mesh),
}

/// When and where a swept sphere first meets an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SphereHit {
    /// The time, which is never late. It is 0 if they start in collision.
    pub time: f64,
    /// The point of the obstacle's surface that is nearest to the sphere's centre, in the world.
    pub point: Point,
    /// The unit vector out of the obstacle at that point.
    pub normal: Vector,
    /// For a mesh, a face that holds the point.
    pub face: Option<usize>,
    /// The tolerance that was used: the one given, or the default, which rounding raises far from the origin.
    pub tolerance: f64,
}

/// The first contact of a moving sphere and a moving obstacle, with the promise of [`sweep`](super::sweep).
pub fn sweep_sphere(
    (sphere, motion): (&Sphere, &Motion),
    (obstacle, obstacle_motion): (Obstacle<'_>, &Motion),
    options: &SweepOptions,
) -> Result<Option<SphereHit>> {
    check_sphere(sphere)?;
    let centered = motion.centered_on(&sphere.center);
    let margins = margins([&centered, obstacle_motion], [sphere.bounds(), obstacle.bounds()?], options)?;
    Ok(sphere_hit(sphere, obstacle, [motion, obstacle_motion], &margins))
}

/// The same, for numbers that are checked. The margins leave out the sphere's radius.
pub(super) fn sphere_hit(
    sphere: &Sphere,
    obstacle: Obstacle<'_>,
    [motion, obstacle_motion]: [&Motion; 2],
    margins: &Margins,
) -> Option<SphereHit> {
    let (centered, margins) = (motion.centered_on(&sphere.center), margins.widened(sphere.radius));
    let motions = [&centered, obstacle_motion];
    let (origin, mut spans) = (Point::origin(), spans(motions, &margins));
    let placed = |time: f64| (centered.pose_at(time).place(&origin), obstacle_motion.pose_at(time));
    let contact = |time, point, normal: Vector| SphereHit {
        time,
        point,
        normal: normal + Vector::zeros(),
        face: None,
        tolerance: margins.tolerance,
    };
    match obstacle {
        Obstacle::Sphere(other) => {
            let (centers, margins) = ((&[origin], &[other.center]), margins.widened(other.radius));
            spans.find_map(|span| span.features_meet(centers, span.times(), &margins)).map(|time| {
                let (center, pose) = placed(time);
                let middle = pose.place(&other.center);
                let normal = Witness::new(&[center], &[middle]).normal;
                contact(time, middle + normal * other.radius, normal)
            })
        }
        Obstacle::Plane { point, normal } => {
            let (normal, (center, pose)) = (unit(&normal).unwrap_or_default(), placed(0.0));
            let normal = if normal.dot(&(pose.unplace(&center) - point)) < 0.0 { -normal } else { normal };
            let time = spans.find_map(|span| {
                span.advance(span.times(), &origin, |poses, now, horizon| {
                    let (center, point) = (poses[0].place(&origin), poses[1].place(&point));
                    let (axis, least_gap) = (poses[1].rotation() * normal, margins.target());
                    let separating = SeparatingAxis { corners: [&[center], &[point]], axis, least_gap };
                    ((center - point).dot(&axis) > margins.contact())
                        .then(|| now.step_of(0, &separating, None, horizon))
                })
            });
            time.map(|time| {
                let (center, pose) = placed(time);
                let normal = pose.rotation() * normal;
                contact(time, center - normal * normal.dot(&(center - pose.place(&point))), normal)
            })
        }
        Obstacle::Triangle(corners) => spans
            .find_map(|span| span.features_meet((&[origin], &corners), span.times(), &margins))
            .map(|time| {
                let (center, pose) = placed(time);
                let witness = Witness::new(&[center], &corners.map(|corner| pose.place(&corner)));
                contact(time, witness.points[1], witness.normal)
            }),
        Obstacle::Mesh(mesh) => {
            first_contact([Mesh::origin().along(&centered), mesh.along(obstacle_motion)], &margins).map(
                |found| {
                    let (center, pose) = placed(found.time);
                    let point = match found.start {
                        Start::Apart if !found.through_hole => center - found.normal * found.distance,
                        _ => pose.place(&mesh.closest_point(&pose.unplace(&center)).point),
                    };
                    SphereHit { face: Some(found.faces[1]), ..contact(found.time, point, found.normal) }
                },
            )
        }
    }
}

impl Obstacle<'_> {
    /// Also checks the numbers.
    pub(super) fn bounds(&self) -> Result<Aabb> {
        match self {
            Self::Sphere(sphere) => check_sphere(sphere).map(|()| sphere.bounds()),
            Self::Plane { point, normal } => {
                check_corners(&[*point, Point::from(*normal)])?;
                ensure!(normal.amax() > 0.0, "a plane's normal must not be zero");
                Ok(Aabb::around([*point]))
            }
            Self::Triangle(corners) => check_corners(corners).map(|()| Aabb::around(*corners)),
            Self::Mesh(mesh) => Ok(mesh.bounds()),
        }
    }
}

fn check_sphere(&Sphere { center, radius }: &Sphere) -> Result<()> {
    let holds = (0.0..=MAX_COORDINATE).contains(&radius);
    ensure!(holds, "a sphere's radius must be from 0 to {MAX_COORDINATE:e}, not {radius:?}");
    check_corners(&[center])
}
