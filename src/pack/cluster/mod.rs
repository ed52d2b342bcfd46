//! The smallest spheres around clusters of triangles.
//!
//! Clusters come from repeated halving, which bounds the branching and the depth exactly. A sphere is
//! fitted to its cluster's surface, not to its children's spheres, which is much tighter.

mod full;
mod patch;

use rayon::prelude::*;

use self::patch::SurfaceCluster;
use super::{Budget, PackOptions, padding};
use crate::{Aabb, Level, Mesh, Result, SphereTree};

/// A tree's triangles are cut no finer than this many spheres call for, or one for each triangle.
const FINEST_CUT: usize = 1 << 16;

pub(super) fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    let mut levels = match options.budget {
        Budget::FullTree { branch } => full::levels(mesh, branch, &options.progress)?,
        Budget::Tree { branch, depth } => levels(mesh, branch, depth, options)?,
        budget => {
            let patches =
                divide(SurfaceCluster::whole(mesh), budget.count(), cut_size(mesh, budget.count()), options)?;
            vec![Level { spheres: patches.iter().map(|patch| patch.sphere).collect(), parents: Vec::new() }]
        }
    };
    let padding = padding(mesh);
    levels.iter_mut().flat_map(|level| &mut level.spheres).for_each(|sphere| sphere.radius += padding);
    SphereTree::new(levels)
}

fn levels(mesh: &Mesh, branch: usize, depth: usize, options: &PackOptions) -> Result<Vec<Level>> {
    let leaves = branch.saturating_pow(depth as u32).min(FINEST_CUT.max(mesh.faces().len()));
    let (cut_size, quiet) = (cut_size(mesh, leaves), PackOptions::default());
    let mut patches = vec![SurfaceCluster::whole(mesh)];
    let mut levels = vec![Level { spheres: vec![patches[0].sphere], parents: Vec::new() }];
    for done in 0..depth {
        options.progress.report("clustering", done, depth)?;
        let divided = patches.into_par_iter().map(|patch| divide(patch, branch, cut_size, &quiet));
        let families: Vec<Vec<SurfaceCluster>> = divided.collect::<Result<_>>()?;
        let parents = families
            .iter()
            .zip(0..)
            .flat_map(|(family, parent)| family.iter().map(move |_| parent))
            .collect();
        patches = families.into_iter().flatten().collect();
        levels.push(Level { spheres: patches.iter().map(|patch| patch.sphere).collect(), parents });
    }
    Ok(levels)
}

/// PolygonList no longer than this are never cut: there are enough of them for `count` spheres.
fn cut_size(mesh: &Mesh, count: usize) -> f64 {
    let bounds = mesh.bounds();
    let longest = mesh.triangles().map(|corners| Aabb::around(corners).diagonal()).fold(0.0, f64::max);
    let size = (mesh.area() / count as f64).sqrt().max(longest / count as f64) / 2.0;
    size.max(1e-13 * bounds.magnitude())
}

/// Halves the patches with the largest spheres until there are `count`, or none can be halved.
fn divide(
    whole: SurfaceCluster,
    count: usize,
    cut_size: f64,
    options: &PackOptions,
) -> Result<Vec<SurfaceCluster>> {
    let (mut open, mut done) = (vec![whole], Vec::new());
    while !open.is_empty() && open.len() + done.len() < count {
        options.progress.report(
            "clustering",
            (open.len() + done.len()).ilog2() as usize,
            count.ilog2() as usize + 1,
        )?;
        open.sort_by(|a, b| a.sphere.radius.total_cmp(&b.sphere.radius));
        // Those nearly as large as the largest are halved together, on all threads.
        let large =
            open.partition_point(|patch| patch.sphere.radius < 0.8 * open[open.len() - 1].sphere.radius);
        let batch = open.split_off(large.max(open.len().saturating_sub(count - open.len() - done.len())));
        for outcome in batch.into_par_iter().map(|patch| patch.halve(cut_size)).collect::<Vec<_>>() {
            match outcome {
                Ok(halves) => open.extend(halves),
                Err(patch) => done.push(patch),
            }
        }
    }
    done.extend(open.into_iter().rev());
    Ok(done)
}
