//! Checks a tree against the promises of the options that it was packed with.

use super::{Budget, PackOptions, grown, padding};
use crate::error::ensure;
use crate::measure::protrudes_at_most;
use crate::spheres::{Union, covers_by_descent, prove_union};
use crate::{Mesh, Result, Sphere, SphereTree};

/// Proves, apart from how `tree` was made, what the method, budget and margin of `options` promise of it.
/// The error names the first promise that is broken. Nothing is proven of a soup's inside: its cover is not
/// checked, and protrusion and inner spheres are judged by its estimate.
pub fn verify(mesh: &Mesh, tree: &SphereTree, options: &PackOptions) -> Result<()> {
    verify_budget(mesh, tree, options)?;
    if !options.method.covers_surface() {
        return tree.levels().iter().try_for_each(|level| verify_inner(mesh, &level.spheres));
    }
    let tree = &grown(tree.clone(), -options.margin, f64::next_down)?;
    verify_chains(mesh, tree)?;
    if tree.levels().len() == 1 || options.method.covers_solid() {
        for (depth, level) in tree.levels().iter().enumerate() {
            let cover = prove_union(mesh, &Union::new(&level.spheres), &options.progress)?;
            ensure!(cover.covers_surface, "level {depth} does not cover the surface");
            ensure!(
                cover.covers_solid != Some(false) || !options.method.covers_solid(),
                "level {depth} does not cover the solid"
            );
        }
    }
    Ok(())
}

pub(super) fn verify_chains(mesh: &Mesh, tree: &SphereTree) -> Result<()> {
    ensure!(
        tree.levels().len() == 1 || covers_by_descent(mesh, tree),
        "a descent from the root is not proven to reach all of the surface"
    );
    Ok(())
}

fn verify_budget(mesh: &Mesh, tree: &SphereTree, options: &PackOptions) -> Result<()> {
    let levels = tree.levels();
    let branch = match options.budget {
        Budget::Spheres(count) => {
            ensure!(
                levels.iter().all(|level| level.spheres.len() <= count),
                "there are over {count} spheres"
            );
            return Ok(());
        }
        Budget::MaxProtrusion(limit) => {
            ensure!(
                protrudes_at_most(mesh, tree.leaves(), limit, &options.progress)?,
                "the spheres are not proven to stick out by at most {limit}"
            );
            return Ok(());
        }
        Budget::Tree { branch, depth } => {
            ensure!(levels.len() - 1 == depth, "the tree's depth is {}, not {depth}", levels.len() - 1);
            branch
        }
        Budget::FullTree { branch } => {
            let (leaves, faces) = (tree.leaves().len(), mesh.faces().len());
            ensure!(leaves == faces, "there are {leaves} leaves for {faces} triangles");
            branch
        }
    };
    ensure!(levels[0].spheres.len() == 1, "the tree has {} roots", levels[0].spheres.len());
    ensure!(tree.is_linked(), "the levels do not name their parents");
    for (depth, level) in levels.iter().enumerate() {
        let fits = |index| tree.children(depth, index).len() <= branch;
        ensure!((0..level.spheres.len()).all(fits), "a sphere has over {branch} children");
    }
    Ok(())
}

fn verify_inner(mesh: &Mesh, spheres: &[Sphere]) -> Result<()> {
    // Far more than the rounding of a distance.
    let (union, gap) = (Union::new(spheres), padding(mesh) / 4.0);
    for (index, sphere @ Sphere { center, radius }) in spheres.iter().enumerate() {
        let is_clear = sphere.signed_distance(&mesh.solid().closest_point(mesh, center)) > gap;
        ensure!(is_clear && mesh.contains(center), "sphere {index} is not inside the solid");
        let overlaps = |other: usize| other != index && spheres[other].signed_distance(center) < radius + gap;
        ensure!(
            union.find_overlapping(&sphere.bounds().grown(gap), overlaps).is_none(),
            "sphere {index} overlaps another"
        );
    }
    Ok(())
}
