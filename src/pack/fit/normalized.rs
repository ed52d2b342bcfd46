//! The mesh in the frame that the optimisation works in, with its inside test and its distances.

use crate::measure::ProtrusionSearch;
use crate::mesh::InsideGrid;
use crate::{Aabb, Mesh, Point, Sphere, Vector};

/// A mesh in a frame where it is centred and its diagonal is about 1.
pub(in crate::pack) struct NormalizedMesh<'a> {
    pub mesh: &'a Mesh,
    origin: Point,
    /// The frame's unit of length: a power of two, so that scaling is exact.
    pub unit: f64,
    /// What [`Self::prove`] adds to each radius, in the mesh's units.
    pub padding: f64,
    inside: InsideGrid<'a>,
}

impl<'a> NormalizedMesh<'a> {
    /// Holds the mesh, in its frame.
    pub const REGION: Aabb = Aabb { min: Point::new(-0.5, -0.5, -0.5), max: Point::new(0.5, 0.5, 0.5) };

    pub fn new(mesh: &'a Mesh) -> Self {
        let bounds = mesh.bounds();
        Self {
            mesh,
            origin: bounds.center(),
            unit: libm::scalbn(1.0, libm::frexp(bounds.diagonal()).1),
            padding: crate::pack::padding(mesh),
            inside: InsideGrid::new(mesh, 1 << 16),
        }
    }

    pub fn local(&self, point: &Point) -> Point {
        ((point - self.origin) / self.unit).into()
    }

    pub fn world(&self, point: &Point) -> Point {
        self.origin + point.coords * self.unit
    }

    pub fn to_local(&self, sphere: &Sphere) -> Sphere {
        Sphere::new(self.local(&sphere.center), sphere.radius / self.unit)
    }

    pub fn to_world(&self, sphere: &Sphere) -> Sphere {
        Sphere::new(self.world(&sphere.center), sphere.radius * self.unit)
    }

    /// Whether `point` is in the solid.
    pub fn contains(&self, point: &Point) -> bool {
        self.inside.contains(&self.world(point))
    }

    /// An upper bound on the protrusion of `sphere`: its radius plus its centre's signed distance. The
    /// bound is reached unless the nearest surface is concave.
    pub fn protrusion_bound(&self, sphere: &Sphere) -> f64 {
        let center = self.world(&sphere.center);
        let distance = (self.mesh.solid().closest_point(self.mesh, &center) - center).norm() / self.unit;
        sphere.radius + if self.contains(&sphere.center) { -distance } else { distance }
    }

    /// A lower bound on the protrusion of `sphere`, by a short local search. Unlike the upper bound, it is
    /// not misled by faces that lie buried in the solid.
    pub fn protrusion(&self, sphere: &Sphere) -> f64 {
        // Towards the faces and the corners of a cube.
        let starts: [Vector; 14] = std::array::from_fn(|k| match k.checked_sub(6) {
            None => Vector::ith(k % 3, if k < 3 { 1.0 } else { -1.0 }),
            Some(corner) => Vector::from_fn(|axis, _| (corner >> axis & 1) as f64 - 0.5).normalize(),
        });
        let search = ProtrusionSearch { starts: &starts, steps: 2, sufficient: 0.95 };
        search.run(self.mesh, |point| self.contains(&self.local(point)), &self.to_world(sphere)) / self.unit
    }
}
