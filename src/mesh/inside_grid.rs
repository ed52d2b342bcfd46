//! Fast inside tests for many points. A voxel that no triangle touches is inside or outside as a
//! whole; only points in the others need a ray.

use rayon::prelude::*;

use crate::mesh::Solid;
use crate::{Aabb, Mesh, Point, Vector};

/// Voxels in a column: one for each bit.
const LAYERS: usize = 128;

/// In voxels: more than the rounding of a position.
const PADDING: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
struct Column {
    touched: u128,
    inside: u128,
}

/// Gives the same answers as [`Mesh::contains`].
pub(crate) struct InsideGrid<'a> {
    mesh: &'a Mesh,
    solid: &'a Solid,
    /// Columns along x, and along y. With none, every point goes to the mesh.
    side: usize,
    voxels_per_unit: Vector,
    columns: Vec<Column>,
}

impl<'a> InsideGrid<'a> {
    /// A grid whose size suits about `queries` tests.
    pub fn new(mesh: &'a Mesh, queries: usize) -> Self {
        let (solid, bounds) = (mesh.solid(), mesh.bounds());
        let side = (queries.isqrt() / 8).min(192);
        let counts = Vector::new(side as f64, side as f64, LAYERS as f64);
        let voxels_per_unit = counts.component_div(&bounds.extents());
        let mut grid = Self { mesh, solid, side: 0, voxels_per_unit, columns: Vec::new() };
        mesh.bvh();
        // A voxel's centre must round to a point within it.
        if solid.is_bounded() && side > 0 && voxels_per_unit.max() * bounds.magnitude() < 1e14 {
            grid.side = side;
            let mut columns = vec![Column::default(); side * side];
            columns.par_chunks_mut(side).enumerate().for_each(|(y, row)| grid.fill_row(y, row));
            grid.columns = columns;
        }
        grid
    }

    #[inline]
    pub fn contains(&self, point: &Point) -> bool {
        if !self.mesh.bounds().contains(point) {
            return false;
        }
        if self.side > 0 {
            let [x, y, z] = self.voxel(point, 0.0);
            let column = &self.columns[y * self.side + x];
            if column.touched >> z & 1 == 0 {
                return column.inside >> z & 1 == 1;
            }
        }
        self.solid.contains(self.mesh, point)
    }

    #[inline]
    fn voxel(&self, point: &Point, nudge: f64) -> [usize; 3] {
        let position = (point - self.mesh.bounds().min).component_mul(&self.voxels_per_unit);
        let limits = [self.side, self.side, LAYERS];
        [0, 1, 2].map(|k| ((position[k] + nudge) as u32 as usize).min(limits[k] - 1))
    }

    fn position(&self, voxel: [f64; 3]) -> Point {
        self.mesh.bounds().min + Vector::from(voxel).component_div(&self.voxels_per_unit)
    }

    fn fill_row(&self, y: usize, row: &mut [Column]) {
        let slab = Aabb {
            min: self.position([-1.0, y as f64 - 0.05, -1.0]),
            max: self.position([self.side as f64 + 1.0, y as f64 + 1.05, LAYERS as f64 + 1.0]),
        };
        self.solid.for_each_overlapping(self.mesh, &slab, |index| {
            let bounds = Aabb::around(self.solid.triangle(self.mesh, index));
            let (low, high) = (self.voxel(&bounds.min, -PADDING), self.voxel(&bounds.max, PADDING));
            let layers = (u128::MAX << low[2]) & (u128::MAX >> (LAYERS - 1 - high[2]));
            row[low[0]..=high[0]].iter_mut().for_each(|column| column.touched |= layers);
        });
        let mut previous = Column { touched: u128::MAX, inside: 0 };
        for (x, column) in row.iter_mut().enumerate() {
            let mut unknown = !column.touched;
            while unknown != 0 {
                let lowest = unknown & unknown.wrapping_neg();
                let run = unknown & !unknown.wrapping_add(lowest);
                // A run that adjoins a free voxel of the last column is on the same side as that.
                let inside = if run & !previous.touched != 0 {
                    run & previous.inside != 0
                } else {
                    let center = [x, y, lowest.trailing_zeros() as usize].map(|k| k as f64 + 0.5);
                    self.solid.contains(self.mesh, &self.position(center))
                };
                column.inside |= if inside { run } else { 0 };
                unknown &= !run;
            }
            previous = *column;
        }
    }
}
