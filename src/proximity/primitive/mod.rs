//! Overlap and distance among points, planes, triangles, spheres and boxes.

mod cuboid;
mod nearest;
mod overlap;

use cuboid::Cuboid;

use super::Distance;
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Aabb, Mesh, Point, Pose, Result, Sphere, Vector};

/// A point, a plane, a triangle, a solid sphere or a solid box, with checked numbers.
///
/// ```
/// use osculate::{Point, Sphere, Vector, proximity::Primitive};
///
/// let floor = Primitive::plane(Point::origin(), Vector::z())?;
/// let ball = Primitive::sphere(Sphere::new(Point::new(0.0, 0.0, 3.0), 1.0))?;
/// assert_eq!(ball.distance(&floor).distance, 2.0);
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primitive(pub(crate) Shape);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Ball(Sphere),
    Triangle([Point; 3]),
    Cuboid(Cuboid),
    Plane(Plane),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub point: Point,
    pub normal: Vector,
}

impl Primitive {
    /// A point.
    pub fn point(point: Point) -> Result<Self> {
        check("point", point.iter()).map(|()| Self(Shape::Ball(Sphere::new(point, 0.0))))
    }

    /// The plane through `point`: a surface, with nothing behind it. The normal may have any length but 0.
    pub fn plane(point: Point, normal: Vector) -> Result<Self> {
        check("plane", point.iter().chain(&normal))?;
        ensure!(normal != Vector::zeros(), "the plane's normal is zero");
        Ok(Self(Shape::Plane(Plane { point, normal })))
    }

    /// A triangle. With two equal corners it is a segment.
    pub fn triangle(corners: [Point; 3]) -> Result<Self> {
        check("triangle", corners.iter().flat_map(|corner| corner.iter()))
            .map(|()| Self(Shape::Triangle(corners)))
    }

    /// A solid sphere.
    pub fn sphere(sphere: Sphere) -> Result<Self> {
        check("sphere", sphere.center.iter().chain([&sphere.radius]))?;
        ensure!(sphere.radius >= 0.0, "the sphere has a negative radius");
        Ok(Self(Shape::Ball(sphere)))
    }

    /// A solid box, given in its own frame and placed by `pose`.
    pub fn cuboid(bounds: Aabb, pose: Pose) -> Result<Self> {
        check("box", bounds.min.iter().chain(bounds.max.iter()))?;
        ensure!(bounds.extents().min() >= 0.0, "the box's least corner is beyond its greatest");
        Ok(Self(Shape::Cuboid(Cuboid { bounds, pose })))
    }

    /// Whether the two share a point. This is exact, apart from the rounding of a box's pose.
    pub fn collide(&self, other: &Self) -> bool {
        overlap::overlap(&self.0, &other.0)
    }

    /// The distance and the nearest points, up to rounding. Gradients are for turns about the world's origin.
    pub fn distance(&self, other: &Self) -> Distance {
        let colliding = self.collide(other);
        let points = nearest::nearest(&self.0, &other.0, colliding);
        if colliding {
            Distance::colliding_at(points[0])
        } else {
            Distance::apart(points, [&Pose::identity(); 2])
        }
    }

    /// For a sphere that is known to be in range.
    pub(super) fn ball(sphere: Sphere) -> Self {
        Self(Shape::Ball(sphere))
    }

    pub(super) fn face(mesh: &Mesh, face: usize) -> Self {
        Self(Shape::Triangle(mesh.triangle(face)))
    }

    /// Its point that is nearest to `point`, which is that point itself inside.
    pub(super) fn closest_point(&self, point: &Point) -> Point {
        self.0.closest_point(point)
    }

    /// The box around it, or around the point that a plane was given by.
    pub(super) fn bounds(&self) -> Aabb {
        match &self.0 {
            Shape::Ball(ball) => ball.bounds(),
            Shape::Triangle(corners) => Aabb::around(*corners),
            Shape::Cuboid(cuboid) => Aabb::around(cuboid.corners()),
            Shape::Plane(plane) => Aabb::around([plane.point]),
        }
    }
}

fn check<'a>(name: &str, mut values: impl Iterator<Item = &'a f64>) -> Result<()> {
    ensure!(
        values.all(|value| value.abs() <= MAX_COORDINATE),
        "the {name} has a value that is not a number within ±{MAX_COORDINATE:e}"
    );
    Ok(())
}
