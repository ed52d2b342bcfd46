//! Short descents for spheres that are nearly right, which keep their number and their order: the leaves of a
//! refit, and the ancestors of any leaves.

use super::descent::{GradientDescent, StepSchedule};
use super::patches::estimate_patches;
use super::step::PatchShape;
use crate::pack::fit::{AssignedSurface, LevelSpheres, NormalizedMesh};
use crate::{Level, Progress, Result, Sphere};

const ANCESTORS: StepSchedule = StepSchedule { steps: 25, period: 4, first: 0.2, last: 0.01 };

/// Tightens `level` on the `surface` that is assigned to it, and returns its spheres, proven to cover.
pub(in crate::pack) fn settle(
    normalized: &NormalizedMesh<'_>,
    surface: &AssignedSurface,
    level: &mut LevelSpheres,
    (shapes, schedule): (&[PatchShape], StepSchedule),
    progress: &Progress,
) -> Result<Vec<Sphere>> {
    if level.spheres.len() == 1 || normalized.mesh.bounds().diagonal() == 0.0 {
        let whole = Sphere::enclosing(&surface.vertices);
        level.spheres.iter_mut().for_each(|sphere| *sphere = whole.unwrap_or(*sphere));
    } else {
        let mut descent = GradientDescent::new(normalized, surface, level, shapes, surface.area());
        descent.minimize(level, schedule);
        descent.restore_feasibility(level);
    }
    normalized.grow(surface, level);
    normalized.prove(level, progress)
}

/// From the bottom up, fits each sphere above the leaves to the part of the surface that its descendants cover.
/// At first that `surface` is assigned to the leaves' parents.
pub(in crate::pack) fn fit_ancestors(
    normalized: &NormalizedMesh<'_>,
    mut surface: AssignedSurface,
    levels: &mut [Level],
    progress: &Progress,
) -> Result<()> {
    for Level { spheres, parents } in levels.iter_mut().rev().skip(1) {
        let local = Vec::from_iter(spheres.iter().map(|sphere| normalized.frame.to_local(sphere)));
        let mut level = LevelSpheres::repeating(&local);
        let shapes = Vec::from_iter(
            estimate_patches(normalized, &surface, &level, []).iter().map(|patch| patch.shape),
        );
        *spheres = settle(normalized, &surface, &mut level, (&shapes, ANCESTORS), progress)?;
        surface.families.iter_mut().for_each(|family| *family = *parents.get(*family as usize).unwrap_or(&0));
    }
    Ok(())
}
