//! The true shapes of links and obstacles.

use std::sync::Arc;

use super::geometry::{capsule, prism};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Mesh, Point, Result, Vector, shapes};

/// A solid shape about its own origin. Lengths are metres.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum CollisionShape {
    /// A box along the axes.
    Box {
        /// The length of each side.
        size: Vector,
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f64,
    },
    /// A cylinder along z.
    Cylinder {
        /// Its radius.
        radius: f64,
        /// From one end to the other.
        length: f64,
    },
    /// A cylinder along z with round ends.
    Capsule {
        /// Its radius.
        radius: f64,
        /// Between the centres of the ends.
        length: f64,
    },
    /// A mesh and its solid.
    Mesh(Arc<Mesh>),
    /// A point cloud: a ball about each point.
    #[doc(alias = "point_cloud")]
    Points {
        /// The centres.
        points: Arc<[Point]>,
        /// The radius of every ball.
        radius: f64,
    },
}

impl CollisionShape {
    /// A mesh for pictures. Round shapes are faceted, and each point of a cloud is an octahedron.
    #[doc(hidden)]
    pub fn mesh(&self) -> Result<Mesh> {
        self.check()?;
        match *self {
            Self::Box { size } => cuboid(&size),
            Self::Sphere { radius } => scaled(&shapes::sphere(1.0, 3)?, &Vector::repeat(radius)),
            Self::Cylinder { radius, length } => prism(radius, length),
            Self::Capsule { radius, length } => capsule(radius, length),
            Self::Mesh(ref mesh) => Ok(Mesh::clone(mesh)),
            Self::Points { ref points, radius } => {
                let tips =
                    [0, 1, 2, 3, 4, 5].map(|k| Vector::ith(k / 2, if k % 2 == 0 { radius } else { -radius }));
                let sides =
                    [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
                let vertices = points.iter().flat_map(|point| tips.map(|tip| point + tip));
                let faces =
                    (0..points.len() as u32).flat_map(|k| sides.map(|side| side.map(|tip| 6 * k + tip)));
                Mesh::new(vertices.collect(), faces.collect())
            }
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let length = |name: &str, value: f64| {
            ensure!(
                (0.0..=MAX_COORDINATE).contains(&value),
                "{name} must be a number from 0 to {MAX_COORDINATE:e}, not {value:?}"
            );
            Ok(())
        };
        match *self {
            Self::Box { size } => size.iter().try_for_each(|&side| length("the side of a box", side)),
            Self::Sphere { radius } => length("a radius", radius),
            Self::Cylinder { radius, length: long } | Self::Capsule { radius, length: long } => {
                length("a radius", radius).and(length("a length", long))
            }
            Self::Mesh(_) => Ok(()),
            Self::Points { ref points, radius } => {
                match points.iter().position(|point| !point.iter().all(|c| c.abs() <= MAX_COORDINATE)) {
                    Some(index) => Err(crate::Error::Invalid(format!(
                        "point {index} has a coordinate that is not a number within ±{MAX_COORDINATE:e}"
                    ))),
                    None => length("a radius", radius),
                }
            }
        }
    }
}

/// A box whose sides may be 0.
pub(super) fn cuboid(size: &Vector) -> Result<Mesh> {
    scaled(&shapes::cuboid(Vector::repeat(1.0))?, size)
}

/// `mesh` scaled along each axis. A mirror image is wound anew.
pub(super) fn scaled(mesh: &Mesh, scale: &Vector) -> Result<Mesh> {
    let mirrors = scale.map(f64::signum).product() < 0.0;
    let vertices = mesh.vertices().iter().map(|vertex| vertex.coords.component_mul(scale).into());
    let faces = mesh.faces().iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
    Mesh::new(vertices.collect(), faces.collect())
}
