use super::{PackOptions, grown, padding};
use crate::error::ensure;
use crate::spheres::{Union, covers_by_descent, prove_union};
use crate::{Mesh, Result, Sphere, SphereTree};

/// Proves, apart from how `tree` was made, what the method and margin of `options` promise of it.
/// The error names the first promise that is broken.
pub fn verify(mesh: &Mesh, tree: &SphereTree, options: &PackOptions) -> Result<()> {
    if !options.method.covers_surface() {
        return tree.levels().iter().try_for_each(|level| verify_inner(mesh, &level.spheres));
    }
    let tree = &grown(tree.clone(), -options.margin, f64::next_down)?;
    if tree.levels().len() > 1 {
        ensure!(
            covers_by_descent(mesh, tree),
            "a descent from the root is not proven to reach all of the surface"
        );
    }
    if tree.levels().len() == 1 || options.method.covers_solid() {
        for (depth, level) in tree.levels().iter().enumerate() {
            let cover = prove_union(mesh, &Union::new(&level.spheres), &options.progress)?;
            ensure!(cover.surface, "level {depth} does not cover the surface");
            ensure!(
                cover.solid != Some(false) || !options.method.covers_solid(),
                "level {depth} does not cover the solid"
            );
        }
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
            union.find_overlapping(&sphere.bounds(), overlaps).is_none(),
            "sphere {index} overlaps another"
        );
    }
    Ok(())
}
