//! Fast inside tests for many points. A voxel that no triangle touches is inside or outside as a
//! whole; only points in the others need a ray.

use super::voxel_rows::{ROW_LENGTH, VoxelGrid, VoxelRow};
use crate::{Aabb, Mesh, Point, Vector};

/// Gives the same answers as [`Mesh::contains`].
pub(crate) struct InsideGrid<'a> {
    mesh: &'a Mesh,
    grid: VoxelGrid,
    /// With none, every point goes to the mesh.
    rows: Vec<VoxelRow>,
}

impl<'a> InsideGrid<'a> {
    /// A grid whose size suits about `queries` tests.
    pub fn new(mesh: &'a Mesh, queries: usize) -> Self {
        let mesh = mesh.solid().boundary(mesh);
        // In the tree's axes the grid is the same however the mesh is turned.
        let (solid, bounds, axes) = (mesh.solid(), mesh.bounds(), mesh.bvh().axes());
        let corners = mesh.triangles().chain(solid.caps.iter().copied()).flatten();
        let turned = Aabb::around(corners.map(|corner| (axes * (corner - bounds.min)).into()));
        let side = (queries.isqrt() / 8).min(192);
        let counts = [ROW_LENGTH, side, side];
        let voxels_per_unit = Vector::from(counts.map(|count| count as f64)).component_div(&turned.extents());
        let grid = VoxelGrid { origin: bounds.min, axes, corner: turned.min.coords, voxels_per_unit, counts };
        // A voxel's centre must round to a point within it, and turning must round by less than the padding.
        let is_resolved = voxels_per_unit.max() * bounds.magnitude().max(1e6 * bounds.diagonal()) < 1e14;
        let rows =
            if solid.is_bounded() && side > 0 && is_resolved { grid.voxelize(mesh, 1.0) } else { Vec::new() };
        Self { mesh, grid, rows }
    }

    #[inline]
    pub fn contains(&self, point: &Point) -> bool {
        if !self.mesh.bounds().contains(point) {
            return false;
        }
        if !self.rows.is_empty() {
            let Some((row, x)) = self.grid.locate(point) else { return false };
            if self.rows[row].boundary >> x & 1 == 0 {
                return self.rows[row].inside >> x & 1 == 1;
            }
        }
        self.mesh.solid().contains(self.mesh, point)
    }
}
