//! Conservative voxelisation of a mesh's solid, with one bit for each voxel of a row along x.

use nalgebra::Rotation3;
use rayon::prelude::*;

use crate::geometry::polygon::clip;
use crate::{Aabb, Mesh, Point, Vector};

/// The most voxels in a row.
pub(crate) const ROW_LENGTH: usize = u128::BITS as usize;

/// What a voxel is grown by before it is tested against a triangle, in voxels. It is far above the
/// rounding of a position in the grid, and of clipping there.
const PADDING: f64 = 1e-6;

/// Fewer triangles than this are not worth a second thread.
const GRAIN: usize = 2048;

/// The bits from `first` to `last`.
pub(crate) fn bit_range(first: usize, last: usize) -> u128 {
    (u128::MAX << first) & (u128::MAX >> (ROW_LENGTH - 1 - last))
}

#[derive(Clone, Copy, Default)]
pub(crate) struct VoxelRow {
    /// The voxels that a face or a cap touches.
    pub boundary: u128,
    /// Of the others, those in the solid.
    pub inside: u128,
}

/// A grid that holds a mesh. Its voxels must be large enough for their centres to round to points within them.
pub(crate) struct VoxelGrid {
    /// A point p is at `axes * (p - origin) - corner` in the grid, before that is scaled to voxels.
    pub origin: Point,
    pub axes: Rotation3<f64>,
    pub corner: Vector,
    pub voxels_per_unit: Vector,
    pub counts: [usize; 3],
}

impl VoxelGrid {
    /// A point's position, in voxels.
    #[inline]
    fn local(&self, point: &Point) -> Point {
        (self.axes * (point - self.origin) - self.corner).component_mul(&self.voxels_per_unit).into()
    }

    fn center(&self, voxel: [usize; 3]) -> Point {
        let position = Vector::from(voxel.map(|k| k as f64 + 0.5)).component_div(&self.voxels_per_unit);
        self.origin + self.axes.inverse_transform_vector(&(position + self.corner))
    }

    /// The index of the nearest voxel along an axis.
    #[inline]
    fn index(&self, axis: usize, position: f64) -> usize {
        (position as u32 as usize).min(self.counts[axis] - 1)
    }

    /// A point's row and its place in the row, unless it is outside the padded grid.
    #[inline]
    pub(super) fn locate(&self, point: &Point) -> Option<(usize, usize)> {
        let p = self.local(point);
        let is_within = (0..3).all(|k| -PADDING <= p[k] && p[k] <= self.counts[k] as f64 + PADDING);
        is_within.then(|| (self.index(2, p.z) * self.counts[1] + self.index(1, p.y), self.index(0, p.x)))
    }

    /// The rows, with y running fastest. The mesh must not be a soup, whose inside can end where no face is.
    /// A triangle that is at most `slack` voxels wide along two axes marks its whole AABB, which is faster.
    pub fn voxelize(&self, mesh: &Mesh, slack: f64) -> Vec<VoxelRow> {
        let solid = mesh.solid();
        let (count, empty) =
            (mesh.faces().len() + solid.caps.len(), || vec![0; self.counts[1] * self.counts[2]]);
        let triangles =
            (0..count).into_par_iter().with_min_len(GRAIN.max(count / rayon::current_num_threads()));
        let marked = triangles.fold(
            || (empty(), Default::default()),
            |(mut rows, mut buffers), index| {
                let [a, b, c] = solid.triangle(mesh, index);
                self.mark(&[self.local(&a), self.local(&b), self.local(&c)], slack, &mut rows, &mut buffers);
                (rows, buffers)
            },
        );
        let union = |a: Vec<u128>, b: Vec<u128>| a.into_iter().zip(b).map(|(a, b)| a | b).collect();
        let boundary = marked.map(|(rows, _)| rows).reduce_with(union).unwrap_or_else(empty);
        let mut rows = Vec::from_iter(boundary.into_iter().map(|boundary| VoxelRow { boundary, inside: 0 }));
        // One query builds the trees, so that the threads do not each build them.
        mesh.contains(&mesh.bounds().center());
        rows.par_chunks_mut(self.counts[1]).enumerate().for_each(|(z, slice)| self.fill(mesh, z, slice));
        rows
    }

    /// Marks the voxels that a triangle touches, by clipping it to each slice and then to each row.
    fn mark(&self, corners: &[Point; 3], slack: f64, rows: &mut [u128], buffers: &mut [Vec<Point>; 3]) {
        let (bounds, [scratch, in_slice, in_row]) = (Aabb::around(*corners), buffers);
        let is_thin = bounds.extents().iter().filter(|&&extent| extent <= slack).count() >= 2;
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.span(corners, axis).unwrap_or_default());
        for z in zs[0]..=zs[1] {
            let slice = &mut rows[z * self.counts[1]..];
            if is_thin {
                slice[ys[0]..=ys[1]].iter_mut().for_each(|row| *row |= bit_range(xs[0], xs[1]));
                continue;
            }
            let polygon = clip_to_layer(corners, 2, z, scratch, in_slice);
            let Some([first, last]) = self.span(polygon, 1) else { continue };
            for (y, row) in (first..).zip(&mut slice[first..=last]) {
                let piece =
                    if first == last { polygon } else { clip_to_layer(polygon, 1, y, scratch, in_row) };
                *row |= self.span(piece, 0).map_or(0, |[first, last]| bit_range(first, last));
            }
        }
    }

    /// The first and the last voxel that a polygon touches along an axis.
    #[inline]
    fn span(&self, polygon: &[Point], axis: usize) -> Option<[usize; 2]> {
        let ends = polygon.iter().map(|corner| [corner[axis]; 2]);
        let [low, high] = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some([self.index(axis, low - PADDING), self.index(axis, high + PADDING)])
    }

    /// A run of voxels that the boundary does not touch lies on one side of it: that of a free neighbour in
    /// the row before, or else that of its first voxel's centre.
    fn fill(&self, mesh: &Mesh, z: usize, slice: &mut [VoxelRow]) {
        let mut previous = VoxelRow { boundary: u128::MAX, inside: 0 };
        for (y, row) in slice.iter_mut().enumerate() {
            let mut unknown = !row.boundary & bit_range(0, self.counts[0] - 1);
            while unknown != 0 {
                let x = unknown.trailing_zeros() as usize;
                let run = unknown & !unknown.wrapping_add(1 << x);
                let inside = if run & !previous.boundary != 0 {
                    run & previous.inside != 0
                } else {
                    mesh.contains(&self.center([x, y, z]))
                };
                row.inside |= if inside { run } else { 0 };
                unknown &= !run;
            }
            previous = *row;
        }
    }
}

/// The part of a convex polygon in one padded layer of voxels across `axis`.
#[inline]
fn clip_to_layer<'a>(
    polygon: &[Point],
    axis: usize,
    layer: usize,
    scratch: &mut Vec<Point>,
    clipped: &'a mut Vec<Point>,
) -> &'a [Point] {
    let (low, high) = (layer as f64 - PADDING, (layer + 1) as f64 + PADDING);
    scratch.clear();
    clipped.clear();
    clip(polygon, |p| low - p[axis], scratch);
    clip(scratch, |p| p[axis] - high, clipped);
    clipped
}
