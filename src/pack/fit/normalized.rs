//! The mesh in the frame that the optimisation works in, with its inside test and its distances.

use crate::measure::ProtrusionSearch;
use crate::mesh::InsideGrid;
use crate::pack::{Budget, TREE_PADDING};
use crate::{Aabb, Mesh, Point, Sphere, Vector};

/// A frame in which a mesh is centred and its diagonal is about 1.
#[derive(Clone, Copy)]
pub(in crate::pack) struct Frame {
    origin: Point,
    /// The unit of length: a power of two, so that scaling is exact.
    pub unit: f64,
}

impl Frame {
    pub fn of(mesh: &Mesh) -> Self {
        let bounds = mesh.bounds();
        Self { origin: bounds.center(), unit: libm::scalbn(1.0, libm::frexp(bounds.diagonal()).1) }
    }

    pub fn local(&self, point: &Point) -> Point {
        ((point - self.origin) / self.unit).into()
    }

    pub fn world(&self, point: &Point) -> Point {
        self.origin + point.coords * self.unit
    }

    pub fn to_local(self, sphere: &Sphere) -> Sphere {
        Sphere::new(self.local(&sphere.center), sphere.radius / self.unit)
    }

    pub fn to_world(self, sphere: &Sphere) -> Sphere {
        Sphere::new(self.world(&sphere.center), sphere.radius * self.unit)
    }
}

/// A mesh in its [`Frame`].
pub(in crate::pack) struct NormalizedMesh<'a> {
    pub mesh: &'a Mesh,
    pub frame: Frame,
    /// What [`Self::prove`] adds to each radius, in the mesh's units.
    pub padding: f64,
    inside: InsideGrid<'a>,
}

impl<'a> NormalizedMesh<'a> {
    /// Holds the mesh, in its frame.
    pub const REGION: Aabb = Aabb { min: Point::new(-0.5, -0.5, -0.5), max: Point::new(0.5, 0.5, 0.5) };

    /// Prepares for about `queries` inside tests.
    pub fn new(mesh: &'a Mesh, queries: usize) -> Self {
        let inside = InsideGrid::new(mesh, queries);
        Self { mesh, frame: Frame::of(mesh), padding: crate::pack::padding(mesh), inside }
    }

    /// Prepares for a search.
    pub fn for_budget(mesh: &'a Mesh, budget: Budget) -> Self {
        let normalized = Self::new(mesh, 1 << 16);
        if matches!(budget, Budget::Tree { depth: 2.., .. }) { normalized.with_chains() } else { normalized }
    }

    /// With the padding that the proof of a tree's chains needs.
    pub fn with_chains(self) -> Self {
        Self { padding: self.padding + TREE_PADDING * self.mesh.bounds().diagonal(), ..self }
    }

    /// Whether `point` is in the solid.
    pub fn contains(&self, point: &Point) -> bool {
        self.inside.contains(&self.frame.world(point))
    }

    /// An upper bound on the protrusion of `sphere`: its radius plus its centre's signed distance. The
    /// bound is reached unless the nearest surface is concave.
    pub fn protrusion_bound(&self, sphere: &Sphere) -> f64 {
        let center = self.frame.world(&sphere.center);
        let distance =
            (self.mesh.solid().closest_point(self.mesh, &center) - center).norm() / self.frame.unit;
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
        search.run(self.mesh, |point| self.contains(&self.frame.local(point)), &self.frame.to_world(sphere))
            / self.frame.unit
    }
}
