//! A sphere around each cell of a grid that the solid occupies: the baseline.

use rayon::prelude::*;

use super::{Budget, MAX_SPHERES, PackOptions, TREE_PADDING, padding};
use crate::error::ensure;
use crate::geometry::polygon;
use crate::{Aabb, Level, Mesh, Result, Sphere, SphereTree, Vector};

pub(super) fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    let (bounds, slack) = (mesh.bounds(), padding(mesh));
    let grid = Voxelizer { mesh, slack, padding: 4.0 * slack + TREE_PADDING * bounds.diagonal() };
    mesh.bvh();
    mesh.solid();
    let (branch, depth) = match options.budget {
        Budget::Tree { branch, depth } => (branch, depth),
        budget => return SphereTree::flat(grid.spheres(&grid.finest(budget.count(), options)?)),
    };
    let mut cells = vec![bounds];
    let mut levels = vec![Level { spheres: grid.spheres(&cells), parents: Vec::new() }];
    for done in 0..depth {
        options.progress.report("dividing cells", done, depth)?;
        let most = cells.len().saturating_mul(branch);
        ensure!(most <= MAX_SPHERES, "level {} could pass the limit of {MAX_SPHERES} spheres", done + 1);
        let counts = divisions(cells[0].extents(), branch);
        let families: Vec<Vec<Aabb>> = cells.par_iter().map(|cell| grid.occupied(cell, counts)).collect();
        let parents =
            families.iter().zip(0..).flat_map(|(family, parent)| vec![parent; family.len()]).collect();
        cells = families.concat();
        levels.push(Level { spheres: grid.spheres(&cells), parents });
    }
    SphereTree::new(levels)
}

/// How many parts to cut each side into, for at most `limit` cells that are near to cubes.
fn divisions(sides: Vector, limit: usize) -> [usize; 3] {
    let mut counts = [1; 3];
    loop {
        let mut next = counts;
        next[Vector::from_fn(|k, _| sides[k] / counts[k] as f64).imax()] += 1;
        if next.iter().product::<usize>() > limit || sides.max() == 0.0 {
            return counts;
        }
        counts = next;
    }
}

struct Voxelizer<'a> {
    mesh: &'a Mesh,
    /// More than the rounding of a cell's sides, and of clipping by them.
    slack: f64,
    padding: f64,
}

impl Voxelizer<'_> {
    fn spheres(&self, cells: &[Aabb]) -> Vec<Sphere> {
        cells.iter().map(|cell| Sphere::new(cell.center(), cell.diagonal() / 2.0 + self.padding)).collect()
    }

    /// The occupied cells of the finest grid over the mesh's box that has at most `limit` of them.
    fn finest(&self, limit: usize, options: &PackOptions) -> Result<Vec<Aabb>> {
        let bounds = self.mesh.bounds();
        let (mut best, mut fits, mut fails) = (vec![bounds], 1, None);
        while fails.map_or(fits < 1 << 20, |fails: usize| fails > fits + 1) && bounds.diagonal() > 0.0 {
            options.progress.report("dividing cells", best.len(), limit)?;
            let along: usize = fails.map_or(fits + fits.div_ceil(2), |fails| fits.midpoint(fails));
            let counts = (bounds.extents() / bounds.extents().max())
                .map(|side| (side * along as f64).round().max(1.0) as usize);
            match self.occupied(&bounds, counts.into()) {
                cells if cells.len() <= limit => (best, fits) = (cells, along),
                _ => fails = Some(along),
            }
        }
        Ok(best)
    }

    /// The occupied ones of the `counts` equal cells of `region`. Empty blocks are dropped whole.
    fn occupied(&self, region: &Aabb, counts: [usize; 3]) -> Vec<Aabb> {
        let corner = |at: [usize; 3]| {
            region.min + Vector::from_fn(|k, _| region.extents()[k] * (at[k] as f64 / counts[k] as f64))
        };
        let (mut cells, mut blocks) = (Vec::new(), vec![([0; 3], counts)]);
        while let Some((low, high)) = blocks.pop() {
            let block = Aabb { min: corner(low), max: corner(high) };
            if !self.is_occupied(&block) {
                continue;
            }
            match (0..3).max_by_key(|&k| high[k] - low[k]).filter(|&k| high[k] - low[k] > 1) {
                None => cells.push(block),
                Some(axis) => {
                    let (mut start, mut end) = (low, high);
                    [start[axis], end[axis]] = [low[axis].midpoint(high[axis]); 2];
                    blocks.extend([(start, high), (low, end)]);
                }
            }
        }
        cells
    }

    fn is_occupied(&self, cell: &Aabb) -> bool {
        let (solid, reach) = (self.mesh.solid(), cell.grown(self.slack));
        let (mut piece, mut spare) = (Vec::new(), Vec::new());
        let enters = |index| {
            piece.clear();
            piece.extend(solid.triangle(self.mesh, index));
            for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let plane = if side > 0.0 { reach.max[axis] } else { reach.min[axis] };
                spare.clear();
                polygon::clip(&piece, |corner| side * (corner[axis] - plane), &mut spare);
                std::mem::swap(&mut piece, &mut spare);
            }
            !piece.is_empty()
        };
        solid.find_overlapping(self.mesh, &reach, enters).is_some() || self.mesh.contains(&cell.center())
    }
}
