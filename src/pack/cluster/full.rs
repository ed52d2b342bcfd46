//! The tree down to the triangles. Clusters of equal count keep it as shallow as its branching allows.

use std::ops::Range;

use rayon::prelude::*;

use crate::geometry::triangle;
use crate::{Aabb, Level, Mesh, Point, Progress, Result, Sphere};

/// A face's centroid, relative to the mesh's box, and the face.
type Key = ([f32; 3], u32);

/// Fewer faces than this are not worth a second thread.
const GRAIN: usize = 2048;

pub(super) fn levels(mesh: &Mesh, branch: usize, progress: &Progress) -> Result<Vec<Level>> {
    let (count, bounds) = (mesh.faces().len(), mesh.bounds());
    // The clusters of each level, as runs of faces.
    let mut runs: Vec<Vec<Range<usize>>> = vec![vec![Range { start: 0, end: count }]];
    let mut parents = vec![Vec::new()];
    let depth = if count > 1 { (count - 1).ilog(branch) + 1 } else { 0 };
    let scale = 1.0 / bounds.diagonal().max(1e-150);
    let key = |(corners, face)| {
        (((triangle::centroid(&corners) - bounds.center()) * scale).cast::<f32>().into(), face)
    };
    let mut keys: Vec<Key> = mesh.triangles().zip(0..).map(key).collect();
    for below in (0..depth).rev() {
        progress.report("clustering", (depth - below) as usize, 2 * depth as usize)?;
        let (above, capacity) = (&runs[runs.len() - 1], branch.pow(below));
        let parts = |run: &Range<usize>| run.len().div_ceil(capacity);
        let mut rest = &mut keys[..];
        let slices: Vec<&mut [Key]> =
            above.iter().filter_map(|run| rest.split_off_mut(..run.len())).collect();
        if capacity > 1 {
            slices
                .into_par_iter()
                .zip(above)
                .for_each(|(keys, run)| arrange(keys, run.len(), 0..parts(run), parts(run)));
        }
        let children = above.iter().zip(0..).flat_map(|(run, parent)| {
            let start = move |part: usize| run.start + run.len() * part / parts(run);
            (0..parts(run)).map(move |part| (start(part)..start(part + 1), parent))
        });
        let (level, links) = children.unzip();
        runs.push(level);
        parents.push(links);
    }
    let corners: Vec<[Point; 3]> = keys.into_iter().map(|(_, face)| mesh.triangle(face as usize)).collect();
    let fit = |run: Range<usize>| {
        Sphere::enclosing(corners[run].as_flattened()).unwrap_or(Sphere::new(bounds.min, 0.0))
    };
    let levels = runs.into_iter().zip(parents).enumerate().map(|(done, (runs, parents))| {
        progress.report("clustering", depth as usize + done, 2 * depth as usize + 1)?;
        Ok(Level { spheres: runs.into_par_iter().map(fit).collect(), parents })
    });
    levels.collect()
}

/// Orders `keys`, which are the parts `among` of `total` faces in `parts` equal parts, so that each
/// part is compact.
fn arrange(keys: &mut [Key], total: usize, among: Range<usize>, parts: usize) {
    if among.len() < 2 {
        return;
    }
    let middle = among.start + among.len() / 2;
    let split = total * middle / parts - total * among.start / parts;
    let axis = Aabb::around(keys.iter().map(|key| key.0.map(f64::from).into())).extents().imax();
    keys.select_nth_unstable_by(split, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let is_large = keys.len() > GRAIN;
    let (low, high) = keys.split_at_mut(split);
    let mut low = || arrange(low, total, among.start..middle, parts);
    let mut high = || arrange(high, total, middle..among.end, parts);
    if is_large {
        rayon::join(low, high);
    } else {
        low();
        high();
    }
}
