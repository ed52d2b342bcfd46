//! Triangle meshes as they come: open, flipped, unwelded or self-intersecting.

mod convex_features;
mod feature;
mod info;
mod inside_grid;
mod mass;
mod parry;
mod parts;
mod posed;
mod queries;
mod self_intersections;
mod signed_distance;
mod solid;
mod topology;
mod voxel_rows;

use std::sync::OnceLock;

pub(crate) use convex_features::{Cone, ConvexFeatures, Corner, Edge};
pub use feature::Feature;
pub use info::{Defects, MeshInfo};
pub(crate) use inside_grid::InsideGrid;
pub use mass::MassProperties;
pub(crate) use mass::{VolumeMoments, simplex_moments};
pub(crate) use parts::{Members, PartGroup, Parts};
pub use posed::Posed;
pub(crate) use posed::{OverlapQuery, PlaneCulling};
pub use queries::SurfacePoint;
pub use signed_distance::SignedDistance;
pub(crate) use signed_distance::{check_point, check_points};
pub(crate) use solid::{Carrier, Solid};
pub use solid::{Interior, SolidKind};
pub(crate) use topology::{Sets, weld};
pub(crate) use voxel_rows::{ROW_LENGTH, VoxelGrid, bit_range};

use crate::bvh::Bvh;
use crate::bvh::oriented::BoxTree;
use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, MIN_SIZE};
use crate::geometry::triangle;
use crate::{Aabb, Estimate, Point, Result};

/// Indices of half-edges must fit 32 bits.
pub(crate) const MAX_FACES: usize = 1 << 30;

/// A triangle mesh, with its vertices and faces in the order given.
///
/// The hierarchy and the solid are worked out when a query first needs them, and kept.
#[derive(Clone, Debug)]
pub struct Mesh {
    vertices: Vec<Point>,
    faces: Vec<[u32; 3]>,
    bounds: Aabb,
    interior: Interior,
    bvh: OnceLock<Bvh>,
    box_tree: OnceLock<BoxTree>,
    parts: OnceLock<Parts>,
    convex_features: OnceLock<Box<ConvexFeatures>>,
    solid: OnceLock<Solid>,
    volume: OnceLock<Option<Estimate>>,
}

impl Mesh {
    /// Checks that there is a face, that indices are in range and that coordinates are finite.
    pub fn new(vertices: Vec<Point>, faces: Vec<[u32; 3]>) -> Result<Self> {
        ensure!(!faces.is_empty(), "the mesh has no triangles");
        ensure!(
            faces.len().max(vertices.len()) <= MAX_FACES,
            "the mesh has over {MAX_FACES} triangles or vertices"
        );
        for (index, vertex) in vertices.iter().enumerate() {
            ensure!(
                vertex.iter().all(|c| c.abs() <= MAX_COORDINATE),
                "vertex {index} has a coordinate that is not a number within ±{MAX_COORDINATE:e}"
            );
        }
        for (index, face) in faces.iter().enumerate() {
            let highest = face[0].max(face[1]).max(face[2]) as usize;
            let count = vertices.len();
            ensure!(highest < count, "face {index} uses vertex {highest}, but there are {count} vertices");
        }
        let bounds = Aabb::around(faces.iter().flatten().map(|&v| vertices[v as usize]));
        let size = bounds.extents().max();
        ensure!(
            size == 0.0 || size >= MIN_SIZE,
            "the mesh is {size:e} across, below the limit of {MIN_SIZE:e}"
        );
        let (interior, bvh, box_tree, parts, convex_features, solid, volume) = Default::default();
        Ok(Self { vertices, faces, bounds, interior, bvh, box_tree, parts, convex_features, solid, volume })
    }

    /// One face with no extent, at the origin. With a clearance it stands for a ball.
    pub(crate) fn origin() -> &'static Self {
        static ORIGIN: OnceLock<Mesh> = OnceLock::new();
        cached(&ORIGIN, || Self::new(vec![Point::origin()], vec![[0; 3]]).expect("a point is a mesh"))
    }

    /// Overrides the rule that tells a sheet from an open solid.
    pub fn with_interior(self, interior: Interior) -> Self {
        let (convex_features, solid, volume) = Default::default();
        Self { interior, convex_features, solid, volume, ..self }
    }

    /// What [`Self::with_interior`] has set.
    pub fn interior(&self) -> Interior {
        self.interior
    }

    /// The same faces on other vertices, as in another frame of an animation.
    pub fn with_vertices(&self, vertices: Vec<Point>) -> Result<Self> {
        Ok(Self::new(vertices, self.faces.clone())?.with_interior(self.interior))
    }

    /// The vertices.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        &self.vertices
    }

    /// The three vertex indices of each triangle.
    #[inline]
    pub fn faces(&self) -> &[[u32; 3]] {
        &self.faces
    }

    /// The corners of one face.
    #[inline]
    pub fn triangle(&self, face: usize) -> [Point; 3] {
        let [a, b, c] = self.faces[face];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// The smallest box around the faces.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The summed area of the faces.
    pub fn area(&self) -> f64 {
        self.triangles().map(|corners| triangle::area(&corners)).sum()
    }

    /// What "inside" means for this mesh.
    pub fn solid_kind(&self) -> SolidKind {
        self.solid().kind
    }

    /// The solid's volume, or `None` for a sheet. It is exact up to rounding, unless parts overlap or
    /// the mesh is a soup: then the difference is sampled, with a fixed seed.
    pub fn volume(&self) -> Option<Estimate> {
        *cached(&self.volume, || self.solid().volume(self))
    }

    /// The solid's centroid and inertia tensor, or `None` for a sheet. They are sampled where its
    /// [`volume`](Self::volume) is.
    pub fn mass_properties(&self) -> Option<MassProperties> {
        let origin = self.bounds.center();
        MassProperties::new(&origin, &self.solid().moments(self, &origin))
    }

    pub(crate) fn triangles(&self) -> impl ExactSizeIterator<Item = [Point; 3]> + '_ {
        (0..self.faces.len()).map(|face| self.triangle(face))
    }

    /// The widest gap that counts as a crack, or as none between flush faces: 10⁻⁴ of the diagonal. Far from
    /// the origin it grows to what `f32`, or seven decimal digits, can lose, up to 3 · 10⁻³ of the diagonal.
    fn hairline(&self) -> f64 {
        let diagonal = self.bounds.diagonal();
        (1e-6 * self.bounds.magnitude()).clamp(1e-4 * diagonal, 3e-3 * diagonal)
    }

    /// The hierarchy over the faces.
    pub(crate) fn bvh(&self) -> &Bvh {
        cached(&self.bvh, || Bvh::over_triangles(self.faces.len(), |face| self.triangle(face)))
    }

    /// The OBB tree, for queries against another mesh.
    #[inline]
    pub(crate) fn box_tree(&self) -> &BoxTree {
        cached(&self.box_tree, || BoxTree::new(self.triangles(), &self.bounds))
    }

    pub(crate) fn parts(&self) -> &Parts {
        cached(&self.parts, || Parts::new(self))
    }

    pub(crate) fn convex_features(&self) -> &ConvexFeatures {
        cached::<Box<_>>(&self.convex_features, || Box::new(ConvexFeatures::new(self)))
    }

    pub(crate) fn solid(&self) -> &Solid {
        cached(&self.solid, || Solid::new(self))
    }
}

/// Builds outside the cell's lock. A thread that waits inside a parallel build takes on other jobs,
/// and would deadlock if one of those asked for the same cell.
#[inline]
pub(crate) fn cached<T>(cell: &OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = build();
        cell.get_or_init(|| value)
    })
}
